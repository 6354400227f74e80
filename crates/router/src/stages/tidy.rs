//! Makes wires look drawn with care: centred in their channels, evenly spaced and clear of blocks.

use super::Run;
use crate::geometry::Point;
use crate::track::Track;

/// Looks may add one part in this many to the cost.
const COST_PARTS: u64 = 100;

impl Run<'_> {
    pub(super) fn tidy(&mut self) {
        // Where bends are free, looks are not asked for.
        if !self.plan.polish || !self.plan.tidy || self.board.rules.bend_cost == 0 {
            return;
        }
        for (track, signal) in self.tracks.iter_mut().zip(&self.board.signals) {
            track.wiring = track.wiring.to_links(signal);
        }
        // Only a diagram pays for looks. The wires that may move share what the whole routing allows.
        let least_costs = |all: bool| -> u64 { self.tracks.iter().map(|track| least_cost(track, all)).sum() };
        let allowance = if self.board.allows_crossings() { least_costs(true) / COST_PARTS } else { 0 };
        let movable = least_costs(false).max(1);
        self.for_all_wires(|window, plot| {
            let members = window.members_for(plot);
            let ours: u64 = members.iter().map(|&at| least_cost(&window.members[at].track, false)).sum();
            window.space_out(members.into_iter(), allowance.saturating_mul(ours) / movable);
        });
    }
}

/// Paths may share cells, so a signal is only sure to cost as much as its longest.
fn least_cost(track: &Track, counts_kept: bool) -> u64 {
    let branches = track.wiring.branches.iter().filter(|branch| counts_kept || !branch.kept);
    let steps = |cells: &[Point]| cells.windows(2).filter(|step| step[0].z == step[1].z).count();
    branches.map(|branch| steps(&branch.cells) as u64).max().unwrap_or(0)
}
