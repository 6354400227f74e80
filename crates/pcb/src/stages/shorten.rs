//! Reroutes roundabout branches through the room that is left.

use blockroute_core::HashSet;

use super::field::Field;
use crate::maze::{Hop, Job, Move, Prices, Route, Tree};

/// A net's branches are tried in at most this many groups, since each try costs time in the net's size.
const GROUPS: usize = 12;

/// A node on each branch that is much dearer than the straight way between its ends.
fn roundabout(tree: &Tree, job: &Job<'_>) -> Vec<Hop> {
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
            Move::Via | Move::ThinStep => true,
            Move::Exit(id) => job.grid.exit(id).radius < job.grid.maps(job.net).full.radius && id.level > 0,
            _ => hop.is_in_margin(job.grid, job.net),
        };
        branch.ends.extend(ends.iter().filter(|&&end| tree.is_fork(end)).map(|_| *hop));
    }
    let is_roundabout = |branch: &&Branch| match branch.ends[..] {
        [a, b] => branch.is_dear || branch.length > a.from.distance(b.to) * 110 / 100 + 30,
        _ => false,
    };
    branches.iter().filter(is_roundabout).map(|branch| branch.ends[0]).collect()
}

fn shorter(job: &mut Job<'_>, old: &Route) -> Option<Route> {
    let (grid, net) = (job.grid, job.net);
    let attempt = |job: &mut Job<'_>, route: &Route, kept: Tree| {
        let (price, rest) =
            (job.price(&route.pieces), Tree::new(grid, net, kept.hops.clone()).into_route(grid, net));
        let budget = price.saturating_sub(job.price(&rest.pieces)) + 40 * rest.open as u64;
        let found = job.rework(&kept, Some(budget));
        (found.open <= route.open && job.price(&found.pieces) < price && job.is_legal(&found))
            .then_some(found)
    };
    if old.grid != grid.number {
        return attempt(job, old, Tree::new(grid, net, Vec::new()));
    }
    let (marks, mut best) = (roundabout(&Tree::new(grid, net, old.hops.clone()), job), None);
    let monitor = job.monitor;
    for group in (0..marks.len().min(GROUPS)).take_while(|_| !monitor.poll()) {
        let route = best.as_ref().unwrap_or(old);
        let tree = Tree::new(grid, net, route.hops.clone());
        let (labels, marks): (_, HashSet<&Hop>) =
            (tree.branches(), marks.iter().skip(group).step_by(GROUPS).collect());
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
            best = attempt(job, route, Tree::new(grid, net, hops.collect())).or(best);
        }
    }
    best
}

pub(super) fn shorten(field: &mut Field<'_>, prices: Prices) {
    let nets: Vec<u32> = field.nets().filter(|&net| field.routes[net as usize].open == 0).collect();
    field.take_turns(nets, Prices { clash: None, ..prices }, |job, old, _| shorter(job, old));
}
