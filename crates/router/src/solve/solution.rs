//! One run of the engine, from the wires that it starts with to a checked routing.

use blockroute_core::{HashMap, Monitor, Reason, Stats};
use rayon::prelude::*;

use super::start::legalise;
use crate::engine::{Obstruction, Run, Terms, run_stages};
use crate::explain::is_fewest;
use crate::geometry::Rect;
use crate::model::{Problem, Route, Routing, Unrouted};
use crate::validated::Board;
use crate::wire::Wire;

pub(crate) struct Solution {
    pub routing: Routing,
    /// For each unrouted net that was looked into, a box around the end that is walled in.
    pub pockets: Vec<Option<Rect>>,
    /// Sets of nets that cannot all be routed.
    pub conflicts: Vec<Vec<u32>>,
}

/// Runs every stage, starting from `wires`.
pub(crate) fn solve(
    problem: &Problem,
    board: &Board,
    wires: Vec<Wire>,
    terms: &Terms,
    monitor: &Monitor<'_>,
) -> Solution {
    let mut run = Run::new(board, wires, terms, monitor);
    let obstructions =
        run_stages(&mut run, &|missing, steps| is_fewest(problem, board, missing, steps, monitor));
    let pockets: HashMap<&str, Rect> =
        obstructions.iter().map(|it| (problem.nets[it.net as usize].id.as_str(), it.pocket)).collect();
    let mut stats = stats_of(board, &run);
    let (wires, conflicts) = run.into_results();
    let mut routing = routing_of(problem, board, wires, obstructions);
    stats.dropped = certify(problem, &mut routing);
    debug_assert!(
        stats.dropped == 0,
        "the router broke a rule: {:?}",
        routing.unrouted.iter().find(|it| it.dropped)
    );
    routing.stats = monitor.stamp(stats);
    let pockets = routing.unrouted.iter().map(|failure| pockets.get(failure.net.as_str()).copied()).collect();
    Solution { routing, pockets, conflicts }
}

fn routing_of(problem: &Problem, board: &Board, wires: Vec<Wire>, obstructions: Vec<Obstruction>) -> Routing {
    let signals = wires.into_par_iter().zip(&board.signals).with_min_len(64);
    let mut paths: Vec<_> = signals.map(|(wire, signal)| wire.wiring.paths(signal)).collect();
    let mut routes: Vec<Route> =
        problem.nets.par_iter().with_min_len(1024).map(|net| Route::new(&net.id, Vec::new())).collect();
    for (signal, paths) in board.signals.iter().zip(&mut paths) {
        signal
            .nets
            .iter()
            .zip(paths)
            .for_each(|(net, paths)| routes[net.index as usize].paths = std::mem::take(paths));
    }
    drop(paths);
    let left_out = routes.iter().enumerate().filter(|(_, route)| route.paths.is_empty());
    let (places, mut unrouted): (Vec<usize>, Vec<Unrouted>) =
        left_out.map(|(net, route)| (net, Unrouted::new(&route.net, Reason::Congested))).unzip();
    for Obstruction { net, blockers, .. } in obstructions {
        let entry = &mut unrouted[places.partition_point(|&place| place < net as usize)];
        match blockers {
            Some(mut blockers) => {
                blockers.sort_unstable();
                entry.blockers =
                    blockers.into_iter().map(|net| problem.nets[net as usize].id.clone()).collect();
            }
            None => entry.reason = Reason::Unreachable,
        }
    }
    routes.retain(|route| !route.paths.is_empty());
    Routing { routes, unrouted, ..Routing::default() }
}

/// Recounts the routing from scratch. Should that ever find a fault, the net goes and not the rule.
/// Returns how many went.
fn certify(problem: &Problem, routing: &mut Routing) -> u64 {
    let unrouted = routing.unrouted.len();
    legalise(problem, routing);
    routing.unrouted[unrouted..].iter_mut().for_each(|failure| failure.dropped = true);
    (routing.unrouted.len() - unrouted) as u64
}

fn stats_of(board: &Board, run: &Run<'_>) -> Stats {
    let joined = || board.signals.iter().map(|signal| signal.nets.len() as u64).filter(|&nets| nets > 1);
    let mut stats = Stats::default();
    (stats.joined_nets, stats.joined_signals) = (joined().sum(), joined().count() as u64);
    (stats.expansions, stats.serial_expansions) = (run.work.expansions, run.serial_expansions);
    stats.evictions = run.work.evictions;
    stats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Net, Obstacle, Terminal};

    #[test]
    fn a_wire_that_fails_the_last_check_is_counted_and_marked() {
        let mut problem = Problem::new(5, 3);
        problem.obstacles.push(Obstacle::new(2, 0, 1, 1));
        let mut routing = Routing::default();
        for y in 0..3 {
            problem.nets.push(Net::new(y.to_string(), [0, 4].map(|x| Terminal::pin(x, y))));
        }
        routing.routes.extend((0..2).map(|y| Route::new(y.to_string(), vec![vec![[0, y, 0], [4, y, 0]]])));
        routing.unrouted.push(Unrouted::new("2", Reason::Congested));
        assert_eq!(certify(&problem, &mut routing), 1);
        assert_eq!(
            Vec::from_iter(routing.unrouted.iter().map(|it| (&*it.net, it.dropped))),
            [("2", false), ("0", true)]
        );
    }
}
