//! Tidies every wire, and shares out what looks may cost.

use super::run::Run;
use crate::base::Point;
use crate::strategy::space_out;
use crate::wire::Wire;

pub(super) fn tidy(run: &mut Run<'_>) {
    for (wire, signal) in run.wires.iter_mut().zip(&run.board.signals) {
        wire.wiring = wire.wiring.to_nets(signal);
    }
    // The wires that may move share what the whole routing allows.
    let least_costs = |all: bool| -> u64 { run.wires.iter().map(|wire| least_cost(wire, all)).sum() };
    let allowance = run.tuning.looks_allowance(least_costs(true));
    let movable = least_costs(false).max(1);
    run.for_all_wires(|window, worker, members| {
        let ours: u64 = members.iter().map(|&at| least_cost(&window.members[at].wire, false)).sum();
        space_out(window, worker, members.into_iter(), allowance.saturating_mul(ours) / movable);
    });
}

/// Paths may share cells, so a signal is only sure to cost as much as its longest.
fn least_cost(wire: &Wire, counts_kept: bool) -> u64 {
    let branches = wire.wiring.branches.iter().filter(|branch| counts_kept || !branch.kept);
    let steps = |cells: &[Point]| cells.windows(2).filter(|step| step[0].z == step[1].z).count();
    branches.map(|branch| steps(&branch.cells) as u64).max().unwrap_or(0)
}
