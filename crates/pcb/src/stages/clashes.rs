//! Where a net's copper is too near to another's.

use crate::grid::{Copper, Grid, Piece};
use crate::maze::{Hop, Route};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Clash {
    /// The net's own piece, by its place in the route.
    pub piece: usize,
    pub other: Piece,
}

pub(super) fn clashes_of(copper: &Copper<'_>, route: &Route) -> Vec<Clash> {
    let mut clashes: Vec<Clash> = Vec::new();
    for (index, piece) in route.pieces.iter().enumerate() {
        let first = clashes.len();
        copper.any_clash(piece, |&other| {
            let clash = Clash { piece: index, other };
            clashes.extend((!clashes[first..].contains(&clash)).then_some(clash));
            false
        });
    }
    clashes
}

/// The hops at fault, of a route that is on this grid.
pub(super) fn clashing_hops(grid: &Grid<'_>, route: &Route, clashes: &[Clash]) -> Vec<Hop> {
    let mut found = Vec::new();
    for clashes in clashes.chunk_by(|a, b| a.piece == b.piece) {
        let (piece, span) = (&route.pieces[clashes[0].piece], &route.spans[clashes[0].piece]);
        let (hops, first) = (&route.hops[span.start as usize..span.end as usize], found.len());
        let is_at_fault = |hop: &&Hop| {
            let segment = crate::geometry::Segment(grid.lattice.point(hop.from), grid.lattice.point(hop.to));
            let step = Piece { segment, ..*piece };
            hops.len() > 1 && clashes.iter().any(|clash| step.clashes(&clash.other, grid.design.rules))
        };
        found.extend(hops.iter().filter(is_at_fault));
        found.extend((found.len() == first).then_some(hops[0]));
    }
    found
}
