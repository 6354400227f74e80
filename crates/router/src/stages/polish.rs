//! Reroutes each wire for least cost among the others.

use super::Run;
use crate::knob;
use crate::schedule::Plot;
use crate::window::Window;

impl Run<'_> {
    pub(super) fn polish(&mut self) {
        for _ in 0..knob!("passes", 1.) as u32 {
            self.for_all_wires(|window, plot| {
                for job in &plot.jobs {
                    window.polish(window.member(job.signal), knob!("pinfl", 1.0), |_| true);
                    window.checkpoint();
                }
            });
            self.trace(" pass");
        }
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
