//! One net's turn.

use blockroute_core::Monitor;

use super::memory::Memory;
use super::prices::{Prices, Tariff, Terrain};
use super::route::Route;
use super::scratch::Scratch;
use crate::grid::{Copper, Grid, Piece};
use crate::model::Kind;

/// Each rip-up after the first few takes a thirtieth off the price of a via, up to this many.
const MOST_TROUBLE: u32 = 20;
/// From this much trouble on, a net enters margins for free.
const TROUBLE_FOR_MARGINS: u32 = 4;

pub(crate) struct Job<'a> {
    pub grid: &'a Grid<'a>,
    pub copper: &'a Copper<'a>,
    pub terrain: &'a Terrain,
    pub monitor: &'a Monitor<'a>,
    pub prices: Prices,
    pub net: u32,
    pub memory: Memory,
    pub scratch: &'a mut Scratch,
    /// The net's pieces that the grid counts, and that the overlay does not yet discount.
    pub counted: Vec<Piece>,
    pub expansions: u64,
}

impl Job<'_> {
    pub(super) fn tariff(&self) -> Tariff {
        // A net in trouble needs a way more than it needs few vias, and finds one sooner with cheap ones.
        let trouble = if self.prices.clash.is_some() {
            self.memory.tries.saturating_sub(4).min(MOST_TROUBLE)
        } else {
            0
        };
        let margin = if trouble < TROUBLE_FOR_MARGINS { self.prices.margin } else { 0 };
        let prices = Prices { via: self.prices.via * (30 - trouble) / 30, margin, ..self.prices };
        self.terrain.tariff(self.grid.design, self.net, &prices, self.memory.may_cut_planes)
    }

    pub fn price(&self, pieces: &[Piece]) -> u64 {
        self.tariff().price(self.grid, pieces)
    }

    /// Whether a route clashes with nothing. The maps only steer; exact geometry decides.
    pub fn is_legal(&self, route: &Route) -> bool {
        let rules = self.grid.design.rules;
        let mut vias: Vec<&Piece> = route.pieces.iter().filter(|piece| piece.kind == Kind::Via).collect();
        vias.sort_by(|a, b| a.segment.0.x.total_cmp(&b.segment.0.x));
        let is_apart = |(index, a): (usize, &&Piece)| {
            let is_beside = |b: &&&Piece| b.segment.0.x - a.segment.0.x < 2.0 * a.radius + rules.reach;
            vias[index + 1..].iter().take_while(is_beside).all(|b| !a.clashes(b, rules))
        };
        route.pieces.iter().all(|piece| self.copper.has_room(piece)) && vias.iter().enumerate().all(is_apart)
    }

    /// Ends the turn, and gives what the net has learnt and the work done.
    pub fn finish(self) -> (Memory, u64) {
        self.scratch.overlay.clear_discounts();
        (self.memory, self.expansions)
    }
}
