//! A net's new wiring, as hops on a grid and as copper.

use smallvec::{SmallVec, smallvec};

use crate::geometry::{Point, Segment, Spot};
use crate::grid::{AccessId, Grid, Piece};
use crate::validated::Design;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Step,
    /// A step at the least width.
    ThinStep,
    /// By the number of its map.
    Via(u8),
    Passage(u32),
    /// From a terminal. The hop's two nodes are the same.
    Access(AccessId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hop {
    pub from: Spot,
    pub to: Spot,
    pub by: Move,
}

impl Hop {
    /// The copper along a line of points, leaving out lines of no length.
    pub fn tracks(net: u32, layer: u8, points: &[Point], radius: f64) -> impl Iterator<Item = Piece> {
        let lines = points.windows(2).filter(|ends| ends[0].key() != ends[1].key());
        lines.map(move |ends| Piece::track(net, layer.into(), Segment(ends[0], ends[1]), radius))
    }

    pub fn pieces(&self, grid: &Grid<'_>, net: u32) -> SmallVec<[Piece; 3]> {
        let (maps, ends) = (grid.maps(net), [self.from, self.to].map(|spot| grid.lattice.point(spot)));
        let layer = usize::from(self.from.layer);
        let (points, radius): (&[Point], f64) = match self.by {
            Move::Step => (&ends, maps.full.gauge.radii[layer]),
            Move::ThinStep => (&ends, grid.design.rules.rule_set_of(net).least_radii[layer]),
            Move::Passage(passage) => {
                let passage = &maps.full.gauge.passages[passage as usize];
                (&passage.points, passage.radius)
            }
            Move::Access(id) => (&grid.access_point(id).points, grid.access_point(id).radius),
            Move::Via(size) => {
                return smallvec![Piece::via(net, ends[0], maps.vias[usize::from(size)].gauge.radius)];
            }
        };
        Self::tracks(net, self.from.layer, points, radius).collect()
    }

    /// Adds the hops with the same copper on the next finer grid.
    pub fn carry_over(self, net: u32, from: &Grid<'_>, to: &mut Grid<'_>, hops: &mut Vec<Self>) {
        let moved = |spot: Spot| to.lattice.nearest(from.lattice.point(spot), spot.layer.into());
        let (start, end) = (moved(self.from), moved(self.to));
        let by = match self.by {
            Move::Step | Move::ThinStep => {
                let middle = Spot { x: start.x.midpoint(end.x), y: start.y.midpoint(end.y), ..start };
                return hops.extend([
                    Self { from: start, to: middle, ..self },
                    Self { from: middle, to: end, ..self },
                ]);
            }
            Move::Passage(passage) => {
                let mut passage = from.maps(net).full.gauge.passages[passage as usize];
                passage.to = end;
                Move::Passage(to.adopt_passage(net, passage))
            }
            Move::Access(id) => {
                let mut access = *from.access_point(id);
                access.spot = end;
                Move::Access(to.adopt_access(id.terminal, access))
            }
            by => by,
        };
        hops.push(Self { from: start, to: end, by });
    }

    /// Whether it lies in the margin of an edge or a hole. An access point does if it lies there more than it must.
    pub fn is_in_margin(&self, grid: &Grid<'_>, net: u32) -> bool {
        let maps = grid.maps(net);
        match self.by {
            Move::Step | Move::ThinStep => maps.full.is_in_margin(&grid.ledger, self.from, self.to),
            Move::Passage(passage) => maps.full.gauge.passages[passage as usize].intrusion > 0.0,
            Move::Via(size) => maps.vias[usize::from(size)].cell(&grid.ledger, self.to).is_in_margin,
            Move::Access(id) => {
                let own = grid.access_point(id).intrusion;
                own > 0.0 && own > grid.least_intrusion(id.terminal)
            }
        }
    }

    pub fn is_via(&self) -> bool {
        matches!(self.by, Move::Via(_))
    }

    /// Whether `next` goes straight on from this hop.
    pub fn leads_into(&self, next: &Self) -> bool {
        let way = |hop: &Self| (hop.to.x.wrapping_sub(hop.from.x), hop.to.y.wrapping_sub(hop.from.y));
        matches!(self.by, Move::Step | Move::ThinStep)
            && self.by == next.by
            && self.to == next.from
            && way(self) == way(next)
    }
}

/// Where new wiring starts on a terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Root {
    /// The pad, segment or via.
    pub item: u32,
    pub at: Point,
    pub layer: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// Of the grid that the hops are on.
    pub level: usize,
    pub hops: Vec<Hop>,
    /// They meet only at their ends.
    pub pieces: Vec<Piece>,
    /// The hops that each piece stands for. The pieces of a trunk come last, and have none.
    pub spans: Vec<std::ops::Range<u32>>,
    pub roots: Vec<Root>,
    /// The connections that are missing.
    pub open: usize,
}

impl Route {
    /// How much of it lies in margins.
    pub fn intrusion(&self, design: &Design<'_>) -> f64 {
        self.pieces.iter().map(|piece| piece.intrusion(design)).sum()
    }
}
