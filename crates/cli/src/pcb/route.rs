//! `blockroute route` on a circuit board.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute_formats::specctra::Design;
use blockroute_formats::svg;
use blockroute_pcb::{Board, Neck, PairFigures, Routing, Settings, Summary, Target};
use indicatif::HumanCount;
use serde::Serialize;

use super::flags::Flags;
use super::input;
use crate::files::{self, tell};
use crate::job::Job;
use crate::outputs::{self, Content};
use crate::verdict::verdict;
use crate::words::{counted, list};

/// The millimetres that a pair may need to reach its pads.
const SHORT_WAY: f64 = 10.0;

pub fn run(path: &Path, job: &Job, flags: &Flags) -> Result<ExitCode> {
    ensure!(job.from.is_none(), "--from is not for circuit boards; the board's own wiring is kept");
    if input::is_kicad(path) {
        return route_project(path, job, flags);
    }
    ensure!(!flags.in_place, "--in-place is for KiCad boards; a design's result is a session");
    let design = input::read(path, &flags.limits)?;
    let routing = route_and_write(path, &design, &flags.settings(), job, flags)?;
    let is_complete = routing.is_complete();
    // Freeing a large board piece by piece would only delay the exit.
    std::mem::forget((design, routing));
    Ok(verdict(is_complete))
}

fn route_project(path: &Path, job: &Job, flags: &Flags) -> Result<ExitCode> {
    let (output, rule_files) =
        (if flags.in_place { path } else { &job.output }, input::rule_files(path, &flags.limits));
    let others = [(job.svg.as_deref(), Content::Picture), (flags.report.as_deref(), Content::Report)];
    outputs::check(
        rule_files.iter().map(|file| &**file),
        &[&[(Some(output), Content::Board)], &others[..]].concat(),
    )?;
    let stamp = || path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let (before, project) = (stamp(), input::read_project(path, path, &flags.limits)?);
    let routing = job.watch(|options| blockroute_pcb::route(&project.board, &flags.settings(), options));
    let routing = routing.with_context(|| files::name(path))?;

    let written = project.write(&routing.wiring);
    ensure!(
        !flags.in_place || stamp() == before,
        "{} was changed during the run, and is left as it is",
        files::name(path)
    );
    files::write(output, &written.text)?;
    write_the_rest(&project.board, &routing, &project.report(&routing), job, flags)?;
    if !job.quiet && written.needs_refill {
        tell("Fills that the new copper cuts were left out. Press B in KiCad to fill the zones again.");
    }
    let beside = output.with_extension("kicad_pro");
    if !job.quiet && input::is_kicad(output) && rule_files[0].exists() && !beside.exists() {
        let (name, own) = (files::name(output), files::name(path));
        tell(format_args!(
            "KiCad finds a board's rules by its name: to check {name} there, put it in the place of {own}."
        ));
    }
    let is_complete = routing.is_complete();
    std::mem::forget((project, routing));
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
    write_the_rest(&design.board, &routing, &design.report(&routing), job, flags)?;
    Ok(routing)
}

/// Writes the picture and the report, and tells the figures.
fn write_the_rest(
    board: &Board,
    routing: &Routing,
    json: &impl Serialize,
    job: &Job,
    flags: &Flags,
) -> Result<()> {
    if let Some(path) = &job.svg {
        files::write(path, &svg::draw_pcb(board, &routing.wiring, &routing.open))?;
    }
    if let Some(path) = &flags.report {
        files::write(path, &(serde_json::to_string_pretty(json)? + "\n"))?;
    }
    if !job.quiet {
        report(routing);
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
    Ok(())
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

/// Tells of the poured nets, and of the pairs and targets that fall short.
pub fn tell_of_nets(pairs: &[PairFigures], targets: &[Target], necks: &[Neck]) {
    if !necks.is_empty() {
        tell("The narrowest neck of each poured net:");
        list(necks.iter());
    }
    let apart: Vec<_> = pairs.iter().filter(|pair| pair.uncoupled() > pair.coupled.max(SHORT_WAY)).collect();
    if !apart.is_empty() {
        tell("Pairs that run apart for most of their way:");
        list(apart.into_iter());
    }
    let missed: Vec<_> = targets.iter().filter(|target| !target.is_met).collect();
    if !missed.is_empty() {
        tell("Targets that are missed:");
        list(missed.into_iter());
    }
}

fn report(Routing { summary, stats, open, pairs, targets, necks, .. }: &Routing) {
    tell(format_args!(
        "Made {} in {:.3} s: {}.",
        made(summary),
        stats.elapsed.as_secs_f64(),
        figures(summary)
    ));
    tell_of_nets(pairs, targets, necks);
    if !open.is_empty() {
        tell("Left open:");
        list(open.iter());
    }
}
