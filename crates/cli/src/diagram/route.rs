//! `blockroute route` on a diagram or an ELK graph.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute::Unrouted;
use blockroute::world::{self, Diagram, DiagramEditor, Drawing};
use blockroute_formats::elk::{self, Overrides};
use blockroute_formats::json::Kind;
use blockroute_formats::{json, svg};
use indicatif::HumanCount;

use super::flags::read_diagram;
use crate::job::Job;
use crate::verdict::verdict;
use crate::words::counted;
use crate::{failures, files, summary};

pub fn route(path: &Path, kind: Kind, job: &Job, overrides: &Overrides) -> Result<ExitCode> {
    let diagram = read_diagram(path, kind, overrides)?;
    let previous = job.from.as_deref().map(|path| files::parse(path, json::read_drawing)).transpose()?;
    let drawing = job.watch(|options| match &previous {
        Some(previous) => {
            Ok(DiagramEditor::with_drawing(diagram.clone(), previous, options.clone())?.drawing())
        }
        None => world::route(&diagram, options),
    });
    let drawing = drawing.with_context(|| files::name(path))?;
    files::write(&job.output, &json::write_drawing(&drawing))?;
    finish(job, &diagram, &drawing, "connection")
}

pub fn route_graph(path: &Path, job: &Job, overrides: &Overrides) -> Result<ExitCode> {
    ensure!(
        job.from.is_none(),
        "--from is not for ELK graphs; --keep-routes keeps the routes that edges have"
    );
    let routed =
        job.read_and_watch(|start| files::parse(path, |json| elk::route_with(json, overrides, start)))?;
    files::write(&job.output, &routed.json)?;
    finish(job, &routed.diagram, &routed.drawing, "edge")
}

fn finish(job: &Job, diagram: &Diagram, drawing: &Drawing, noun: &str) -> Result<ExitCode> {
    if let Some(path) = &job.svg {
        files::write(path, &svg::draw_diagram(diagram, drawing))?;
    }
    if !job.quiet {
        report(drawing, noun);
    }
    if job.stats {
        summary::report_work(&drawing.stats);
    }
    Ok(verdict(drawing.is_complete()))
}

fn report(drawing: &Drawing, noun: &str) {
    files::tell(format_args!(
        "Routed {} of {} in {:.3} s.",
        HumanCount(drawing.wires.len() as u64),
        counted((drawing.wires.len() + drawing.unrouted.len()) as u64, noun),
        drawing.stats.elapsed.as_secs_f64(),
    ));
    let failures = drawing.unrouted.iter().map(|failure| {
        let mut unrouted = Unrouted::new(&failure.connection, failure.reason);
        unrouted.blockers.clone_from(&failure.blockers);
        unrouted
    });
    failures::report(&failures.collect::<Vec<_>>(), noun, drawing.stats.stopped);
}
