//! Shortens the wires further, by replanning neighbours together for as long as that pays.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Run;
use crate::options::Effort;
use crate::schedule::Cutter;

/// The work of one pass at the best effort, and its bounds for each cell of wire.
const PASS_WORK: u64 = 10_000_000;
const CELL_WORK: [u64; 2] = [20, 200];
/// All passes together, when there is no time limit.
const TOTAL_WORK: u64 = 150_000_000;
/// The passes in a row that may save nothing, without a time limit and with one.
const IDLE_PASSES: [u32; 2] = [6, 200];
/// The work that the normal effort spends on a diagram, in all and at most for each cell of wire.
const DIAGRAM_WORK: [u64; 2] = [1_500_000, 150];
/// The room around a missing net for the wires that it could replace, and one window's work on that.
const EXCHANGE_ROOM: usize = 128;
const EXCHANGE_WORK: u64 = 500_000;

impl Run<'_> {
    pub(super) fn improve(&mut self) {
        if self.missing > 0 && self.plan.rip_up > 0 {
            self.exchange();
        }
        let cells = self.tracks.iter().map(|track| track.wiring.cells() as u64).sum::<u64>().max(1);
        match self.plan.effort {
            Effort::Best => self.replan_until_idle((PASS_WORK / cells).clamp(CELL_WORK[0], CELL_WORK[1])),
            // Crossings are dear, and one wire alone can seldom undo one. Spread thin, the work is lost.
            Effort::Normal
                if self.board.allows_crossings() && DIAGRAM_WORK[0] / cells >= 2 * CELL_WORK[0] =>
            {
                self.replan(0, (DIAGRAM_WORK[0] / cells).min(DIAGRAM_WORK[1]));
            }
            _ => {}
        }
    }

    /// Where not all nets fit, favours the cheaper ones. A net longer than every wire cannot be one.
    fn exchange(&mut self) {
        self.revive();
        let longest = self.tracks.iter().map(|track| track.wiring.cells()).max().unwrap_or(0);
        let mut missing = self.stubborn();
        missing.retain(|&id| self.board.signals[id as usize].length() as usize <= longest);
        let jobs = missing.into_iter().map(|id| self.job(id, longest.min(EXCHANGE_ROOM) as u32)).collect();
        let plots = Cutter { deferral: 0.0, ..self.cutter(0) }.plots(self.board.area, jobs);
        self.round(&plots, |window, plot| {
            window.budget = EXCHANGE_WORK;
            window.exchange(window.members_for(plot));
        });
    }

    fn replan_until_idle(&mut self, cell_work: u64) {
        let (started, mut idle, is_timed) = (self.work.expansions, 0, self.plan.has_time_limit);
        for pass in 0.. {
            idle = if self.replan(pass, cell_work) { 0 } else { idle + 1 };
            let is_spent = !is_timed && self.work.expansions - started > TOTAL_WORK;
            if is_spent || idle >= IDLE_PASSES[usize::from(is_timed)] || self.monitor.poll() {
                break;
            }
        }
    }

    /// Spends `cell_work` expansions for each cell of wire. Tells whether any cost was saved.
    fn replan(&mut self, pass: u64, cell_work: u64) -> bool {
        let (saved, seed) = (AtomicU64::new(0), self.plan.seed);
        self.for_all_wires(|window, plot| {
            let starters = window.members_for(plot);
            let cells = starters.iter().map(|&member| window.members[member].track.wiring.cells() as u64);
            window.budget = cells.sum::<u64>() * cell_work;
            let mut random = fastrand::Rng::with_seed(seed ^ pass << 32 ^ u64::from(plot.jobs[0].signal));
            saved.fetch_add(window.replan(starters, &mut random), Relaxed);
        });
        saved.into_inner() > 0
    }
}
