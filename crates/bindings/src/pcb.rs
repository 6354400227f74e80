//! The calls on circuit boards. `settings` holds the fields of [`Settings`].

use std::fmt::Display;

use blockroute_formats::{kicad, specctra, svg};
use blockroute_pcb::{Board, Neck, Open, PairFigures, Settings, Summary, Target, Violation, Wiring};
use serde::Serialize;

use crate::control::Control;
use crate::exchange::{Reply, read, write};
use crate::refusal::Refusal;

/// The files of a KiCad project.
#[derive(Clone, Copy)]
pub struct KicadFiles<'a> {
    /// The `.kicad_pcb`.
    pub board: &'a [u8],
    /// The `.kicad_pro`.
    pub project: Option<&'a [u8]>,
    /// The `.kicad_dru`.
    pub rules: Option<&'a [u8]>,
    /// A JSON list of the rules to leave out.
    pub skip_rules: &'a str,
}

impl KicadFiles<'_> {
    fn read(self) -> Result<kicad::Project, Refusal> {
        let skipped: Vec<String> = read("skip_rules", self.skip_rules)?;
        let mut files = kicad::Files::new(self.board, self.project, self.rules);
        files.skip_rules = &skipped;
        kicad::read_project(files).map_err(|error| refuse(format!(".{}: {error}", error.ending())))
    }

    fn read_wired(self) -> Result<(Board, Wiring), Refusal> {
        let mut board = self.read()?.board;
        let wiring = std::mem::take(&mut board.wiring);
        Ok((board, wiring))
    }
}

/// Routes a KiCad board, and gives `{board, needs_refill, svg, summary, open, warnings, layers, stats}`.
pub fn route_kicad(files: KicadFiles<'_>, settings: &str, options: &str, control: &Control) -> Reply {
    #[derive(Serialize)]
    struct Routed<R> {
        board: String,
        needs_refill: bool,
        svg: String,
        #[serde(flatten)]
        report: R,
    }
    let (settings, options) = (read("options", settings)?, control.over(&crate::settings::read(options)?));
    let project = files.read()?;
    let routing = blockroute_pcb::route(&project.board, &settings, &options).map_err(refuse)?;
    let kicad::Written { text: board, needs_refill, .. } = project.write(&routing.wiring);
    let svg = svg::draw_pcb(&project.board, &routing.wiring, &routing.open);
    Ok(write(&Routed { board, needs_refill, svg, report: project.report(&routing) }))
}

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

/// Gives `{is_legal, is_clean, summary, violations, flaws, open, pairs, targets, necks}`. Without a session, the
/// design's own wiring is judged.
pub fn verify_dsn(design: &[u8], session: Option<&[u8]>, settings: &str) -> Reply {
    verdict(read_wired(design, session)?, settings)
}

/// The same for all the wiring of a KiCad board.
pub fn verify_kicad(files: KicadFiles<'_>, settings: &str) -> Reply {
    verdict(files.read_wired()?, settings)
}

fn verdict((board, wiring): (Board, Wiring), settings: &str) -> Reply {
    #[derive(Serialize)]
    struct Verdict<'a> {
        is_legal: bool,
        is_clean: bool,
        summary: Summary,
        violations: Vec<Explained<'a, Violation>>,
        flaws: Vec<Explained<'a, Violation>>,
        open: Vec<Explained<'a, Open>>,
        pairs: &'a [PairFigures],
        targets: &'a [Target],
        necks: &'a [Neck],
    }
    let report = blockroute_pcb::verify(&board, &wiring, &read("options", settings)?).map_err(refuse)?;
    Ok(write(&Verdict {
        is_legal: report.is_legal(),
        is_clean: report.is_clean(),
        summary: report.summary,
        violations: explained(&report.violations),
        flaws: explained(&report.flaws),
        open: explained(&report.open),
        pairs: &report.pairs,
        targets: &report.targets,
        necks: &report.necks,
    }))
}

/// Gives the picture of a design with a session's wiring, or its own.
pub fn draw_dsn(design: &[u8], session: Option<&[u8]>) -> Reply {
    picture(read_wired(design, session)?)
}

/// Gives the picture of a KiCad board.
pub fn draw_kicad(files: KicadFiles<'_>) -> Reply {
    picture(files.read_wired()?)
}

fn picture((board, wiring): (Board, Wiring)) -> Reply {
    let report = blockroute_pcb::verify(&board, &wiring, &Settings::default()).map_err(refuse)?;
    Ok(svg::draw_pcb(&board, &wiring, &report.open))
}

fn read_wired(design: &[u8], session: Option<&[u8]>) -> Result<(Board, Wiring), Refusal> {
    let mut design = specctra::read_design(design).map_err(|error| refuse(format!("design: {error}")))?;
    let wiring = match session {
        Some(session) => design.read_session(session).map_err(|error| refuse(format!("session: {error}")))?,
        None => std::mem::take(&mut design.board.wiring),
    };
    Ok((design.board, wiring))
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
