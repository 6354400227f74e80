//! Finds copper that is too near to something.

use std::f64::consts::TAU;

use blockroute_core::HashSet;

use super::report::{Rule, Violation};
use crate::design::{Item, NO_NET, Rules, Source, near_pairs, outline_of};
use crate::geometry::{Point, Segment};
use crate::model::Kind;

/// CAD tools write six significant digits.
pub(super) const TOLERANCE: f64 = 0.002;
/// Between the points at which a rim is tried.
const SAMPLE: f64 = 0.005;
const MOST_SAMPLES: f64 = 4096.0;

/// Pads and earlier wiring, by net. Copper that lies within them is not new, and is never at fault.
pub(super) struct Earlier<'a>(Vec<Vec<&'a Item>>);

impl<'a> Earlier<'a> {
    pub fn new(nets: usize, items: impl Iterator<Item = &'a Item>) -> Self {
        let mut lists = vec![Vec::new(); nets + 1];
        for item in items.filter(|item| item.net != NO_NET || item.is_wiring()) {
            lists[nets.min(item.net as usize)].push(item);
        }
        Self(lists)
    }

    fn beside(&self, item: &Item) -> impl Iterator<Item = &'a Item> {
        let list = &self.0[(self.0.len() - 1).min(item.net as usize)];
        list.iter().copied().filter(|old| old.layers & item.layers != 0 && old.bounds.meets(item.bounds))
    }

    /// Whether the board already had this very segment or via.
    pub fn has(&self, item: &Item) -> bool {
        let within = |old: &Item| {
            let spare = old.shape.radius - item.shape.radius + TOLERANCE;
            item.shape.points.iter().all(|&p| old.shape.distance(Segment(p, p)) + old.shape.radius <= spare)
        };
        self.beside(item).any(|old| old.kind == item.kind && within(old))
    }

    /// Whether `test` holds anywhere on the new part of an item, given that it holds somewhere on the item.
    fn is_new_where(&self, item: &Item, layers: u32, test: impl Fn(Point) -> bool) -> bool {
        if !item.is_wiring() || self.has(item) {
            return false;
        }
        let old: Vec<&Item> = self.beside(item).filter(|old| old.layers & layers == layers).collect();
        let is_new = |p: Point| old.iter().all(|old| old.shape.distance(Segment(p, p)) > TOLERANCE);
        let hits: Vec<Point> = rim(item).filter(|&point| test(point)).collect();
        old.is_empty() || hits.is_empty() || hits.into_iter().any(is_new)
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

/// Each violation, with the wiring that is at fault.
pub(super) fn violations(
    rules: &Rules<'_>,
    items: &[Item],
    earlier: &Earlier<'_>,
) -> Vec<(Violation, Source)> {
    let (board, mut found) = (rules.board, Vec::new());
    let mut seen: HashSet<(Source, Source)> = HashSet::default();
    near_pairs(items, rules.reach, |a, b| {
        let (item, other) = (&items[b], &items[a]);
        let is_same_net = item.net == other.net && (item.net != NO_NET || other.is_wiring());
        if !item.is_wiring() || is_same_net {
            return;
        }
        let Some(required) = rules.clearance_to(rules.profile(item.net), item.kind, other) else { return };
        if !item.bounds.grown(required).meets(other.bounds) {
            return;
        }
        let gap = other.shape.gap(&item.shape);
        let rule = match other.kind {
            Kind::Edge => Rule::Outline,
            Kind::Keepout => Rule::Keepout,
            _ if gap <= 0.0 => Rule::Short,
            _ => Rule::Clearance,
        };
        let limit = (required - TOLERANCE).max(if rule == Rule::Short { 1e-9 } else { -TOLERANCE });
        let layers = item.layers & other.layers;
        let offends = |new: &Item, near: &Item| {
            earlier.is_new_where(new, layers, |p| near.shape.distance(Segment(p, p)) < limit.max(1e-9))
        };
        if gap < limit
            && let Some((culprit, _)) =
                [(item, other), (other, item)].into_iter().find(|(p, q)| offends(p, q))
            && seen.insert((
                item.source,
                if other.kind == Kind::Keepout { Source::Keepout(0) } else { other.source },
            ))
        {
            let violation =
                Violation::new(rule, board, &[item, other], item.shape.bridge(&other.shape).at(0.5));
            found.push((Violation { found: gap, required, ..violation }, culprit.source));
        }
    });

    let Some(outline) = outline_of(board) else { return found };
    for item in items.iter().filter(|item| item.is_wiring()) {
        let at = item.shape.points[0];
        if !outline.encloses(at)
            && earlier.is_new_where(item, item.layers, |p| !outline.encloses(p))
            && seen.insert((item.source, Source::Edge))
        {
            let profile = rules.profile(item.net);
            let required = rules.clearance(profile, item.kind, profile, Kind::Edge);
            let violation = Violation::new(Rule::Outline, board, &[item], at);
            found.push((Violation { found: -item.shape.radius, required, ..violation }, item.source));
        }
    }
    found
}
