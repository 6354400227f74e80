//! The router's entry points.

use blockroute_core::{Monitor, Options, Threads};

use crate::engine::Terms;
use crate::explain::explain;
use crate::model::{Error, Problem, Routing};
use crate::solve::{Resumption, Solution, kept_wires, paths_by_net, validated_board};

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
/// If the problem is invalid or past the [limits](crate::limits), or the memory for it cannot be had.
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
        let board = &validated_board(problem)?;
        let is_fresh = previous.routes.is_empty() && problem.nets.iter().all(|net| net.locked.is_empty());
        let given = (!is_fresh).then(|| kept_wires(problem, paths_by_net(problem, previous)));
        let kept = given.as_ref().map(|given| paths_by_net(problem, given)).unwrap_or_default();
        let Solution { mut routing, conflicts, .. } =
            Resumption { problem, board, kept, shelved: Vec::new(), monitor: &monitor, is_live: false }
                .solve(options);
        if let Some(bytes) = monitor.lacking() {
            return Err(Error::Memory { bytes });
        }
        if !routing.is_complete() {
            let steps = Terms::new(board, options, false).proof_steps();
            explain(problem, board, &mut routing.unrouted, &conflicts, steps, &monitor);
        }
        routing.stats = monitor.stamp(routing.stats);
        Ok(routing)
    })
}
