//! The proved causes of an editor's failures.

use blockroute_core::{Monitor, Options};

use crate::engine::Terms;
use crate::explain::explain;
use crate::model::{Problem, Unrouted};
use crate::validated::Board;

/// Adds the proofs that need no routing: all but those that only the exact solver finds.
pub(super) fn with_proofs(
    problem: &Problem,
    mut unrouted: Vec<Unrouted>,
    options: &Options,
) -> Vec<Unrouted> {
    let monitor = Monitor::new(options, problem.nets.len());
    if !unrouted.is_empty()
        && let Ok(board) = &Board::new(problem)
    {
        explain(
            problem,
            board,
            &mut unrouted,
            &[],
            Terms::new(board, options, false).proof_steps(),
            &monitor,
        );
    }
    unrouted
}
