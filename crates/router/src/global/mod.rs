//! The board as a whole: plans for bundles and long wires, and how the work is cut into windows.

mod bitmap;
mod cut;
mod lanes;
mod occupancy;
mod plan;
mod ribbon;
mod stretch;
mod tiles;

pub(crate) use cut::{Cutter, Job, Plot};
pub(crate) use plan::{Plan, Planning, plan_ahead};
pub(crate) use stretch::{Clippings, Stretch, splice};
