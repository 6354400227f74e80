//! One net's turn.

use blockroute_core::Monitor;

use super::prices::{LayerUse, NetPrices, Prices};
use super::route::Route;
use super::scratch::Scratch;
use super::state::NetState;
use crate::grid::{Grid, Piece};
use crate::model::Kind;
use crate::tuning;

pub(crate) struct Turn<'a> {
    pub grid: &'a Grid<'a>,
    pub layer_use: &'a LayerUse,
    pub monitor: &'a Monitor<'a>,
    pub prices: Prices,
    pub net: u32,
    pub state: NetState,
    pub scratch: &'a mut Scratch,
    /// Pieces that the grid counts, each with how many more times it counts for this net: -1 for its own. The overlay
    /// has yet to note them.
    pub recounts: Vec<(Piece, i8)>,
    pub expansions: u64,
}

impl Turn<'_> {
    pub(super) fn net_prices(&self) -> NetPrices {
        let is_let_off =
            self.prices.present_cost.is_some() && self.state.rip_ups >= tuning::RIP_UPS_FOR_MARGINS;
        let margin = self.prices.margin.saturating_sub(if is_let_off { tuning::MARGIN_STEP } else { 0 });
        let prices = Prices { margin, ..self.prices };
        self.layer_use.net_prices(self.grid.design, self.net, &prices, self.state.may_cut)
    }

    pub fn price(&self, pieces: &[Piece]) -> u64 {
        self.net_prices().price(self.grid, pieces)
    }

    /// Whether a route conflicts with nothing. The maps only steer; exact geometry decides.
    pub fn is_legal(&self, route: &Route) -> bool {
        let rules = self.grid.design.rules;
        let mut vias: Vec<&Piece> = route.pieces.iter().filter(|piece| piece.kind == Kind::Via).collect();
        vias.sort_by(|a, b| a.segment.0.x.total_cmp(&b.segment.0.x));
        let is_apart = |(index, a): (usize, &&Piece)| {
            let is_beside = |b: &&&Piece| b.segment.0.x - a.segment.0.x < 2.0 * a.radius + rules.reach;
            vias[index + 1..].iter().take_while(is_beside).all(|b| !a.conflicts(b, rules))
        };
        route.pieces.iter().all(|piece| self.grid.ledger.copper.has_room(piece))
            && vias.iter().enumerate().all(is_apart)
    }

    /// Ends the turn, and gives what the net has learnt and the work done.
    pub fn finish(self) -> (NetState, u64) {
        self.scratch.overlay.clear_counts();
        (NetState { last_work: self.expansions, ..self.state }, self.expansions)
    }
}
