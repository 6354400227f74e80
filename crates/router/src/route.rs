//! The router's entry points.

use std::sync::Arc;

use rayon::prelude::*;

use crate::board::Board;
use crate::error::Error;
use crate::explain::{explain, is_fewest};
use crate::geometry::Rect;
use crate::hash::HashMap;
use crate::monitor::Monitor;
use crate::options::Options;
use crate::problem::Problem;
use crate::resume::Resumption;
use crate::routing::{Reason, Route, Routing, Stats, Unrouted};
use crate::stages::{Obstruction, Run};
use crate::start;
use crate::track::Track;
use crate::wiring::corners_of;

/// Routes a problem. The result is always legal, and lists the nets that it leaves out.
///
/// ```
/// use blockroute::{Block, Net, Options, Problem, Terminal};
///
/// let mut problem = Problem::new(20, 10);
/// problem.blocks = vec![Block::new("cpu", 1, 1, 4, 4), Block::new("ram", 12, 2, 4, 4)];
/// problem.nets = vec![Net::new("data", [Terminal::block("cpu"), Terminal::block("ram")])];
///
/// let routing = blockroute::route(&problem, &Options::default())?;
/// assert!(routing.is_complete());
/// assert_eq!(routing.paths("data").map(|paths| paths[0].len()), Some(2));
/// # Ok::<(), blockroute::Error>(())
/// ```
///
/// # Errors
///
/// If the problem is invalid or past the [limits](crate::limits).
pub fn route(problem: &Problem, options: &Options) -> Result<Routing, Error> {
    reroute(problem, &Routing::default(), options)
}

/// Routes a problem, keeping each wire of `previous` that is still legal.
///
/// A kept wire moves only where another net has no way round it.
///
/// # Errors
///
/// As for [`route`]. Nothing in `previous` is an error.
pub fn reroute(problem: &Problem, previous: &Routing, options: &Options) -> Result<Routing, Error> {
    let monitor = Monitor::new(options, problem.nets.len());
    Threads::new(options).run(|| {
        let board = &start::board(problem)?;
        let is_fresh = previous.routes.is_empty() && problem.nets.iter().all(|net| net.locked.is_empty());
        let given = (!is_fresh).then(|| start::kept_wires(problem, start::paths_by_net(problem, previous)));
        let kept = given.as_ref().map(|given| start::paths_by_net(problem, given)).unwrap_or_default();
        let Solution { mut routing, conflicts, .. } =
            Resumption { problem, board, kept, shelved: Vec::new(), monitor: &monitor }.solve(options);
        explain(problem, board, &mut routing.unrouted, &conflicts, options.effort, &monitor);
        (routing.stats.stopped, routing.stats.elapsed) = (monitor.is_stopped(), monitor.elapsed());
        Ok(routing)
    })
}

/// The threads that the options ask for.
#[derive(Clone, Debug)]
pub(crate) struct Threads(Option<Arc<rayon::ThreadPool>>);

impl Threads {
    /// Where threads cannot be started, as in a browser, the result is the same without them.
    pub fn new(options: &Options) -> Self {
        Self(options.threads.and_then(|threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.min(crate::limits::THREADS))
                .build()
                .ok()
                .map(Arc::new)
        }))
    }

    /// Enters the pool once, where each parallel step from outside would wait for a thread to wake.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => rayon::scope(|_| work()),
        }
    }
}

pub(crate) struct Solution {
    pub routing: Routing,
    /// For each unrouted net that was looked into, a box around the end that is walled in.
    pub pockets: Vec<Option<Rect>>,
    /// Sets of nets that cannot all be routed.
    pub conflicts: Vec<Vec<u32>>,
}

/// Runs every stage, starting from `tracks`.
pub(crate) fn solve(
    problem: &Problem,
    board: &Board,
    tracks: Vec<Track>,
    options: &Options,
    monitor: &Monitor<'_>,
) -> Solution {
    let mut run = Run::new(board, tracks, options, monitor);
    let obstructions = run.complete(&|missing, steps| is_fewest(problem, board, missing, steps, monitor));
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
    let mut homes = vec![(0, 0); problem.nets.len()];
    for (at, signal) in run.board.signals.iter().enumerate() {
        signal.links.iter().enumerate().for_each(|(link, it)| homes[it.net as usize] = (at, link));
    }
    let mut routes: Vec<Route> = (problem.nets.par_iter().zip(&homes).with_min_len(1024))
        .map(|(net, &(signal, link))| {
            let paths = run.tracks[signal].wiring.branches.iter().filter(|branch| branch.link() == link);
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
    let dropped = start::legalise(problem, routing);
    debug_assert!(dropped.is_empty(), "the router broke a rule: {dropped:?}");
}

fn stats_of(board: &Board, run: &Run<'_>) -> Stats {
    let joined = || board.signals.iter().map(|signal| signal.links.len() as u64).filter(|&links| links > 1);
    Stats {
        joined_nets: joined().sum(),
        joined_signals: joined().count() as u64,
        expansions: run.work.expansions,
        serial_expansions: run.serial_expansions,
        evictions: run.work.evictions,
        ..Stats::default()
    }
}
