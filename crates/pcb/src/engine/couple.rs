//! Lays each differential pair coupled, pushing other nets aside.
//!
//! It starts from a legal result and goes back to that where the others find no way, so that coupling never
//! costs a connection.

use std::sync::Arc;

use super::layout::Layout;
use super::negotiate::negotiate;
use crate::grid::{Copper, Trunk};
use crate::pairs::{Course, plan_trunks};
use crate::search::{NetState, Prices, Tree};
use crate::tuning::{self, PairTry};
use crate::validated::Pair;

/// Leaves a pair's nets with nothing but these trunks.
fn lay(layout: &mut Layout<'_>, pair: &Pair, trunks: [Trunk; 2]) {
    for (net, trunk) in pair.nets.into_iter().zip(trunks) {
        layout.grid.trunks[net as usize] = trunk;
        layout.commit(net, Arc::new(Tree::new(&layout.grid, net, Vec::new()).into_route(&layout.grid, net)));
    }
}

/// Tells whether the pair needs no further try.
fn try_to_couple(
    layout: &mut Layout<'_>,
    laid: &Copper<'_>,
    pair: &Pair,
    terms: PairTry,
    prices: Prices,
    seed: u64,
) -> bool {
    let (before, states, mut work) = (layout.routes.clone(), layout.states.clone(), 0);
    lay(layout, pair, Default::default());
    layout.grid.prepare(&pair.nets);
    let planned = plan_trunks(
        &Course { grid: &layout.grid, layer_use: layout.layer_use, laid, pair, terms },
        &mut work,
    );
    layout.stats.expansions += work;
    layout.stats.serial_expansions += work;
    let is_needless = planned.is_none();
    if let Some((trunks, _)) = planned.filter(|planned| planned.1 >= terms.least_share) {
        lay(layout, pair, trunks);
        layout.states.iter_mut().for_each(|state| *state = NetState { rip_ups: 0, ..std::mem::take(state) });
        negotiate(layout, pair.nets.to_vec(), prices, tuning::PAIR_BUDGET, seed, &|| u64::MAX);
        layout.states = states;
        let is_settled = layout.nets().all(|net| {
            layout.routes[net as usize].open <= before[net as usize].open && layout.conflicts(net).is_empty()
        });
        if is_settled {
            return true;
        }
    }
    pair.nets.iter().for_each(|&net| layout.grid.trunks[net as usize] = Trunk::default());
    layout.restore(&before);
    is_needless
}

pub(super) fn couple(layout: &mut Layout<'_>, prices: Prices, seed: u64) {
    let design = layout.grid.design;
    let is_routed = |&net: &u32| {
        (2..=tuning::MOST_PAIR_TERMINALS).contains(&design.nets[net as usize].len())
            && layout.routes[net as usize].open == 0
    };
    let mut pairs: Vec<&Pair> =
        design.rules.pairs.iter().filter(|pair| pair.nets.iter().all(is_routed)).collect();
    if pairs.is_empty() {
        return;
    }
    let (mut laid, most_work) = (Copper::new(design), tuning::most_work_with_pairs(layout.stats.expansions));
    let prices = Prices { present_cost: Some(tuning::PAIR_PRESENT_COST), ..prices };
    // Until nets have fought over a pair's place, their old quarrels should not bend it.
    layout.grid.sites.forget_history();
    for (number, terms) in (0..).zip(tuning::PAIR_TRIES) {
        pairs.retain(|pair| {
            if layout.monitor.poll() || number > 0 && layout.stats.expansions > most_work {
                return false;
            }
            let is_done = try_to_couple(layout, &laid, pair, terms, prices, seed.wrapping_add(number));
            pair.nets
                .iter()
                .flat_map(|&net| &layout.grid.trunks[net as usize].pieces)
                .for_each(|it| laid.insert(it));
            !is_done
        });
    }
}
