//! Puts each kind of argument in turn.

use blockroute_core::{Cause, Monitor, Reason};
use tiny_sort::stable::sort_by_key;

use super::blocks::prove_crowded_blocks;
use super::crossing::prove_crossings;
use super::gaps::prove_gaps;
use super::inquiry::{Budget, Claim, Inquiry};
use super::walls::prove_walls;
use crate::model::{Problem, Unrouted};
use crate::validated::Board;

/// Gives the unrouted nets their proofs. `conflicts` are sets of nets that the solver has refuted.
pub(crate) fn explain(
    problem: &Problem,
    board: &Board,
    unrouted: &mut [Unrouted],
    conflicts: &[Vec<u32>],
    steps: usize,
    monitor: &Monitor<'_>,
) {
    // A stopped run still says what it knows already, which needs no search.
    let is_known = !conflicts.is_empty() || unrouted.iter().any(|it| it.reason == Reason::Unreachable);
    if unrouted.is_empty() || !is_known && monitor.poll() {
        return;
    }
    let mut inquiry = Inquiry::new(problem, board, unrouted);
    argue(&mut inquiry, steps, monitor);
    let mut conflicts: Vec<&Vec<u32>> = conflicts.iter().collect();
    sort_by_key(&mut conflicts, |nets| nets.len());
    for nets in conflicts {
        let mut nets = nets.clone();
        sort_by_key(&mut nets, |&net| inquiry.homes[net as usize]);
        let signals = nets.chunk_by(|&a, &b| inquiry.signal_of(a) == inquiry.signal_of(b));
        inquiry.record(Claim::new(Cause::Conflict, signals.map(<[u32]>::to_vec).collect()));
    }
}

pub(super) fn argue(inquiry: &mut Inquiry<'_>, steps: usize, monitor: &Monitor<'_>) {
    let budget = || Budget { left: steps, monitor };
    prove_walls(inquiry, &mut budget());
    for prove in [prove_crowded_blocks, prove_gaps, prove_crossings] {
        if !monitor.poll() {
            prove(inquiry, &mut budget());
        }
    }
}
