//! `blockroute verify` and `blockroute render` on a circuit board.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::svg;
use blockroute_pcb::{Board, Report, Wiring};

use super::flags::Limits;
use super::input;
use super::route::{figures, made, tell_of_nets};
use crate::files::{self, tell};
use crate::verdict::{Demands, tell_legality};
use crate::words::{counted, list};

/// The board and the wiring to judge. Without a session, all of a board's own wiring is judged as if it were
/// new. A routed KiCad board that follows another is judged under that one's rules.
fn read(path: &Path, result: Option<&Path>, limits: &Limits) -> Result<(Board, Wiring)> {
    let mut board = if input::is_kicad(path) {
        input::read_project(result.unwrap_or(path), path, limits)?.board
    } else {
        let mut design = input::read(path, limits)?;
        if let Some(session) = result {
            let wiring = files::parse(session, |bytes| design.read_session(bytes))?;
            return Ok((design.board, wiring));
        }
        design.board
    };
    let wiring = std::mem::take(&mut board.wiring);
    Ok((board, wiring))
}

fn check(path: &Path, result: Option<&Path>, limits: &Limits) -> Result<(Board, Wiring, Report)> {
    let (board, wiring) = read(path, result, limits)?;
    let report =
        blockroute_pcb::verify(&board, &wiring, &limits.settings()).with_context(|| files::name(path))?;
    Ok((board, wiring, report))
}

pub fn run(path: &Path, result: Option<&Path>, limits: &Limits, demands: &Demands) -> Result<ExitCode> {
    let (_, _, report) = check(path, result, limits)?;
    demands.print(&report)?;
    tell_legality(
        &report.violations,
        &format!("{} made: {}", made(&report.summary), figures(&report.summary)),
    );
    if !report.flaws.is_empty() {
        tell(format_args!("Not clean, with {}:", counted(report.flaws.len() as u64, "flaw")));
        list(report.flaws.iter());
    }
    tell_of_nets(&report.pairs, &report.targets, &report.necks);
    if !report.open.is_empty() {
        tell("Left open:");
        list(report.open.iter());
    }
    Ok(demands.verdict(report.is_legal(), report.summary.open, "connection"))
}

pub fn render(path: &Path, result: Option<&Path>, limits: &Limits, output: &Path) -> Result<ExitCode> {
    let (board, wiring, report) = check(path, result, limits)?;
    files::write(output, &svg::draw_pcb(&board, &wiring, &report.open))?;
    Ok(ExitCode::SUCCESS)
}
