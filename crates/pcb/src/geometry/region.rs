//! A polygon that is asked about many points.

use super::boxes::Boxes;
use super::point::{Point, Rect, Segment};
use super::shape::Shape;
use crate::tuning;

pub(crate) struct Region {
    pub shape: Shape,
    edges: Option<(Vec<Segment>, Boxes)>,
}

impl Region {
    pub fn new(shape: Shape) -> Self {
        let edges = (shape.is_filled && shape.edges().nth(tuning::FEW_CORNERS).is_some()).then(|| {
            let edges: Vec<Segment> = shape.edges().collect();
            let index = Boxes::new(edges.iter().map(|edge| edge.bounds()));
            (edges, index)
        });
        Self { shape, edges }
    }

    /// Whether the point is inside the shape's core.
    pub fn encloses(&self, point: Point) -> bool {
        let Some((edges, index)) = &self.edges else { return self.shape.encloses(point) };
        let (ray, mut is_inside) = (Rect { low: point, high: Point::new(f64::MAX, point.y) }, false);
        index.meeting(ray, |edge| is_inside ^= edges[edge].passes_right_of(point));
        is_inside
    }
}
