//! Where one net's copper fits.

use crate::grid::{Copper, Piece};
use crate::model::Kind;
use crate::tuning;
use crate::validated::Design;

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub design: &'a Design<'a>,
    copper: &'a Copper<'a>,
    pub net: u32,
    /// The net's pieces that are not being redrawn.
    trunk: &'a [Piece],
}

impl<'a> Evaluator<'a> {
    pub fn new(design: &'a Design<'a>, copper: &'a Copper<'a>, net: u32) -> Self {
        Self { design, copper, net, trunk: &[] }
    }

    pub fn beside(self, trunk: &'a [Piece]) -> Self {
        Self { trunk, ..self }
    }

    pub fn full_radius(&self, layer: usize) -> f64 {
        self.design.rules.rule_set_of(self.net).radii[layer]
    }

    /// Whether a track is narrower than its net's, or a via smaller.
    pub fn is_reduced(&self, piece: &Piece) -> bool {
        let own = self.design.rules.rule_set_of(self.net);
        piece.radius < if piece.kind == Kind::Via { own.vias[0] } else { own.radii[piece.layer()] }
    }

    /// Whether other nets' new copper leaves it room.
    pub fn is_clear(&self, piece: &Piece) -> bool {
        self.copper.has_room(&Piece { radius: piece.radius + tuning::ROUNDING, ..*piece })
    }

    pub fn fits(&self, piece: &Piece) -> bool {
        piece.is_allowed(self.design)
            && self.is_clear(piece)
            && (piece.kind != Kind::Via
                || self.trunk.iter().all(|other| !piece.conflicts(other, self.design.rules)))
    }
}
