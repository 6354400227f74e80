//! The commands on circuit boards.

mod flags;
mod freerouting;
mod input;
mod route;
mod verify;

pub use flags::{Flags, Limits};
pub use freerouting::translate;
pub use input::{design_of, is_design, read};
pub use route::run as route;
pub use verify::{render, run as verify};
