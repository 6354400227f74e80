//! Wires with their hops, junctions, vias and pins, and the nets that have none.

use std::collections::BTreeSet;

use blockroute::world::{PathStyle, Pen, Point};
use blockroute::{Cell, Crossings};
use tiny_sort::stable::sort_by_key;

use super::junctions::junctions;
use super::palette;
use super::scene::{Scene, Wire};
use super::style::{self, CELL, View, escape, middle, put};

/// More dashed lines than this only hide the board.
const MOST_UNROUTED_LINES: usize = 5_000;
/// The radius, in pixels, of the ring at an unrouted net that is too short to see.
const RING: f64 = 10.0;
/// A hop spans its cell, so that hops over neighbouring wires meet.
const HOP: i64 = CELL / 2;

pub(super) fn draw(svg: &mut String, scene: &Scene, view: View) {
    let may_cross = scene.problem.rules.crossings == Crossings::Perpendicular;
    let mut wires: Vec<&Wire> = scene.wires.iter().collect();
    sort_by_key(&mut wires, |wire| wire.signal);
    let signals = || wires.chunk_by(|a, b| a.signal == b.signal);
    let tints = palette::assign(scene, signals(), view.colours());
    let (layers, width) = match view {
        View::Layer(layer) => (vec![layer as i32], 4),
        View::Stacked => (vec![1, 0], 5),
        _ => (vec![0], if may_cross { 2 } else { 4 }),
    };

    for &layer in &layers {
        put!(
            svg,
            "\n<g fill=\"none\" stroke-width=\"{width}\" stroke-linejoin=\"round\" stroke-linecap=\"round\""
        );
        put!(svg, "{}>", if view == View::Stacked { r#" opacity=".85""# } else { "" });
        let dots: Vec<Vec<Cell>> = signals().map(|signal| junctions(scene, signal)).collect();
        let crossable = signals().zip(&dots).filter(|_| may_cross);
        let crossable: Vec<_> = crossable
            .flat_map(|(signal, dots)| signal.iter().flat_map(|wire| pieces(wire, layer, dots)))
            .collect();
        let pen = Pen::new(PathStyle::new(0.0, HOP as f64), crossable.iter().map(Vec::as_slice));
        for ((signal, &tint), dots) in signals().zip(&tints).zip(&dots) {
            let colour = view.colour(tint, layer);
            for wire in signal {
                let outline = pen.path_data(&pieces(wire, layer, &[])) + &stubs(scene, wire, layer);
                if !outline.is_empty() {
                    put!(svg, "\n<path class=\"net\" stroke=\"{colour}\" d=\"{outline}\">");
                    put!(svg, "<title>{}</title></path>", escape(&wire.net.id));
                }
            }
            for dot in dots.iter().filter(|dot| dot[2] == layer) {
                put!(
                    svg,
                    r#"<circle cx="{}" cy="{}" r="4.5" fill="{colour}"/>"#,
                    middle(dot[0]),
                    middle(dot[1])
                );
            }
        }
        put!(svg, "</g>");
    }
    put!(svg, "\n<g fill=\"#fff\" stroke-width=\"2\">");
    signals().zip(tints).for_each(|(signal, tint)| draw_pins_and_vias(svg, signal, tint, view));
    put!(svg, "</g>");
}

/// Pins are squares and vias are rings.
fn draw_pins_and_vias(svg: &mut String, signal: &[&Wire], tint: usize, view: View) {
    let colour = |layer: Option<u32>| match (view, layer) {
        (View::Stacked, None) => style::INK,
        _ => view.colour(tint, layer.unwrap_or(0) as i32),
    };
    let mut drawn = BTreeSet::new();
    for wire in signal {
        for pin in wire.pins().filter(|pin| view.shows(pin.layer) && drawn.insert((pin.x, pin.y))) {
            let (x, y) = (middle(pin.x) - 4, middle(pin.y) - 4);
            put!(svg, "\n<path d=\"M{x} {y}h8v8h-8z\" fill=\"{}\">", colour(pin.layer));
            put!(svg, "<title>{}</title></path>", escape(&wire.net.id));
        }
    }
    for (a, b) in signal.iter().flat_map(|wire| wire.legs()).filter(|(a, b)| a[2] != b[2]) {
        let in_view = !matches!(view, View::Layer(layer) if !(a[2].min(b[2])..=a[2].max(b[2])).contains(&(layer as i32)));
        if in_view && drawn.insert((a[0], a[1])) {
            put!(
                svg,
                r#"<circle cx="{}" cy="{}" r="3.5" stroke="{}"/>"#,
                middle(a[0]),
                middle(a[1]),
                colour(None)
            );
        }
    }
}

/// The stretches of a wire on one layer. Upright legs stop at the given junctions, which ascend, so
/// that a signal does not hop where it meets itself.
fn pieces(wire: &Wire, layer: i32, junctions: &[Cell]) -> Vec<Vec<Point>> {
    let place = |cell: &Cell| [middle(cell[0]) as f64, middle(cell[1]) as f64];
    let points = |piece: &[Cell]| {
        let mut points = vec![place(&piece[0])];
        for leg in piece.windows(2) {
            let [low, high] = [leg[0].min(leg[1]), leg[0].max(leg[1])]
                .map(|cell| junctions.partition_point(|&it| it < cell));
            let first = points.len();
            points.extend(
                junctions[low..high].iter().filter(|it| leg[0][0] == leg[1][0] && it[2] == layer).map(place),
            );
            if leg[0] > leg[1] {
                points[first..].reverse();
            }
            points.push(place(&leg[1]));
        }
        points
    };
    let pieces = wire.paths.iter().flat_map(|path| path.chunk_by(|a, b| a[2] == b[2]));
    pieces.filter(|piece| piece.len() > 1 && piece[0][2] == layer).map(points).collect()
}

/// Path data from a wire's ends on one layer into their blocks.
fn stubs(scene: &Scene, wire: &Wire, layer: i32) -> String {
    let mut data = String::new();
    for (k, path) in wire.paths.iter().enumerate() {
        let first = (k == 0).then_some((0, path[0]));
        for (terminal, cell) in first.into_iter().chain([(k + 1, path[path.len() - 1])]) {
            let stub = scene.stub(wire.net.terminals.get(terminal), cell);
            if let Some([dx, dy]) = stub.filter(|_| cell[2] == layer) {
                let [dx, dy] = [dx, dy].map(|step| i64::from(step) * CELL / 2);
                put!(data, "M{} {}l{dx} {dy}", middle(cell[0]), middle(cell[1]));
            }
        }
    }
    data
}

/// Joins the terminals of each net that has no wire by dashed lines, which stay visible at any scale.
pub(super) fn draw_unrouted(svg: &mut String, scene: &Scene, view: View, pixel: f64) {
    let width = (1.2 * pixel).max(1.5);
    put!(svg, "\n<g fill=\"none\" stroke=\"{}\" stroke-width=\"{width:.1}\"", style::UNROUTED);
    put!(svg, " stroke-dasharray=\"{:.1} {:.1}\">", 4.0 * width, 3.0 * width);
    let panels = if let View::Layer(_) = view { scene.problem.board.layers.max(1) as usize } else { 1 };
    let mut lines_left = MOST_UNROUTED_LINES / panels;
    for wire in scene.wires.iter().filter(|wire| wire.paths.is_empty()) {
        let terminals = wire.net.terminals.iter().take(lines_left);
        let anchors: Vec<_> = terminals.filter_map(|terminal| scene.anchor(terminal)).collect();
        if anchors.len() < 2 || !anchors.iter().any(|&(_, layer)| view.shows(layer)) {
            continue;
        }
        lines_left -= anchors.len() - 1;
        put!(svg, "\n<path class=\"net\" d=\"M");
        anchors.iter().for_each(|([x, y], _)| put!(svg, " {x} {y}"));
        // On a large board a short net is a few pixels long, and needs a ring to be found.
        let [x, y] = anchors[0].0;
        let radius = (RING * pixel) as i64;
        if anchors.iter().all(|(at, _)| (at[0] - x).abs().max((at[1] - y).abs()) < 2 * radius)
            && pixel > CELL as f64
        {
            put!(svg, "M{x} {}a{radius} {radius} 0 1 0 1 0", y - radius);
        }
        put!(svg, "\"><title>{} (unrouted)</title></path>", escape(&wire.net.id));
    }
    put!(svg, "</g>");
}
