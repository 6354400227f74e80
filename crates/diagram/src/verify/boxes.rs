//! Boxes as left, top, right and bottom.

use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::model::connection::Point;
use crate::model::shape::Shape;

pub type Bounds = [f64; 4];

pub fn of_shape(shape: &Shape) -> Bounds {
    [shape.x, shape.y, shape.x + shape.width, shape.y + shape.height]
}

pub fn spanning(a: Point, b: Point) -> Bounds {
    [a[0].min(b[0]), a[1].min(b[1]), a[0].max(b[0]), a[1].max(b[1])]
}

/// Turned inside out if they do not meet.
pub fn common(a: Bounds, b: Bounds) -> Bounds {
    [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

/// Whether they meet once one is grown by `slack`, which may be negative.
pub fn meet(a: Bounds, b: Bounds, slack: f64) -> bool {
    (0..2).all(|k| a[k] - slack <= b[k + 2] && b[k] <= a[k + 2] + slack && a[k] - slack <= a[k + 2] + slack)
}

pub fn holds(outer: Bounds, inner: Bounds, slack: f64) -> bool {
    (0..2).all(|k| outer[k] - slack <= inner[k] && inner[k + 2] <= outer[k + 2] + slack)
}

pub fn has(outer: Bounds, point: Point, slack: f64) -> bool {
    holds(outer, spanning(point, point), slack)
}

pub fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

pub struct Index(Option<StaticAABB2DIndex<f64>>);

impl Index {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        for &[left, top, right, bottom] in boxes {
            builder.add(left, top, right, bottom);
        }
        Self(builder.build().ok())
    }

    pub fn near(&self, [left, top, right, bottom]: Bounds, slack: f64) -> Vec<usize> {
        self.0
            .as_ref()
            .map_or(Vec::new(), |index| index.query(left - slack, top - slack, right + slack, bottom + slack))
    }
}

/// A point as the key of a map.
pub fn key_at(point: Point) -> [i64; 3] {
    [0, (point[0] + 0.0).to_bits() as i64, (point[1] + 0.0).to_bits() as i64]
}
