//! Exact geometry, in millimetres, and how it falls on a lattice.

mod boxes;
mod buckets;
mod halo;
mod lattice;
mod point;
mod region;
mod shape;

pub(crate) use boxes::Boxes;
pub(crate) use buckets::Buckets;
pub(crate) use halo::{Halo, StepRow, Stop, block_nodes, block_steps, inside_rows};
pub(crate) use lattice::{Lattice, STEPS, Spot, below};
pub use point::Point;
pub(crate) use point::{Rect, Segment};
pub(crate) use region::Region;
pub use shape::Shape;
