//! Tidies a window's wires, and shares out what looks may cost.

use super::run::{Run, is_clipped};
use super::terms::Terms;
use crate::search::Worker;
use crate::strategy::space_out;
use crate::validated::Signal;
use crate::window::{Member, Window};
use crate::wire::{Branch, Wire};

pub(super) struct Tidier<'a> {
    terms: &'a Terms,
    /// What looks may add to the whole routing's cost, and the cost of the wires that share it.
    allowance: u64,
    movable: u64,
}

impl<'a> Tidier<'a> {
    pub fn new(run: &Run<'a>) -> Self {
        let least_costs = |all: bool| -> u64 { run.wires.iter().map(|wire| least_cost(wire, all)).sum() };
        let allowance = run.terms.looks_allowance(|| least_costs(true));
        Self {
            terms: run.terms,
            allowance,
            movable: if allowance > 0 { least_costs(false).max(1) } else { 1 },
        }
    }

    pub fn may_slide(&self, signal: &Signal, wire: &Wire) -> bool {
        match (&signal.sites[..], &wire.wiring.branches[..]) {
            _ if is_clipped(wire) && !self.terms.is_visited_whole(signal) => false,
            // Between two pins it takes three straight runs in a layer for one to slide.
            ([a, b], [branch]) if a.block.or(b.block).is_none() => {
                let flat = branch.path.legs().scan(0, |flat, leg| {
                    *flat = if leg.is_flat() { *flat + 1 } else { 0 };
                    Some(*flat)
                });
                flat.max() >= Some(3)
            }
            _ => true,
        }
    }

    pub fn tidy(&self, window: &mut Window<'_>, worker: &Worker<'_>, jobs: &[usize]) {
        let is_wanted = |&job: &usize| {
            let Member { signal, wire, is_stretch, .. } = &window.members[job];
            !is_stretch && self.may_slide(signal, wire)
        };
        let members = Vec::from_iter(jobs.iter().copied().filter(is_wanted));
        for &member in &members {
            let Member { signal, wire, .. } = &window.members[member];
            window.edit(member).wiring = wire.wiring.to_nets(signal);
        }
        let ours: u64 = members.iter().map(|&at| least_cost(&window.members[at].wire, false)).sum();
        space_out(window, worker, members.into_iter(), self.allowance.saturating_mul(ours) / self.movable);
    }
}

/// Paths may share cells, so a signal is only sure to cost as much as its longest.
fn least_cost(wire: &Wire, counts_kept: bool) -> u64 {
    let branches = wire.wiring.branches.iter().filter(|branch| counts_kept || !branch.kept);
    let steps =
        |branch: &Branch| branch.path.legs().filter(|leg| leg.is_flat()).map(|leg| leg.steps() as u64).sum();
    branches.map(steps).max().unwrap_or(0)
}
