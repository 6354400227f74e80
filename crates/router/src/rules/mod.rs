//! What a step costs, and what a wire claims.

mod controls;
mod lattice;
mod rule_set;

pub(crate) use lattice::Lattice;
pub(crate) use rule_set::{Footprint, RuleSet, STEP};
