//! Pads and the board's own wiring. Copper that lies within them is not new, and is never at fault.

use std::f64::consts::TAU;

use super::survey::{Survey, TOLERANCE};
use crate::geometry::{Point, Segment};
use crate::items::{Item, NO_NET, Source};

/// Between the points at which a rim is tried.
const SAMPLE: f64 = 0.005;
const MOST_SAMPLES: f64 = 4096.0;

/// Whether a segment or via lies within another.
pub(super) fn lies_within(item: &Item, other: &Item) -> bool {
    let spare = other.shape.radius - item.shape.radius + TOLERANCE;
    let is_near = |&point: &Point| other.shape.distance(Segment(point, point)) + other.shape.radius <= spare;
    other.kind == item.kind && item.shape.points.iter().all(is_near)
}

impl Survey<'_> {
    /// Whether an item is a segment or via that the board did not have.
    pub(super) fn is_new(&self, item: &Item) -> bool {
        let is_unchanged =
            matches!(item.source, Source::Track(track, _) if self.is_unchanged.get(track) == Some(&true));
        item.is_wiring() && !is_unchanged && !self.before.beside(item, 0.0).any(|old| lies_within(item, old))
    }

    /// The pads and earlier wiring of an item's net that may be within `reach` of it.
    pub fn earlier(&self, item: &Item, reach: f64) -> Vec<&Item> {
        let pads = self.now.beside(item, reach).filter(|other| other.is_pad() && other.net != NO_NET);
        pads.chain(self.before.beside(item, reach)).collect()
    }

    /// Whether `test` holds anywhere on the new part of a new item, given that it holds somewhere on the item.
    pub fn is_new_where(&self, item: &Item, layers: u32, test: impl Fn(Point) -> bool) -> bool {
        let mut old = self.earlier(item, 0.0);
        old.retain(|old| old.layers & layers == layers && !self.rules.board.judges_all_copper);
        let is_new = |p: Point| old.iter().all(|old| old.shape.distance(Segment(p, p)) > TOLERANCE);
        let mut hits = rim(item).filter(|&point| test(point)).peekable();
        old.is_empty() || hits.peek().is_none() || hits.any(is_new)
    }
}

/// Points along an item's sides and round its corners.
fn rim(item: &Item) -> impl Iterator<Item = Point> {
    let radius = item.shape.radius;
    let shares = |length: f64| {
        let count = (length / SAMPLE).clamp(1.0, MOST_SAMPLES).ceil();
        (0..=count as u32).map(move |step| f64::from(step) / count)
    };
    item.shape.edges().flat_map(move |edge| {
        let side = (edge.1 - edge.0).unit().left() * radius;
        let sides =
            shares(edge.length()).flat_map(move |share| [edge.at(share) + side, edge.at(share) - side]);
        let spokes = shares(TAU * radius).map(|share| libm::sincos(TAU * share)).map(Point::from);
        sides.chain(spokes.flat_map(move |spoke| [edge.0 + spoke * radius, edge.1 + spoke * radius]))
    })
}
