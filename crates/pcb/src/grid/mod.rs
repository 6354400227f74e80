//! The lattice that searches run on, with what blocks and what crowds each of its steps.

mod access;
mod arrays;
mod copper;
mod maps;
mod passages;
mod places;
mod rays;
mod surface;

pub(crate) use access::{ACCESS_LEVELS, AccessId, ways_out};
pub(crate) use copper::{Copper, Piece, Trunk};
pub(crate) use maps::{Cell, TrackMap, ViaMap, owner_of};
pub(crate) use surface::{Grid, Site};
