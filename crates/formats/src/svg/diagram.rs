//! A picture of a diagram in world coordinates.

use std::collections::HashMap;

use blockroute::world::{Diagram, Drawing, Label, Outline, PathStyle, Pen, Point, Port, Shape, Sharing};
use petgraph::unionfind::UnionFind;
use tiny_sort::stable::sort_by;

use super::PIXELS;
use super::glyphs;
use super::style::{self, View, escape, put};

/// The wire spacing in the picture's units, unless that would make the shapes too large for its lines.
const SPACING: f64 = 10.0;
const LARGEST_TYPICAL_SHAPE: f64 = 150.0;
const BORDER: f64 = 14.0;
const HOP: f64 = 3.0;
const CORNER: f64 = 3.0;
const LABEL: &str = r##"fill="#fcd34d" fill-opacity=".2" stroke="#e9b949" stroke-width=".6""##;

/// Draws a diagram's shapes and wires as SVG, with the fallbacks of unrouted connections dashed.
pub fn draw_diagram(diagram: &Diagram, drawing: &Drawing) -> String {
    let page = Page::new(diagram, drawing);
    let [width, height] = page.size;
    let pixel = width.max(height) / width.max(height).clamp(PIXELS.0, PIXELS.1);
    let mut svg = String::new();
    put!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="blockroute" width="{:.0}" height="{:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="Helvetica,Arial,sans-serif">"#,
        width / pixel,
        height / pixel,
    );
    put!(svg, "\n<style>.blockroute .net:hover{{stroke:#000;stroke-width:4}}</style>\n");
    put!(svg, r##"<rect width="100%" height="100%" fill="#fff"/>"##);
    draw_shapes(&mut svg, &page, &diagram.shapes);
    labels(diagram, drawing).for_each(|label| draw_label(&mut svg, &page, label));
    draw_wires(&mut svg, &page, diagram, drawing);
    draw_unrouted(&mut svg, &page, drawing);
    svg + "\n</svg>\n"
}

/// Maps the caller's units, which may be far from 0 or tiny, onto numbers that renderers handle well.
struct Page {
    origin: Point,
    scale: f64,
    size: [f64; 2],
}

impl Page {
    fn new(diagram: &Diagram, drawing: &Drawing) -> Self {
        let corners =
            diagram.shapes.iter().flat_map(|it| [[it.x, it.y], [it.x + it.width, it.y + it.height]]);
        let ports = diagram.shapes.iter().flat_map(fixed_ports).map(|port| [port.x, port.y]);
        let labels =
            labels(diagram, drawing).flat_map(|it| [[it.x, it.y], [it.x + it.width, it.y + it.height]]);
        let paths =
            drawing.wires.iter().map(|it| &it.paths).chain(drawing.unrouted.iter().map(|it| &it.fallback));
        let points: Vec<Point> =
            corners.chain(ports).chain(labels).chain(paths.flatten().flatten().copied()).collect();
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|k| points.iter().map(|p| p[k]).reduce(pick).unwrap_or(0.0))
        };
        let (origin, far) = (extreme(f64::min), extreme(f64::max));
        let mut sizes: Vec<f64> = diagram.shapes.iter().map(|it| it.width.min(it.height)).collect();
        sort_by(&mut sizes, f64::total_cmp);
        let typical = sizes.get(sizes.len().saturating_sub(1) / 2).unwrap_or(&0.0);
        let scale = (SPACING / diagram.rules.spacing).min(LARGEST_TYPICAL_SHAPE / typical);
        Self { origin, scale, size: [0, 1].map(|k| (far[k] - origin[k]) * scale + 2.0 * BORDER) }
    }

    fn place(&self, point: Point) -> Point {
        [0, 1].map(|k| (((point[k] - self.origin[k]) * self.scale + BORDER) * 100.0).round() / 100.0)
    }

    fn place_all(&self, paths: &[Vec<Point>]) -> Vec<Vec<Point>> {
        paths.iter().map(|path| path.iter().map(|&point| self.place(point)).collect()).collect()
    }
}

fn fixed_ports(shape: &Shape) -> impl Iterator<Item = &Port> {
    shape.ports.iter().filter(|port| !port.is_floating)
}

fn labels<'a>(diagram: &'a Diagram, drawing: &'a Drawing) -> impl Iterator<Item = &'a Label> {
    diagram
        .shapes
        .iter()
        .flat_map(|shape| &shape.labels)
        .chain(drawing.wires.iter().flat_map(|wire| &wire.labels))
}

fn draw_label(svg: &mut String, page: &Page, label: &Label) {
    let ([x, y], [width, height]) =
        (page.place([label.x, label.y]), [label.width, label.height].map(|it| it * page.scale));
    put!(svg, "\n<rect x=\"{x}\" y=\"{y}\" width=\"{width:.2}\" height=\"{height:.2}\" {LABEL}/>");
}

fn draw_shapes(svg: &mut String, page: &Page, shapes: &[Shape]) {
    let mut by_left: Vec<&Shape> = shapes.iter().collect();
    sort_by(&mut by_left, |a, b| {
        a.x.total_cmp(&b.x).then(b.width.total_cmp(&a.width)).then(b.height.total_cmp(&a.height))
    });
    for (rank, shape) in by_left.iter().enumerate() {
        let (right, bottom) = (shape.x + shape.width, shape.y + shape.height);
        let mut later = by_left[rank + 1..].iter().take_while(|other| other.x < right);
        let is_frame = later.any(|other| {
            other.x + other.width <= right && shape.y <= other.y && other.y + other.height <= bottom
        });
        let ([x, y], id) = (page.place([shape.x, shape.y]), escape(&shape.id));
        let [width, height] = [shape.width, shape.height].map(|size| size * page.scale);
        let paint = if is_frame { style::OPEN_OBSTACLE } else { style::BLOCK };
        let (centre_x, centre_y, half_x, half_y) =
            (x + width / 2.0, y + height / 2.0, width / 2.0, height / 2.0);
        let (tag, place) = match shape.outline {
            Outline::Ellipse => (
                "ellipse",
                format!(r#"cx="{centre_x:.2}" cy="{centre_y:.2}" rx="{half_x:.2}" ry="{half_y:.2}""#),
            ),
            Outline::Diamond => (
                "path",
                format!(
                    r#"d="M{x} {centre_y:.2}l{half_x:.2} -{half_y:.2} {half_x:.2} {half_y:.2} -{half_x:.2} {half_y:.2}z""#
                ),
            ),
            _ => ("rect", format!(r#"x="{x}" y="{y}" width="{width:.2}" height="{height:.2}" rx="2""#)),
        };
        put!(svg, "\n<{tag} {place} {paint}><title>{id}</title></{tag}>");
        let size = (0.85 * width / glyphs::width(&shape.id)).min(0.6 * height);
        let (size, [x, y], anchor) = if is_frame {
            (size.min(8.0), [x + 3.0, y + 5.5], "start")
        } else {
            (size.min(14.0), [centre_x, centre_y], "middle")
        };
        put!(
            svg,
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" text-anchor="{anchor}""#,
            y + 0.35 * size
        );
        put!(svg, r#" fill="{}" pointer-events="none">{id}</text>"#, style::INK);
        for port in fixed_ports(shape) {
            let [x, y] = page.place([port.x, port.y]);
            let [on_x, on_y] = page.place([port.x.max(shape.x).min(right), port.y.max(shape.y).min(bottom)]);
            put!(
                svg,
                r##"<path d="M{on_x} {on_y}L{x} {y}" stroke="#475569" stroke-width="4" stroke-linecap="square">"##
            );
            put!(svg, "<title>{}</title></path>", escape(&port.id));
        }
    }
}

fn draw_wires(svg: &mut String, page: &Page, diagram: &Diagram, drawing: &Drawing) {
    let signals = signals(diagram);
    let signal = |connection: &str| signals.get(connection).copied().unwrap_or(0);
    let placed: Vec<_> = drawing.wires.iter().map(|wire| page.place_all(&wire.paths)).collect();
    let all = || placed.iter().flatten().map(Vec::as_slice);
    // A junction's dot would stand beside a rounded corner.
    let [sharp, round] = [0.0, CORNER].map(|radius| Pen::new(PathStyle::new(radius, HOP), all()));
    put!(svg, "\n<g fill=\"none\" stroke-width=\"1.6\" stroke-linejoin=\"round\" stroke-linecap=\"round\">");
    for (wire, paths) in drawing.wires.iter().zip(&placed) {
        let (colour, id) = (View::Flat.colour(signal(&wire.connection), 0), escape(&wire.connection));
        let data = if wire.junctions.is_empty() { &round } else { &sharp }.path_data(paths);
        put!(svg, "\n<g class=\"net\" stroke=\"{colour}\"><title>{id}</title><path d=\"{data}\"/>");
        for [x, y] in wire.junctions.iter().map(|&point| page.place(point)) {
            put!(svg, r#"<circle cx="{x}" cy="{y}" r="2" fill="{colour}"/>"#);
        }
        put!(svg, "</g>");
    }
    put!(svg, "</g>");
}

fn draw_unrouted(svg: &mut String, page: &Page, drawing: &Drawing) {
    for failure in &drawing.unrouted {
        let data = Pen::new(PathStyle::default(), []).path_data(&page.place_all(&failure.fallback));
        put!(
            svg,
            "\n<path class=\"net\" fill=\"none\" stroke=\"{}\" stroke-dasharray=\"5 3\"",
            style::UNROUTED
        );
        put!(svg, " d=\"{data}\"><title>{} (unrouted)</title></path>", escape(&failure.connection));
    }
}

/// A number for each connection, which those that leave one port have in common, or all of a signal.
fn signals(diagram: &Diagram) -> HashMap<&str, usize> {
    let mut first_at = HashMap::new();
    let mut sets = UnionFind::new(diagram.connections.len());
    for (index, connection) in diagram.connections.iter().enumerate() {
        let ends = match diagram.rules.sharing {
            Sharing::Signal => &connection.ends[..],
            Sharing::Port => &connection.ends[..connection.ends.len().min(1)],
            _ => &[],
        };
        for end in ends.iter().filter(|end| end.port.is_some()) {
            sets.union(index, *first_at.entry((&end.shape, &end.port)).or_insert(index));
        }
    }
    diagram.connections.iter().map(|connection| &*connection.id).zip(sets.into_labeling()).collect()
}
