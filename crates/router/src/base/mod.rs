//! What every kind of routing shares: geometry, hashing, limits, options, the clock and races.
//!
//! It is public only for the project's other crates, and may change in any release.

mod geometry;
mod hash;
pub mod limits;
mod monitor;
mod options;
mod race;
mod shortfall;
mod shuffle;
mod threads;

pub(crate) use geometry::{Axis, Layers, Point, Rect, RectIndex, oriented};
pub(crate) use limits::{CELLS, ITEMS, LAYERS, PRICE, REGION_COST, SIDE, SPACING};
pub(crate) use shortfall::Shortfall;

pub use hash::{HashMap, HashSet};
pub use monitor::Monitor;
pub use options::{Cancel, Effort, Options, Order, Progress, Stage};
pub use race::{Record, race};
pub use shuffle::shuffle;
pub use threads::Threads;

pub use geometry::Cell;
