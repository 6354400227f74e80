//! One signal's wire, apart from any grid.

mod corners;
mod forest;
mod state;
mod tree;
mod wiring;

pub(crate) use corners::{cells_of, corners_of};
pub(crate) use state::Wire;
pub(crate) use tree::Gap;
pub(crate) use wiring::{Branch, Flags, Form, Pieces, Wiring};
