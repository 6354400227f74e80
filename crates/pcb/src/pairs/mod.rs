//! Plans the coupled stretches of a differential pair.
//!
//! A pair is searched as one centre line with a heading, in exact geometry, from one couple of pads to the
//! next. The result is a [`Trunk`](crate::grid::Trunk) for each net. The ordinary search joins the other pads.
//! Where that fails, a coupled stretch takes the place of only the middle of the routes that the nets had.

mod bridges;
mod course;
mod escapes;
mod fans;
mod front;
mod plan;
mod ports;
mod runs;
mod search;
mod transitions;

pub(crate) use course::Course;
pub(crate) use plan::plan_trunks;
