//! The commands on circuit boards.

mod drc;
mod flags;
mod freerouting;
mod input;
mod route;
mod verify;

pub use flags::{Flags, Limits};
pub use freerouting::{is_call as is_freerouting_call, run as freerouting};
pub use input::{design_of, is_design, is_kicad, read_board};
pub use route::run as route;
pub use verify::{render, run as verify};
