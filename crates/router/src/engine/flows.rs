//! Finds the large groups of nets with a common free end, and routes each as a flow.

use blockroute_core::HashMap;

use super::run::Run;
use crate::geometry::Rect;
use crate::global::Job;
use crate::strategy::{Sink, can_flow, flow, sinks};
use crate::tuning::flow::{LEAST_NETS, MOST_CELLS, WORK};
use crate::window::Guard;

/// Routes the signals of such groups that lack a wire: only the straight ones, unless it `may_search`.
pub(super) fn route_flows(run: &mut Run<'_>, may_search: bool) {
    if !can_flow(&run.terms.rules) || !run.board.shapes.has_blocks() || !run.is_fresh() {
        return;
    }
    let (board, mut counts) = (run.board, Vec::new());
    for (_, (block, ..)) in board.signals.iter().flat_map(sinks) {
        counts.resize(counts.len().max(block as usize + 1), 0);
        counts[block as usize] += 1;
    }
    let mut groups: HashMap<Sink, Vec<u32>> = HashMap::default();
    for (id, signal) in (0..).zip(&board.signals) {
        let shared = sinks(signal).filter(|(_, sink)| counts[sink.0 as usize] >= LEAST_NETS);
        shared.for_each(|(_, sink)| groups.entry(sink).or_default().push(id));
    }
    let mut jobs = Vec::new();
    for signals in groups.into_values().filter(|signals| signals.len() >= LEAST_NETS) {
        let hull = Rect::hull(signals.iter().map(|&id| run.extents[id as usize]));
        // The wires may have to go round all the others.
        let area = hull.grown(signals.len().div_ceil(board.layer_count()) as u32).clip(board.area);
        if area.area() * board.layer_count() as u64 <= MOST_CELLS {
            jobs.extend(
                signals.into_iter().filter(|&id| run.is_pending(id)).map(|signal| Job { signal, area }),
            );
        }
    }
    jobs.sort_unstable_by_key(|job| (run.turns[job.signal as usize], job.area));
    let (plots, work) = (run.plots(jobs, 0, false), WORK);
    run.round(&plots, Guard::ALL, |window, worker, jobs| {
        worker.within(work, |worker| flow(window, worker, &jobs, may_search))
    });
}
