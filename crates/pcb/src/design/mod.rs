//! A board that has been validated, and worked out into what the router looks up.

mod layout;
mod margins;
mod rules;
mod validate;

pub(crate) use layout::{Design, Terminal};
pub(crate) use rules::{MARGIN, Rules, SLACK};
pub(crate) use validate::{validate, validate_wiring};
