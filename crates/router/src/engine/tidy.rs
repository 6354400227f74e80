//! Tidies every wire, and shares out what looks may cost.

use rayon::prelude::*;

use super::run::{Run, is_clipped};
use super::sweep::for_all_wires;
use crate::geometry::Point;
use crate::strategy::space_out;
use crate::validated::Signal;
use crate::wire::{Wire, runs};

pub(super) fn tidy(run: &mut Run<'_>) {
    let terms = run.terms;
    // Between two pins it takes three straight runs in a layer for one to slide.
    let may_slide = |signal: &Signal, wire: &Wire| match (&signal.sites[..], &wire.wiring.branches[..]) {
        _ if is_clipped(wire) && !terms.is_visited_whole(signal) => false,
        ([a, b], [branch]) if a.block.or(b.block).is_none() => {
            branch.cells.chunk_by(|a, b| a.z == b.z).any(|flat| runs(flat).nth(2).is_some())
        }
        _ => true,
    };
    run.wires.par_iter_mut().zip(&run.board.signals).with_min_len(1024).for_each(|(wire, signal)| {
        if may_slide(signal, wire) {
            wire.wiring = wire.wiring.to_nets(signal);
        }
    });
    // The wires that may move share what the whole routing allows.
    let least_costs = |all: bool| -> u64 { run.wires.iter().map(|wire| least_cost(wire, all)).sum() };
    let allowance = terms.looks_allowance(|| least_costs(true));
    let movable = if allowance > 0 { least_costs(false).max(1) } else { 1 };
    for_all_wires(run, may_slide, |window, worker, members| {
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
