//! From routes on a grid to a designer's wiring: drawn tight, left to planes where they do the job, explained.

mod drawing;
mod entries;
mod explain;
mod fill;
mod joints;
mod lines;
mod planes;
mod sketch;
mod widen;

pub(crate) use drawing::{redraw, write_out};
pub(crate) use explain::{Blame, Explainer};
pub(crate) use planes::{groups_of, is_finished, leave_to_planes};
