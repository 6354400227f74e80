//! Visits every wire once, in rounds of windows.

use rayon::prelude::*;

use super::run::{Run, SIGNALS_A_TASK, is_clipped};
use crate::search::Worker;
use crate::tuning::windows::PADDING;
use crate::validated::Signal;
use crate::window::{Guard, Window};
use crate::wire::Wire;

/// Runs `action` until each signal that `is_wanted` and may move has been a job. A wire that is too
/// long for a window is a job in each square of two grids that it passes.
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
    let is_long = |&id: &u32| {
        let at = id as usize;
        is_left[at] && is_clipped(&run.wires[at]) && !run.terms.is_visited_whole(&run.board.signals[at])
    };
    let long: Vec<u32> =
        (0..is_left.len() as u32).into_par_iter().with_min_len(SIGNALS_A_TASK).filter(is_long).collect();
    long.iter().for_each(|&id| is_left[id as usize] = false);
    // The second grid has the first one's seams in the middle of its squares.
    let side = run.terms.square();
    let mut shifts = [0, side / 2].into_iter().take_while(|_| !long.is_empty());
    while !run.monitor.poll() {
        let left = is_left.par_iter().enumerate().with_min_len(SIGNALS_A_TASK).filter(|(_, left)| **left);
        let jobs = left.map(|(id, _)| run.job(id as u32, run.terms.room(4))).collect();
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
