//! Routes all nets together: negotiation, a legal result from it, and shorter routes.

mod clashes;
mod field;
mod ladder;
mod margins;
mod negotiate;
mod settle;
mod shorten;

pub(crate) use ladder::{Solution, solve};
pub(crate) use settle::Contest;
