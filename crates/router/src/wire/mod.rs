//! One signal's wire, apart from any grid.

mod corners;
mod forest;
mod gaps;
mod state;
mod tree;
mod wiring;

pub(crate) use corners::{add_corner, cells_of, corners_of, runs, without_loops};
pub(crate) use gaps::{Gap, find_gaps, near_pairs};
pub(crate) use state::Wire;
pub(crate) use tree::Cutout;
pub(crate) use wiring::{Branch, Flags, Form, Pieces, Wiring};
