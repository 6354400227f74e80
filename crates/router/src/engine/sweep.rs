//! Visits every wire once, in rounds of windows.

use rayon::prelude::*;

use super::run::{Run, is_clipped};
use crate::search::Worker;
use crate::tuning::windows::PADDING;
use crate::validated::Signal;
use crate::window::{Guard, Window};
use crate::wire::Wire;

/// Runs `action` until each signal that `is_wanted` and may move has been a job. A wire that is too
/// long for a window is a job in each square of a grid that it passes.
pub(super) fn for_all_wires(
    run: &mut Run<'_>,
    is_wanted: impl Fn(&Signal, &Wire) -> bool + Sync,
    action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) + Sync,
) {
    let is_left = |(signal, wire): (&Signal, &Wire)| {
        wire.wiring.branches.iter().any(|it| !it.kept) && is_wanted(signal, wire)
    };
    let mut is_left: Vec<bool> =
        run.board.signals.par_iter().zip(&run.wires).with_min_len(1024).map(is_left).collect();
    let mut long = Vec::new();
    for (id, is_left) in (0..).zip(&mut is_left) {
        if *is_left
            && is_clipped(&run.wires[id as usize])
            && !run.terms.is_visited_whole(&run.board.signals[id as usize])
        {
            long.push(id);
            *is_left = false;
        }
    }
    // The second grid has the first one's seams in the middle of its squares.
    let side = run.terms.square();
    let mut shifts = [0, side / 2].into_iter().take_while(|_| !long.is_empty());
    while !run.monitor.poll() {
        let jobs = (0..)
            .zip(&is_left)
            .filter(|(_, left)| **left)
            .map(|(id, _)| run.job(id, run.terms.room(4)))
            .collect();
        let plots = match shifts.next() {
            Some(shift) => run.cutter(PADDING[2]).squares(
                run.board.area,
                [side, shift],
                long.iter().map(|&id| (id, &run.wires[id as usize].wiring)),
                jobs,
            ),
            None => run.plots(jobs, PADDING[2], true),
        };
        if plots.is_empty() {
            break;
        }
        plots.iter().flat_map(|plot| &plot.jobs).for_each(|job| is_left[job.signal as usize] = false);
        run.round(&plots, Guard::ALL, &action);
    }
}
