//! What is in a pair's way: fixed things and other trunks bar it, and other nets have a price.

use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Grid, Piece, owner_of};
use crate::model::{Constraint, Kind};
use crate::search::{Hop, LayerUse};
use crate::tuning::{self, PairTry};
use crate::validated::Pair;

/// The copper of each of a pair's nets.
pub(super) type Both = [Vec<Piece>; 2];

pub(crate) struct Course<'a> {
    pub grid: &'a Grid<'a>,
    pub layer_use: &'a LayerUse,
    /// The trunks of other pairs.
    pub laid: &'a Copper<'a>,
    /// Copper that is hard to move.
    pub spared: &'a Copper<'a>,
    pub pair: &'a Pair,
    pub terms: PairTry,
}

impl Course<'_> {
    pub(super) fn fits(&self, piece: &Piece) -> bool {
        piece.is_allowed(self.grid.design) && self.laid.has_room(piece)
    }

    pub(super) fn are_apart(&self, a: &[Piece], b: &[Piece]) -> bool {
        a.iter()
            .all(|a| b.iter().all(|b| a.layers & b.layers == 0 || !a.conflicts(b, self.grid.design.rules)))
    }

    pub(super) fn both_fit(&self, [a, b]: &Both) -> bool {
        a.iter().chain(b).all(|piece| self.fits(piece)) && self.are_apart(a, b)
    }

    /// One net's track along some points.
    pub(super) fn tracks(&self, member: usize, layer: usize, points: &[Point]) -> Vec<Piece> {
        let (net, radius) = (self.pair.nets[member], self.pair.radii[layer]);
        Hop::tracks(net, layer as u8, points, radius).collect()
    }

    /// The layers on which the pair may run.
    pub(super) fn layers(&self) -> u32 {
        let [a, b] = self.pair.nets.map(|net| self.layer_use.spared(self.grid.design, net));
        a & b
    }

    /// Whether a rule says how far apart the tracks may be.
    pub(super) fn has_widest_gap(&self) -> bool {
        let resolver = self.grid.design.rules.resolver;
        resolver.states(Constraint::PairGap)
            && resolver.range(Constraint::PairGap, self.pair.nets[0] as usize, Some(0)).most.is_some()
    }

    /// The radius of each net's via, if both have one.
    pub(super) fn via_radii(&self) -> Option<[f64; 2]> {
        let [a, b] = self.pair.nets.map(|net| self.grid.design.rules.rule_set_of(net).vias.first().copied());
        Some([a?, b?])
    }

    /// What a piece costs on top of its length, in millimetres, for the nets that it would push aside.
    pub(super) fn toll(&self, piece: &Piece) -> f64 {
        self.toll_of_place(piece) + self.toll_of_spared(piece)
    }

    /// The part of it that is for copper which is hard to move.
    pub(super) fn toll_of_spared(&self, piece: &Piece) -> f64 {
        let is_hit = self.spared.any_conflict(piece, |other| !self.pair.nets.contains(&other.net));
        let size = piece.segment.length() + if piece.kind == Kind::Via { 2.0 * piece.radius } else { 0.0 };
        if is_hit { self.terms.sparing * size } else { 0.0 }
    }

    /// The rest, which is quick to find.
    pub(super) fn toll_of_place(&self, piece: &Piece) -> f64 {
        let (grid, lattice, maps) = (self.grid, &self.grid.lattice, self.grid.maps(piece.net));
        let scarcity = |history: u16| self.terms.history * f64::from(history.min(tuning::MOST_PAIR_HISTORY));
        if piece.kind == Kind::Via {
            let spot = lattice.nearest(piece.segment.0, 0);
            let cell = maps.vias[0].cell(&grid.ledger, spot);
            let crowd = f64::from(cell.count.min(tuning::MOST_VIA_CONFLICTS));
            let margin = if cell.is_in_margin { tuning::PAIR_MARGIN_TOLL } else { 0.0 };
            return piece.radius
                * (self.terms.crowding * crowd + scarcity(grid.history.at(spot, true)) + margin);
        }
        let (Segment(from, to), length, layer) = (piece.segment, piece.segment.length(), piece.layer());
        let (slot, count) = (usize::from((to - from).octant() & 3), (length / lattice.step / 1.5).ceil());
        let toll_at = |bit: u32| {
            let spot = lattice.nearest(piece.segment.at((f64::from(bit) + 0.5) / count), layer);
            let (cell, plane) = (maps.full.cell(&grid.ledger, spot), grid.planes.at(spot));
            let cuts = plane != owner_of(piece.net) && self.layer_use.is_local(layer, plane);
            self.terms.crowding * f64::from(cell.counts[slot].min(1))
                + scarcity(grid.history.at(spot, false))
                + tuning::PAIR_MARGIN_TOLL * f64::from(u8::from(cell.is_in_margin(slot)))
                + tuning::PAIR_POUR_TOLL * f64::from(u8::from(cuts))
        };
        (0..count as u32).map(toll_at).sum::<f64>() * length / count.max(1.0) / 2.0
    }

    pub(super) fn tolls(&self, both: &Both) -> f64 {
        both.iter().flatten().map(|piece| self.toll(piece)).sum()
    }
}
