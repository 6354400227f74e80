//! Reroutes each wire for least cost among the others.

use super::Run;
use crate::schedule::Plot;
use crate::window::Window;

/// Up to this many signals each wire gets the cheapest path that there is.
const FEW_SIGNALS: usize = 64;
/// Beyond that, this halves the work and adds about 0.2% of cost.
const INFLATION: f32 = 1.1;
/// A long wire's search can flood the board for a step or two. So each signal gets this much work for
/// each of its cells, and a share of a pool that is never less than the floor. A lone one has no limit.
const CELL_WORK: u64 = 16;
const POOL_WORK: u64 = 8_000_000;
const FLOOR_WORK: u64 = 50_000;

impl Run<'_> {
    pub(super) fn polish(&mut self) {
        let inflation = if self.tracks.len() <= FEW_SIGNALS { 1.0 } else { INFLATION };
        let share = match self.tracks.len() as u64 {
            ..=1 => u64::MAX / 2,
            signals => (POOL_WORK / signals).max(FLOOR_WORK),
        };
        self.for_all_wires(|window, plot| {
            for member in window.members_for(plot) {
                let cells = window.members[member].track.wiring.cells() as u64;
                window.budget = window.work.expansions + share + CELL_WORK * cells;
                window.polish(member, inflation);
                window.checkpoint();
            }
        });
    }

    /// Runs `action` in rounds of windows until each signal that may move has been a job once.
    pub(super) fn for_all_wires(&mut self, action: impl Fn(&mut Window<'_>, &Plot) + Sync) {
        let is_left = |track: &crate::track::Track| track.wiring.branches.iter().any(|branch| !branch.kept);
        let mut is_left: Vec<bool> = self.tracks.iter().map(is_left).collect();
        while !self.monitor.poll() {
            let jobs =
                (0..).zip(&is_left).filter(|(_, left)| **left).map(|(id, _)| self.job(id, 4)).collect();
            let plots = self.cutter(32).plots(self.board.area, jobs);
            if plots.is_empty() {
                break;
            }
            plots.iter().flat_map(|plot| &plot.jobs).for_each(|job| is_left[job.signal as usize] = false);
            self.round(&plots, &action);
        }
    }
}
