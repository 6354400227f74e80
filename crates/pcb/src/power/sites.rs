//! Where a via that is not needed does no harm.

use crate::geometry::{Point, Rect, Region};
use crate::grid::{Copper, Piece};
use crate::model::Plane;
use crate::search::LayerUse;
use crate::validated::Design;

struct Outline<'a> {
    plane: &'a Plane,
    bounds: Rect,
    region: Region,
    is_local: bool,
}

impl Outline<'_> {
    fn holds(&self, at: Point) -> bool {
        self.bounds.meets(Rect { low: at, high: at }) && self.region.encloses(at)
    }
}

pub(super) struct Sites<'a> {
    pub design: &'a Design<'a>,
    outlines: Vec<Outline<'a>>,
}

impl<'a> Sites<'a> {
    pub fn new(design: &'a Design<'a>, layer_use: &LayerUse) -> Self {
        let outline = |plane: &'a Plane| Outline {
            plane,
            bounds: plane.shape.bounds(),
            region: Region::new(plane.shape.clone()),
            is_local: layer_use.is_local(plane.layer, crate::grid::owner_of(plane.net as u32)),
        };
        Self { design, outlines: design.rules.board.planes.iter().map(outline).collect() }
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

    /// Whether a via would pierce another net's local pour.
    pub fn pierces(&self, via: &Piece) -> bool {
        self.outlines
            .iter()
            .any(|it| it.is_local && it.plane.net as u32 != via.net && it.holds(via.segment.0))
    }

    pub fn fits(&self, copper: &Copper<'_>, piece: &Piece) -> bool {
        let padded = Piece { radius: piece.radius + crate::tuning::ROUNDING, ..*piece };
        piece.is_allowed(self.design)
            && !copper.any_conflict(&padded, |_| true)
            && piece.intrusion(self.design) == 0.0
            && self.design.is_on_board(piece.segment.1)
    }
}
