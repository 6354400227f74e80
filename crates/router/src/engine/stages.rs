//! The order of the stages.

use blockroute_core::Stage;

use super::approach::route_most;
#[cfg(feature = "exact")]
use super::exact::find_conflicts;
use super::finish::{Obstruction, finish};
use super::improve::improve;
use super::repair::Judge;
use super::run::Run;

use crate::tuning::approach::POLISH_PERCENT;

/// Runs every stage. Says what is in each unrouted net's way.
pub(crate) fn run_stages(run: &mut Run<'_>, is_fewest: Judge<'_>) -> Vec<Obstruction> {
    let (monitor, terms) = (run.monitor, run.terms);
    monitor.set_routed(run.board.nets - run.missing);
    route_most(run, is_fewest);
    drop_pieces(run);
    if terms.polish {
        monitor.enter(Stage::Polish);
        monitor.allow(POLISH_PERCENT[usize::from(run.missing > 0)]);
        improve(run);
    }
    monitor.allow(100);

    let obstructions = finish(run);
    #[cfg(feature = "exact")]
    find_conflicts(run);
    obstructions
}

/// Takes up what was laid of the long wires that were never finished.
fn drop_pieces(run: &mut Run<'_>) {
    let (board, mut signals) = (run.board, run.unfinished());
    signals.retain(|&id| !run.wires[id as usize].wiring.branches.is_empty());
    run.amend(signals, |id, wire| {
        let signal = &board.signals[id as usize];
        wire.wiring.unused(signal).into_iter().for_each(|unused| _ = wire.wiring.remove(signal, &unused));
    });
}
