//! SVG path data for wires, with rounded corners and hops.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::geometry::order::sorted;
use super::geometry::polyline::{distance, towards};
use super::geometry::rect::{Span, greater, lesser};
use super::model::connection::Point;
use super::model::drawing::Drawing;

/// How to draw a path. The default has sharp corners and no hops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PathStyle {
    /// The radius of corners. It shrinks where a leg is too short for it.
    pub radius: f64,
    /// The radius of the arc in which a level leg passes over an upright one.
    pub hop: f64,
}

impl PathStyle {
    /// A style by the radius of its corners and of its hops.
    pub fn new(radius: f64, hop: f64) -> Self {
        Self { radius, hop }
    }
}

/// Each connection's id and the `d` of its SVG path: first the wires, and then the fallbacks.
///
/// ```
/// use blockroute_diagram::{Connection, Diagram, End, Options, PathStyle, path_data, route};
///
/// let mut diagram = Diagram::default();
/// diagram.connections.push(Connection::new("across", [End::point(0.0, 500.0), End::point(999.0, 500.0)]));
/// diagram.connections.push(Connection::new("down", [End::point(500.0, 0.0), End::point(500.0, 999.0)]));
/// let drawing = route(&diagram, &Options::default())?;
/// let paths = path_data(&drawing, PathStyle::new(5.0, 4.0));
/// assert_eq!(paths[0], ("across", "M0 500H496A4 4 0 0 1 504 500H999".to_owned()));
/// # Ok::<(), blockroute_diagram::Error>(())
/// ```
pub fn path_data(drawing: &Drawing, style: PathStyle) -> Vec<(&str, String)> {
    let pen = Pen::new(style, drawing.wires.iter().flat_map(|wire| &wire.paths).map(Vec::as_slice));
    let wires = drawing.wires.iter().map(|wire| (&wire.connection, &wire.paths));
    let fallbacks = drawing.unrouted.iter().map(|failure| (&failure.connection, &failure.fallback));
    wires.chain(fallbacks).map(|(id, paths)| (id.as_str(), pen.path_data(paths))).collect()
}

/// Writes path data, and knows the upright legs over which to hop.
#[derive(Clone, Debug)]
pub struct Pen {
    style: PathStyle,
    /// Each leg's x and its span, ascending.
    uprights: Vec<(f64, Span)>,
}

impl Pen {
    /// A pen that hops over these paths wherever it crosses one between two of its points.
    pub fn new<'a>(style: PathStyle, paths: impl IntoIterator<Item = &'a [Point]>) -> Self {
        let legs = paths.into_iter().filter(|_| style.hop > 0.0).flat_map(|path| path.windows(2));
        let upright =
            |leg: &[Point]| (leg[0][0], [lesser(leg[0][1], leg[1][1]), greater(leg[0][1], leg[1][1])]);
        let uprights: Vec<_> = legs.filter(|leg| leg[0][0] == leg[1][0]).map(upright).collect();
        Self { style, uprights: sorted(&uprights, |upright| [upright.0, 0.0]) }
    }

    /// The `d` of an SVG path that draws these paths.
    pub fn path_data(&self, paths: &[Vec<Point>]) -> String {
        let mut data = Data { text: String::new(), at: [0.0; 2] };
        for path in paths.iter().filter(|path| !path.is_empty()) {
            data.put('M', &path[0], path[0]);
            for (index, leg) in path.windows(2).enumerate() {
                let (from, corner) = (leg[0], leg[1]);
                let is_turn = |next: &&Point| next[0] != from[0] && next[1] != from[1];
                let next = path.get(index + 2).filter(is_turn).copied().unwrap_or(corner);
                let radius =
                    self.style.radius.min(distance(from, corner) / 2.0).min(distance(corner, next) / 2.0);
                if radius > 0.0 {
                    self.run(&mut data, towards(corner, from, radius));
                    let [x, y] = towards(corner, next, radius);
                    data.put('Q', &[corner[0], corner[1], x, y], [x, y]);
                } else {
                    self.run(&mut data, corner);
                }
            }
        }
        data.text
    }

    /// Draws a straight line, with its hops.
    fn run(&self, data: &mut Data, to: Point) {
        let (from, hop) = (data.at, self.style.hop);
        if from[1] != to[1] {
            return if from[0] == to[0] { data.put('V', &[to[1]], to) } else { data.put('L', &to, to) };
        }
        let is_rightward = from[0] < to[0];
        let mut arcs = self.arcs([lesser(from[0], to[0]), greater(from[0], to[0])], to[1]);
        if !is_rightward {
            arcs.reverse();
        }
        for [left, right] in arcs {
            let [start, stop] = if is_rightward { [left, right] } else { [right, left] };
            let sweep = f64::from(u8::from(is_rightward));
            data.put('H', &[start], [start, to[1]]);
            data.put('A', &[(right - left) / 2.0, hop, 0.0, 0.0, sweep, stop, to[1]], [stop, to[1]]);
        }
        data.put('H', &[to[0]], to);
    }

    /// The stretches of a level line that hop, ascending. Hops that would overlap are one.
    fn arcs(&self, [left, right]: Span, y: f64) -> Vec<Span> {
        let (hop, mut arcs) = (self.style.hop, Vec::<Span>::new());
        let first = self.uprights.partition_point(|upright| upright.0 <= left);
        let passed = self.uprights[first..].iter().take_while(|upright| upright.0 < right);
        for &(x, _) in passed.filter(|(_, [top, bottom])| *top < y && y < *bottom) {
            let arc = [greater(x - hop, left), lesser(x + hop, right)];
            match arcs.last_mut() {
                Some(last) if arc[0] < last[1] => last[1] = arc[1],
                _ => arcs.push(arc),
            }
        }
        arcs
    }
}

struct Data {
    text: String,
    at: Point,
}

impl Data {
    fn put(&mut self, command: char, numbers: &[f64], end: Point) {
        for (index, number) in numbers.iter().enumerate() {
            // Six decimals hide the rounding errors of sums, and serve diagrams in any usual unit.
            let number = (number * 1e6).round() / 1e6 + 0.0;
            let _ = write!(self.text, "{}{number}", if index == 0 { command } else { ' ' });
        }
        self.at = end;
    }
}
