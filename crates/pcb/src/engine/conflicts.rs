//! Where a net's copper is too near to another's.

use crate::grid::{Copper, Grid, Piece};
use crate::search::{Hop, Route};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Conflict {
    /// The net's own piece, by its place in the route.
    pub piece: usize,
    pub other: Piece,
}

pub(super) fn conflicts_of(copper: &Copper<'_>, route: &Route) -> Vec<Conflict> {
    let mut conflicts: Vec<Conflict> = Vec::new();
    for (index, piece) in route.pieces.iter().enumerate() {
        let first = conflicts.len();
        copper.any_conflict(piece, |&other| {
            let conflict = Conflict { piece: index, other };
            conflicts.extend((!conflicts[first..].contains(&conflict)).then_some(conflict));
            false
        });
    }
    conflicts
}

/// The hops at fault, of a route that is on this grid.
pub(super) fn conflicting_hops(grid: &Grid<'_>, route: &Route, conflicts: &[Conflict]) -> Vec<Hop> {
    let mut found = Vec::new();
    for conflicts in conflicts.chunk_by(|a, b| a.piece == b.piece) {
        let (piece, Some(span)) = (&route.pieces[conflicts[0].piece], route.spans.get(conflicts[0].piece))
        else {
            continue;
        };
        let (hops, first) = (&route.hops[span.start as usize..span.end as usize], found.len());
        let is_at_fault = |hop: &&Hop| {
            let segment = crate::geometry::Segment(grid.lattice.point(hop.from), grid.lattice.point(hop.to));
            let step = Piece { segment, ..*piece };
            hops.len() > 1
                && conflicts.iter().any(|conflict| step.conflicts(&conflict.other, grid.design.rules))
        };
        found.extend(hops.iter().filter(is_at_fault));
        found.extend((found.len() == first).then_some(hops[0]));
    }
    found
}
