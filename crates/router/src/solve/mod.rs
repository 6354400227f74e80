//! From a problem and the wires that it has to a checked routing, by way of the engine.

mod resume;
mod solution;
mod start;

pub(crate) use resume::Resumption;
pub(crate) use solution::Solution;
pub(crate) use start::{kept_wires, paths_by_net, validated_board};
