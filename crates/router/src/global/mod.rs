//! The board as a whole: plans for long wires, and how the work is cut into windows.

mod assembly;
mod bitmap;
mod cut;
mod lanes;
mod occupancy;
mod patterns;
mod plan;
mod planner;
mod shelves;
mod stretch;
mod tiles;

pub(crate) use cut::{Cutter, Job, Plot};
pub(crate) use plan::{Plan, Planning, plan_ahead};
pub(crate) use shelves::Shelves;
pub(crate) use stretch::{Clippings, Stretch, splice};
