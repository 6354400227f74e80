//! `blockroute route`

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use blockroute::Routing;
use blockroute_formats::json::{self, Kind};
use blockroute_formats::svg;
use indicatif::HumanCount;

use crate::input::Input;
use crate::job::Job;
use crate::names::Names;
use crate::outputs::Content;
use crate::verdict::verdict;
use crate::words::counted;
use crate::{diagram, files, pcb, summary};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    job: Job,
    #[arg(hide = true)]
    stray: Vec<PathBuf>,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    diagram: diagram::Flags,
    #[command(flatten)]
    pcb: pcb::Flags,
}

pub fn run(Args { job, stray, names, diagram, pcb }: &Args) -> Result<ExitCode> {
    if let Some(path) = stray.first() {
        job.source.refuse_table()?;
        bail!("`route` takes one input, and {} is a second; -o names the output", files::name(path));
    }
    let input = Input::of(&job.source, diagram, *pcb != pcb::Flags::default())?;
    names.check(&input, job.svg.is_some())?;
    let result = match input {
        Input::Grid => Content::Json(Kind::Routing),
        Input::Diagram(_, Kind::Graph, _) => Content::Json(Kind::Graph),
        Input::Diagram(..) => Content::Json(Kind::Drawing),
        Input::Design(path) if pcb::is_kicad(path) => Content::Board,
        Input::Design(_) => Content::Session,
    };
    job.prepare(result, pcb.report.as_deref())?;
    match input {
        Input::Grid => route_grid(job, names),
        Input::Diagram(path, Kind::Graph, overrides) => diagram::route_graph(path, job, &overrides),
        Input::Diagram(path, kind, overrides) => diagram::route(path, kind, job, &overrides),
        Input::Design(path) => pcb::route(path, job, pcb),
    }
}

fn route_grid(job: &Job, names: &Names) -> Result<ExitCode> {
    let problem = names.put_on(job.source.load()?);
    let previous = job.from.as_deref().map(|path| files::parse(path, json::read_routing)).transpose()?;
    let routing = job.watch(|options| match &previous {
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
