//! `blockroute route` on a Specctra design.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute_formats::specctra::Design;
use blockroute_formats::svg;
use blockroute_pcb::{Routing, Settings, Summary};
use indicatif::HumanCount;

use super::flags::Flags;
use super::input;
use crate::files::{self, tell};
use crate::job::Job;
use crate::verdict::verdict;
use crate::words::{counted, list};

pub fn run(path: &Path, job: &Job, flags: &Flags) -> Result<ExitCode> {
    ensure!(job.from.is_none(), "--from is not for circuit boards; the design's own wiring is kept");
    let design = input::read(path)?;
    let routing = route_and_write(path, &design, &flags.settings(), job, flags)?;
    let is_complete = routing.is_complete();
    // Freeing a large board piece by piece would only delay the exit.
    std::mem::forget((design, routing));
    Ok(verdict(is_complete))
}

pub fn route_and_write(
    path: &Path,
    design: &Design,
    settings: &Settings,
    job: &Job,
    flags: &Flags,
) -> Result<Routing> {
    let routing = job.watch(|options| blockroute_pcb::route(&design.board, settings, options));
    let routing = routing.with_context(|| files::name(path))?;

    files::write(&job.output, &design.write_session(&routing.wiring))?;
    if let Some(path) = &job.svg {
        files::write(path, &svg::draw_pcb(&design.board, &routing.wiring, &routing.open))?;
    }
    if let Some(path) = &flags.report {
        files::write(path, &(serde_json::to_string_pretty(&design.report(&routing))? + "\n"))?;
    }
    if !job.quiet {
        report(&routing);
    }
    if job.stats {
        let stats = routing.stats;
        tell(format_args!(
            "{}, {:.1}% of them serial; {}.",
            counted(stats.expansions, "expansion"),
            100.0 * stats.serial_expansions as f64 / stats.expansions.max(1) as f64,
            counted(stats.evictions, "rip-up"),
        ));
    }
    Ok(routing)
}

pub fn made(summary: &Summary) -> String {
    format!(
        "{} of {}",
        HumanCount(summary.connections.saturating_sub(summary.open)),
        counted(summary.connections, "connection")
    )
}

pub fn figures(summary: &Summary) -> String {
    let narrowed =
        (summary.narrow_length >= 0.05).then(|| format!(" ({:.1} mm narrowed)", summary.narrow_length));
    format!(
        "{:.1} mm of track{}, {}",
        summary.length,
        narrowed.unwrap_or_default(),
        counted(summary.vias, "via")
    )
}

fn report(Routing { summary, stats, open, .. }: &Routing) {
    tell(format_args!(
        "Made {} in {:.3} s: {}.",
        made(summary),
        stats.elapsed.as_secs_f64(),
        figures(summary)
    ));
    if !open.is_empty() {
        tell("Left open:");
        list(open.iter());
    }
}
