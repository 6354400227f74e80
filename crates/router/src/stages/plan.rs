//! What the options and the effort ask of each stage.

use crate::board::Board;
use crate::options::{Effort, Options, Order};

/// Repair's work follows the draft's between about these numbers of expansions.
const SMALL_DRAFT: u64 = 1_500_000;
const LARGE_DRAFT: u64 = 6_000_000;
/// The work that the best effort spends on missing nets when there is no time limit.
const BEST_REPAIR: u64 = 300_000_000;
const TOP_EXACT_LEVEL: u32 = 4;

pub(super) struct Plan {
    pub effort: Effort,
    /// The effort spent on missing nets.
    persistence: Effort,
    pub seed: u64,
    pub order: Order,
    pub rip_up: u32,
    pub candidates: u32,
    pub polish: bool,
    pub tidy: bool,
    pub has_time_limit: bool,
    /// The board's cells, on all layers.
    pub cells: u64,
}

impl Plan {
    pub fn new(board: &Board, options: &Options) -> Self {
        let Options { effort, seed, order, .. } = *options;
        let candidates = match effort {
            Effort::Draft => 1,
            Effort::Normal => 64,
            Effort::Best => u32::MAX,
        };
        Self {
            effort,
            persistence: if options.is_live && effort == Effort::Normal { Effort::Draft } else { effort },
            seed,
            order,
            has_time_limit: options.time_limit.is_some(),
            cells: board.area.area() * board.layer_count() as u64,
            rip_up: options.rip_up.unwrap_or(u32::MAX),
            candidates: options.candidates.unwrap_or(candidates).max(1),
            polish: options.polish.unwrap_or(effort != Effort::Draft),
            tidy: !options.is_untidy,
        }
    }

    /// Each signal's place in the order of routing.
    pub fn turns(&self, board: &Board) -> Vec<u32> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut keys: Vec<(u32, u32, u32)> = (board.signals.iter().zip(0..))
            .map(|(signal, id)| {
                let key = match self.order {
                    Order::Listed => signal.links.iter().map(|link| link.net).min().unwrap_or(0),
                    Order::Shortest => signal.length(),
                    Order::Random => random.u32(..),
                };
                (signal.rank(), key, id)
            })
            .collect();
        keys.sort_unstable();
        let mut turns = vec![0; keys.len()];
        keys.into_iter().zip(0..).for_each(|((_, _, id), turn)| turns[id as usize] = turn);
        turns
    }

    /// The work that repair may do without real progress, after a draft of `drafting` expansions.
    /// The fewer signals are missing, the likelier they fit, and the more each is worth.
    pub fn repair_work(&self, drafting: u64, missing: usize) -> u64 {
        let unit = drafting.min(LARGE_DRAFT) + SMALL_DRAFT;
        let normal = (unit * (300 / missing.max(1) as u64).clamp(1, 10)).max(drafting / 2);
        // A small board has few routings to try.
        let enough = self.cells.saturating_mul(self.cells);
        match self.persistence {
            Effort::Draft => (normal / 16).min(enough / 4),
            Effort::Normal => normal.min(enough.saturating_mul(4)),
            Effort::Best if self.has_time_limit => enough.saturating_mul(20_000),
            Effort::Best => normal.max(BEST_REPAIR).min(enough.saturating_mul(400)),
        }
    }

    /// The level of the exact solver that follows a level of candidates, if any does.
    pub fn exact_level(&self, level: u32) -> Option<u32> {
        match self.persistence {
            _ if self.rip_up < u32::MAX || self.candidates == 1 => None,
            Effort::Draft => None,
            Effort::Normal => (level == 0 || level == 3).then_some(level / 3),
            // The solver's work triples where the candidates' doubles.
            Effort::Best => (level < 2 || level % 2 == 1)
                .then_some(level.div_ceil(2))
                .filter(|&level| self.has_time_limit || level <= TOP_EXACT_LEVEL),
        }
    }
}
