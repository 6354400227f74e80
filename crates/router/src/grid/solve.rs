//! One run of the engine, from the wires that it starts with to a checked routing.

use rayon::prelude::*;

use super::start::legalise;
use crate::base::{HashMap, Monitor, Rect};
use crate::board::Board;
use crate::engine::{Obstruction, Run, Tuning, run_stages};
use crate::explain::is_fewest;
use crate::model::{Problem, Reason, Route, Routing, Stats, Unrouted};
use crate::wire::{Wire, corners_of};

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
    tuning: &Tuning,
    monitor: &Monitor<'_>,
) -> Solution {
    let mut run = Run::new(board, wires, tuning, monitor);
    let obstructions =
        run_stages(&mut run, &|missing, steps| is_fewest(problem, board, missing, steps, monitor));
    let pockets: HashMap<&str, Rect> =
        obstructions.iter().map(|it| (problem.nets[it.net as usize].id.as_str(), it.pocket)).collect();
    let mut routing = routing_of(problem, &run, obstructions);
    certify(problem, &mut routing);
    routing.stats =
        Stats { stopped: monitor.is_stopped(), elapsed: monitor.elapsed(), ..stats_of(board, &run) };
    let pockets = routing.unrouted.iter().map(|failure| pockets.get(failure.net.as_str()).copied()).collect();
    Solution { routing, pockets, conflicts: run.conflicts }
}

fn routing_of(problem: &Problem, run: &Run<'_>, obstructions: Vec<Obstruction>) -> Routing {
    let homes = run.board.homes();
    let mut routes: Vec<Route> = (problem.nets.par_iter().zip(&homes).with_min_len(1024))
        .map(|(net, &(signal, at))| {
            let paths = run.wires[signal as usize]
                .wiring
                .branches
                .iter()
                .filter(|branch| branch.net() == at as usize);
            Route::new(&net.id, paths.map(|branch| corners_of(&branch.cells)).collect())
        })
        .collect();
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
fn certify(problem: &Problem, routing: &mut Routing) {
    let dropped = legalise(problem, routing);
    debug_assert!(dropped.is_empty(), "the router broke a rule: {dropped:?}");
}

fn stats_of(board: &Board, run: &Run<'_>) -> Stats {
    let joined = || board.signals.iter().map(|signal| signal.nets.len() as u64).filter(|&nets| nets > 1);
    Stats {
        joined_nets: joined().sum(),
        joined_signals: joined().count() as u64,
        expansions: run.work.expansions,
        serial_expansions: run.serial_expansions,
        evictions: run.work.evictions,
        ..Stats::default()
    }
}
