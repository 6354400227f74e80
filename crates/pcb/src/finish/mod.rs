//! From routes on a grid to a designer's wiring: drawn tight, joined at vertices, left to planes where they
//! do the job.

mod areas;
mod centres;
mod circuit;
mod critic;
mod drawing;
mod evaluator;
mod joints;
mod lands;
mod lines;
mod planes;
mod sketch;
mod thermals;
mod vertices;
mod widen;

pub(crate) use drawing::redraw;
pub(crate) use planes::leave_to_planes;
pub(crate) use thermals::feed_pads;
pub(crate) use vertices::write_out;
