//! `blockroute verify`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::json;
use indicatif::HumanCount;

use crate::files::{self, tell};
use crate::source::Source;
use crate::summary::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The routing to check
    routing: PathBuf,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    files::check_paths(args.source.paths().chain([&*args.routing]), [])?;
    let problem = args.source.load()?;
    let routing = files::parse(&args.routing, json::read_routing)?;
    let report = blockroute::verify(&problem, &routing).with_context(|| args.source.name())?;
    if report.is_legal() {
        let (routed, nets) = (HumanCount(report.summary.routed), counted(report.summary.nets, "net"));
        tell(format_args!(
            "Legal, with {routed} of {nets} routed: {}.",
            summary::figures(&report.summary, &problem.rules)
        ));
    } else {
        tell(format_args!("Illegal, with {}:", counted(report.violations.len() as u64, "violation")));
        summary::list(report.violations.iter());
    }
    std::mem::forget((problem, routing));
    Ok(crate::verdict(report.is_legal()))
}
