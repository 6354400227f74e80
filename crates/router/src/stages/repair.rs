//! Races candidates in windows around the unfinished signals, with more room and work each level.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::candidate::Candidate;
use super::{Judge, Run};
use crate::schedule::{Cutter, Plot};
use crate::window::{Changes, Shortfall, Work};

/// The room around a signal at the first level. It doubles with each.
const FIRST_MARGIN: u32 = 16;
/// A candidate's first work for each cell of wire that it may move. It doubles with each level.
const FIRST_CELL_WORK: u64 = 200;
/// The first level's work over all windows and candidates. It doubles with each.
const FIRST_WORK: u64 = 2_000_000;
/// What opening a window counts as, besides its cells.
const WINDOW_WORK: u64 = 200;
/// Levels stop growing here.
const TOP_LEVEL: u32 = 7;
/// On an overfull board, the first level tries for this many signals, the shortest.
const FIRST_TRIES: usize = 48;
/// Proofs are sought once repair has done this much work, and grow with it up to the second figure.
const PROOF_WORK: [u64; 2] = [500_000, 20_000_000];
/// Seeking them indexes every net, so on a large board they wait for this much work a net.
const NET_WORK: u64 = 200;
/// With more nets missing, proofs seldom cover them all.
const MOST_PROVED: usize = 200;

/// One level's candidates.
struct Heat {
    numbers: Range<u32>,
    /// The most work for one, in all and for each cell of wire that it may move.
    work: u64,
    cell_work: u64,
    is_overfull: bool,
}

impl Run<'_> {
    pub(super) fn repair(&mut self, is_fewest: Judge<'_>) {
        let (drafting, mut tried) = (self.work.expansions, 0);
        // The missing links and the work, when the former last fell by a tenth.
        let mut mark = (self.missing, drafting);
        for level in 0.. {
            self.revive();
            let stubborn = self.stubborn();
            let allowed = self.plan.repair_work(drafting, stubborn.len());
            let left = allowed.saturating_sub(self.work.expansions - mark.1);
            let count = (2 + 2 * (level / 2).min(3)).min(self.plan.candidates - tried);
            if left == 0 || count == 0 || self.is_proved_best() || self.monitor.poll() {
                break;
            }
            if self.is_hopeless(self.work.expansions - drafting, is_fewest) {
                break;
            }
            let is_last = stubborn.is_empty();
            if !is_last {
                self.hold_heat(stubborn, tried..tried + count, level.min(TOP_LEVEL), left);
                tried += count;
            }
            if let Some(level) = self.plan.exact_level(level).filter(|_| self.missing > 0) {
                self.revive();
                self.exact(level);
            }
            if is_last || self.missing == 0 {
                break;
            }
            if self.missing * 10 <= mark.0 * 9 {
                mark = (self.missing, self.work.expansions);
            }
        }
    }

    /// Whether the missing nets are proved to be the fewest, for a small share of the work `spent`.
    fn is_hopeless(&self, spent: u64, is_fewest: Judge<'_>) -> bool {
        if spent < PROOF_WORK[0].max(NET_WORK * self.board.nets as u64) || self.missing > MOST_PROVED {
            return false;
        }
        let mut missing = Vec::new();
        for (signal, track) in self.board.signals.iter().zip(&self.tracks) {
            missing.extend(track.unrouted(signal).into_iter().map(|link| (signal.links[link].net, false)));
            missing.extend(track.shelved.iter().map(|&link| (signal.links[link as usize].net, true)));
        }
        is_fewest(&missing, (spent.min(PROOF_WORK[1]) / 2) as usize)
    }

    /// The signals that lack a link which is not walled in, in the order of routing.
    pub(super) fn stubborn(&self) -> Vec<u32> {
        let mut signals = self.unfinished();
        signals.retain(|&id| !self.tracks[id as usize].pending(&self.board.signals[id as usize]).is_empty());
        sort_by_key(&mut signals, |&id| self.turns[id as usize]);
        signals
    }

    fn hold_heat(&mut self, mut signals: Vec<u32>, numbers: Range<u32>, level: u32, left: u64) {
        let is_overfull = Candidate::is_overfull(signals.len(), self.tracks.len());
        if is_overfull {
            signals.truncate((FIRST_TRIES + signals.len() / 32) << level);
        }
        let margin = FIRST_MARGIN << level;
        let jobs = signals.iter().map(|&id| self.job(id, margin)).collect();
        let plots = Cutter { deferral: 0.0, ..self.cutter(margin) }.plots(self.board.area, jobs);
        let level_work = (FIRST_WORK * (1 + signals.len() as u64 / 8)) << level;
        let heat = |plot: &Plot| Heat {
            numbers: numbers.clone(),
            work: 1 + level_work.min(left) / (signals.len() * numbers.len()) as u64 * plot.jobs.len() as u64,
            cell_work: FIRST_CELL_WORK << level,
            is_overfull,
        };
        let results: Vec<(Changes, u64)> =
            plots.par_iter().with_max_len(1).map(|plot| self.race(plot, &heat(plot))).collect();
        let (changes, losers): (Vec<Changes>, Vec<u64>) = results.into_iter().unzip();
        self.merge(changes);
        self.work.expansions += losers.iter().sum::<u64>();
    }

    /// The winner's changes, and the others' work. The winner routes the most nets, then finishes
    /// with the least work, then has the lowest number. One that finishes stops the others at its
    /// own work, so nothing depends on the threads.
    fn race(&self, plot: &Plot, heat: &Heat) -> (Changes, u64) {
        let record = AtomicU64::new(u64::MAX);
        let run = |number: u32| {
            self.in_window(plot, true, |window| {
                let mut window = window.against(&record);
                window.budget = heat.work.min(window.bulk() * heat.cell_work);
                let wanted = window.members_for(plot);
                let links =
                    |&member: &usize| window.members[member].track.pending(window.members[member].signal);
                let lacking = wanted.iter().map(|member| links(member).len() as i32).sum::<i32>();
                Candidate::new(number, &self.plan).run(&mut window, wanted, heat.is_overfull);
                window.abandon_victims();
                let shortfall: Shortfall = window.shortfall().clone();
                let is_finished = shortfall.total() <= -lacking;
                let finish = if is_finished { window.work.expansions } else { u64::MAX };
                record.fetch_min(finish.saturating_add(1), Relaxed);
                ((finish, shortfall), window.finish())
            })
        };
        let results: Vec<((u64, Shortfall), Changes)> =
            heat.numbers.clone().into_par_iter().with_max_len(1).map(run).collect();
        let record = record.into_inner();
        let total: u64 = results.iter().map(|(_, changes)| changes.work.expansions.min(record)).sum();
        let Some(((_, shortfall), mut changes)) = results.into_iter().min_by(|a, b| a.0.cmp(&b.0)) else {
            return (Changes::default(), 0);
        };
        if shortfall > Shortfall::default() {
            changes = Changes { tracks: Vec::new(), work: Work { evictions: 0, ..changes.work } };
        }
        let others = total.saturating_sub(changes.work.expansions);
        let drawing = plot.area.area() * self.board.layer_count() as u64 / 16 + WINDOW_WORK;
        (changes, others + drawing * heat.numbers.len() as u64)
    }
}
