//! The front end for problems in cells: its entry points and its editor.

mod check;
mod editor;
mod resume;
mod route;
mod solve;
mod start;

pub use check::verify;
pub use editor::{Edit, Editor, ObstacleKey};
pub use route::{reroute, route};
