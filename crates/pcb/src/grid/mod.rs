//! The lattice that searches run on, with what blocks and what crowds each of its steps.

mod copper;
mod exits;
mod halo;
mod lanes;
mod lattice;
mod maps;
mod rays;
mod surface;

pub(crate) use copper::{Copper, Piece};
pub(crate) use exits::{EXIT_LEVELS, ExitId, widest_exit};
pub(crate) use halo::{Halo, block_nodes, block_steps, inside_rows};
pub(crate) use lattice::{Lattice, STEPS, Spot};
pub(crate) use maps::{Cell, TrackMap, ViaMap, owner_of};
pub(crate) use surface::Grid;
