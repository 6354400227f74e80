//! The rules of a project, as the board's [custom rules](blockroute_pcb::CustomRule).

mod conditions;
mod expression;
mod facts;
mod file;
mod order;

pub(super) use file::RuleFile;
pub(super) use order::add_rules;
