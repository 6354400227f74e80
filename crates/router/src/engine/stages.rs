//! The order of the stages.

use blockroute_core::Stage;

use super::draft::draft;
#[cfg(feature = "exact")]
use super::exact::find_conflicts;
use super::finish::{Obstruction, finish};
use super::improve::improve;
use super::repair::{Judge, repair};
use super::run::Run;
use super::tidy::tidy;
use super::tuning::Tuning;

/// Runs every stage. Says what is in each unrouted net's way.
pub(crate) fn run_stages(run: &mut Run<'_>, is_fewest: Judge<'_>) -> Vec<Obstruction> {
    let (monitor, tuning) = (run.monitor, run.tuning);
    monitor.set_routed(run.board.nets - run.missing);
    monitor.enter(Stage::Draft);
    let fallback = draft(run);
    if run.missing > 0 && tuning.rip_up > 0 {
        monitor.enter(Stage::Repair);
        monitor.allow(Tuning::REPAIR_PERCENT);
        repair(run, is_fewest);
        if let Some(fallback) = fallback.filter(|it| it.shortfall < run.shortfall()) {
            run.restore(fallback);
            repair(run, is_fewest);
        }
    }
    drop_pieces(run);
    if tuning.polish {
        monitor.enter(Stage::Polish);
        monitor.allow(Tuning::POLISH_PERCENT[usize::from(run.missing > 0)]);
        improve(run);
    }
    monitor.allow(100);
    if tuning.polish && tuning.tidy && !monitor.poll() {
        tidy(run);
    }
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
