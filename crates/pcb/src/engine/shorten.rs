//! Reroutes roundabout branches through the room that is left, and never further into margins.

use std::sync::Arc;

use blockroute_core::HashSet;

use super::layout::Layout;
use crate::search::{Hop, Move, Prices, Route, Tree, Turn};
use crate::tuning;

/// A node on each branch that is much dearer than the straight way between its ends.
fn roundabout(tree: &Tree, turn: &Turn<'_>) -> Vec<Hop> {
    #[derive(Clone, Default)]
    struct Branch {
        length: u32,
        is_dear: bool,
        ends: Vec<Hop>,
    }
    let mut branches = vec![Branch::default(); tree.hops.len()];
    for ((hop, ends), label) in tree.hops.iter().zip(&tree.ends).zip(tree.branches()) {
        let branch = &mut branches[label as usize];
        branch.length += hop.from.distance(hop.to);
        branch.is_dear |= match hop.by {
            Move::Via(_) | Move::ThinStep => true,
            Move::Access(id) => {
                turn.grid.access_point(id).radius
                    < turn.grid.maps(turn.net).full.radii[usize::from(hop.to.layer)]
                    && id.level > 0
            }
            _ => hop.is_in_margin(turn.grid, turn.net),
        };
        branch.ends.extend(ends.iter().filter(|&&end| tree.is_fork(end)).map(|_| *hop));
    }
    let is_roundabout = |branch: &&Branch| match branch.ends[..] {
        [a, b] => branch.is_dear || tuning::is_detour(branch.length, a.from.distance(b.to)),
        _ => false,
    };
    branches.iter().filter(is_roundabout).map(|branch| branch.ends[0]).collect()
}

fn shorter(turn: &mut Turn<'_>, old: &Route) -> Option<Route> {
    let (grid, net) = (turn.grid, turn.net);
    let attempt = |turn: &mut Turn<'_>, route: &Route, kept: Tree| {
        let (price, rest) =
            (turn.price(&route.pieces), Tree::new(grid, net, kept.hops.clone()).into_route(grid, net));
        let budget =
            price.saturating_sub(turn.price(&rest.pieces)) + tuning::BUDGET_PER_CONNECTION * rest.open as u64;
        let found = turn.rework(&kept, Some(budget));
        (found.open <= route.open
            && turn.price(&found.pieces) < price
            && found.intrusion(grid) <= route.intrusion(grid) + tuning::LEAST_GAIN
            && turn.is_legal(&found))
        .then_some(found)
    };
    if old.grid != grid.number {
        return attempt(turn, old, Tree::new(grid, net, Vec::new()));
    }
    let (marks, mut best) = (roundabout(&Tree::new(grid, net, old.hops.clone()), turn), None);
    let monitor = turn.monitor;
    for group in (0..marks.len().min(tuning::BRANCH_GROUPS)).take_while(|_| !monitor.poll()) {
        let route = best.as_ref().unwrap_or(old);
        let tree = Tree::new(grid, net, route.hops.clone());
        let (labels, marks): (_, HashSet<&Hop>) =
            (tree.branches(), marks.iter().skip(group).step_by(tuning::BRANCH_GROUPS).collect());
        let ripped: HashSet<u32> = tree
            .hops
            .iter()
            .zip(&labels)
            .filter(|(hop, _)| marks.contains(hop))
            .map(|(_, &label)| label)
            .collect();
        let hops =
            tree.hops.iter().zip(&labels).filter(|(_, label)| !ripped.contains(*label)).map(|(hop, _)| *hop);
        if !ripped.is_empty() {
            best = attempt(turn, route, Tree::new(grid, net, hops.collect())).or(best);
        }
    }
    best
}

/// A net that gains nothing in one pass sits out the next, since it would mostly repeat its searches.
pub(super) fn shorten(layout: &mut Layout<'_>, prices: Prices, passes: u32) {
    let (prices, mut rests) = (Prices { present_cost: None, ..prices }, vec![false; layout.routes.len()]);
    for _ in 0..passes {
        let before = layout.routes.clone();
        let nets = layout.nets().filter(|&net| before[net as usize].open == 0 && !rests[net as usize]);
        layout.take_turns(nets, prices, |turn, old, _| shorter(turn, old));
        for (rests, (new, old)) in rests.iter_mut().zip(layout.routes.iter().zip(&before)) {
            *rests = !*rests && Arc::ptr_eq(new, old);
        }
    }
}
