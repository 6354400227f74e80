//! Moves copper out of the margins of the board's edge and holes, pushing other nets aside.
//!
//! Nets first negotiate with no regard to margins, so that a margin can never cost a connection.

use std::sync::Arc;

use super::layout::Layout;
use super::negotiate::{far_from, negotiate};
use crate::search::{Hop, NetState, Prices, Tree};
use crate::tuning;

/// What stays of a net's route, if any of it lies in a margin.
fn outside_margins(layout: &Layout<'_>, net: u32) -> Option<Vec<Hop>> {
    let (grid, route) = (&layout.grid, &layout.routes[net as usize]);
    let kept = if route.grid == grid.number {
        let inside: Vec<Hop> = route.hops.iter().filter(|hop| hop.is_in_margin(grid, net)).copied().collect();
        let radius = (10.0 * tuning::MARGIN_RIP * grid.design.pitch / grid.lattice.step) as u32;
        (!inside.is_empty()).then(|| far_from(grid, net, route, &inside, radius))
    } else {
        route
            .pieces
            .iter()
            .any(|piece| piece.intrusion(grid.design) > 0.0)
            .then(|| Tree::new(grid, net, Vec::new()))
    };
    kept.map(|kept| kept.hops)
}

pub(super) fn leave_margins(layout: &mut Layout<'_>, prices: Prices, seed: u64) {
    let (before, states, mut nets) = (layout.routes.clone(), layout.states.clone(), Vec::new());
    for net in layout.nets().filter(|&net| before[net as usize].open == 0) {
        if !layout.monitor.poll()
            && let Some(kept) = outside_margins(layout, net)
        {
            nets.push((net, kept));
        }
    }
    if nets.is_empty() {
        return;
    }
    layout.states.iter_mut().for_each(|state| *state = NetState { rip_ups: 0, ..std::mem::take(state) });
    layout.take_turns(nets.iter().map(|net| net.0), prices, |turn, _, _| {
        let kept = &nets[nets.binary_search_by_key(&turn.net, |net| net.0).ok()?].1;
        Some(turn.rework(&Tree::new(turn.grid, turn.net, kept.clone()), None))
    });
    let budget = tuning::margin_budget(layout.stats.expansions);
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
    layout.states = states;
}
