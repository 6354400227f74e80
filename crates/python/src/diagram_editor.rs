//! The handle that edits a diagram.

use std::sync::{Mutex, PoisonError};

use blockroute_bindings::{self as bindings, Control, Refusal};
use pyo3::prelude::*;

use crate::background::{Watch, watched};
use crate::refusal::raise;

#[pyclass(frozen)]
pub(crate) struct DiagramEditor(Mutex<bindings::DiagramEditor>);

impl DiagramEditor {
    fn locked<T>(&self, job: impl FnOnce(&mut bindings::DiagramEditor) -> Result<T, Refusal>) -> PyResult<T> {
        job(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)).map_err(raise)
    }

    fn quick<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut bindings::DiagramEditor) -> Result<T, Refusal> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.locked(job))
    }

    /// For the calls that route, which Ctrl-C may cut short.
    fn routing(
        &self,
        py: Python<'_>,
        watch: &Watch,
        job: fn(&mut bindings::DiagramEditor, &Control) -> String,
    ) -> PyResult<String> {
        let put_back = || self.0.lock().unwrap_or_else(PoisonError::into_inner).put_back();
        watched(py, watch, |control| self.locked(|editor| Ok(job(editor, control))), put_back)
    }
}

#[pymethods]
impl DiagramEditor {
    #[new]
    fn new(py: Python<'_>, diagram: &str, previous: &str, options: &str, watch: Watch) -> PyResult<Self> {
        let make = |control: &Control| {
            bindings::DiagramEditor::new(diagram, previous, options, control).map_err(raise)
        };
        Ok(Self(Mutex::new(watched(py, &watch, make, || {})?)))
    }

    fn apply(&self, py: Python<'_>, edit: &str) -> PyResult<()> {
        self.quick(py, |editor| editor.apply(edit))
    }

    fn reroute(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::DiagramEditor::reroute)
    }

    fn tidy(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::DiagramEditor::tidy)
    }

    fn undo(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::DiagramEditor::undo)
    }

    fn redo(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::DiagramEditor::redo)
    }

    /// Whether there is a step to undo, and one to redo.
    fn steps(&self, py: Python<'_>) -> PyResult<(bool, bool)> {
        self.quick(py, |editor| Ok((editor.can_undo(), editor.can_redo())))
    }

    fn checkpoint(&self, py: Python<'_>) -> PyResult<()> {
        self.quick(py, |editor| {
            editor.checkpoint();
            Ok(())
        })
    }

    fn set_options(&self, py: Python<'_>, options: &str) -> PyResult<()> {
        self.quick(py, |editor| editor.set_options(options))
    }

    /// The diagram and its drawing, with no edit from another thread between them.
    fn snapshot(&self, py: Python<'_>) -> PyResult<(String, String)> {
        self.quick(py, |editor| Ok((editor.diagram(), editor.drawing())))
    }

    fn paths(&self, py: Python<'_>, id: &str) -> PyResult<String> {
        self.quick(py, |editor| editor.paths(id))
    }

    fn failure(&self, py: Python<'_>, id: &str) -> PyResult<String> {
        self.quick(py, |editor| editor.failure(id))
    }

    fn path_data(&self, py: Python<'_>, id: &str, style: &str) -> PyResult<String> {
        self.quick(py, |editor| editor.path_data(id, style))
    }

    fn explain(&self, py: Python<'_>, id: &str, watch: Watch) -> PyResult<String> {
        watched(py, &watch, |control| self.locked(|editor| editor.explain(id, control)), || {})
    }
}
