//! `blockroute verify`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::json;
use indicatif::HumanCount;

use crate::files::{self, tell};
use crate::pcb;
use crate::source::Source;
use crate::summary;
use crate::verdict::verdict;
use crate::words::{counted, list};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The routing to check
    routing: Option<PathBuf>,
    /// Also print the counts and every violation as JSON, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: pcb::Limits,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (source, routing) = args.source.and_routing(args.routing.as_deref());
    if let Some(design) = pcb::design_of(&source, args.limits != pcb::Limits::default())? {
        return pcb::verify(design, routing.as_deref(), &args.limits.settings(), args.json);
    }
    let path = routing.context("name the routing to check: blockroute verify PROBLEM ROUTING")?;
    files::check_paths(source.paths().chain([&*path]), [])?;
    source.refuse_graphs()?;
    let (problem, routing) = rayon::join(|| source.load(), || files::parse(&path, json::read_routing));
    let (problem, routing) = (problem?, routing?);
    let report = blockroute::verify(&problem, &routing).with_context(|| source.name())?;
    if args.json {
        files::write(Path::new("-"), &(serde_json::to_string(&report)? + "\n"))?;
    }
    if report.is_legal() {
        let (routed, nets) = (HumanCount(report.summary.routed), counted(report.summary.nets, "net"));
        tell(format_args!(
            "Legal, with {routed} of {nets} routed: {}.",
            summary::figures(&report.summary, &problem.rules)
        ));
    } else {
        tell(format_args!("Illegal, with {}:", counted(report.violations.len() as u64, "violation")));
        list(report.violations.iter());
    }
    std::mem::forget((problem, routing));
    Ok(verdict(report.is_legal()))
}
