//! The calls that the Python and JavaScript packages share, with JSON text in and out.
//!
//! This is not part of the stable API.

mod diagram;
mod editor;
mod exchange;
mod grid;
mod refusal;
mod settings;

pub use diagram::{draw_diagram, route_diagram, route_elk};
pub use editor::Editor;
pub use exchange::Reply;
pub use grid::{draw, route, verify};
pub use refusal::Refusal;
