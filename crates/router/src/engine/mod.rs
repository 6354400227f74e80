//! The stages of a run, and their terms.

mod approach;
mod candidate;
mod draft;
#[cfg(feature = "exact")]
mod exact;
mod finish;
mod flows;
mod improve;
mod plan;
mod repair;
mod rounds;
mod run;
mod stages;
mod survey;
mod sweep;
mod terms;
mod tidy;

pub(crate) use finish::Obstruction;
pub(crate) use run::Run;
pub(crate) use stages::run_stages;
pub(crate) use terms::Terms;
