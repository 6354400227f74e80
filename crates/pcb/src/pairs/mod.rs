//! Plans the coupled stretches of a differential pair.
//!
//! A pair is searched as one centre line with a heading, in exact geometry, from one couple of pads to the
//! next. The result is a [`Trunk`](crate::grid::Trunk) for each net. The ordinary search joins the other pads.

mod course;
mod fans;
mod ports;
mod runs;
mod search;
mod transitions;

pub(crate) use course::Course;
pub(crate) use ports::plan_trunks;
