//! What the options and the effort ask of each stage.

use crate::options::{Effort, Options, Order};

pub(super) struct Plan {
    pub effort: Effort,
    pub seed: u64,
    pub order: Order,
    pub rip_up: u32,
    pub candidates: u32,
    pub polish: bool,
    pub tidy: bool,
}

impl Plan {
    pub fn new(options: &Options) -> Self {
        let Options { effort, seed, order, .. } = *options;
        let candidates = match effort {
            Effort::Draft => 1,
            Effort::Normal => 64,
            Effort::Best => u32::MAX,
        };
        Self {
            effort,
            seed,
            order,
            rip_up: options.rip_up.unwrap_or(u32::MAX),
            candidates: options.candidates.unwrap_or(candidates).max(1),
            polish: options.polish.unwrap_or(effort != Effort::Draft),
            tidy: !options.is_untidy,
        }
    }
}
