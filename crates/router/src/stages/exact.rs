//! The last resort: a SAT solver on a small board, or on windows round the unfinished signals.

use super::Run;
use crate::geometry::Rect;
use crate::schedule::Plot;
use crate::shuffle::shuffle;
use crate::window::exact::{Answer, Goal, Limits, Task};
use crate::window::{Changes, Window, Work};

/// The work allowed for each goal at level 0, in expansions. Each level triples it.
const FIRST_WORK: u64 = 1_000_000;
/// Bounds the memory of one formula, to about 100 MB.
const MOST_WRITING: u64 = 3_000_000;
/// The least work of writing a cell down, by which hopeless sizes are refused unseen.
const CELL_WORK: u64 = 60;
/// The work for narrowing down the nets in conflict.
const CONFLICT_WORK: u64 = 3_000_000;
/// The number of goals that are tried side by side.
const LANES: usize = 2;

impl Run<'_> {
    /// Routes more nets if it can. Each level allows three times the work of the one before.
    pub(super) fn exact(&mut self, level: u32) {
        let allowed = FIRST_WORK * 3_u64.pow(level.min(20));
        let fits = |area: Rect, work: u64| {
            area.area() * self.board.layer_count() as u64 * CELL_WORK <= writable(work)
        };
        let (board, is_small) = (self.board.area, fits(self.board.area, allowed));
        let for_windows = if is_small { allowed / 4 } else { allowed };
        let mut windows: Vec<(u32, Rect)> = (self.unfinished().into_iter())
            .map(|id| (id, self.job(id, 2 + 2 * level).area))
            .filter(|&(_, area)| fits(area, for_windows) && (!is_small || 3 * area.area() <= board.area()))
            .collect();
        shuffle(&mut fastrand::Rng::with_seed(self.plan.seed ^ u64::from(level)), &mut windows);
        let (started, share) = (self.serial_expansions, for_windows / windows.len().clamp(1, 2) as u64);
        for (id, area) in windows {
            let left = for_windows.saturating_sub(self.serial_expansions - started);
            if left < share / 2 || self.monitor.poll() {
                break;
            }
            if !self.tracks[id as usize].unrouted(&self.board.signals[id as usize]).is_empty() {
                self.solve(area, left.min(share), level);
            }
        }
        if is_small && self.missing > 0 && !self.is_proved_best() && !self.monitor.poll() {
            self.solve(board, allowed, level);
        }
    }

    fn with_task<T>(&self, area: Rect, action: impl FnOnce(Window<'_>, Task) -> T) -> T {
        let reach = area.grown(self.board.rules.clearance);
        let present = (0..).zip(&self.extents).filter(|(_, extent)| extent.meets(reach)).map(|(id, _)| id);
        self.in_window(&Plot { area, jobs: Vec::new(), present: present.collect() }, false, |mut window| {
            let task = window.pose();
            action(window, task)
        })
    }

    fn solve(&mut self, area: Rect, work: u64, level: u32) {
        let limits = Limits { work, seed: self.plan.seed.wrapping_add(level.into()), monitor: self.monitor };
        let (changes, answers, is_whole) = self.with_task(area, |mut window, task| {
            let mut answers = self.pursue(&task, limits);
            let best = answers.iter_mut().rev().flatten().find_map(|answer| answer.solution.take());
            let changes = best.map(|solution| {
                window.adopt(&task, solution);
                window.finish()
            });
            (changes.unwrap_or_default(), answers, task.is_whole)
        });
        let posing = area.area() * self.board.layer_count() as u64 + self.extents.len() as u64 / 8;
        self.merge(vec![changes]);
        self.charge([posing]);
        for heat in answers {
            self.charge(heat.iter().map(|answer| answer.work));
            for answer in heat.into_iter().filter(|_| is_whole) {
                self.is_proved_best |= answer.is_best;
                self.is_proved_short |= answer.is_refuted;
                self.conflicts.extend(answer.conflicts);
            }
        }
    }

    /// Where no routing has more nets, finds a few that each missing one cannot be routed with.
    pub(super) fn find_conflicts(&mut self) {
        if !self.is_proved_best || self.missing == 0 || self.monitor.poll() {
            return;
        }
        let (conflicts, work) = self.with_task(self.board.area, |_, task| {
            let work = CONFLICT_WORK + task.least_work();
            let limits = Limits { work, seed: self.plan.seed, monitor: self.monitor };
            if task.is_whole && task.has_prospects() { task.conflicts(limits) } else { Default::default() }
        });
        self.conflicts.extend(conflicts);
        self.charge([work]);
    }

    /// Races the goals in heats. A goal that is refuted early leaves its lane to the next.
    fn pursue(&self, task: &Task, mut limits: Limits<'_>) -> Vec<Vec<Answer>> {
        if !task.has_prospects() {
            return vec![vec![Answer { is_best: true, ..Answer::default() }]];
        }
        let mut goals = task.goals();
        goals.retain(|&goal| goal == Goal::More || !task.is_whole || !self.is_proved_short);
        let mut heats = Vec::new();
        while !goals.is_empty() && task.least_work() <= writable(limits.work) {
            let lanes: Vec<Goal> = goals.drain(..LANES.min(goals.len())).collect();
            let answers = task.race(&lanes, limits);
            let spent = answers.iter().filter(|answer| answer.is_refuted).map(|answer| answer.work).min();
            let is_met = answers.iter().any(|answer| answer.solution.is_some());
            limits.work = limits.work.saturating_sub(spent.filter(|_| !is_met).unwrap_or(u64::MAX));
            heats.push(answers);
        }
        heats
    }

    /// Counts work that was done side by side.
    fn charge(&mut self, lanes: impl IntoIterator<Item = u64>) {
        let work = |expansions| Changes { tracks: Vec::new(), work: Work { expansions, ..Work::default() } };
        self.merge(lanes.into_iter().map(work).collect());
    }
}

/// The most that may go into writing a formula down, out of `work`.
fn writable(work: u64) -> u64 {
    (work / 2).min(MOST_WRITING)
}
