//! Where a net's copper is too near to another's.

use blockroute_core::HashMap;
use smallvec::SmallVec;

use crate::geometry::Segment;
use crate::grid::{Copper, Grid, Piece};
use crate::search::{Hop, Route};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Conflict {
    pub own: Piece,
    pub other: Piece,
}

/// The conflicts of each net. Each is listed from both sides.
pub(super) struct Conflicts(Vec<Vec<Conflict>>);

/// The nets that some conflicts are with, in order.
pub(super) fn rivals<'a>(conflicts: impl IntoIterator<Item = &'a Conflict>) -> Vec<u32> {
    let mut nets: Vec<u32> = conflicts.into_iter().map(|conflict| conflict.other.net).collect();
    nets.sort_unstable();
    nets.dedup();
    nets
}

impl Conflicts {
    pub fn new(nets: usize) -> Self {
        Self(vec![Vec::new(); nets])
    }

    pub fn of(&self, net: u32) -> &[Conflict] {
        &self.0[net as usize]
    }

    /// Forgets those of the pieces that a net has lost.
    pub fn remove(&mut self, net: u32, is_gone: impl Fn(&Piece) -> bool) {
        let lost: Vec<Conflict> =
            self.0[net as usize].extract_if(.., |conflict| is_gone(&conflict.own)).collect();
        for rival in rivals(&lost) {
            self.0[rival as usize].retain(|conflict| conflict.other.net != net || !is_gone(&conflict.other));
        }
    }

    /// Finds those of a piece that is about to join the copper.
    pub fn add(&mut self, copper: &Copper<'_>, &own: &Piece) {
        let first = self.0[own.net as usize].len();
        copper.any_conflict(&own, |&other| {
            if !self.0[own.net as usize][first..].contains(&Conflict { own, other }) {
                self.0[own.net as usize].push(Conflict { own, other });
                self.0[other.net as usize].push(Conflict { own: other, other: own });
            }
            false
        });
    }
}

/// The hops at fault, of a route that is on this grid.
pub(super) fn conflicting_hops(grid: &Grid<'_>, route: &Route, conflicts: &[Conflict]) -> Vec<Hop> {
    let (mut others, mut found) = (HashMap::<_, SmallVec<[&Piece; 2]>>::default(), Vec::new());
    conflicts.iter().for_each(|conflict| others.entry(conflict.own.key()).or_default().push(&conflict.other));
    for (piece, span) in route.pieces.iter().zip(&route.spans) {
        let Some(others) = others.get(&piece.key()) else { continue };
        let (hops, first) = (&route.hops[span.start as usize..span.end as usize], found.len());
        let is_at_fault = |hop: &&Hop| {
            let step = Piece {
                segment: Segment(grid.lattice.point(hop.from), grid.lattice.point(hop.to)),
                ..*piece
            };
            let bounds = step.segment.bounds().grown(step.radius + grid.design.rules.reach);
            let is_near = |other: &Piece| other.segment.bounds().grown(other.radius).meets(bounds);
            hops.len() > 1
                && others.iter().any(|other| is_near(other) && step.conflicts(other, grid.design.rules))
        };
        found.extend(hops.iter().filter(is_at_fault));
        found.extend((found.len() == first).then_some(hops[0]));
    }
    found
}
