//! Where a via that is not needed does no harm.

use super::reserves::Reserves;
use crate::geometry::{Point, Rect, Region};
use crate::grid::{Copper, Piece};
use crate::model::Plane;
use crate::tuning;
use crate::validated::Design;

struct Outline<'a> {
    plane: &'a Plane,
    bounds: Rect,
    region: Region,
}

impl Outline<'_> {
    fn holds(&self, at: Point) -> bool {
        self.bounds.meets(Rect { low: at, high: at }) && self.region.encloses(at)
    }
}

pub(crate) struct Sites<'a> {
    pub design: &'a Design<'a>,
    pub reserves: &'a Reserves<'a>,
    outlines: Vec<Outline<'a>>,
}

impl<'a> Sites<'a> {
    pub fn new(design: &'a Design<'a>, reserves: &'a Reserves<'a>) -> Self {
        let outline = |plane: &'a Plane| Outline {
            plane,
            bounds: plane.shape.bounds(),
            region: Region::new(plane.shape.clone()),
        };
        Self { design, reserves, outlines: design.rules.board.planes.iter().map(outline).collect() }
    }

    /// Whether a plane of the net lies at a place on one of some layers, and no other net's takes that first.
    pub fn has_plane(&self, net: u32, layers: u32, at: Point) -> bool {
        let priority = |it: &Outline<'_>| it.plane.pour.map(|pour| pour.priority);
        let own = |it: &&Outline<'_>| {
            it.plane.net as u32 == net && layers >> it.plane.layer & 1 != 0 && it.holds(at)
        };
        self.outlines.iter().filter(own).any(|own| {
            !self.outlines.iter().any(|it| {
                it.plane.layer == own.plane.layer
                    && it.plane.net != own.plane.net
                    && priority(it) > priority(own)
                    && it.holds(at)
            })
        })
    }

    pub fn fits(&self, copper: &Copper<'_>, piece: &Piece) -> bool {
        let padded = Piece { radius: piece.radius + tuning::ROUNDING, ..*piece };
        piece.is_allowed(self.design)
            && !copper.any_conflict(&padded, |_| true)
            && piece.intrusion(self.design) == 0.0
            && self.design.is_on_board(piece.segment.1)
    }
}
