//! `blockroute route`

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute::Routing;
use blockroute_formats::{json, svg};
use indicatif::HumanCount;

use crate::job::Job;
use crate::verdict::verdict;
use crate::words::counted;
use crate::{elk, files, pcb, progress, summary};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    elk: elk::Flags,
    #[command(flatten)]
    pcb: pcb::Flags,
}

pub fn run(Args { job, elk, pcb }: &Args) -> Result<ExitCode> {
    job.check_paths()?;
    if let Some(graph) = elk.graph(job.source.paths())? {
        return elk::run(graph, job, elk);
    }
    if let Some(design) = pcb::design_of(&job.source, *pcb != pcb::Flags::default())? {
        return pcb::route(design, job, pcb);
    }
    let problem = job.source.load()?;
    let previous = job.from.as_deref().map(|path| files::parse(path, json::read_routing)).transpose()?;
    let routing = progress::watch(job.settings.options(), |options| match &previous {
        Some(previous) => blockroute::reroute(&problem, previous, options),
        None => blockroute::route(&problem, options),
    });
    let routing = routing.with_context(|| job.source.name())?;

    files::write_with(&job.output, |out| json::stream_routing(&routing, out))?;
    if let Some(path) = &job.svg {
        files::write(path, &svg::draw(&problem, &routing))?;
    }
    if !job.quiet {
        summary::report(&routing, &problem.rules);
        previous.iter().for_each(|previous| report_kept(previous, &routing));
    }
    if job.stats {
        summary::report_work(&routing.stats);
    }
    let complete = routing.is_complete();
    // Freeing a million small allocations one by one would only delay the exit.
    std::mem::forget((problem, previous, routing));
    Ok(verdict(complete))
}

fn report_kept(previous: &Routing, routing: &Routing) {
    let earlier: HashMap<_, _> = previous.routes.iter().map(|route| (&route.net, &route.paths)).collect();
    let kept = routing.routes.iter().filter(|route| earlier.get(&route.net) == Some(&&route.paths)).count();
    let wires = counted(earlier.len() as u64, "earlier wire");
    files::tell(format_args!("Kept {} of {wires}.", HumanCount(kept as u64)));
}
