//! Routes all nets together: negotiation, a legal result from it, pairs, margins, shorter routes and fewer vias.

mod conflicts;
mod couple;
mod feuds;
mod layout;
mod legalize;
mod lessons;
mod margins;
mod negotiate;
mod schedule;
mod shorten;
mod trade;

pub(crate) use legalize::Contest;
pub(crate) use schedule::{Solution, add_work, solve};
