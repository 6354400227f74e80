//! Saves vias and long detours by letting a net push others aside, where all of them together are then no worse off.

use std::collections::VecDeque;
use std::sync::Arc;

use blockroute_core::{HashSet, shuffle};
use fastrand::Rng;

use super::conflicts::{conflicting_hops, rivals};
use super::layout::Layout;
use super::shorten::branches;
use crate::geometry::Spot;
use crate::search::{Hop, Prices, Route, Tree, Turn};
use crate::tuning;

/// A net that has moved into the way of others.
struct Deal {
    /// That net and then the others, each with the route that it had.
    parties: Vec<(u32, Arc<Route>)>,
    /// What those that have yet to move may spend. The deal is off if it is negative.
    credit: i64,
}

impl Deal {
    fn undo(&self, layout: &mut Layout<'_>) {
        for (net, old) in &self.parties {
            if !Arc::ptr_eq(old, &layout.routes[*net as usize]) {
                layout.commit(*net, old.clone());
            }
        }
    }

    /// Credits what a party has gained, or calls the deal off if it has not moved or is further into margins.
    fn settle(&mut self, layout: &Layout<'_>, prices: &Prices, party: usize) {
        let (net, old) = &self.parties[party];
        let (new, grid) = (&layout.routes[*net as usize], layout.grid_of(*net));
        if Arc::ptr_eq(old, new)
            || new.intrusion(grid.design) > old.intrusion(grid.design) + tuning::LEAST_GAIN
        {
            self.credit = -1;
            return;
        }
        let prices = layout.layer_use.net_prices(
            grid.design,
            *net,
            &prices.on(grid),
            layout.states[*net as usize].may_cut,
        );
        self.credit +=
            (prices.price(grid, &old.pieces) as i64 - prices.price(grid, &new.pieces) as i64) >> grid.level;
    }
}

fn vias(route: &Route) -> impl Iterator<Item = Spot> {
    route.hops.iter().filter(|hop| hop.is_via()).map(|hop| hop.to)
}

/// A route without the branches that hold some hops.
fn without_branches(turn: &Turn<'_>, route: &Route, is_ripped: impl Fn(&Hop) -> bool) -> Tree {
    let mut tree =
        Tree::new(turn.grid, turn.net, route.hops.iter().filter(|hop| !is_ripped(hop)).copied().collect());
    tree.prune();
    tree
}

/// Lets each of some nets seek a way without the branch at one of its nodes, and gives the deals that may pay.
fn open_deals(layout: &mut Layout<'_>, prices: Prices, bids: &[(u32, Spot)]) -> Vec<Deal> {
    let deal = |&(net, _): &(u32, Spot)| {
        let old = layout.routes[net as usize].clone();
        let credit = vias(&old).next().map_or(0, |_| prices.via * tuning::TRADE_CREDIT / 100);
        Deal { parties: vec![(net, old)], credit: credit.into() }
    };
    let mut deals: Vec<Deal> = bids.iter().map(deal).collect();
    let bold = Prices { present_cost: Some(prices.via * tuning::TRADE_PRESENT_COST / 100), ..prices };
    layout.take_turns_by(bids.len(), bids.iter().map(|bid| bid.0).collect(), bold, |turn, old, _| {
        let (_, place) = bids.iter().find(|bid| bid.0 == turn.net)?;
        let kept = without_branches(turn, old, |hop| hop.to.distance(*place) == 0);
        Some(turn.rework(&kept, None))
            .filter(|new| new.open == 0 && vias(new).count() < vias(old).count().max(1))
    });
    let mut taken: HashSet<u32> = HashSet::default();
    deals.retain(|deal| !Arc::ptr_eq(&deal.parties[0].1, &layout.routes[deal.parties[0].0 as usize]));
    taken.extend(deals.iter().map(|deal| deal.parties[0].0));
    deals.retain_mut(|deal| {
        deal.settle(layout, &prices, 0);
        let rivals = rivals(layout.conflicts(deal.parties[0].0));
        if deal.credit < 0
            || rivals.len() > tuning::MOST_TRADE_RIVALS
            || rivals.iter().any(|net| taken.contains(net))
        {
            deal.undo(layout);
            return false;
        }
        taken.extend(&rivals);
        deal.parties.extend(rivals.into_iter().map(|net| (net, layout.routes[net as usize].clone())));
        true
    });
    deals
}

/// Moves the other parties of each deal, one at a time, and undoes the deals that fail.
fn close_deals(layout: &mut Layout<'_>, prices: Prices, mut deals: Vec<Deal>) {
    for party in 1..deals.iter().map(|deal| deal.parties.len()).max().unwrap_or(0) {
        let is_due = |deal: &Deal| deal.credit >= 0 && party < deal.parties.len();
        let due: Vec<(u32, i64)> = deals
            .iter()
            .filter(|deal| is_due(deal))
            .map(|deal| (deal.parties[party].0, deal.credit))
            .collect();
        layout.take_turns_by(
            due.len(),
            due.iter().map(|it| it.0).collect(),
            prices,
            |turn, old, conflicts| {
                let (credit, grid) = (due.iter().find(|it| it.0 == turn.net)?.1, turn.grid);
                let at_fault: HashSet<Hop> = conflicting_hops(grid, old, conflicts).into_iter().collect();
                let kept = without_branches(turn, old, |hop| at_fault.contains(hop));
                turn.rework_within(&kept, turn.price(&old.pieces) + ((credit as u64) << grid.level))
                    .filter(|new| new.open <= old.open)
            },
        );
        deals.iter_mut().filter(|deal| is_due(deal)).for_each(|deal| deal.settle(layout, &prices, party));
    }
    // A net that goes back may find its place taken, and then that deal is off too.
    while let Some(failed) = deals.iter().position(|deal| deal.credit < 0).or_else(|| {
        deals.iter().position(|deal| deal.parties.iter().any(|party| !layout.conflicts(party.0).is_empty()))
    }) {
        deals.remove(failed).undo(layout);
    }
}

pub(super) fn trade(layout: &mut Layout<'_>, prices: Prices, passes: u32, seed: u64) {
    let (mut rng, prices) = (Rng::with_seed(seed), Prices { present_cost: None, ..prices });
    layout.states.iter_mut().for_each(|state| state.rip_ups = 0);
    for pass in 0..passes as usize {
        let mut bids = Vec::new();
        for net in layout.nets().filter(|&net| layout.design.planes[net as usize] == 0) {
            let route = &layout.routes[net as usize];
            if route.open == 0 {
                // The two vias of an underpass follow each other, and mostly share a branch.
                let count = vias(route).count();
                bids.extend(vias(route).skip(pass % count.clamp(1, 2)).step_by(2).map(|via| (net, via)));
                if count == 0 && pass == 0 {
                    let all = branches(&Tree::new(layout.grid_of(net), net, route.hops.clone()), |_| false);
                    let long = all.into_iter().filter(|it| tuning::is_long_detour(it.length, it.straight));
                    bids.extend(long.map(|branch| (net, branch.middle.to)));
                }
            }
        }
        shuffle(&mut rng, &mut bids);
        let mut queue = VecDeque::from(bids);
        while !queue.is_empty() && !layout.monitor.poll() {
            let mut bids: Vec<(u32, Spot)> = Vec::new();
            while let Some(&(net, place)) = queue.front()
                && bids.len() < tuning::MOST_IN_BATCH
                && bids.iter().all(|bid| bid.0 != net)
            {
                queue.pop_front();
                bids.extend(
                    layout.routes[net as usize]
                        .hops
                        .iter()
                        .any(|hop| hop.to == place)
                        .then_some((net, place)),
                );
            }
            let deals = open_deals(layout, prices, &bids);
            close_deals(layout, prices, deals);
        }
    }
}
