//! `blockroute._native`: JSON text in and out. The Python package around it gives the public API.

mod background;
mod diagram_editor;
mod editor;
mod refusal;

use blockroute_bindings as bindings;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use background::{Watch, call};
use diagram_editor::DiagramEditor;
use editor::Editor;

#[pyfunction]
fn route(py: Python<'_>, problem: &str, previous: &str, options: &str, watch: Watch) -> PyResult<String> {
    call(py, &watch, |control| bindings::route(problem, previous, options, control))
}

#[pyfunction]
fn verify(py: Python<'_>, problem: &str, routing: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::verify(problem, routing))
}

#[pyfunction]
fn draw(py: Python<'_>, problem: &str, routing: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::draw(problem, routing))
}

#[pyfunction]
fn route_diagram(py: Python<'_>, diagram: &str, options: &str, watch: Watch) -> PyResult<String> {
    call(py, &watch, |control| bindings::route_diagram(diagram, options, control))
}

#[pyfunction]
fn route_elk(py: Python<'_>, graph: &str, overrides: &str, options: &str, watch: Watch) -> PyResult<String> {
    call(py, &watch, |control| bindings::route_elk(graph, overrides, options, control))
}

#[pyfunction]
fn read_elk(py: Python<'_>, graph: &str, overrides: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::read_elk(graph, overrides))
}

#[pyfunction]
fn read_graphviz(py: Python<'_>, graph: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::read_graphviz(graph))
}

#[pyfunction]
fn verify_diagram(py: Python<'_>, diagram: &str, drawing: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::verify_diagram(diagram, drawing))
}

#[pyfunction]
fn draw_diagram(py: Python<'_>, diagram: &str, drawing: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::draw_diagram(diagram, drawing))
}

#[pyfunction]
fn path_data(py: Python<'_>, drawing: &str, style: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::path_data(drawing, style))
}

#[pyfunction]
fn route_dsn(py: Python<'_>, design: &[u8], settings: &str, options: &str, watch: Watch) -> PyResult<String> {
    call(py, &watch, |control| bindings::route_dsn(design, settings, options, control))
}

#[pyfunction]
fn verify_dsn(py: Python<'_>, design: &[u8], session: Option<&[u8]>, settings: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::verify_dsn(design, session, settings))
}

#[pyfunction]
fn draw_dsn(py: Python<'_>, design: &[u8], session: Option<&[u8]>) -> PyResult<String> {
    call(py, &None, |_| bindings::draw_dsn(design, session))
}

/// The board, the project, the rules, and the names of those to skip as JSON.
type KicadFiles = (PyBackedBytes, Option<PyBackedBytes>, Option<PyBackedBytes>, String);

fn kicad_files((board, project, rules, skip_rules): &KicadFiles) -> bindings::KicadFiles<'_> {
    bindings::KicadFiles { board, project: project.as_deref(), rules: rules.as_deref(), skip_rules }
}

#[pyfunction]
fn route_kicad(
    py: Python<'_>,
    files: KicadFiles,
    settings: &str,
    options: &str,
    watch: Watch,
) -> PyResult<String> {
    call(py, &watch, |control| bindings::route_kicad(kicad_files(&files), settings, options, control))
}

#[pyfunction]
fn verify_kicad(py: Python<'_>, files: KicadFiles, settings: &str) -> PyResult<String> {
    call(py, &None, |_| bindings::verify_kicad(kicad_files(&files), settings))
}

#[pyfunction]
fn draw_kicad(py: Python<'_>, files: KicadFiles) -> PyResult<String> {
    call(py, &None, |_| bindings::draw_kicad(kicad_files(&files)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        DiagramEditor, Editor, draw, draw_diagram, draw_dsn, draw_kicad, path_data, read_elk, read_graphviz,
        route, route_diagram, route_dsn, route_elk, route_kicad, verify, verify_diagram, verify_dsn,
        verify_kicad,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
