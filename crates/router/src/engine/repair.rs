//! Races candidates in windows around the unfinished signals, with more room and work each level.

use blockroute_core::{Shortfall, Stage, heaviest_first, race};

use super::candidate::Candidate;
#[cfg(feature = "exact")]
use super::exact::solve_exactly;
use super::run::{Run, Update, is_clipped};
use super::terms::Level;
use crate::global::{Job, Plot};
use crate::search::Work;
use crate::tuning::approach::BRIEF_LEVELS;
use crate::tuning::auction::TRIAL_GAIN;
use crate::tuning::repair::WINDOW_WORK;
use crate::window::Guard;
use crate::wire::Excuse;

/// Given the missing nets, each with whether it is shelved, and some steps of work, tells whether
/// no routing has more nets.
pub(crate) type Judge<'a> = &'a dyn Fn(&[(u32, bool)], usize) -> bool;

/// How far the repair of one draft has come.
pub(super) struct Repair {
    /// The draft's expansions, and its own.
    pub drafting: u64,
    spent: u64,
    level: u32,
    /// The candidates that have run.
    tried: u32,
    is_over: bool,
}

impl Repair {
    pub fn new(drafting: u64) -> Self {
        Self { drafting, spent: 0, level: 0, tried: 0, is_over: false }
    }

    /// Mends what is quickly mended, so that a draft can be judged. On a crowded board it goes on if it `may_persist`.
    pub fn briefly(&mut self, run: &mut Run<'_>, may_persist: bool, is_fewest: Judge<'_>) {
        if run.missing == 0 || run.terms.is_far_from_done(run.missing) {
            return;
        }
        if run.terms.is_crowded(run.wires.iter().map(|it| it.wiring.cells() as u64).sum()) && may_persist {
            self.fully(run, is_fewest);
        } else {
            run.monitor.enter(Stage::Repair);
            self.climb(run, BRIEF_LEVELS, u64::MAX, is_fewest);
        }
    }

    pub fn fully(&mut self, run: &mut Run<'_>, is_fewest: Judge<'_>) {
        let missing = run.missing;
        if missing == 0 || run.terms.rip_up == 0 || std::mem::replace(&mut self.is_over, true) {
            return;
        }
        run.monitor.enter(Stage::Repair);
        // With many nets missing, which to leave out matters most. With few, it is the last resort.
        let is_far_from_done = run.terms.is_far_from_done(missing);
        if is_far_from_done {
            let started = run.work.expansions;
            hold_auction(run);
            self.spent += run.work.expansions - started;
            let trial = run.terms.trial_work(run.work.expansions - started).filter(|_| run.missing < missing);
            if trial.is_some_and(|work| !self.is_worthwhile(run, work, is_fewest)) {
                return;
            }
        }
        self.climb(run, u32::MAX, u64::MAX, is_fewest);
        if !run.is_proved_best && !is_far_from_done {
            hold_auction(run);
        }
    }

    /// Tries one level with little work, and keeps what it changes only if it gains nets.
    fn is_worthwhile(&mut self, run: &mut Run<'_>, work: u64, is_fewest: Judge<'_>) -> bool {
        let (before, missing) = (run.snapshot(), run.missing);
        if !run.terms.is_far_from_done(missing) {
            return true;
        }
        self.climb(run, self.level + 1, work, is_fewest);
        if run.missing >= missing {
            run.restore(before);
        }
        (missing - run.missing) * TRIAL_GAIN > run.board.nets - missing
    }

    fn climb(&mut self, run: &mut Run<'_>, levels: u32, most_work: u64, is_fewest: Judge<'_>) {
        // The missing nets and the work, when the former last fell by a tenth.
        let mut mark = (run.missing, run.work.expansions);
        while self.level < levels {
            run.revive();
            let (stubborn, started) = (run.stubborn(), run.work.expansions);
            let left = run
                .terms
                .repair_work(self.drafting, stubborn.len())
                .min(most_work)
                .saturating_sub(started - mark.1);
            let level = run.terms.level(self.level, self.tried, stubborn.len());
            if left == 0 || level.numbers.is_empty() || run.is_proved_best || run.monitor.poll() {
                break;
            }
            if is_hopeless(run, self.spent, is_fewest) {
                run.is_proved_best = true;
                break;
            }
            if !stubborn.is_empty() {
                self.tried = level.numbers.end;
                // A window counts a stretch as one net, which may be too few or too many.
                let before = run.wires.iter().any(is_clipped).then(|| run.snapshot());
                race_level(run, &stubborn[..level.tries], &Level { work: level.work.min(left), ..level });
                if let Some(before) = before.filter(|before| before.shortfall < run.shortfall()) {
                    run.restore(before);
                }
            }
            if let Some(_level) =
                run.terms.exact_level(self.level).filter(|_| run.missing > 0 && most_work == u64::MAX)
            {
                run.revive();
                #[cfg(feature = "exact")]
                solve_exactly(run, _level);
            }
            (self.level, self.spent) = (self.level + 1, self.spent + run.work.expansions - started);
            if stubborn.is_empty() || run.missing == 0 {
                break;
            }
            if run.missing * 10 <= mark.0 * 9 {
                mark = (run.missing, run.work.expansions);
            }
        }
    }
}

fn hold_auction(run: &mut Run<'_>) {
    run.revive();
    let (stubborn, wire) = (run.stubborn(), run.wires.iter().map(|it| it.wiring.cells() as u64).sum());
    if let Some(level) = run.terms.auction_level(wire, stubborn.len()).filter(|_| !run.monitor.poll()) {
        race_level(run, &stubborn, &level);
    }
}

/// Whether the missing nets are proved to be the fewest, for a small share of the work `spent`.
fn is_hopeless(run: &Run<'_>, spent: u64, is_fewest: Judge<'_>) -> bool {
    let Some(steps) = run.terms.early_proof_steps(spent, run.board.nets, run.missing) else { return false };
    let mut missing = Vec::new();
    for (signal, wire) in run.board.signals.iter().zip(&run.wires) {
        missing.extend(wire.unrouted(signal).into_iter().map(|net| (signal.nets[net].index, false)));
        missing.extend(wire.excused(Excuse::Shelved).map(|net| (signal.nets[net].index, true)));
    }
    is_fewest(&missing, steps)
}

fn race_level(run: &mut Run<'_>, signals: &[u32], level: &Level) {
    let jobs: Vec<Job> =
        signals.iter().flat_map(|&id| run.jobs(id, Some(run.terms.room(level.room)))).collect();
    let share = level.work / (jobs.len() * level.numbers.len()) as u64;
    let plots = run.plots(jobs, level.room, false);
    let results = heaviest_first(&plots, Plot::weight, |plot| {
        winner(run, plot, level, 1 + share * plot.jobs.len() as u64)
    });
    let (updates, losers): (Vec<Update>, Vec<u64>) = results.into_iter().unzip();
    run.merge(updates);
    run.work.expansions += losers.iter().sum::<u64>();
}

/// The best candidate's changes, and the others' work. The winner routes the most nets, then
/// finishes with the least work, then has the lowest number.
fn winner(run: &Run<'_>, plot: &Plot, level: &Level, work: u64) -> (Update, u64) {
    let (results, limit) = race(level.numbers.clone(), |number, record| {
        run.in_window(plot, Guard::ALL, Some(record), |window, worker, wanted| {
            let members = wanted.iter().map(|&member| &window.members[member]);
            let lacking: i32 = members.map(|it| it.wire.pending(it.signal).len() as i32).sum();
            let work = work.min(window.bulk() * level.cell_work);
            Candidate { number, terms: run.terms, work, level }.run(window, worker, wanted);
            window.abandon_victims();
            let shortfall = window.shortfall().clone();
            let finish = if shortfall.total() <= -lacking { worker.work.expansions } else { u64::MAX };
            record.finish(finish);
            (finish, shortfall)
        })
    });
    let total: u64 = results.iter().flatten().map(|(_, update)| update.work.expansions.min(limit)).sum();
    let Some(((_, shortfall), mut update)) = results.into_iter().flatten().min_by(|a, b| a.0.cmp(&b.0))
    else {
        return Default::default();
    };
    if shortfall > Shortfall::default() {
        update = Update { work: Work { evictions: 0, ..update.work }, ..Update::default() };
    }
    let others = total.saturating_sub(update.work.expansions);
    let drawing = plot.area.area() * run.board.layer_count() as u64 / 16 + WINDOW_WORK;
    (update, others + drawing * level.numbers.len() as u64)
}
