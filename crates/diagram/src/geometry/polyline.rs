//! Orthogonal paths, given by their corners.

use blockroute_core::Side;

use super::order::sorted;
use super::rect::{Rect, sides};
use crate::model::connection::Point;

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// A point as the key of a map.
pub fn key_of(point: Point) -> [i64; 3] {
    [0, (point[0] + 0.0).to_bits() as i64, (point[1] + 0.0).to_bits() as i64]
}

pub fn length(path: &[Point]) -> f64 {
    path.windows(2).map(|leg| distance(leg[0], leg[1])).sum()
}

/// The axis along which a leg runs, unless it is a point or slants.
pub fn axis_of(a: Point, b: Point) -> Option<usize> {
    ((a[0] == b[0]) != (a[1] == b[1])).then_some(usize::from(a[0] == b[0]))
}

pub fn heading(a: Point, b: Point) -> Option<Side> {
    axis_of(a, b).map(|axis| sides(axis)[usize::from(b[axis] > a[axis])])
}

pub fn legs(path: &[Point]) -> impl Iterator<Item = Rect> {
    path.windows(2).map(|leg| Rect::between(leg[0], leg[1]))
}

/// The legs of some paths, and each that several have only once.
pub fn distinct_legs(paths: &[Vec<Point>]) -> Vec<Rect> {
    let mut all: Vec<Rect> = paths.iter().flat_map(|path| legs(path)).collect();
    if paths.len() > 1 {
        all = sorted(&sorted(&all, |leg| leg.hi), |leg| leg.lo);
        all.dedup();
    }
    all
}

/// The path as seen from its first end (0) or its last (1).
pub fn from_end(path: &[Point], end: usize) -> Vec<Point> {
    let mut points = path.to_vec();
    if end == 1 {
        points.reverse();
    }
    points
}

/// Appends points, and leaves out all that are no corners and any stretch that is walked back.
pub fn extend(path: &mut Vec<Point>, points: &[Point]) {
    for &point in points {
        while matches!(path[..], [.., a, b] if (0..2).any(|k| a[k] == b[k] && b[k] == point[k])) {
            path.pop();
        }
        if path.last() != Some(&point) {
            path.push(point);
        }
    }
}

/// How far two paths run together from their first points.
pub fn common_length(a: &[Point], b: &[Point]) -> f64 {
    let mut length = 0.0;
    for (ours, theirs) in a.windows(2).zip(b.windows(2)) {
        if ours[0] != theirs[0] || heading(ours[0], ours[1]) != heading(theirs[0], theirs[1]) {
            break;
        }
        length += distance(ours[0], ours[1]).min(distance(theirs[0], theirs[1]));
    }
    length
}

/// The point `by` along a leg from `a` to `b`.
pub fn towards(a: Point, b: Point, by: f64) -> Point {
    let whole = distance(a, b);
    if by >= whole { b } else { [0, 1].map(|k| a[k] + (b[k] - a[k]) / whole * by) }
}
