//! Exact geometry, in millimetres.

mod buckets;
mod point;
mod shape;

pub(crate) use buckets::Buckets;
pub use point::Point;
pub(crate) use point::{Rect, Segment};
pub use shape::Shape;
