//! The commands on diagrams and ELK graphs.

mod flags;
mod route;
mod verify;

pub use flags::Flags;
pub use route::{route, route_graph};
pub use verify::{render, verify};
