//! The stages of a run, and its tuning.

mod candidate;
mod draft;
#[cfg(feature = "exact")]
mod exact;
mod finish;
mod improve;
mod plan;
mod repair;
mod run;
mod stages;
mod sweep;
mod tidy;
mod tuning;

pub(crate) use finish::Obstruction;
pub(crate) use run::Run;
pub(crate) use stages::run_stages;
pub(crate) use tuning::Tuning;
