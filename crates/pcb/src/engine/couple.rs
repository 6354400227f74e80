//! Lays each differential pair coupled, pushing other nets aside.
//!
//! It starts from a legal result and goes back to that where the others find no way, so that coupling never
//! costs a connection.

use std::sync::Arc;

use super::conflicts::Conflict;
use super::layout::Layout;
use super::negotiate::negotiate;
use crate::geometry::Rect;
use crate::grid::{Copper, Piece, Trunk};
use crate::model::Kind;
use crate::pairs::{Course, plan_trunks};
use crate::search::{NetState, Prices, Tree};
use crate::tuning::{self, PairTry};
use crate::validated::Pair;

/// Leaves a pair's nets with nothing but these trunks.
fn lay(layout: &mut Layout<'_>, pair: &Pair, trunks: [Trunk; 2]) {
    for (net, trunk) in pair.nets.into_iter().zip(trunks) {
        layout.grids.iter_mut().for_each(|grid| grid.trunks[net as usize].clone_from(&trunk));
        let grid = layout.grid_of(net);
        layout.commit(net, Arc::new(Tree::new(grid, net, Vec::new()).into_route(grid, net)));
    }
}

/// The copper by which nets leave their surface pads. They often have no other way.
fn exits<'a>(layout: &Layout<'a>) -> Copper<'a> {
    let (design, mut exits) = (layout.design, Copper::new(layout.design));
    for route in &layout.routes {
        let roots =
            route.roots.iter().filter(|root| design.items[root.item as usize].kind == Kind::SurfacePad);
        for root in roots.take_while(|_| !design.deadline.is_due()) {
            let near = design.items[root.item as usize].bounds.grown(tuning::SPARED_REACH);
            let is_near = |piece: &&Piece| {
                piece.layers >> root.layer & 1 != 0
                    && [piece.segment.0, piece.segment.1].iter().all(|&end| near.meets(Rect::around([end])))
            };
            route.pieces.iter().filter(is_near).for_each(|piece| exits.insert(piece));
        }
    }
    exits
}

/// Tells whether the pair needs no further try. If other nets find no way, their old one is `spared` from then on.
fn try_to_couple(
    layout: &mut Layout<'_>,
    [laid, spared]: &mut [Copper<'_>; 2],
    pair: &Pair,
    terms: PairTry,
    prices: Prices,
    seed: u64,
) -> bool {
    let (before, states, mut work) = (layout.routes.clone(), layout.states.clone(), 0);
    lay(layout, pair, Default::default());
    layout.grids[0].prepare(&pair.nets);
    let old = pair.nets.map(|net| &*before[net as usize]);
    let course = Course { grid: &layout.grids[0], layer_use: layout.layer_use, laid, spared, pair, terms };
    let planned = plan_trunks(&course, old, &mut work);
    layout.stats.expansions += work;
    layout.stats.serial_expansions += work;
    let is_needless = planned.is_none();
    if let Some((trunks, _)) = planned.filter(|planned| planned.1 >= terms.least_share) {
        lay(layout, pair, trunks);
        layout.states.iter_mut().for_each(|state| *state = NetState { rip_ups: 0, ..std::mem::take(state) });
        let most_work = layout.stats.expansions + tuning::MOST_WORK_FOR_PAIR;
        negotiate(layout, pair.nets.to_vec(), prices, tuning::PAIR_BUDGET, seed, &|| most_work);
        layout.states = states;
        let is_settled = layout.nets().all(|net| {
            layout.routes[net as usize].open <= before[net as usize].open && layout.conflicts(net).is_empty()
        });
        if is_settled {
            return true;
        }
        for net in layout.nets().filter(|net| !pair.nets.contains(net)) {
            let place =
                |it: &Conflict| it.own.segment.bridge(it.other.segment).bounds().grown(tuning::SPARED_REACH);
            let places: Vec<Rect> = layout.conflicts(net).iter().map(place).collect();
            let is_near = |piece: &&Piece| places.iter().any(|place| place.meets(piece.segment.bounds()));
            before[net as usize].pieces.iter().filter(is_near).for_each(|piece| spared.insert(piece));
        }
    }
    lay(layout, pair, Default::default());
    layout.restore(&before);
    is_needless
}

pub(super) fn couple(layout: &mut Layout<'_>, prices: Prices, seed: u64) {
    let design = layout.design;
    let is_routed = |&net: &u32| {
        (2..=tuning::MOST_PAIR_TERMINALS).contains(&design.nets[net as usize].len())
            && layout.routes[net as usize].open == 0
    };
    let mut pairs: Vec<&Pair> =
        design.rules.pairs.iter().filter(|pair| pair.nets.iter().all(is_routed)).collect();
    if pairs.is_empty() {
        return;
    }
    // A short pair has the fewest ways, and a long one's trunk could bar them all.
    let length =
        |net: u32| layout.routes[net as usize].pieces.iter().map(|it| it.segment.length()).sum::<f64>();
    pairs.sort_by_cached_key(|pair| length(pair.nets[0]).to_bits());
    let (mut copper, most_work) =
        ([Copper::new(design), exits(layout)], tuning::most_work_with_pairs(layout.stats.expansions));
    let prices = Prices {
        present_cost: Some(tuning::PAIR_PRESENT_COST),
        via: prices.via / tuning::PAIR_VIA_DIVISOR,
        ..prices
    };
    // Until nets have fought over a pair's place, their old quarrels should not bend it.
    layout.grids.iter_mut().for_each(|grid| grid.history.forget());
    for (number, terms) in (0..).zip(tuning::PAIR_TRIES) {
        pairs.retain(|pair| {
            if layout.monitor.poll() || number > 0 && layout.stats.expansions > most_work {
                return false;
            }
            let is_done = try_to_couple(layout, &mut copper, pair, terms, prices, seed.wrapping_add(number));
            pair.nets
                .iter()
                .flat_map(|&net| &layout.grids[0].trunks[net as usize].pieces)
                .for_each(|it| copper[0].insert(it));
            !is_done
        });
    }
}
