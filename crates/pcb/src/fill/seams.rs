//! Where a plane's outline runs along or within another of its net. KiCad fills both right up to there, so
//! that planes which only abut are joined.

use crate::geometry::{Point, Segment, Shape};
use crate::model::{Board, Plane};
use crate::tuning;

/// Less than the nanometre in which KiCad counts.
const HAIR: f64 = 2e-7;

/// An outline's edges, cut where they become seams.
#[derive(Default)]
pub(super) struct Rim {
    pub edges: Vec<Segment>,
    /// A strip along each seam, which lies within the two planes.
    pub seams: Vec<Shape>,
}

/// The shares of an edge at which another outline may begin or cease to lie beside it, in order.
fn cuts(edge: Segment, others: &[&Shape]) -> Vec<f64> {
    let (way, mut shares) = (edge.1 - edge.0, vec![0.0, 1.0]);
    let near = others
        .iter()
        .flat_map(|other| other.edges())
        .filter(|it| it.bounds().meets(edge.bounds().grown(HAIR)));
    for other in near {
        let [a, b] = [other.0, other.1].map(|end| way.unit().cross(end - edge.0));
        let crossing = (a * b < 0.0).then(|| other.at(a / (a - b)));
        let points = [(a, other.0), (b, other.1)].into_iter().filter(|it| it.0.abs() < HAIR).map(|it| it.1);
        let along = points.chain(crossing).map(|point| way.dot(point - edge.0) / way.dot(way));
        shares.extend(along.filter(|share| 0.0 < *share && *share < 1.0));
    }
    shares.sort_by(f64::total_cmp);
    shares.dedup();
    shares
}

impl Rim {
    /// The strips reach `width` to each side.
    pub fn new(board: &Board, plane: &Plane, width: f64) -> Self {
        let (bounds, is_solid) =
            (plane.shape.bounds().grown(HAIR), |it: &Plane| it.pour.is_some_and(|it| !it.is_hatched));
        let is_beside = |other: &&Plane| {
            (other.net, other.layer) == (plane.net, plane.layer)
                && !std::ptr::eq(*other, plane)
                && is_solid(other)
                && is_solid(plane)
                && other.shape.bounds().meets(bounds)
        };
        let mut others: Vec<&Shape> =
            board.planes.iter().filter(is_beside).map(|other| &other.shape).collect();
        let count = others.iter().map(|other| other.edges().count()).sum::<usize>();
        if count * plane.shape.edges().count() > tuning::MOST_SEAM_PAIRS {
            others.clear();
        }
        if others.is_empty() {
            return Self { edges: plane.shape.edges().collect(), seams: Vec::new() };
        }
        let is_covered =
            |at: Point| plane.shape.encloses(at) || others.iter().any(|other| other.encloses(at));
        let mut rim = Self::default();
        for edge in plane.shape.edges() {
            let side = (edge.1 - edge.0).unit().left();
            for part in cuts(edge, &others).windows(2).map(|ends| Segment(edge.at(ends[0]), edge.at(ends[1])))
            {
                if [HAIR, -HAIR, width, -width].into_iter().all(|out| is_covered(part.at(0.5) + side * out)) {
                    let out = side * width;
                    rim.seams.push(Shape::polygon([part.0 - out, part.1 - out, part.1 + out, part.0 + out]));
                } else {
                    rim.edges.push(part);
                }
            }
        }
        rim
    }
}
