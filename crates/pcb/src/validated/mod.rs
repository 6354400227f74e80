//! A board that has been validated, and worked out into what the router looks up.

mod design;
mod margins;
mod rules;
mod validate;

pub(crate) use design::{Design, Terminal};
pub(crate) use rules::Rules;
pub(crate) use validate::{validate, validate_wiring};
