//! Nets that cannot be drawn on one layer without crossing.
//!
//! A legal routing is a plane drawing of this graph: a vertex for each signal, and for each solid and
//! for the board's frame a wheel, whose rim keeps the order of the ports, pins and solids that touch it.

use blockroute_core::{Cause, HashMap, HashSet, Side, is_planar};
use tiny_sort::stable::sort;

use super::inquiry::{Budget, Claim, Inquiry, LOOK_UP};
use crate::geometry::Rect;
use crate::tuning::proofs::{NEAREST, STEPS_AN_EDGE};
use crate::validated::{Board, Shape, ShapeKind, SiteKind, beside};

pub(super) fn prove_crossings(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    if inquiry.board.layer_count() == 1 && !inquiry.footprint.is_crossable {
        add_one_by_one(inquiry, budget);
    }
}

/// Adds each unrouted signal to those that can be drawn, unless that needs a crossing.
fn add_one_by_one(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) -> Option<()> {
    let board = inquiry.board;
    let nets_of = |id: u32| board.signals[id as usize].nets.iter().map(|resolved| resolved.index);
    let mut candidates: Vec<u32> =
        inquiry.open_nets().into_iter().map(|net| inquiry.signal_of(net)).collect();
    candidates.dedup();
    candidates.retain(|&id| nets_of(id).all(|net| !inquiry.is_unreachable(net)));
    candidates.first()?;
    let sketch = Sketch::new(board, budget)?;
    let mut drawn: Vec<u32> = (0..board.signals.len() as u32).collect();
    drawn.retain(|&id| nets_of(id).all(|net| inquiry.is_routed(net)));
    for id in candidates {
        budget.spend(LOOK_UP * drawn.len())?;
        let bounds = |id: u32| board.signals[id as usize].bounds;
        drawn.sort_by_cached_key(|&other| (bounds(other).union(bounds(id)).span(), other));
        let mut count = NEAREST.min(drawn.len());
        while !sketch.must_cross(id, &drawn[..count], budget)? {
            if count == drawn.len() {
                drawn.push(id);
                break;
            }
            count = drawn.len().min(4 * count);
        }
        if drawn.last() != Some(&id) {
            let signals = std::iter::once(id).chain(sketch.fewest(id, drawn[..count].to_vec(), budget));
            inquiry.record(Claim::new(Cause::MustCross, signals.map(|id| nets_of(id).collect()).collect()));
        }
    }
    Some(())
}

/// A solid, known by its cells, or the frame, known by the board's.
type Body = (bool, Rect);

/// A place on a body's outline. These sort clockwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Spot {
    body: Body,
    /// `None` for anywhere on the body.
    side: Option<Side>,
    /// `None` for anywhere on the side.
    along: Option<i32>,
}

impl Spot {
    /// Where `cells`, which lie next to that side of the body, touch it.
    fn facing(body: Body, side: Side, cells: Rect) -> Self {
        let along = [cells.x0, cells.y0, -cells.x0, -cells.y0][side as usize];
        Self { body, side: Some(side), along: Some(along) }
    }
}

struct Sketch<'a> {
    board: &'a Board,
    /// The solids that take part: the blocks, and the obstacles that overlap nothing.
    solids: HashSet<Rect>,
    contacts: Vec<[Spot; 2]>,
}

impl<'a> Sketch<'a> {
    fn new(board: &'a Board, budget: &mut Budget<'_>) -> Option<Self> {
        let is_solid = |shape: &Shape| matches!(shape.kind, ShapeKind::Block | ShapeKind::Obstacle);
        let mut solids = Vec::new();
        for shape in board.shapes.meeting(board.area).filter(|shape| is_solid(shape)) {
            budget.spend(6 * LOOK_UP)?;
            let overlaps = |other: &Shape| is_solid(other) && !std::ptr::eq(other, shape);
            if shape.kind == ShapeKind::Block || board.shapes.find(shape.area, overlaps).is_none() {
                solids.push(shape.area);
            }
        }
        let mut sketch = Self { board, solids: solids.iter().copied().collect(), contacts: Vec::new() };
        let contacts = solids.iter().flat_map(|&area| sketch.touched_by(area)).collect();
        sketch.contacts = contacts;
        Some(sketch)
    }

    /// Where `area` touches bodies: each time its own spot, and the body's.
    fn touched_by(&self, area: Rect) -> Vec<[Spot; 2]> {
        let mut contacts = Vec::new();
        for side in Side::ALL {
            let strip = beside(area, side, 1);
            if !strip.meets(self.board.area) {
                contacts
                    .push([(false, area), (true, self.board.area)].map(|it| Spot::facing(it, side, strip)));
            }
            for other in self.board.shapes.meeting(strip).filter(|other| self.solids.contains(&other.area)) {
                let (shared, back) = (strip.clip(other.area), Side::ALL[(side as usize + 2) % 4]);
                contacts.push(
                    [(area, side), (other.area, back)].map(|it| Spot::facing((false, it.0), it.1, shared)),
                );
            }
        }
        contacts
    }

    /// Where a signal's wire touches bodies.
    fn spots(&self, signal: u32) -> Vec<Spot> {
        let mut spots = Vec::new();
        for site in &self.board.signals[signal as usize].sites {
            match site.kind {
                SiteKind::Pin | SiteKind::Port(_) => {
                    let touched = self.touched_by(site.area).into_iter();
                    spots.extend(touched.map(|[_, spot]| spot));
                }
                SiteKind::Beside(side) => spots.push(Spot { body: (false, site.area), side, along: None }),
            }
        }
        spots
    }

    fn must_cross(&self, signal: u32, others: &[u32], budget: &mut Budget<'_>) -> Option<bool> {
        let signals = others.iter().chain([&signal]).enumerate();
        let ends: Vec<(usize, Spot)> = signals
            .flat_map(|(vertex, &id)| self.spots(id).into_iter().map(move |spot| (vertex, spot)))
            .collect();
        budget.spend(STEPS_AN_EDGE * (1 + ends.len() + self.contacts.len()))?;
        // A wire that may end anywhere on a side or a body shrinks that to one vertex.
        let loose: HashSet<Spot> = ends.iter().map(|end| end.1).filter(|spot| spot.along.is_none()).collect();
        let shrunk = |spot: Spot| {
            let wider = [Spot { side: None, along: None, ..spot }, Spot { along: None, ..spot }];
            wider.into_iter().find(|wider| loose.contains(wider)).unwrap_or(spot)
        };
        let mut spots: Vec<Spot> =
            ends.iter().map(|end| &end.1).chain(self.contacts.as_flattened()).map(|&it| shrunk(it)).collect();
        sort(&mut spots);
        spots.dedup();
        let numbers: HashMap<Spot, usize> = spots.iter().copied().zip(others.len() + 1..).collect();
        let vertex = |spot: Spot| numbers[&shrunk(spot)];
        let mut edges: Vec<[usize; 2]> = ends.iter().map(|&(signal, spot)| [signal, vertex(spot)]).collect();
        edges.extend(self.contacts.iter().map(|contact| contact.map(vertex)));
        let mut hub = others.len() + 1 + spots.len();
        for rim in spots.chunk_by(|a, b| a.body == b.body) {
            for (at, spot) in rim.iter().enumerate() {
                edges.extend([[numbers[spot], hub], [numbers[spot], numbers[&rim[(at + 1) % rim.len()]]]]);
            }
            hub += 1;
        }
        Some(!is_planar(hub, edges))
    }

    /// Leaves out as many of `others` as the budget allows, while a crossing is still needed.
    fn fewest(&self, signal: u32, mut others: Vec<u32>, budget: &mut Budget<'_>) -> Vec<u32> {
        let mut size = others.len();
        while size > 0 {
            for start in (0..others.len()).step_by(size).rev() {
                let rest = [&others[..start], &others[others.len().min(start + size)..]].concat();
                match self.must_cross(signal, &rest, budget) {
                    Some(true) => others = rest,
                    Some(false) => {}
                    None => return others,
                }
            }
            size /= 2;
        }
        others
    }
}
