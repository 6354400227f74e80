//! Every figure by which the router is tuned, with its reason. The check has its own, and uses none of these
//! but to fill planes.
//!
//! Lengths are in millimetres, and a *pitch* is a track's width and clearance. A search pays 10 for a straight
//! step and 14 for a diagonal one. Work is in expansions.

mod design;
mod drawing;
mod explanations;
mod lattice;
mod negotiation;
mod planes;
mod polish;
mod schedule;
mod search;
mod signals;

pub(crate) use design::*;
pub(crate) use drawing::*;
pub(crate) use explanations::*;
pub(crate) use lattice::*;
pub(crate) use negotiation::*;
pub(crate) use planes::*;
pub(crate) use polish::*;
pub(crate) use schedule::*;
pub(crate) use search::*;
pub(crate) use signals::*;
