//! The ways of working on a window. Each is a function that owns its terms and its state.

mod evict;
#[cfg(feature = "exact")]
mod exact;
mod flow;
mod insert;
mod negotiate;
mod polish;
mod probe;
mod replan;
mod tidy;

pub(crate) use evict::{Eviction, Evictor, Patience};
#[cfg(feature = "exact")]
pub(crate) use exact::{Answer, Goal, Limits, Task, adopt, pose};
pub(crate) use flow::{Sink, can_flow, flow, sinks};
pub(crate) use insert::insert;
pub(crate) use negotiate::{Auction, Negotiation, auction, can_negotiate, negotiate};
pub(crate) use polish::{Polish, polish};
pub(crate) use probe::{Blockers, probe};
pub(crate) use replan::{exchange, replan};
pub(crate) use tidy::space_out;
