//! Routes all of a window's wires at once with a SAT solver, or shows that it cannot be done.

mod adopt;
mod formula;
mod goals;
mod sat;
mod task;

pub(crate) use adopt::adopt;
pub(crate) use formula::Goal;
pub(crate) use goals::{Answer, Limits};
pub(crate) use task::{Task, pose};
