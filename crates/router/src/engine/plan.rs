//! Lays bundles and long wires ahead of the draft, and sets aside those that have no way at all.

use blockroute_core::HashSet;

use super::run::Run;
use crate::explain::Walls;
use crate::global::{Plan, plan_ahead};

/// `signals` are in the order of routing. Returns those that it has laid wire for.
pub(super) fn plan(run: &mut Run<'_>, mut signals: Vec<u32>) -> HashSet<u32> {
    let (board, monitor, Some(terms)) = (run.board, run.monitor, run.tuning.planning()) else {
        return HashSet::default();
    };
    signals.retain(|&id| {
        run.wires[id as usize].wiring.branches.is_empty() && run.wires[id as usize].wants_all()
    });
    let Plan { mut wirings, mut stranded, work } = plan_ahead(board, &run.wires, &signals, &terms, monitor);
    run.charge([work]);
    signals.retain(|id| wirings.contains_key(id));
    run.amend(signals.iter().copied(), |id, wire| wire.wiring = wirings.remove(&id).unwrap_or_default());

    stranded.dedup();
    let (mut walls, mut unreachable) = (Walls::new(board, run.tuning.proof_steps(), monitor), Vec::new());
    run.amend(stranded, |id, wire| {
        let signal = &board.signals[id as usize];
        for (at, net) in (0..).zip(&signal.nets).filter(|(_, net)| walls.cut_off(signal, net)) {
            wire.shelved.push(at);
            unreachable.push(net.index);
        }
    });
    run.unreachable.extend(unreachable);
    signals.into_iter().collect()
}
