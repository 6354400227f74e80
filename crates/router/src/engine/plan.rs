//! Lays long wires ahead of the draft, and sets aside those that have no way at all.

use rayon::prelude::*;

use super::run::{Run, Update};
use super::terms::Approach;
use crate::explain::Walls;
use crate::global::{Plan, plan_ahead};

use crate::wire::Excuse;

/// Returns the signals that it has laid wire for, in order.
pub(super) fn plan(run: &mut Run<'_>, approach: Approach) -> Vec<u32> {
    let (board, monitor, Some(settings)) = (run.board, run.monitor, run.terms.planning(approach)) else {
        return Vec::new();
    };
    let mut signals = run.unfinished();
    signals.retain(|&id| {
        run.wires[id as usize].wiring.branches.is_empty() && run.wires[id as usize].wants_all()
    });
    let Plan { wirings, mut stranded, work } =
        plan_ahead(run.steering, &run.wires, &run.gaps, &signals, &run.turns, &settings, monitor);
    run.charge([work]);
    let long = run.terms.planned_long();
    let wires = wirings.into_par_iter().with_min_len(256).map(|(id, wiring)| {
        let mut wire = run.wires[id as usize].clone();
        wire.is_long |= board.signals[id as usize].is_chain || wiring.cells() as u32 >= long;
        wire.wiring = wiring;
        (id, wire)
    });
    let planned = run.merge(vec![Update { wires: wires.collect(), ..Update::default() }]);

    stranded.dedup();
    let (mut walls, mut unreachable) = (Walls::new(board, run.terms.proof_steps(), monitor), Vec::new());
    run.amend(stranded, |id, wire| {
        let signal = &board.signals[id as usize];
        for (at, net) in (0..).zip(&signal.nets).filter(|(_, net)| walls.cut_off(signal, net)) {
            wire.excuse(signal, at, Excuse::Shelved);
            unreachable.push(net.index);
        }
    });
    run.unreachable.extend(unreachable);
    planned
}
