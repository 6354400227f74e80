//! The one place that says what the rules ask of two things on a layer, or of one.
//!
//! The check asks item by item. The router asks ahead of time, about copper whose place or size it does not
//! know yet: a condition may then be undecided, and the answer is the strictest that it could turn out to be.

mod conditions;
mod lookup;
mod pours;
mod signals;
mod sizes;
mod spacings;
mod subject;

pub use lookup::Resolver;
pub(crate) use pours::Relief;
pub(crate) use spacings::{Part, Spacing};
pub(crate) use subject::{Place, Query, Relation, Subject};
