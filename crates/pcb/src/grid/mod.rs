//! The lattice that searches run on, with what blocks and what crowds each of its steps.

mod access;
mod arrays;
mod blocks;
mod copper;
mod maps;
mod passages;
mod places;
mod rays;
mod sites;
mod surface;

pub(crate) use access::{ACCESS_LEVELS, AccessId, ways_out};
pub(crate) use blocks::{Blocks, CLOSED, Grade, LANES};
pub(crate) use copper::{Copper, Piece, Trunk};
pub(crate) use maps::{TrackMap, ViaMap, added, owner_of};
pub(crate) use sites::Site;
pub(crate) use surface::{Grid, Spacing};
