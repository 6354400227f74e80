//! Lays long wires ahead of the draft, and sets aside those that have no way at all.

use blockroute_core::HashSet;
use rayon::prelude::*;

use super::run::Run;
use super::terms::Approach;
use crate::explain::Walls;
use crate::global::{Plan, plan_ahead};
use crate::tuning::plan::VERY_LONG;
use crate::wire::Excuse;

/// Returns the signals that it has laid wire for.
pub(super) fn plan(run: &mut Run<'_>, approach: Approach) -> HashSet<u32> {
    let (board, monitor, Some(settings)) = (run.board, run.monitor, run.terms.planning(approach)) else {
        return HashSet::default();
    };
    let mut signals = run.unfinished();
    signals.par_sort_unstable_by_key(|&id| run.turns[id as usize]);
    signals.retain(|&id| {
        run.wires[id as usize].wiring.branches.is_empty() && run.wires[id as usize].wants_all()
    });
    let Plan { mut wirings, mut stranded, work } =
        plan_ahead(run.steering, &run.wires, &run.gaps, &signals, &settings, monitor);
    run.charge([work]);
    let long = run.terms.room(VERY_LONG);
    signals.retain(|id| wirings.contains_key(id));
    run.amend(signals.iter().copied(), |id, wire| {
        let signal = &board.signals[id as usize];
        wire.wiring = wirings.remove(&id).unwrap_or_default();
        wire.is_long |= signal.is_chain || wire.wiring.cells() as u32 >= long;
    });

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
    signals.into_iter().collect()
}
