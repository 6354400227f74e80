//! A picture of a diagram in world coordinates.

use std::collections::HashMap;

use blockroute::world::{
    Access, Arrow, Connection, Diagram, Drawing, Label, Outline, PathStyle, Pen, Point, Port, Shape, Sharing,
    Wire,
};
use petgraph::unionfind::UnionFind;
use tiny_sort::stable::sort_by;

use super::PIXELS;
use super::caption::{self, Room};
use super::glyphs;
use super::style::{self, View, escape, put};

/// The wire spacing in the picture's units, unless that would make the shapes too large for its lines.
const SPACING: f64 = 10.0;
const LARGEST_TYPICAL_SHAPE: f64 = 150.0;
const BORDER: f64 = 14.0;
const HOP: f64 = 3.0;
const CORNER: f64 = 3.0;
const ARROW: f64 = 8.0;
/// The largest font, and that of a container's title.
const FONT: f64 = 14.0;
const TITLE: f64 = 9.0;
const LABEL: &str = r##"fill="#fcd34d" fill-opacity=".2" stroke="#e9b949" stroke-width=".6""##;

type Connections<'a> = HashMap<&'a str, &'a Connection>;

/// Draws a diagram's shapes, wires and texts as SVG, with the fallbacks of unrouted connections dashed.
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
    for label in diagram.shapes.iter().flat_map(|shape| &shape.labels) {
        draw_label(&mut svg, &page, label, label.text.as_deref());
    }
    let connections: Connections = diagram.connections.iter().map(|it| (it.id.as_str(), it)).collect();
    draw_wires(&mut svg, &page, diagram, drawing, &connections);
    draw_unrouted(&mut svg, &page, drawing);
    for wire in &drawing.wires {
        connections
            .get(&*wire.connection)
            .inspect(|connection| draw_texts(&mut svg, &page, connection, wire));
    }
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

    /// The centre and the size of a box.
    fn frame(&self, label: &Label) -> (Point, [f64; 2]) {
        (
            self.place([label.x + label.width / 2.0, label.y + label.height / 2.0]),
            [label.width, label.height].map(|it| it * self.scale),
        )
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

/// A label without a text is shown as its box.
fn draw_label(svg: &mut String, page: &Page, label: &Label, text: Option<&str>) {
    let (centre, size) = page.frame(label);
    match text {
        // Its maker measured the text, which is narrower than the estimate here.
        Some(text) => caption::draw(
            svg,
            text,
            &Room { centre, size: [1.15 * size[0], size[1]], largest_font: FONT },
            "",
        ),
        None => draw_box(svg, page, label, LABEL),
    }
}

fn draw_box(svg: &mut String, page: &Page, label: &Label, paint: &str) {
    let ([x, y], [width, height]) = (page.place([label.x, label.y]), page.frame(label).1);
    put!(svg, "\n<rect x=\"{x}\" y=\"{y}\" width=\"{width:.2}\" height=\"{height:.2}\" {paint}/>");
}

/// A wire's labels. A text that was given no place stands on the longest leg.
fn draw_texts(svg: &mut String, page: &Page, connection: &Connection, wire: &Wire) {
    for (index, label) in wire.labels.iter().enumerate() {
        let size = connection.labels.get(index);
        if size.is_some_and(|size| size.inline) {
            draw_box(svg, page, label, r##"fill="#fff" rx="2""##);
        }
        let text =
            [label.text.as_deref(), size.and_then(|it| it.text.as_deref()), connection.text.as_deref()];
        draw_label(svg, page, label, text.into_iter().flatten().next());
    }
    let legs = wire
        .paths
        .iter()
        .flat_map(|path| path.windows(2))
        .map(|leg| [leg[0], leg[1]].map(|it| page.place(it)));
    let longest = legs.max_by(|a, b| length(*a).total_cmp(&length(*b))).filter(|_| wire.labels.is_empty());
    if let (Some(text), Some([a, b])) = (&connection.text, longest) {
        let room = Room {
            centre: [0, 1].map(|k| (a[k] + b[k]) / 2.0),
            size: [LARGEST_TYPICAL_SHAPE; 2],
            largest_font: 0.85 * FONT,
        };
        caption::draw(svg, text, &room, r##" stroke="#fff" stroke-width="4" paint-order="stroke""##);
    }
}

fn length([a, b]: [Point; 2]) -> f64 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// The outline of an arrowhead at the end of a leg, no longer than that.
fn arrowhead(from: Point, tip: Point) -> String {
    let length = length([from, tip]);
    if length == 0.0 {
        return String::new();
    }
    let [dx, dy] = [0, 1].map(|k| (from[k] - tip[k]) / length * ARROW.min(length));
    let [x, y] = [tip[0] + dx / 8.0, tip[1] + dy / 8.0];
    format!(
        "M{x:.2} {y:.2}l{:.2} {:.2} {:.2} {:.2}z",
        0.8 * dx - 0.35 * dy,
        0.8 * dy + 0.35 * dx,
        0.7 * dy,
        -0.7 * dx
    )
}

fn draw_shapes(svg: &mut String, page: &Page, shapes: &[Shape]) {
    let mut by_left: Vec<&Shape> = shapes.iter().collect();
    sort_by(&mut by_left, |a, b| {
        a.x.total_cmp(&b.x).then(b.width.total_cmp(&a.width)).then(b.height.total_cmp(&a.height))
    });
    for (rank, shape) in by_left.iter().enumerate() {
        let (right, bottom) = (shape.x + shape.width, shape.y + shape.height);
        let mut later = by_left[rank + 1..].iter().take_while(|other| other.x < right);
        let is_frame = shape.access == Some(Access::Open)
            || later.any(|other| {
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
        let is_labelled = shape.labels.iter().any(|label| label.text.is_some());
        let text = shape.text.as_deref().unwrap_or(if is_labelled { "" } else { &shape.id });
        let room = if is_frame {
            let size = [(glyphs::width(text) * TITLE).min(0.9 * width), (1.2 * TITLE).min(height)];
            Room { centre: [x + 3.0 + size[0] / 2.0, y + 1.0 + size[1] / 2.0], size, largest_font: TITLE }
        } else {
            let share = match shape.outline {
                Outline::Ellipse => 0.8,
                Outline::Diamond => 0.62,
                _ => 0.88,
            };
            Room { centre: [centre_x, centre_y], size: [share * width, share * height], largest_font: FONT }
        };
        caption::draw(svg, text, &room, "");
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

fn draw_wires(
    svg: &mut String,
    page: &Page,
    diagram: &Diagram,
    drawing: &Drawing,
    connections: &Connections,
) {
    let usual = if diagram.rules.sharing == Sharing::Signal { Arrow::None } else { Arrow::End };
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
        let arrow = connections.get(&*wire.connection).and_then(|it| it.arrow).unwrap_or(usual);
        let mut heads = String::new();
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| path.len() > 1) {
            if matches!(arrow, Arrow::Start | Arrow::Both) && index == 0 {
                heads += &arrowhead(path[1], path[0]);
            }
            if matches!(arrow, Arrow::End | Arrow::Both) {
                heads += &arrowhead(path[path.len() - 2], path[path.len() - 1]);
            }
        }
        if !heads.is_empty() {
            put!(svg, r#"<path class="arrow" d="{heads}" fill="{colour}" stroke-width="1"/>"#);
        }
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
