//! `blockroute verify` and `blockroute render` on a Specctra design.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::svg;
use blockroute_pcb::{Board, Report, Settings, Wiring};

use super::input;
use super::route::{figures, made};
use crate::files::{self, tell};
use crate::verdict::{Demands, tell_legality};
use crate::words::{counted, list};

/// Without a session, the design's own wiring is judged as if all of it were new.
fn check(path: &Path, session: Option<&Path>, settings: &Settings) -> Result<(Board, Wiring, Report)> {
    let mut design = input::read(path)?;
    let wiring = match session {
        Some(session) => files::parse(session, |bytes| design.read_session(bytes))?,
        None => std::mem::take(&mut design.board.wiring),
    };
    let report =
        blockroute_pcb::verify(&design.board, &wiring, settings).with_context(|| files::name(path))?;
    Ok((design.board, wiring, report))
}

pub fn run(path: &Path, session: Option<&Path>, settings: &Settings, demands: &Demands) -> Result<ExitCode> {
    let (_, _, report) = check(path, session, settings)?;
    demands.print(&report)?;
    tell_legality(
        &report.violations,
        &format!("{} made: {}", made(&report.summary), figures(&report.summary)),
    );
    if !report.flaws.is_empty() {
        tell(format_args!("Not clean, with {}:", counted(report.flaws.len() as u64, "flaw")));
        list(report.flaws.iter());
    }
    if !report.open.is_empty() {
        tell("Left open:");
        list(report.open.iter());
    }
    Ok(demands.verdict(report.is_legal(), report.summary.open, "connection"))
}

pub fn render(path: &Path, session: Option<&Path>, output: &Path) -> Result<ExitCode> {
    let (board, wiring, report) = check(path, session, &Settings::default())?;
    files::write(output, &svg::draw_pcb(&board, &wiring, &report.open))?;
    Ok(ExitCode::SUCCESS)
}
