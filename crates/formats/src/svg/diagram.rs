//! A picture of a diagram in world coordinates.

use std::collections::HashMap;

use blockroute::world::{Diagram, Drawing, End, Point, Shape};
use petgraph::unionfind::UnionFind;
use tiny_sort::stable::sort_by;

use super::PIXELS;
use super::style::{self, View, escape, put};

/// The wire spacing in the picture's units, unless that would make the shapes too large for its lines.
const SPACING: f64 = 10.0;
const LARGEST_TYPICAL_SHAPE: f64 = 150.0;
const BORDER: f64 = 14.0;
const HOP: f64 = 3.0;

/// Draws a diagram's shapes and wires as SVG, with its unrouted connections as dashed lines.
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
    draw_wires(&mut svg, &page, diagram, drawing);
    draw_unrouted(&mut svg, &page, diagram, drawing);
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
        let ports = diagram.shapes.iter().flat_map(|shape| &shape.ports).map(|port| [port.x, port.y]);
        let bends = drawing.wires.iter().flat_map(|wire| wire.paths.iter().flatten().copied());
        let points: Vec<Point> = corners.chain(ports).chain(bends).collect();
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
            other.x + other.width / 2.0 < right && (shape.y..bottom).contains(&(other.y + other.height / 2.0))
        });
        let ([x, y], id) = (page.place([shape.x, shape.y]), escape(&shape.id));
        let [width, height] = [shape.width, shape.height].map(|size| size * page.scale);
        let paint = if is_frame { style::OPEN_OBSTACLE } else { style::BLOCK };
        put!(
            svg,
            "\n<rect x=\"{x}\" y=\"{y}\" width=\"{width:.2}\" height=\"{height:.2}\" rx=\"2\" {paint}>"
        );
        put!(svg, "<title>{id}</title></rect>");
        let size = (1.4 * width / shape.id.chars().count().max(1) as f64).min(0.6 * height);
        let (size, [x, y], anchor) = if is_frame {
            (size.min(8.0), [x + 3.0, y + 5.5], "start")
        } else {
            (size.min(14.0), [x + width / 2.0, y + height / 2.0], "middle")
        };
        put!(
            svg,
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" text-anchor="{anchor}""#,
            y + 0.35 * size
        );
        put!(svg, r#" fill="{}" pointer-events="none">{id}</text>"#, style::INK);
        for port in &shape.ports {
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
    let mut uprights: Vec<(f64, [f64; 2], usize)> = Vec::new();
    for wire in &drawing.wires {
        let legs = wire
            .paths
            .iter()
            .flat_map(|path| path.windows(2))
            .map(|leg| [leg[0], leg[1]].map(|p| page.place(p)));
        let upright = |[a, b]: [Point; 2]| (a[0], [a[1].min(b[1]), a[1].max(b[1])], signal(&wire.connection));
        uprights.extend(legs.filter(|[a, b]| a[0] == b[0]).map(upright));
    }
    sort_by(&mut uprights, |a, b| a.0.total_cmp(&b.0));

    put!(svg, "\n<g fill=\"none\" stroke-width=\"1.6\" stroke-linejoin=\"round\">");
    for wire in &drawing.wires {
        let own = signal(&wire.connection);
        let colour = View::Flat.colour(own, 0);
        put!(
            svg,
            "\n<g class=\"net\" stroke=\"{colour}\"><title>{}</title><path d=\"",
            escape(&wire.connection)
        );
        for path in &wire.paths {
            let mut from: Option<Point> = None;
            for to in path.iter().map(|&point| page.place(point)) {
                if let Some([x, y]) = from.filter(|from| from[1] == to[1]) {
                    let [first, last] = [x.min(to[0]) + HOP, x.max(to[0]) - HOP]
                        .map(|x| uprights.partition_point(|it| it.0 < x));
                    let crossed = uprights[first..last.max(first)].iter();
                    let crossed =
                        crossed.filter(|(_, [top, bottom], other)| *other != own && *top < y && y < *bottom);
                    draw_hops(svg, crossed.map(|upright| upright.0), to[0] > x);
                }
                put!(svg, "{}{} {}", if from.is_some() { 'L' } else { 'M' }, to[0], to[1]);
                from = Some(to);
            }
        }
        put!(svg, "\"/>");
        for [x, y] in wire.junctions.iter().map(|&point| page.place(point)) {
            put!(svg, r#"<circle cx="{x}" cy="{y}" r="2" fill="{colour}"/>"#);
        }
        put!(svg, "</g>");
    }
    put!(svg, "</g>");
}

/// Arches over the given places, which ascend, with one arch for those that are too close for two.
fn draw_hops(svg: &mut String, places: impl Iterator<Item = f64>, rightwards: bool) {
    let mut arches: Vec<[f64; 2]> = Vec::new();
    for x in places {
        match arches.last_mut() {
            Some(arch) if x - HOP < arch[1] => arch[1] = x + HOP,
            _ => arches.push([x - HOP, x + HOP]),
        }
    }
    if !rightwards {
        arches = arches.into_iter().rev().map(|[left, right]| [right, left]).collect();
    }
    for [from, to] in arches {
        put!(
            svg,
            "H{from:.2}a{:.2} {HOP} 0 0 {} {:.2} 0",
            (to - from).abs() / 2.0,
            u8::from(rightwards),
            to - from
        );
    }
}

fn draw_unrouted(svg: &mut String, page: &Page, diagram: &Diagram, drawing: &Drawing) {
    let shapes: HashMap<&str, &Shape> = diagram.shapes.iter().map(|shape| (&*shape.id, shape)).collect();
    let ends: HashMap<&str, &[End]> = diagram.connections.iter().map(|it| (&*it.id, &*it.ends)).collect();
    let place = |end: &End| {
        let shape = shapes.get(&*end.shape)?;
        let port = shape.ports.iter().find(|port| Some(&port.id) == end.port.as_ref());
        let centre = [shape.x + shape.width / 2.0, shape.y + shape.height / 2.0];
        Some(page.place(port.map_or(centre, |port| [port.x, port.y])))
    };
    for failure in &drawing.unrouted {
        let mut points = ends.get(&*failure.connection).into_iter().copied().flatten().filter_map(place);
        let Some([x, y]) = points.next() else { continue };
        put!(svg, "\n<path class=\"net\" stroke=\"{}\" stroke-dasharray=\"5 3\" d=\"", style::UNROUTED);
        points.for_each(|[to_x, to_y]| put!(svg, "M{x} {y}L{to_x} {to_y}"));
        put!(svg, "\"><title>{} (unrouted)</title></path>", escape(&failure.connection));
    }
}

/// A number for each connection, which those that are joined by ports have in common.
fn signals(diagram: &Diagram) -> HashMap<&str, usize> {
    let mut first_at = HashMap::new();
    let mut sets = UnionFind::new(diagram.connections.len());
    for (index, connection) in diagram.connections.iter().enumerate() {
        for end in connection.ends.iter().filter(|end| end.port.is_some()) {
            sets.union(index, *first_at.entry((&end.shape, &end.port)).or_insert(index));
        }
    }
    diagram.connections.iter().map(|connection| &*connection.id).zip(sets.into_labeling()).collect()
}
