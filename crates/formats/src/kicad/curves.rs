//! Plane geometry for reading drawings. As in KiCad, y runs downward, and angles are anticlockwise as seen.

use std::f64::consts::TAU;

use blockroute_pcb::{Point, Shape};

use super::syntax::Node;
use crate::fault::Read;

/// How far a chord strays from its curve. It is below what KiCad's check overlooks.
pub(super) const CHORD_ERROR: f64 = 0.0005;
/// Bounds the chords of one curve, which is enough for a circle of two metres.
const MOST_CHORDS: f64 = 4096.0;

/// Where a part, pad or text lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub at: Point,
    pub degrees: f64,
}

impl Frame {
    /// Reads an item's `(at ...)`, if it has one.
    pub fn of(item: Node<'_>) -> Read<Self> {
        let Some(at) = item.one("at") else { return Ok(Self::default()) };
        let has_angle = !matches!(&*at.word(2), "" | "unlocked");
        Ok(Self { at: at.xy()?, degrees: if has_angle { at.number(2)? } else { 0.0 } })
    }

    pub fn shape(self, shape: &Shape) -> Shape {
        shape.placed(self.at, -self.degrees, false)
    }

    pub fn point(self, point: Point) -> Point {
        self.shape(&Shape::circle(point, 0.0)).points[0]
    }
}

pub(super) fn cross(a: Point, b: Point) -> f64 {
    a.x * b.y - a.y * b.x
}

pub(super) fn length(way: Point) -> f64 {
    way.distance(Point::default())
}

pub(super) fn unit(way: Point) -> Point {
    if length(way) > 0.0 { way * (1.0 / length(way)) } else { Point::new(1.0, 0.0) }
}

/// The least and the greatest corner of the box round a shape.
pub(super) fn bounds(shape: &Shape) -> [Point; 2] {
    let corner = |pick: fn(f64, f64) -> f64, radius: f64| {
        let points = shape.points.iter().copied();
        points.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
            + Point::new(radius, radius)
    };
    [corner(f64::min, -shape.radius), corner(f64::max, shape.radius)]
}

/// Whether two boxes come within a distance of each other.
pub(super) fn are_near([low, high]: [Point; 2], other: [Point; 2], distance: f64) -> bool {
    (low.x - other[1].x).max(other[0].x - high.x).max(low.y - other[1].y).max(other[0].y - high.y) <= distance
}

/// A shape that reaches further by some distance.
pub(super) fn grown(mut shape: Shape, distance: f64) -> Shape {
    shape.radius = (shape.radius + distance).max(0.0);
    shape
}

/// The points from `start` round a centre, by an angle in radians from x towards y.
pub(super) fn sweep(centre: Point, start: Point, angle: f64) -> Vec<Point> {
    let spoke = start - centre;
    let count = (angle.abs() * (length(spoke) / (8.0 * CHORD_ERROR)).sqrt()).clamp(2.0, MOST_CHORDS).ceil();
    let point = |index: u32| {
        let (sin, cos) = libm::sincos(angle * f64::from(index) / count);
        centre + Point::new(spoke.x * cos - spoke.y * sin, spoke.x * sin + spoke.y * cos)
    };
    (0..=count as u32).map(point).collect()
}

/// The points of an item's arc through `start`, `mid` and `end`.
pub(super) fn arc(item: Node<'_>) -> Read<Vec<Point>> {
    let (start, mid, end) = (item.point("start")?, item.point("mid")?, item.point("end")?);
    let (a, b) = (mid - start, end - start);
    if start == end {
        return Ok(sweep(start + a * 0.5, start, TAU));
    }
    let turn = cross(a, b);
    if turn.abs() <= CHORD_ERROR * length(b) {
        return Ok(vec![start, mid, end]);
    }
    let (aa, bb) = (a.x * a.x + a.y * a.y, b.x * b.x + b.y * b.y);
    let centre = start + Point::new(b.y * aa - a.y * bb, a.x * bb - b.x * aa) * (0.5 / turn);
    let (from, to) = (start - centre, end - centre);
    let angle = libm::atan2(cross(from, to), from.x * to.x + from.y * to.y).rem_euclid(TAU);
    let mut points = sweep(centre, start, if turn > 0.0 { angle } else { angle - TAU });
    points.pop();
    Ok([start].into_iter().chain(points.into_iter().skip(1)).chain([end]).collect())
}

pub(super) fn bezier([a, b, c, d]: [Point; 4]) -> Vec<Point> {
    let bend = length(a - b * 2.0 + c).max(length(b - c * 2.0 + d));
    let count = (0.75 * bend / CHORD_ERROR).sqrt().clamp(1.0, MOST_CHORDS).ceil();
    let point = |index: u32| {
        let (t, s) = (f64::from(index) / count, 1.0 - f64::from(index) / count);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    };
    (0..=count as u32).map(point).collect()
}

/// The points of an item's `(pts ...)`, which may hold arcs.
pub(super) fn corners(item: Node<'_>) -> Read<Vec<Point>> {
    let mut points = Vec::new();
    for inner in item.need("pts")?.brackets() {
        match inner.head() {
            "arc" => points.extend(arc(inner)?),
            _ => points.push(inner.xy()?),
        }
    }
    Ok(points)
}

/// The corners of a box, clockwise as seen from the top left. Each is cut off by a length, roundly or straight.
pub(super) fn cut_box(a: Point, b: Point, cut: impl Fn(usize) -> (f64, bool)) -> Vec<Point> {
    let (centre, half) = ((a + b) * 0.5, Point::new((b.x - a.x).abs(), (b.y - a.y).abs()) * 0.5);
    let corner = |(index, (x, y)): (usize, (f64, f64))| {
        let ((size, is_round), tip) = (cut(index), centre + Point::new(x * half.x, y * half.y));
        let size = size.clamp(0.0, half.x.min(half.y));
        let (along_x, along_y) = (tip - Point::new(x * size, 0.0), tip - Point::new(0.0, y * size));
        let (from, to) = if x == y { (along_y, along_x) } else { (along_x, along_y) };
        if is_round && size > 0.0 { sweep(from + to - tip, from, TAU / 4.0) } else { vec![from, to] }
    };
    let mut points: Vec<Point> = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .into_iter()
        .enumerate()
        .flat_map(corner)
        .collect();
    points.dedup();
    points
}
