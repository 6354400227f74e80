//! Makes a legal result of a negotiation that did not end.

use std::sync::Arc;

use blockroute_core::HashSet;

use super::clashes::clashing_hops;
use super::field::Field;
use crate::geometry::Point;
use crate::maze::{Prices, Route, Tree};

/// A place that a net had to leave to another.
#[derive(Clone, Copy)]
pub(crate) struct Contest {
    pub net: u32,
    pub rival: u32,
    pub at: Point,
    pub layer: usize,
}

/// Of the nets that clash, the one that does so most or, where no time is left to find that, the last.
fn next_to_yield(field: &mut Field<'_>, nets: &mut Vec<u32>) -> Option<u32> {
    let design = field.grid.design;
    if design.deadline.is_due() {
        while nets.pop_if(|net| field.clashes(*net).is_empty()).is_some() {}
        return nets.last().copied();
    }
    nets.retain(|&net| !field.clashes(net).is_empty());
    // A plane may well join what its net's tracks do not.
    nets.iter()
        .map(|&net| (design.planes[net as usize] != 0, field.clashes(net).len(), net))
        .max()
        .map(|rank| rank.2)
}

/// Takes out the branches that clash most until none does, then joins what still can be joined.
pub(super) fn settle(field: &mut Field<'_>, prices: Prices) -> Vec<Contest> {
    let mut contests = Vec::new();
    let mut nets: Vec<u32> = field.nets().collect();
    while let Some(net) = next_to_yield(field, &mut nets) {
        let (clashes, old) = (field.clashes(net).to_vec(), field.routes[net as usize].clone());
        contests.extend(clashes.iter().filter(|clash| clash.other.net != net).map(|clash| {
            let own = &old.pieces[clash.piece];
            let (at, shared) =
                (own.segment.bridge(clash.other.segment).at(0.5), own.layers & clash.other.layers);
            Contest { net, rival: clash.other.net, at, layer: shared.trailing_zeros() as usize }
        }));
        let mut hops = Vec::new();
        if old.grid == field.grid.number {
            let at_fault: HashSet<_> = clashing_hops(&field.grid, &old, &clashes).into_iter().collect();
            hops.extend(old.hops.iter().filter(|hop| !at_fault.contains(hop)));
        }
        field.commit(net, Arc::new(Tree::new(&field.grid, net, hops).into_route(&field.grid, net)));
    }
    let unfinished: Vec<u32> = field.nets().filter(|&net| field.routes[net as usize].open > 0).collect();
    field.take_turns(unfinished, Prices { clash: None, ..prices }, |job, old: &Route, _| {
        let hops = if old.grid == job.grid.number { old.hops.clone() } else { Vec::new() };
        Some(job.rework(&Tree::new(job.grid, job.net, hops), None)).filter(|route| route.open < old.open)
    });
    contests
}
