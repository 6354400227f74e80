//! Races candidates in windows around the unfinished signals, with more room and work each level.

use blockroute_core::{Shortfall, race};
use rayon::prelude::*;

use super::candidate::Candidate;
#[cfg(feature = "exact")]
use super::exact::solve_exactly;
use super::run::{Harvest, Run, is_clipped};
use super::tuning::Heat;
use crate::connect::Work;
use crate::global::{Job, Plot};
use crate::window::Guard;

/// What opening a window counts as, besides its cells.
const WINDOW_WORK: u64 = 200;

/// Given the missing nets, each with whether it is shelved, and some steps of work, tells whether
/// no routing has more nets.
pub(crate) type Judge<'a> = &'a dyn Fn(&[(u32, bool)], usize) -> bool;

pub(super) fn repair(run: &mut Run<'_>, is_fewest: Judge<'_>) {
    let (drafting, missing) = (run.work.expansions, run.missing);
    // With many nets missing, which to leave out matters most. With few, it is the last resort.
    let is_far_from_done = run.tuning.is_far_from_done(missing);
    if is_far_from_done {
        hold_auction(run);
        if run.missing < missing && run.tuning.ends_with_auction(run.missing) {
            return;
        }
    }
    let is_open = hold_heats(run, drafting, is_fewest);
    if is_open && !is_far_from_done {
        hold_auction(run);
    }
}

fn hold_auction(run: &mut Run<'_>) {
    run.revive();
    let (stubborn, wire) = (run.stubborn(), run.wires.iter().map(|it| it.wiring.cells() as u64).sum());
    if let Some(heat) = run.tuning.auction_heat(wire, stubborn.len()).filter(|_| !run.monitor.poll()) {
        hold_heat(run, &stubborn, &heat);
    }
}

/// Follows a draft of `drafting` expansions. Tells whether more nets may yet fit, for all that is proved.
fn hold_heats(run: &mut Run<'_>, drafting: u64, is_fewest: Judge<'_>) -> bool {
    // The missing nets and the work, when the former last fell by a tenth.
    let (mut mark, mut tried) = ((run.missing, run.work.expansions), 0);
    for level in 0.. {
        run.revive();
        let stubborn = run.stubborn();
        let left =
            run.tuning.repair_work(drafting, stubborn.len()).saturating_sub(run.work.expansions - mark.1);
        let heat = run.tuning.heat(level, tried, stubborn.len());
        if left == 0 || heat.numbers.is_empty() || run.is_proved_best || run.monitor.poll() {
            break;
        }
        if is_hopeless(run, run.work.expansions - drafting, is_fewest) {
            return false;
        }
        if !stubborn.is_empty() {
            tried = heat.numbers.end;
            // A window counts a stretch as one net, which may be too few or too many.
            let before = run.wires.iter().any(is_clipped).then(|| run.snapshot());
            hold_heat(run, &stubborn[..heat.tries], &Heat { work: heat.work.min(left), ..heat });
            if let Some(before) = before.filter(|before| before.shortfall < run.shortfall()) {
                run.restore(before);
            }
        }
        if let Some(_level) = run.tuning.exact_level(level).filter(|_| run.missing > 0) {
            run.revive();
            #[cfg(feature = "exact")]
            solve_exactly(run, _level);
        }
        if stubborn.is_empty() || run.missing == 0 {
            break;
        }
        if run.missing * 10 <= mark.0 * 9 {
            mark = (run.missing, run.work.expansions);
        }
    }
    !run.is_proved_best
}

/// Whether the missing nets are proved to be the fewest, for a small share of the work `spent`.
fn is_hopeless(run: &Run<'_>, spent: u64, is_fewest: Judge<'_>) -> bool {
    let Some(steps) = run.tuning.early_proof_steps(spent, run.board.nets, run.missing) else { return false };
    let mut missing = Vec::new();
    for (signal, wire) in run.board.signals.iter().zip(&run.wires) {
        missing.extend(wire.unrouted(signal).into_iter().map(|net| (signal.nets[net].index, false)));
        missing.extend(wire.shelved.iter().map(|&net| (signal.nets[net as usize].index, true)));
    }
    is_fewest(&missing, steps)
}

fn hold_heat(run: &mut Run<'_>, signals: &[u32], heat: &Heat) {
    let jobs: Vec<Job> =
        signals.iter().flat_map(|&id| run.jobs(id, Some(run.tuning.room(heat.room)))).collect();
    let share = heat.work / (jobs.len() * heat.numbers.len()) as u64;
    let plots = run.plots(jobs, heat.room, false);
    let results = plots
        .par_iter()
        .with_max_len(1)
        .map(|plot| winner(run, plot, heat, 1 + share * plot.jobs.len() as u64));
    let (harvests, losers): (Vec<Harvest>, Vec<u64>) = results.unzip();
    run.merge(harvests);
    run.work.expansions += losers.iter().sum::<u64>();
}

/// The best candidate's changes, and the others' work. The winner routes the most nets, then
/// finishes with the least work, then has the lowest number.
fn winner(run: &Run<'_>, plot: &Plot, heat: &Heat, work: u64) -> (Harvest, u64) {
    let (results, limit) = race(heat.numbers.clone(), |number, record| {
        run.in_window(plot, Guard::ALL, Some(record), |window, worker, wanted| {
            let members = wanted.iter().map(|&member| &window.members[member]);
            let lacking: i32 = members.map(|it| it.wire.pending(it.signal).len() as i32).sum();
            let work = work.min(window.bulk() * heat.cell_work);
            Candidate { number, tuning: run.tuning, work, heat }.run(window, worker, wanted);
            window.abandon_victims();
            let shortfall = window.shortfall().clone();
            let finish = if shortfall.total() <= -lacking { worker.work.expansions } else { u64::MAX };
            record.finish(finish);
            (finish, shortfall)
        })
    });
    let total: u64 = results.iter().flatten().map(|(_, harvest)| harvest.work.expansions.min(limit)).sum();
    let Some(((_, shortfall), mut harvest)) = results.into_iter().flatten().min_by(|a, b| a.0.cmp(&b.0))
    else {
        return Default::default();
    };
    if shortfall > Shortfall::default() {
        harvest = Harvest { work: Work { evictions: 0, ..harvest.work }, ..Harvest::default() };
    }
    let others = total.saturating_sub(harvest.work.expansions);
    let drawing = plot.area.area() * run.board.layer_count() as u64 / 16 + WINDOW_WORK;
    (harvest, others + drawing * heat.numbers.len() as u64)
}
