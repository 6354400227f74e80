//! A plane as a CAD tool will fill it, as far as connection goes.
//!
//! Islands are the nodes of a lattice that a neck of the least width can reach, so they never claim more than
//! the tool fills. Spokes are tried in exact geometry.

mod basins;
mod islands;
mod obstacles;
mod seams;
mod sheet;
mod spokes;

pub(crate) use basins::{Basins, Girth};
pub(crate) use sheet::{Fill, Grade};
pub(crate) use spokes::Link;
