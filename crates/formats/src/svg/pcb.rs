//! A picture of a circuit board, as a CAD tool shows it.

use blockroute_pcb::{Board, Cause, Open, Point, Shape, Wiring};

use super::style::{escape, put};

const PIXELS: f64 = 1200.0;
const FRONT: &str = "#e5484d";
const BACK: &str = "#4d8fe8";
const INNER: [&str; 6] = ["#63c174", "#e08a2e", "#3fc5c5", "#d667a8", "#a78bfa", "#b5b84a"];
const PAGE: &str = "#0b1016";
const SUBSTRATE: &str = "#15222b";
const PLATING: &str = "#d9b44a";
const INK: &str = "#d7dde4";
const OPEN: &str = "#ffffff";

fn colour(layer: usize, board: &Board) -> &'static str {
    match layer {
        0 => FRONT,
        _ if layer + 1 == board.layers.len() => BACK,
        _ => INNER[(layer - 1) % INNER.len()],
    }
}

/// Rounded to a micrometre.
fn mm(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

fn trace(path: &mut String, points: &[Point], is_closed: bool) {
    for (index, point) in points.iter().enumerate() {
        put!(path, "{}{} {}", if index == 0 { 'M' } else { 'L' }, mm(point.x), mm(-point.y));
    }
    path.push_str(if is_closed { "z" } else { "" });
}

/// A shape in the colour of its group.
fn draw_shape(svg: &mut String, shape: &Shape, title: Option<&str>) {
    let title = title.map(|title| format!("<title>{}</title>", escape(title))).unwrap_or_default();
    if let [centre] = shape.points[..] {
        let (x, y, radius) = (mm(centre.x), mm(-centre.y), mm(shape.radius));
        return put!(svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" stroke=\"none\">{title}</circle>\n");
    }
    svg.push_str("<path d=\"");
    std::iter::once(&shape.points).chain(&shape.windows).for_each(|ring| trace(svg, ring, shape.is_filled));
    put!(
        svg,
        "\" stroke-width=\"{}\"{}",
        mm(2.0 * shape.radius),
        if shape.is_filled { "" } else { " fill=\"none\"" }
    );
    put!(svg, ">{title}</path>\n");
}

fn net_name(board: &Board, net: Option<usize>) -> &str {
    net.and_then(|net| board.nets.get(net)).map_or("no net", |net| &net.name)
}

fn draw_pads(svg: &mut String, board: &Board, layer: Option<usize>) {
    for pad in &board.pads {
        let is_surface = pad.copper.iter().all(|(on, _)| *on == pad.copper[0].0);
        let shown = |(on, _): &&(usize, Shape)| {
            if is_surface { layer == Some(*on) } else { layer.is_none() && *on == pad.copper[0].0 }
        };
        for (_, shape) in pad.copper.iter().filter(shown) {
            draw_shape(svg, shape, Some(&format!("{}: {}", pad.name(), net_name(board, pad.net))));
        }
    }
}

fn draw_layer(svg: &mut String, board: &Board, wiring: &Wiring, layer: usize, pixel: f64) {
    let (name, colour) = (escape(&board.layers[layer].name).replace('"', "&quot;"), colour(layer, board));
    put!(
        svg,
        "<g data-layer=\"{name}\" fill=\"{colour}\" stroke=\"{colour}\" opacity=\".85\">\n<g opacity=\".14\">\n"
    );
    board
        .planes
        .iter()
        .filter(|plane| plane.layer == layer)
        .for_each(|plane| draw_shape(svg, &plane.shape, None));
    svg.push_str("</g>\n<g fill=\"#8793a1\" stroke=\"#8793a1\" opacity=\".25\">\n");
    board
        .keepouts
        .iter()
        .filter(|keepout| keepout.layer == layer)
        .for_each(|keepout| draw_shape(svg, &keepout.shape, None));
    svg.push_str("</g>\n");
    for track in wiring.tracks.iter().filter(|track| track.layer == layer) {
        let shape = Shape::path(track.points.iter().copied(), track.width.max(pixel / 4.0));
        draw_shape(svg, &shape, Some(net_name(board, track.net)));
    }
    draw_pads(svg, board, Some(layer));
    svg.push_str("</g>\n");
}

fn draw_open(svg: &mut String, open: &Open, pixel: f64) {
    put!(
        svg,
        "<g><title>{}</title><path stroke-dasharray=\"{} {1}\" d=\"",
        escape(&open.to_string()),
        mm(4.0 * pixel)
    );
    trace(svg, &[open.at, open.to], false);
    svg.push_str("\"/>");
    if !matches!(open.cause, Cause::Missing | Cause::Unplaced) {
        put!(svg, "<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>", mm(open.at.x), mm(-open.at.y), mm(9.0 * pixel));
    }
    if let Cause::Contested { at, .. } = open.cause {
        svg.push_str("<path d=\"");
        for arm in [Point::new(6.0, 6.0), Point::new(6.0, -6.0)] {
            trace(svg, &[at - arm * pixel, at + arm * pixel], false);
        }
        svg.push_str("\"/>");
    }
    svg.push_str("</g>\n");
}

/// The legend in pixels, and its height.
fn legend(board: &Board, open: usize, width: f64) -> (String, f64) {
    let layers =
        board.layers.iter().enumerate().map(|(index, layer)| (layer.name.clone(), colour(index, board)));
    let (mut svg, mut x, mut y) = (String::new(), 0.0, 14.0);
    for (name, colour) in layers.chain((open > 0).then(|| (format!("{open} open"), OPEN))) {
        let length = 36.0 + 8.0 * name.chars().count() as f64;
        (x, y) = if x > 0.0 && x + length > width { (0.0, y + 20.0) } else { (x, y) };
        put!(svg, "<rect x=\"{x}\" y=\"{}\" width=\"12\" height=\"12\" fill=\"{colour}\"/>", y - 11.0);
        put!(svg, "<text x=\"{}\" y=\"{y}\">{}</text>\n", x + 17.0, escape(&name));
        x += length;
    }
    (svg, y + 14.0)
}

/// Draws a circuit board from the front as SVG, with `wiring` in place of its own.
///
/// Each copper layer is a group with its name in `data-layer`. An open connection is a dashed line, with a
/// ring round the pad at fault, a cross on a contested gap, and its cause as a tooltip.
pub fn draw_pcb(board: &Board, wiring: &Wiring, open: &[Open]) -> String {
    let shapes = board.pads.iter().flat_map(|pad| &pad.copper).flat_map(|(_, shape)| &shape.points);
    let points = board
        .outline
        .iter()
        .flatten()
        .chain(shapes)
        .chain(wiring.tracks.iter().flat_map(|track| &track.points));
    let range = |pick: fn(&Point) -> f64| {
        points
            .clone()
            .map(pick)
            .map(|v| (v, v))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default()
    };
    let ((left, right), (bottom, top)) = (range(|point| point.x), range(|point| point.y));
    let (bottom, top) = if board.is_y_down { (-top, -bottom) } else { (bottom, top) };
    let pixel = (right - left).max(top - bottom).max(1.0) / PIXELS;
    let (margin, width) = (24.0 * pixel, ((right - left) / pixel + 48.0).max(320.0));
    let (legend, legend_height) = legend(board, open.len(), width - 48.0);
    let height = (top - bottom) / pixel + 48.0 + legend_height;
    let view =
        format!("{} {} {} {}", mm(left - margin), mm(-top - margin), mm(width * pixel), mm(height * pixel));

    let mut svg = String::new();
    put!(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"{view}\" "
    );
    svg.push_str("stroke-linecap=\"round\" stroke-linejoin=\"round\" fill-rule=\"evenodd\">\n");
    put!(
        svg,
        "<rect x=\"{}\" y=\"{}\" width=\"100%\" height=\"100%\" fill=\"{PAGE}\"/>\n",
        mm(left - margin),
        mm(-top - margin)
    );
    svg.push_str(if board.is_y_down { "<g transform=\"scale(1 -1)\">\n" } else { "" });
    put!(svg, "<path fill=\"{SUBSTRATE}\" stroke=\"{INK}\" stroke-width=\"{}\" d=\"", mm(1.5 * pixel));
    board.outline.iter().for_each(|ring| trace(&mut svg, ring, true));
    put!(svg, "\"/>\n<g fill=\"{PAGE}\" stroke=\"{PAGE}\">\n");
    board.cutouts.iter().for_each(|cutout| draw_shape(&mut svg, cutout, None));
    svg.push_str("</g>\n");
    (0..board.layers.len()).rev().for_each(|layer| draw_layer(&mut svg, board, wiring, layer, pixel));

    put!(svg, "<g class=\"through-pads\" fill=\"{PLATING}\" stroke=\"{PLATING}\">\n");
    draw_pads(&mut svg, board, None);
    for hole in board.pads.iter().filter_map(|pad| pad.hole.as_ref()) {
        put!(svg, "<g fill=\"{PAGE}\" stroke=\"{PAGE}\">");
        draw_shape(&mut svg, hole, None);
        svg.push_str("</g>");
    }
    put!(svg, "</g>\n<g class=\"vias\" fill=\"{PAGE}\" stroke=\"{INK}\">\n");
    for (via, padstack) in
        wiring.vias.iter().filter_map(|via| Some((via, board.padstacks.get(via.padstack)?)))
    {
        let (outer, inner) = (padstack.radius(), padstack.drill.unwrap_or(padstack.radius()) / 2.0);
        let (x, y, radius, ring) =
            (mm(via.at.x), mm(-via.at.y), mm((outer + inner) / 2.0), mm(outer - inner));
        put!(svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" stroke-width=\"{ring}\"/>\n");
    }
    put!(
        svg,
        "</g>\n<g class=\"open\" fill=\"none\" stroke=\"{OPEN}\" stroke-width=\"{}\">\n",
        mm(1.5 * pixel)
    );
    open.iter().for_each(|open| draw_open(&mut svg, open, pixel));
    svg.push_str(if board.is_y_down { "</g>\n" } else { "" });
    put!(
        svg,
        "</g>\n<g class=\"legend\" transform=\"translate({} {}) scale({pixel:.6})\" ",
        mm(left),
        mm(margin - bottom)
    );
    put!(svg, "font-family=\"sans-serif\" font-size=\"13\" fill=\"{INK}\">\n{legend}</g>\n</svg>\n");
    svg
}
