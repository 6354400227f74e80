//! Moves copper out of the margins of the board's edge and holes, pushing other nets aside.
//!
//! Nets first negotiate with no regard to margins, so that a margin can never cost a connection.
//! Most copper then leaves at a low price, which is quick. What stays is tried again at one that all but bars it.

use std::sync::Arc;

use super::layout::Layout;
use super::negotiate::{far_from, negotiate};
use crate::search::{Hop, NetState, Prices, Route, Tree};
use crate::tuning::{self, Budget};

/// What stays of a net's route, if any of it lies in a margin and some `pitches` round that are ripped up.
fn outside_margins(layout: &Layout<'_>, net: u32, pitches: f64) -> Option<Vec<Hop>> {
    let (grid, route) = (layout.grid_of(net), &layout.routes[net as usize]);
    let inside: Vec<Hop> = route.hops.iter().filter(|hop| hop.is_in_margin(grid, net)).copied().collect();
    (!inside.is_empty()).then(|| far_from(grid, net, route, &inside, pitches).hops)
}

pub(super) fn leave_margins(layout: &mut Layout<'_>, prices: Prices, seed: u64) {
    let (work, mut pitches) = (layout.stats.expansions, tuning::MARGIN_RIP);
    if !try_to_leave(layout, prices, pitches, tuning::margin_budget(work), seed)
        || layout.open() > tuning::MOST_OPEN_FOR_FIRM_MARGINS
    {
        return;
    }
    let (firm, budget) =
        (Prices { margin: tuning::FIRM_MARGIN_STEP, ..prices }, tuning::firm_margin_budget(work));
    for number in 1..=tuning::FIRM_MARGIN_TRIES {
        if !try_to_leave(layout, firm, pitches, budget, seed.wrapping_add(number.into())) {
            break;
        }
        pitches *= 2.0;
    }
}

/// Never leaves more copper in margins than it found. Tells whether there was any to move.
fn try_to_leave(layout: &mut Layout<'_>, prices: Prices, pitches: f64, budget: Budget, seed: u64) -> bool {
    let (before, states, mut nets) = (layout.routes.clone(), layout.states.clone(), Vec::new());
    for net in layout.nets().filter(|&net| before[net as usize].open == 0) {
        if !layout.monitor.poll()
            && let Some(kept) = outside_margins(layout, net, pitches)
        {
            nets.push((net, kept));
        }
    }
    if nets.is_empty() {
        return false;
    }
    layout.states.iter_mut().for_each(|state| *state = NetState { rip_ups: 0, ..std::mem::take(state) });
    layout.take_turns(nets.iter().map(|net| net.0), prices, |turn, _, _| {
        let kept = &nets[nets.binary_search_by_key(&turn.net, |net| net.0).ok()?].1;
        Some(turn.rework(&Tree::new(turn.grid, turn.net, kept.clone()), None))
    });
    negotiate(layout, Vec::new(), prices, budget, seed, &|| u64::MAX);

    // A net that is worse off goes back, and so does each that has moved into its way.
    loop {
        let has_moved =
            |layout: &Layout<'_>, net: u32| !Arc::ptr_eq(&layout.routes[net as usize], &before[net as usize]);
        let mut is_settled = true;
        for net in layout.nets() {
            if has_moved(layout, net)
                && (layout.routes[net as usize].open > before[net as usize].open
                    || !layout.conflicts(net).is_empty())
            {
                layout.commit(net, before[net as usize].clone());
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    let moved = layout.routes.iter().zip(&before).filter(|(new, old)| !Arc::ptr_eq(new, old));
    let intrusion = |route: &Route| route.intrusion(layout.design);
    if moved.map(|(new, old)| intrusion(new) - intrusion(old)).sum::<f64>() > 0.0 {
        layout.restore(&before);
    }
    layout.states = states;
    true
}
