//! The calls that the Python and JavaScript packages share, with JSON text in and out.

mod control;
mod diagram;
mod diagram_editor;
mod editor;
mod exchange;
mod grid;
mod handle;
mod news;
mod pcb;
mod refusal;
mod settings;

pub use control::Control;
pub use diagram::{
    draw_diagram, path_data, read_elk, read_graphviz, route_diagram, route_elk, verify_diagram,
};
pub use diagram_editor::DiagramEditor;
pub use editor::Editor;
pub use exchange::Reply;
pub use grid::{draw, route, verify};
pub use handle::{Follows, Handle};
pub use pcb::{KicadFiles, draw_dsn, draw_kicad, route_dsn, route_kicad, verify_dsn, verify_kicad};
pub use refusal::Refusal;
