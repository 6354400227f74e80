//! The calls that the Python and JavaScript packages share, with JSON text in and out.
//!
//! This is not part of the stable API.

mod diagram;
mod diagram_editor;
mod editor;
mod exchange;
mod grid;
#[cfg(feature = "pcb")]
mod pcb;
mod refusal;
mod settings;

pub use diagram::{draw_diagram, path_data, route_diagram, route_elk, verify_diagram};
pub use diagram_editor::DiagramEditor;
pub use editor::Editor;
pub use exchange::Reply;
pub use grid::{draw, route, verify};
#[cfg(feature = "pcb")]
pub use pcb::route_dsn;
pub use refusal::Refusal;
