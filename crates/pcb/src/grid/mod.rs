//! The lattice that searches run on, with what blocks and what crowds each of its steps.

mod copper;
mod exits;
mod lanes;
mod maps;
mod rays;
mod surface;

pub(crate) use copper::{Copper, Piece};
pub(crate) use exits::{EXIT_LEVELS, ExitId, ways_out};
pub(crate) use maps::{Cell, TrackMap, ViaMap, owner_of};
pub(crate) use surface::Grid;
