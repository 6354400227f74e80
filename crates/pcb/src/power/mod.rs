//! Vias that a plane's net does not need to be joined, but a designer wants: one at each surface pad, and one
//! in each island. They come after all routing, and take only room that is left.

mod drops;
mod reserves;
mod sites;
mod stitches;

pub(crate) use drops::{Dropped, drop_to_planes};
pub(crate) use reserves::Reserves;
pub(crate) use sites::Sites;
pub(crate) use stitches::stitch;
