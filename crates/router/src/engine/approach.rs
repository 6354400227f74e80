//! Routes as many nets as it can: by one approach after another, and then by repairing the best result.

use blockroute_core::Stage;

use super::draft::draft;
use super::repair::{Judge, Repair};
use super::run::{Run, Snapshot};
use super::terms::Approach;
use crate::tuning::approach::{REPAIR_PERCENT, RETRY_WORK};

/// What an approach has come to.
struct Attempt {
    repair: Repair,
    /// The state to go back to, should repair not regain the nets that the draft's later waves pushed out.
    fallback: Option<Snapshot>,
}

pub(super) fn route_most(run: &mut Run<'_>, is_fewest: Judge<'_>) {
    if !run.board.has_soft_costs() || run.terms.rip_up == 0 {
        return try_approaches(run, is_fewest);
    }
    // A search that pays for regions floods, and would rather rip up wires than pay. So only the plan and polish heed them.
    let (start, mut bare) = (run.snapshot(), run.board.without_regions());
    let mut steered = Run::new(&bare, start.wires.clone(), run.terms, run.monitor);
    steered.steering = run.board;
    let approach = run.terms.approaches(run.is_fresh())[0];
    attempt(&mut steered, approach).repair.briefly(&mut steered, false, is_fewest);
    let is_done = is_settled(&mut steered);
    run.adopt_if_better(steered);
    if !is_done {
        // A soft cost must lose no net, so the board is now routed just as it is without them.
        bare.rules.directions.clear();
        let terms = run.terms.for_board(&bare);
        let mut unsteered = Run::new(&bare, start.wires, &terms, run.monitor);
        try_approaches(&mut unsteered, is_fewest);
        run.adopt_if_better(unsteered);
    }
}

fn try_approaches(run: &mut Run<'_>, is_fewest: Judge<'_>) {
    let approaches = run.terms.approaches(run.is_fresh());
    let (mut latest, mut best) = (attempt(run, approaches[0]), None::<(Snapshot, Attempt)>);
    let mut drafting = 0;
    for &approach in &approaches[1..] {
        drafting += latest.repair.drafting;
        if drafting > RETRY_WORK && !run.terms.is_far_from_done(run.missing) {
            break;
        }
        latest.repair.briefly(run, best.is_none(), is_fewest);
        if is_settled(run) {
            break;
        }
        if best.as_ref().is_none_or(|(best, _)| run.shortfall() < best.shortfall) {
            best = Some((run.snapshot(), latest));
        }
        run.start_afresh();
        latest = attempt(run, approach);
    }
    if best.is_some() {
        latest.repair.briefly(run, false, is_fewest);
    }
    if let Some((state, attempt)) = best.filter(|(best, _)| best.shortfall <= run.shortfall()) {
        run.restore(state);
        latest = attempt;
    }
    latest.repair.fully(run, is_fewest);
    if let Some(fallback) = latest.fallback.filter(|it| it.shortfall < run.shortfall()) {
        run.restore(fallback);
        Repair::new(latest.repair.drafting).fully(run, is_fewest);
    }
}

fn attempt(run: &mut Run<'_>, approach: Approach) -> Attempt {
    let started = run.work.expansions;
    run.monitor.enter(Stage::Draft);
    let fallback = draft(run, approach);
    run.monitor.allow(REPAIR_PERCENT);
    Attempt { repair: Repair::new(run.work.expansions - started), fallback }
}

/// Whether no other approach could route more, or there is no time for one.
fn is_settled(run: &mut Run<'_>) -> bool {
    if run.missing == 0 {
        return true;
    }
    run.revive();
    run.is_proved_best || run.stubborn().is_empty() || run.monitor.poll()
}
