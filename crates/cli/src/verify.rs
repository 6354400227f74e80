//! `blockroute verify`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::json;
use indicatif::HumanCount;

use crate::input::Input;
use crate::outputs::{self, Content};
use crate::source::Source;
use crate::verdict::{Demands, tell_legality};
use crate::words::counted;
use crate::{diagram, files, pcb, summary};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    demands: Demands,
    #[command(flatten)]
    source: Source,
    /// The routing, drawing, session or routed KiCad board to check
    routing: Option<PathBuf>,
    #[command(flatten)]
    diagram: diagram::Flags,
    #[command(flatten)]
    limits: pcb::Limits,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (source, routing) = args.source.and_routing(args.routing.as_deref());
    let (routing, demands) = (routing.as_deref(), &args.demands);
    outputs::check(
        source.paths().chain(routing),
        &[(demands.json.then_some(Path::new("-")), Content::Report)],
    )?;
    match Input::of(&source, &args.diagram, args.limits != pcb::Limits::default())? {
        Input::Grid => verify_grid(&source, routing, demands),
        Input::Diagram(path, kind, overrides) => diagram::verify(path, kind, routing, &overrides, demands),
        Input::Design(path) => pcb::verify(path, routing, &args.limits, demands),
    }
}

fn verify_grid(source: &Source, routing: Option<&Path>, demands: &Demands) -> Result<ExitCode> {
    let path = routing.context("name the routing to check: blockroute verify PROBLEM ROUTING")?;
    let (problem, routing) = rayon::join(|| source.load(), || files::parse(path, json::read_routing));
    let (problem, routing) = (problem?, routing?);
    let report = blockroute::verify(&problem, &routing).with_context(|| source.name())?;
    demands.print(&report)?;
    let (routed, nets) = (report.summary.routed, report.summary.nets);
    let figures = summary::figures(&report.summary, &problem.rules);
    let figures = format!("{} of {} routed: {figures}", HumanCount(routed), counted(nets, "net"));
    tell_legality(&report.violations, &figures);
    std::mem::forget((problem, routing));
    Ok(demands.verdict(report.is_legal(), nets.saturating_sub(routed), "net"))
}
