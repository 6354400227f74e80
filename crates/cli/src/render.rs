//! `blockroute render`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::{json, svg};

use crate::files;
use crate::pcb;
use crate::source::Source;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the picture; `-` is standard output
    #[arg(short, long, visible_alias = "svg", value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    source: Source,
    /// The routing to draw; without one every net is a dashed line
    routing: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (source, routing_path) = args.source.and_routing(args.routing.as_deref());
    let routing_path = routing_path.as_deref();
    files::check_paths(source.paths().chain(routing_path), [&*args.output])?;
    source.refuse_graphs()?;
    if let Some(design) = pcb::design_of(&source, false)? {
        return pcb::render(design, routing_path, &args.output);
    }
    let problem = source.load()?;
    let routing =
        routing_path.map(|path| files::parse(path, json::read_routing)).transpose()?.unwrap_or_default();
    let report = blockroute::verify(&problem, &routing).with_context(|| source.name())?;
    if routing_path.is_some() && !report.is_legal() {
        let violations = counted(report.violations.len() as u64, "violation");
        files::tell(format_args!(
            "warning: the routing is illegal, with {violations}; `blockroute verify` lists them"
        ));
    }
    files::write(&args.output, &svg::draw(&problem, &routing))?;
    Ok(ExitCode::SUCCESS)
}
