//! The calls on circuit boards. `settings` holds the fields of [`Settings`].

use std::fmt::Display;

use blockroute_formats::{specctra, svg};
use blockroute_pcb::{Board, Open, Report, Settings, Summary, Violation, Wiring};
use serde::Serialize;

use crate::control::Control;
use crate::exchange::{Reply, read, write};
use crate::refusal::Refusal;

/// Routes a Specctra design, and gives `{session, svg, summary, open, warnings, layers, stats}`.
pub fn route_dsn(design: &[u8], settings: &str, options: &str, control: &Control) -> Reply {
    #[derive(Serialize)]
    struct Routed<R> {
        session: String,
        svg: String,
        #[serde(flatten)]
        report: R,
    }
    let (settings, options) = (read("options", settings)?, control.over(&crate::settings::read(options)?));
    let design = specctra::read_design(design).map_err(refuse)?;
    let routing = blockroute_pcb::route(&design.board, &settings, &options).map_err(refuse)?;
    Ok(write(&Routed {
        session: design.write_session(&routing.wiring),
        svg: svg::draw_pcb(&design.board, &routing.wiring, &routing.open),
        report: design.report(&routing),
    }))
}

/// Gives `{is_legal, is_clean, summary, violations, flaws, open}`. Without a session, the design's own wiring is judged.
pub fn verify_dsn(design: &[u8], session: Option<&[u8]>, settings: &str) -> Reply {
    #[derive(Serialize)]
    struct Verdict<'a> {
        is_legal: bool,
        is_clean: bool,
        summary: Summary,
        violations: Vec<Explained<'a, Violation>>,
        flaws: Vec<Explained<'a, Violation>>,
        open: Vec<Explained<'a, Open>>,
    }
    let (_, _, report) = check(design, session, &read("options", settings)?)?;
    Ok(write(&Verdict {
        is_legal: report.is_legal(),
        is_clean: report.is_clean(),
        summary: report.summary,
        violations: explained(&report.violations),
        flaws: explained(&report.flaws),
        open: explained(&report.open),
    }))
}

/// Gives the picture of a design with a session's wiring, or its own.
pub fn draw_dsn(design: &[u8], session: Option<&[u8]>) -> Reply {
    let (board, wiring, report) = check(design, session, &Settings::default())?;
    Ok(svg::draw_pcb(&board, &wiring, &report.open))
}

fn check(
    design: &[u8],
    session: Option<&[u8]>,
    settings: &Settings,
) -> Result<(Board, Wiring, Report), Refusal> {
    let mut design = specctra::read_design(design).map_err(|error| refuse(format!("design: {error}")))?;
    let wiring = match session {
        Some(session) => design.read_session(session).map_err(|error| refuse(format!("session: {error}")))?,
        None => std::mem::take(&mut design.board.wiring),
    };
    let report = blockroute_pcb::verify(&design.board, &wiring, settings).map_err(refuse)?;
    Ok((design.board, wiring, report))
}

#[derive(Serialize)]
struct Explained<'a, T> {
    #[serde(flatten)]
    item: &'a T,
    message: String,
}

fn explained<T: Display>(items: &[T]) -> Vec<Explained<'_, T>> {
    items.iter().map(|item| Explained { item, message: item.to_string() }).collect()
}

fn refuse(error: impl Display) -> Refusal {
    Refusal { message: error.to_string(), id: None }
}
