//! Lengths that rules, settings and pairs ask for: met with meanders, and measured in the result.

mod demands;
mod figures;
mod meander;
mod measure;
mod tune;

pub(crate) use figures::figures;
pub(crate) use tune::tune_lengths;
