//! Reroutes roundabout branches through the room that is left, and never further into margins.

use std::sync::Arc;

use blockroute_core::HashSet;

use super::layout::Layout;
use crate::geometry::Spot;
use crate::grid::owner_of;
use crate::search::{Hop, Move, Prices, Route, Tree, Turn};
use crate::tuning;

/// A way between two forks or terminals.
pub(super) struct Branch {
    pub middle: Hop,
    pub length: u32,
    /// The distance between its ends.
    pub straight: u32,
    is_dear: bool,
}

pub(super) fn branches(tree: &Tree, is_dear: impl Fn(&Hop) -> bool) -> Vec<Branch> {
    let (labels, mut order) = (tree.branches(), Vec::from_iter(0..tree.hops.len()));
    order.sort_by_key(|&hop| labels[hop]);
    let branch = |members: &[usize]| {
        let hops = members.iter().map(|&hop| &tree.hops[hop]);
        let ends = members
            .iter()
            .flat_map(|&hop| tree.ends[hop].into_iter().zip([tree.hops[hop].from, tree.hops[hop].to]));
        let mut forks = ends.filter(|end| tree.is_fork(end.0));
        Some(Branch {
            middle: tree.hops[members[members.len() / 2]],
            length: hops.clone().map(|hop| hop.from.distance(hop.to)).sum(),
            straight: forks.next()?.1.distance(forks.next()?.1),
            is_dear: hops.into_iter().any(&is_dear),
        })
    };
    order.chunk_by(|&a, &b| labels[a] == labels[b]).filter_map(branch).collect()
}

/// A hop on each branch that is much dearer than the straight way between its ends.
fn roundabout(tree: &Tree, Turn { grid, net, layer_use, .. }: &Turn<'_>) -> Vec<Hop> {
    let cuts_pour = |spot: Spot| {
        let plane = grid.planes.at(spot);
        plane != owner_of(*net) && layer_use.is_local(spot.layer.into(), plane)
    };
    let is_dear = |hop: &Hop| match hop.by {
        Move::Via(_) | Move::ThinStep => true,
        Move::Access(id) => {
            id.level > 0
                && grid.access_point(id).radius < grid.maps(*net).full.gauge.radii[usize::from(hop.to.layer)]
        }
        _ => hop.is_in_margin(grid, *net) || cuts_pour(hop.to),
    };
    let all = branches(tree, is_dear).into_iter();
    all.filter(|it| it.is_dear || tuning::is_detour(it.length, it.straight)).map(|it| it.middle).collect()
}

fn shorter(turn: &mut Turn<'_>, old: &Route) -> Option<Route> {
    let (grid, net) = (turn.grid, turn.net);
    let attempt = |turn: &mut Turn<'_>, route: &Route, kept: Tree| {
        let price = turn.price(&route.pieces);
        let found = turn.rework_within(&kept, price)?;
        (found.open <= route.open
            && turn.price(&found.pieces) < price
            && found.intrusion(grid.design) <= route.intrusion(grid.design) + tuning::LEAST_GAIN
            && turn.is_legal(&found))
        .then_some(found)
    };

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
