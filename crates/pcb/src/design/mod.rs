//! A board that has been validated, and worked out into what the router and the check look up.

mod items;
mod layout;
mod rules;
mod validate;

pub(crate) use items::{
    Item, NO_NET, Source, all_layers, copper_of, fixtures_of, layers_in, near_pairs, outline_of,
};
pub(crate) use layout::{Design, Terminal};
pub(crate) use rules::{MARGIN, Rules, SLACK};
pub(crate) use validate::{validate, validate_wiring};
