//! `blockroute._native`: JSON text in and out. The Python package around it gives the public API.

mod background;
mod diagram_editor;
mod pcb;
mod refusal;

use std::sync::{Mutex, PoisonError};

use blockroute::Cancel;
use blockroute_formats::bindings::{self, Refusal};
use pyo3::prelude::*;

use background::{in_pool, interruptible};
use diagram_editor::DiagramEditor;
use refusal::raise;

fn call<T: Send>(py: Python<'_>, job: impl FnOnce(&Cancel) -> Result<T, Refusal> + Send) -> PyResult<T> {
    interruptible(py, |cancel| in_pool(|| job(cancel).map_err(raise)))
}

#[pyfunction]
fn route(py: Python<'_>, problem: &str, previous: &str, options: &str) -> PyResult<String> {
    call(py, |cancel| bindings::route(problem, previous, options, cancel))
}

#[pyfunction]
fn verify(py: Python<'_>, problem: &str, routing: &str) -> PyResult<String> {
    call(py, |_| bindings::verify(problem, routing))
}

#[pyfunction]
fn route_diagram(py: Python<'_>, diagram: &str, options: &str) -> PyResult<String> {
    call(py, |cancel| bindings::route_diagram(diagram, options, cancel))
}

#[pyfunction]
fn route_elk(py: Python<'_>, graph: &str, overrides: &str, options: &str) -> PyResult<String> {
    call(py, |cancel| bindings::route_elk(graph, overrides, options, cancel))
}

#[pyfunction]
fn route_dsn(
    py: Python<'_>,
    design: &[u8],
    settings: &str,
    options: &str,
    watch: Py<PyAny>,
) -> PyResult<String> {
    pcb::route_dsn(py, design, settings, options, &watch)?.map_err(raise)
}

#[pyfunction]
fn draw(py: Python<'_>, problem: &str, routing: &str) -> PyResult<String> {
    call(py, |_| bindings::draw(problem, routing))
}

#[pyfunction]
fn draw_diagram(py: Python<'_>, diagram: &str, drawing: &str) -> PyResult<String> {
    call(py, |_| bindings::draw_diagram(diagram, drawing))
}

#[pyfunction]
fn verify_diagram(py: Python<'_>, diagram: &str, drawing: &str) -> PyResult<String> {
    call(py, |_| bindings::verify_diagram(diagram, drawing))
}

#[pyfunction]
fn path_data(py: Python<'_>, drawing: &str, style: &str) -> PyResult<String> {
    call(py, |_| bindings::path_data(drawing, style))
}

#[pyclass(frozen)]
struct Editor(Mutex<bindings::Editor>);

impl Editor {
    /// Waits for the lock outside the pool, whose threads may take up another job while they hold it.
    fn with<T: Send>(
        &self,
        job: impl FnOnce(&mut bindings::Editor) -> Result<T, Refusal> + Send,
    ) -> PyResult<T> {
        let editor = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        in_pool(|| job(editor).map_err(raise))
    }
}

#[pymethods]
impl Editor {
    #[new]
    fn new(py: Python<'_>, problem: &str, previous: &str, options: &str) -> PyResult<Self> {
        let editor = call(py, |cancel| bindings::Editor::new(problem, previous, options, cancel))?;
        Ok(Self(Mutex::new(editor)))
    }

    fn apply(&self, py: Python<'_>, edit: &str) -> PyResult<()> {
        py.detach(|| self.with(|editor| editor.apply(edit)))
    }

    fn reroute(&self, py: Python<'_>) -> PyResult<String> {
        interruptible(py, |cancel| self.with(|editor| Ok(editor.reroute(cancel))))
    }

    fn tidy(&self, py: Python<'_>) -> PyResult<String> {
        interruptible(py, |cancel| self.with(|editor| Ok(editor.tidy(cancel))))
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

    fn explain(&self, py: Python<'_>) -> PyResult<String> {
        interruptible(py, |cancel| self.with(|editor| Ok(editor.explain(cancel))))
    }

    fn paths(&self, py: Python<'_>, net: &str) -> PyResult<String> {
        py.detach(|| self.with(|editor| editor.paths(net)))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        DiagramEditor, Editor, draw, draw_diagram, path_data, route, route_diagram, route_dsn, route_elk,
        verify, verify_diagram,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
