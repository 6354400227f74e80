//! Where nets failed: a heat map of congestion under the wires, and each proof's place over them.

use std::collections::HashSet;

use blockroute::{Area, Cause, Proof};

use super::board::clip;
use super::overview::{paint, solid_squares, wire_cells};
use super::scene::{Scene, Wire};
use super::style::{self, CELL, escape, middle, put};

/// Squares along the board's longer side, and their least size in cells.
const SQUARES: u32 = 48;
const LEAST_SIDE: u32 = 3;
/// The most cells along a square's side that are looked at, to tell how much of it is solid.
const SAMPLES: u32 = 16;
/// From crowded to overfull.
pub(super) const HEAT: [&str; 4] = ["#fef6d0", "#fde7ae", "#fdcf9b", "#fbb2a0"];
/// The share of a square's room that is wanted, from which each shade is used.
const LOADS: [f64; 4] = [0.4, 0.55, 0.7, 0.9];
pub(super) const PROOF: &str = r##"fill="#dc2626" fill-opacity=".25" stroke="#dc2626""##;
pub(super) const RIVALS: &str = r##"stroke="#dc2626" stroke-opacity=".22""##;
/// The marks of each kind that are drawn, which bounds the picture's size.
const MOST_MARKS: usize = 5_000;

/// Shades each square by the share of its free cells that wires take and unrouted nets would need.
/// A routing that leaves no net out has no map.
pub(super) fn heat_map(scene: &Scene) -> String {
    let mut svg = String::new();
    if scene.routing.unrouted.is_empty() {
        return svg;
    }
    let (board, rules) = (scene.problem.board, &scene.problem.rules);
    let side = board.width.max(board.height).div_ceil(SQUARES).max(LEAST_SIDE);
    let step = side.div_ceil(SAMPLES);
    let side = side.next_multiple_of(step);
    let [columns, rows] = [board.width, board.height].map(|cells| cells.div_ceil(side).max(1) as usize);
    let mut wanted: Vec<f64> =
        wire_cells(scene, side.into(), columns, rows).into_iter().map(|it| it as f64).collect();
    for wire in scene.wires.iter().filter(|wire| wire.paths.is_empty()).take(MOST_MARKS) {
        spread(&mut wanted, scene, wire, side.into(), [columns, rows]);
    }

    let samples = [board.width, board.height].map(|cells| cells.div_ceil(step).max(1) as usize);
    let (mut room, across) = (vec![0.0; wanted.len()], (side / step) as usize);
    let each = f64::from(step).powi(2) * f64::from(board.layers) / (f64::from(rules.clearance) + 1.0);
    for (at, is_solid) in solid_squares(scene, step.into(), samples[0], samples[1]).into_iter().enumerate() {
        room[at / samples[0] / across * columns + at % samples[0] / across] +=
            if is_solid { 0.0 } else { each };
    }
    let shade = |(wanted, room): (f64, f64)| {
        LOADS.iter().rposition(|load| room > 0.0 && wanted >= load * room).map(|heat| HEAT[heat])
    };
    let shades: Vec<_> = wanted.into_iter().zip(room).map(shade).collect();
    let [width, height] = [board.width, board.height].map(|cells| i64::from(cells) * CELL);
    if shades.iter().any(Option::is_some) {
        put!(svg, "\n<svg class=\"heat\" width=\"{width}\" height=\"{height}\">");
        paint(&mut svg, &shades, &HEAT, side, columns);
        put!(svg, "</svg>");
    }
    svg
}

/// Shares the length that an unrouted net needs among the squares of its bounding box.
fn spread(wanted: &mut [f64], scene: &Scene, wire: &Wire, side: i64, size: [usize; 2]) {
    let anchors = wire.net.terminals.iter().filter_map(|terminal| Some(scene.anchor(terminal)?.0));
    let span = |axis: usize| {
        let squares =
            anchors.clone().map(|at| (at[axis] / CELL / side).clamp(0, size[axis] as i64 - 1) as usize);
        Some(squares.clone().min()?..squares.max()? + 1)
    };
    let (Some(columns), Some(rows)) = (span(0), span(1)) else { return };
    let share = side as f64 * (columns.len() + rows.len() - 1) as f64 / (columns.len() * rows.len()) as f64;
    rows.for_each(|row| wanted[row * size[0]..][columns.clone()].iter_mut().for_each(|it| *it += share));
}

fn proofs<'a>(scene: &Scene<'a>) -> impl Iterator<Item = &'a Proof> + use<'a> {
    scene.routing.unrouted.iter().filter_map(|failure| failure.proof.as_ref())
}

pub(super) fn has_places(scene: &Scene) -> bool {
    proofs(scene).any(|proof| !proof.areas.is_empty())
}

pub(super) fn has_rivals(scene: &Scene) -> bool {
    proofs(scene).any(|proof| proof.areas.is_empty() && proof.nets.len() > 1)
}

/// Puts a glow under the wires of nets that a proof names, where it has no place to show.
pub(super) fn draw_rivals(svg: &mut String, scene: &Scene, view: style::View, panels: usize, pixel: f64) {
    if !has_rivals(scene) {
        return;
    }
    let proofs = proofs(scene).filter(|proof| proof.areas.is_empty());
    let named: HashSet<&String> = proofs.flat_map(|proof| &proof.nets).collect();
    let legs = scene.wires.iter().filter(|wire| named.contains(&wire.net.id)).flat_map(Wire::legs);
    let width = (5.0 * pixel).max(CELL as f64);
    put!(
        svg,
        "\n<path class=\"rivals\" {RIVALS} stroke-width=\"{width:.1}\" stroke-linecap=\"round\" d=\"M0 0"
    );
    for (a, b) in legs.filter(|(a, _)| view.shows(Some(a[2] as u32))).take(MOST_MARKS / panels) {
        put!(svg, "M{} {} {} {}", middle(a[0]), middle(a[1]), middle(b[0]), middle(b[1]));
    }
    put!(svg, "\"/>");
}

/// Marks each place that a proof names, large enough to be seen.
pub(super) fn draw_places(svg: &mut String, scene: &Scene, panels: usize, pixel: f64) {
    if !has_places(scene) {
        return;
    }
    let mut seen: HashSet<&Area> = HashSet::new();
    let places = proofs(scene).flat_map(|proof| proof.areas.iter().map(move |area| (proof, area)));
    put!(svg, "\n<g class=\"proofs\" {PROOF} stroke-width=\"{:.1}\">", 2.0 * pixel);
    for (proof, it) in places.filter(|(_, area)| seen.insert(area)).take(MOST_MARKS / panels) {
        let Some(edges) = clip(scene.problem.board, it.x, it.y, it.width, it.height) else { continue };
        let [left, top, right, bottom] = edges.map(|edge| (edge * CELL) as f64);
        let [width, height] = [right - left, bottom - top].map(|size| size.max(8.0 * pixel));
        let [x, y] = [(left + right - width) / 2.0, (top + bottom - height) / 2.0];
        put!(svg, "\n<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\">");
        put!(svg, "<title>{}</title></rect>", escape(&title(proof)));
    }
    put!(svg, "</g>");
}

fn title(proof: &Proof) -> String {
    let counts = format!("{} signals, room for {}", proof.signals, proof.capacity.unwrap_or(0));
    match proof.cause {
        Cause::WalledIn => format!("{} is walled in", proof.nets.first().map_or("a net", String::as_str)),
        Cause::CrowdedBlock => format!("crowded block: {counts}"),
        _ => format!("narrow gap: {counts}"),
    }
}
