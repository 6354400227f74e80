//! `blockroute route`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute::Routing;
use blockroute_formats::{json, svg};
use indicatif::HumanCount;

use crate::settings::Settings;
use crate::source::Source;
use crate::{elk, files, progress, summary};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the routing; `-` is standard output
    #[arg(short, long, value_name = "ROUTING", default_value = "-")]
    pub output: PathBuf,
    /// Also draw the result
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Keep each wire of an earlier routing that is still legal
    #[arg(long, value_name = "ROUTING")]
    pub from: Option<PathBuf>,
    /// Also print how much work the run took
    #[arg(long)]
    pub stats: bool,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub elk: elk::Flags,
}

impl Args {
    fn check_paths(&self) -> Result<()> {
        let outputs = [Some(&*self.output), self.svg.as_deref()];
        files::check_paths(self.source.paths(), outputs.into_iter().flatten())?;
        // The earlier routing may be updated in place, but not drawn over.
        let from: Option<&Path> = self.from.as_deref();
        files::check_paths(self.source.paths().chain(from), self.svg.as_deref())
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.check_paths()?;
    if let Some(graph) = args.elk.graph(args.source.paths())? {
        return elk::run(graph, args);
    }
    let problem = args.source.load()?;
    let previous = args.from.as_deref().map(|path| files::parse(path, json::read_routing)).transpose()?;
    let routing = progress::watch(args.settings.options(), |options| match &previous {
        Some(previous) => blockroute::reroute(&problem, previous, options),
        None => blockroute::route(&problem, options),
    });
    let routing = routing.with_context(|| args.source.name())?;

    files::write(&args.output, &json::write_routing(&routing))?;
    if let Some(path) = &args.svg {
        files::write(path, &svg::draw(&problem, &routing))?;
    }
    if !args.quiet {
        summary::report(&routing, &problem.rules);
        previous.iter().for_each(|previous| report_kept(previous, &routing));
    }
    if args.stats {
        summary::report_work(&routing.stats);
    }
    let complete = routing.is_complete();
    // Freeing a million small allocations one by one would only delay the exit.
    std::mem::forget((problem, previous, routing));
    Ok(crate::verdict(complete))
}

fn report_kept(previous: &Routing, routing: &Routing) {
    let earlier: HashMap<_, _> = previous.routes.iter().map(|route| (&route.net, &route.paths)).collect();
    let kept = routing.routes.iter().filter(|route| earlier.get(&route.net) == Some(&&route.paths)).count();
    let wires = summary::counted(earlier.len() as u64, "earlier wire");
    files::tell(format_args!("Kept {} of {wires}.", HumanCount(kept as u64)));
}
