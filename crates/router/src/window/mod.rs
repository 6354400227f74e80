//! A rectangle of the board, drawn cell by cell: its cells, its wires, and undo.
//!
//! A window is private to one thread. It starts from the run's wires and hands back the ones
//! that it changed, so windows that do not overlap run side by side, and so do candidates for
//! the same window.

mod cut;
mod journal;
mod price;
mod raster;
mod view;

pub(crate) use cut::cut;
pub(crate) use journal::Member;
pub(crate) use price::{net_price, path_price, wire_price};
pub(crate) use raster::{Fixed, Raster, Slot, flag};
pub(crate) use view::{Guard, Window, owner};
