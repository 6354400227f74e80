//! The board as a whole: how its work is cut into windows.

mod cut;

pub(crate) use cut::{Cutter, Job, Plot};
