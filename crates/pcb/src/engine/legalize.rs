//! Makes a legal result of a negotiation that did not end.

use std::sync::Arc;

use blockroute_core::HashSet;

use super::conflicts::conflicting_hops;
use super::layout::Layout;
use crate::geometry::Point;
use crate::search::{Prices, Route, Tree};

/// A place that a net had to leave to another.
#[derive(Clone, Copy)]
pub(crate) struct Contest {
    pub net: u32,
    pub rival: u32,
    pub at: Point,
    pub layer: usize,
}

/// Of the nets that conflict, the one that does so most or, where no time is left to find that, the last.
fn next_to_yield(layout: &Layout<'_>, nets: &mut Vec<u32>) -> Option<u32> {
    let design = layout.design;
    if design.deadline.is_due() {
        while nets.pop_if(|net| layout.conflicts(*net).is_empty()).is_some() {}
        return nets.last().copied();
    }
    nets.retain(|&net| !layout.conflicts(net).is_empty());
    // A plane may well join what its net's tracks do not.
    nets.iter()
        .map(|&net| (design.planes[net as usize] != 0, layout.conflicts(net).len(), net))
        .max()
        .map(|rank| rank.2)
}

/// Takes out the branches that conflict most until none does, then joins what still can be joined.
pub(super) fn legalize(layout: &mut Layout<'_>, prices: Prices) -> Vec<Contest> {
    let mut contests = Vec::new();
    let mut nets: Vec<u32> = layout.nets().collect();
    while let Some(net) = next_to_yield(layout, &mut nets) {
        let (conflicts, old) = (layout.conflicts(net).to_vec(), layout.routes[net as usize].clone());
        contests.extend(conflicts.iter().filter(|conflict| conflict.other.net != net).map(|conflict| {
            let own = &conflict.own;
            let (at, shared) =
                (own.segment.bridge(conflict.other.segment).at(0.5), own.layers & conflict.other.layers);
            Contest { net, rival: conflict.other.net, at, layer: shared.trailing_zeros() as usize }
        }));
        let grid = layout.grid_of(net);
        let at_fault: HashSet<_> = conflicting_hops(grid, &old, &conflicts).into_iter().collect();
        let hops = old.hops.iter().filter(|hop| !at_fault.contains(hop)).copied().collect();
        layout.commit(net, Arc::new(Tree::new(grid, net, hops).into_route(grid, net)));
    }
    let unfinished: Vec<u32> = layout.nets().filter(|&net| layout.routes[net as usize].open > 0).collect();
    layout.take_turns(unfinished, Prices { present_cost: None, ..prices }, |turn, old: &Route, _| {
        Some(turn.rework(&Tree::new(turn.grid, turn.net, old.hops.clone()), None))
            .filter(|route| route.open < old.open)
    });
    contests
}
