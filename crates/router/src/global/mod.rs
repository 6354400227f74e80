//! The board as a whole: plans for long wires, and how the work is cut into windows.

mod assembly;
mod bitmap;
mod cut;
mod exceptions;
mod lanes;
mod line;
mod occupancy;
mod patterns;
mod plan;
mod planner;
mod proposal;
mod shelves;
mod sight;
mod stretch;
mod tiles;

pub(crate) use cut::{Cutter, Job, Plot};
pub(crate) use plan::{Plan, Planning, plan_ahead};
pub(crate) use shelves::Shelves;
pub(crate) use stretch::{Clippings, Stretch, splice};
