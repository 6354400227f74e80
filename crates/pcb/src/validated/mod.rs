//! A board that has been validated, and worked out into what the router looks up.

mod design;
mod distances;
mod margins;
mod pairs;
mod rules;
mod shelters;
mod stubs;
mod validate;

pub(crate) use design::{Design, Terminal};
pub(crate) use pairs::Pair;
pub(crate) use rules::{Form, Keep, Rules};
pub(crate) use validate::{validate, validate_wiring};
