//! Rectangles, polylines and ways to find them. Axis 0 is x, and axis 1 is y.

pub mod index;
pub mod order;
pub mod polyline;
pub mod rect;
