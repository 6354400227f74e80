//! `blockroute verify` and `blockroute render` on a diagram or an ELK graph.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute::Reason;
use blockroute::world::{self, Diagram, Drawing, Failure, Report};
use blockroute_formats::elk::{self, Overrides};
use blockroute_formats::json::{self, Kind};
use blockroute_formats::svg;
use indicatif::HumanCount;

use super::flags::read_diagram;
use crate::files;
use crate::verdict::{Demands, tell_legality, warn_of_violations};
use crate::words::counted;

/// A graph holds its own routes. A diagram without a drawing has no wires.
fn check(
    path: &Path,
    kind: Kind,
    wires: Option<&Path>,
    overrides: &Overrides,
) -> Result<(Diagram, Drawing, Report)> {
    let (diagram, drawing) = if kind == Kind::Graph {
        ensure!(wires.is_none(), "an ELK graph holds its own routes; name the routed graph alone");
        files::parse(path, |json| elk::read(json, overrides))?
    } else {
        let (diagram, mut blank) = (read_diagram(path, kind, overrides)?, Drawing::default());
        blank.unrouted.extend(diagram.connections.iter().map(|it| Failure::new(&it.id, Reason::Stopped)));
        (diagram, wires.map_or(Ok(blank), |path| files::parse(path, json::read_drawing))?)
    };
    let report = world::verify(&diagram, &drawing).with_context(|| files::name(path))?;
    Ok((diagram, drawing, report))
}

pub fn verify(
    path: &Path,
    kind: Kind,
    wires: Option<&Path>,
    overrides: &Overrides,
    demands: &Demands,
) -> Result<ExitCode> {
    ensure!(
        kind == Kind::Graph || wires.is_some(),
        "name the drawing to check: blockroute verify DIAGRAM DRAWING"
    );
    let (diagram, drawing, report) = check(path, kind, wires, overrides)?;
    demands.print(&report)?;
    let noun = if kind == Kind::Graph { "edge" } else { "connection" };
    let figures = format!(
        "{} of {} routed: length {:.1}, {}, {}, cost {:.1}",
        HumanCount(drawing.wires.len() as u64),
        counted(diagram.connections.len() as u64, noun),
        report.length,
        counted(report.bends, "bend"),
        counted(report.crossings, "crossing"),
        report.cost,
    );
    tell_legality(&report.violations, &figures);
    Ok(demands.verdict(report.is_legal(), drawing.unrouted.len() as u64, noun))
}

pub fn render(path: &Path, kind: Kind, wires: Option<&Path>, overrides: &Overrides) -> Result<String> {
    let (diagram, drawing, report) = check(path, kind, wires, overrides)?;
    warn_of_violations(report.violations.len());
    Ok(svg::draw_diagram(&diagram, &drawing))
}
