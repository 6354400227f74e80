//! One signal's wire, apart from any grid.

mod forest;
mod gaps;
mod path;
mod state;
mod tree;
mod wiring;

pub(crate) use gaps::{Gap, find_gaps, near_pairs};
pub(crate) use path::{Leg, Path, add_corner};
pub(crate) use state::{Excuse, Wire};
pub(crate) use tree::Cutout;
pub(crate) use wiring::{Branch, Flags, Form, Pieces, Wiring};
