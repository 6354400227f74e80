//! Lets nets overlap at a price that rises, until they no longer do.

use blockroute_core::shuffle;
use fastrand::Rng;

use super::conflicts::{Conflict, conflicting_hops};
use super::layout::Layout;
use super::lessons::learn;
use crate::geometry::Spot;
use crate::grid::Grid;
use crate::search::{Cut, Hop, Prices, Route, Tree, Turn};
use crate::tuning::{self, Budget, Push};

/// Routes the nets of `first`, then rips up and reroutes where nets conflict. It leaves the best state found.
pub(super) fn negotiate(
    layout: &mut Layout<'_>,
    first: Vec<u32>,
    mut prices: Prices,
    budget: Budget,
    seed: u64,
    most_work: &dyn Fn() -> u64,
) {
    let mut present_cost = prices.present_cost.map_or(0.0, f64::from);
    let (mut nets, mut best, mut stalls) = (first, (usize::MAX, Vec::new()), 0);
    let (mut mark, mut start, mut rng) = (usize::MAX, layout.stats.expansions, Rng::with_seed(seed));
    let mut last_overuse = 0;
    for round in 0..=budget.rounds {
        prices.present_cost = Some(present_cost as u32);
        prices.extra_weight = if prices.alternates { tuning::extra_weight(nets.len()) } else { 0.0 };
        if round >= budget.rounds_to_refine {
            nets.iter().for_each(|&net| layout.refine(net));
        }
        let seed = rng.u64(..);
        layout.take_turns(nets, prices, |turn, old, conflicts| {
            (round == 0 || !conflicts.is_empty()).then(|| reroute(turn, old, conflicts, seed))
        });
        if layout.design.deadline.is_due() {
            // The state before this round, if there is one, is whole.
            break;
        }
        nets = layout.nets().filter(|&net| !layout.conflicts(net).is_empty()).collect();
        let push = if tuning::is_deadlock(nets.len(), present_cost) { Push::Gentle } else { budget.push };
        let overuse = learn(layout, &nets, tuning::lesson(push, [round, stalls], nets.len()));
        let unfinished = layout.nets().filter(|&net| layout.routes[net as usize].open > 0).count();
        layout.monitor.set_routed(layout.nets().count().saturating_sub(nets.len() + unfinished));
        if nets.is_empty() {
            best.1.clear();
            break;
        }

        prices.alternates |= round == 0 && tuning::is_crowded(overuse, layout.design.terminals.len());
        let [is_jammed, cuts_planes] =
            tuning::jams(round, [last_overuse, overuse], layout.design.terminals.len());
        if is_jammed && budget.relieves_jams && !layout.design.rules.is_roomy {
            relieve(layout, &nets, cuts_planes);
        }
        last_overuse = overuse;
        if tuning::is_gain(overuse, mark) {
            (mark, stalls, start) = (overuse, 0, layout.stats.expansions);
        }
        if overuse < best.0 {
            best = (overuse, layout.routes.clone());
        }
        stalls += 1;
        // On a large board a few rounds use up the work, before a conflict has ever been dear.
        let is_costly = layout.stats.expansions - start > budget.work / 2;
        let is_hurried = is_costly && budget.relieves_jams && present_cost < tuning::MOST_PRESENT_COST;
        if stalls > budget.stalls
            || budget.coarse_nodes.is_some_and(|nodes| {
                let work = [0, start].map(|since| layout.stats.expansions - since);
                tuning::is_time_to_halve(nodes, [round, stalls], work, nets.len())
            })
            || prices.alternates && layout.design.rules.is_roomy
            || layout.stats.expansions - start > budget.work && !is_hurried
            || layout.stats.expansions >= most_work()
            || layout.monitor.is_stopped()
        {
            break;
        }
        layout.stats.evictions += nets.len() as u64;
        shuffle(&mut rng, &mut nets);
        let growth = match () {
            () if is_hurried => tuning::HURRIED_GROWTH,
            () if nets.len() < tuning::FEW_NETS => budget.last_growth,
            () => tuning::present_cost_growth(stalls == 1),
        };
        present_cost = (present_cost * growth).min(tuning::MOST_PRESENT_COST);
    }
    layout.feuds.forget();
    layout.restore(&best.1);
}

/// Allows some nets at once what they would otherwise earn by many rip-ups.
fn relieve(layout: &mut Layout<'_>, nets: &[u32], cuts_planes: bool) {
    layout.grids.iter_mut().for_each(|grid| grid.allow_narrowing(nets));
    for &net in nets {
        let state = &mut layout.states[net as usize];
        (state.may_narrow, state.may_shrink) = (true, true);
        state.may_cut = state.may_cut.max(if cuts_planes { Cut::Supplies } else { Cut::Nothing });
    }
}

/// The hops of a route that are more than some pitches from all of some.
pub(super) fn far_from(grid: &Grid<'_>, net: u32, route: &Route, hops: &[Hop], pitches: f64) -> Tree {
    let radius = (10.0 * pitches * grid.design.pitch / grid.lattice.step) as u32;
    let mut centres: Vec<Spot> = Vec::new();
    for hop in hops {
        centres
            .extend(centres.last().is_none_or(|last| 2 * last.distance(hop.to) > radius).then_some(hop.to));
    }
    let is_far = |hop: &&Hop| centres.iter().all(|centre| centre.distance(hop.to) > radius);
    let is_due = || centres.len() > tuning::MANY_CONFLICTS && grid.design.deadline.is_due();
    Tree::new(grid, net, route.hops.iter().filter(|hop| is_due() || is_far(hop)).copied().collect())
}

fn reroute(turn: &mut Turn<'_>, old: &Route, conflicts: &[Conflict], seed: u64) -> Route {
    let mut rng = Rng::with_seed(seed ^ u64::from(turn.net).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    turn.state.rip_ups += 1;
    if turn.state.rip_ups > tuning::RIP_UPS_TO_CUT_PLANES {
        turn.state.may_cut = Cut::Anything;
    }
    turn.state.may_shrink |= turn.state.rip_ups > tuning::RIP_UPS_TO_SHRINK;
    turn.state.may_narrow |= turn.state.rip_ups > tuning::RIP_UPS_TO_NARROW;
    let pitches = rng.u32(tuning::ripped_pitches(turn.state.rip_ups));
    let mut kept =
        far_from(turn.grid, turn.net, old, &conflicting_hops(turn.grid, old, conflicts), pitches.into());
    if rng.u32(..tuning::PRUNE_ONE_IN) == 0 {
        kept.prune();
    }
    turn.rework(&kept, None)
}
