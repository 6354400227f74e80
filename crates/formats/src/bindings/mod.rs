//! The calls that the Python and JavaScript packages share, with JSON text in and out.
//!
//! This is not part of the stable API.

mod diagram;
mod editor;
mod exchange;
mod grid;
#[cfg(feature = "pcb")]
mod pcb;
mod refusal;
mod settings;

pub use diagram::{draw_diagram, route_diagram, route_elk};
pub use editor::Editor;
pub use exchange::Reply;
pub use grid::{draw, route, verify};
#[cfg(feature = "pcb")]
pub use pcb::route_dsn;
pub use refusal::Refusal;
