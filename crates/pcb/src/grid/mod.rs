//! The lattice that searches run on, with what blocks and what crowds each of its steps.

mod access;
mod blocks;
mod chart;
mod claims;
mod copper;
mod fitting;
mod ledger;
mod maps;
mod passages;
mod rays;
mod sites;
mod surface;
#[cfg(test)]
mod tests;
mod tiles;
mod tracks;
mod vias;

pub(crate) use access::{ACCESS_LEVELS, AccessId, ways_out};
pub(crate) use blocks::{BlockSet, CHUNKS, CLOSED, Grade, LANES, first_cell};
pub(crate) use chart::Gauge;
pub(crate) use claims::owner_of;
pub(crate) use copper::{Copper, Piece, Trunk};
pub(crate) use surface::{Grid, Spacing};
pub(crate) use tiles::{Address, CELLS, HOLDERS, STRIDE, Sparse, Tiling};
pub(crate) use tracks::{TrackMap, TrackTile, added};
pub(crate) use vias::ViaMap;
