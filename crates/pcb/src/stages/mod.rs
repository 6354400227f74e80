//! Routes all nets together: negotiation, a legal result from it, and shorter routes.

mod clashes;
mod field;
mod ladder;
mod negotiate;
mod settle;
mod shorten;

pub(crate) use field::Field;
pub(crate) use ladder::{Solution, solve};
