//! The handle that edits a problem on a grid.

use std::sync::{Mutex, PoisonError};

use blockroute_bindings::{self as bindings, Control, Refusal};
use pyo3::prelude::*;

use crate::background::{Watch, call, in_pool, watched};
use crate::refusal::raise;

#[pyclass(frozen)]
pub(crate) struct Editor(Mutex<bindings::Editor>);

impl Editor {
    /// Waits for the lock outside the pool, whose threads may take up another job while they hold it.
    fn with<T: Send>(
        &self,
        job: impl FnOnce(&mut bindings::Editor) -> Result<T, Refusal> + Send,
    ) -> PyResult<T> {
        let editor = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        in_pool(|| job(editor).map_err(raise))
    }

    /// For the calls that route, which Ctrl-C may cut short.
    fn routing(
        &self,
        py: Python<'_>,
        watch: &Watch,
        job: fn(&mut bindings::Editor, &Control) -> String,
    ) -> PyResult<String> {
        let put_back = || self.0.lock().unwrap_or_else(PoisonError::into_inner).put_back();
        watched(py, watch, |control| self.with(|editor| Ok(job(editor, control))), put_back)
    }
}

#[pymethods]
impl Editor {
    #[new]
    fn new(py: Python<'_>, problem: &str, previous: &str, options: &str, watch: Watch) -> PyResult<Self> {
        let editor = call(py, &watch, |control| bindings::Editor::new(problem, previous, options, control))?;
        Ok(Self(Mutex::new(editor)))
    }

    fn apply(&self, py: Python<'_>, edit: &str) -> PyResult<()> {
        py.detach(|| self.with(|editor| editor.apply(edit)))
    }

    fn reroute(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::Editor::reroute)
    }

    fn tidy(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        self.routing(py, &watch, bindings::Editor::tidy)
    }

    fn set_options(&self, py: Python<'_>, options: &str) -> PyResult<()> {
        py.detach(|| self.with(|editor| editor.set_options(options)))
    }

    fn problem(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.with(|editor| Ok(editor.problem())))
    }

    /// The problem and its routing, with no edit from another thread between them.
    fn snapshot(&self, py: Python<'_>) -> PyResult<(String, String)> {
        py.detach(|| self.with(|editor| Ok((editor.problem(), editor.routing()))))
    }

    fn explain(&self, py: Python<'_>, watch: Watch) -> PyResult<String> {
        watched(py, &watch, |control| self.with(|editor| Ok(editor.explain(control))), || {})
    }

    fn paths(&self, py: Python<'_>, net: &str) -> PyResult<String> {
        py.detach(|| self.with(|editor| editor.paths(net)))
    }
}
