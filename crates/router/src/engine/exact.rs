//! The last resort: a SAT solver on a small board, or on windows round the unfinished signals.

use blockroute_core::shuffle;

use super::run::{Run, Update};
use crate::geometry::Rect;
use crate::global::Plot;
use crate::rules::Footprint;
use crate::search::Worker;
use crate::strategy::{Answer, Goal, Limits, Task, adopt, pose};
use crate::tuning::exact::{CELL_WORK, CONFLICT_WORK, MOST_WRITING, SIDE_BY_SIDE, WORK};
use crate::window::{Guard, Window};

/// Routes more nets if it can. Each level allows three times the work of the one before.
pub(super) fn solve_exactly(run: &mut Run<'_>, level: u32) {
    let allowed = WORK * 3_u64.pow(level.min(20));
    let fits =
        |area: Rect, work: u64| area.area() * run.board.layer_count() as u64 * CELL_WORK <= writable(work);
    let (board, is_small) = (run.board.area, fits(run.board.area, allowed));
    let for_windows = if is_small { allowed / 4 } else { allowed };
    let mut windows: Vec<(u32, Rect)> = (run.unfinished().into_iter())
        .map(|id| (id, run.job(id, 2 + 2 * level).area))
        .filter(|&(_, area)| fits(area, for_windows) && (!is_small || 3 * area.area() <= board.area()))
        .collect();
    shuffle(&mut fastrand::Rng::with_seed(run.terms.seed ^ u64::from(level)), &mut windows);
    let (started, share) = (run.serial_expansions, for_windows / windows.len().clamp(1, 2) as u64);
    for (id, area) in windows {
        let left = for_windows.saturating_sub(run.serial_expansions - started);
        if left < share / 2 || run.monitor.poll() {
            break;
        }
        if !run.wires[id as usize].unrouted(&run.board.signals[id as usize]).is_empty() {
            solve_area(run, area, left.min(share), level);
        }
    }
    if is_small && run.missing > 0 && !run.is_proved_best && !run.monitor.poll() {
        solve_area(run, board, allowed, level);
    }
}

fn with_task<T>(
    run: &Run<'_>,
    area: Rect,
    action: impl for<'w> FnOnce(&mut Window<'w>, &mut Worker<'w>, Task) -> T,
) -> Option<(T, Update)> {
    let reach = area.grown(Footprint::of(run.board).reach);
    let present = (0..).zip(&run.extents).filter(|(_, extent)| extent.meets(reach)).map(|(id, _)| id);
    let plot = Plot { area, jobs: Vec::new(), present: present.collect() };
    run.in_window(&plot, Guard::Nothing, None, |window, worker, _| {
        let task = pose(window);
        action(window, worker, task)
    })
}

fn solve_area(run: &mut Run<'_>, area: Rect, work: u64, level: u32) {
    let limits = Limits { work, seed: run.terms.seed.wrapping_add(level.into()), monitor: run.monitor };
    let outcome = with_task(run, area, |window, worker, task| {
        let mut answers = pursue(run, &task, limits);
        let best = answers.iter_mut().rev().flatten().find_map(|answer| answer.solution.take());
        (best.map(|solution| adopt(window, worker, &task, solution)).is_some(), answers, task.is_whole)
    });
    let Some(((is_adopted, answers, is_whole), update)) = outcome else { return };
    let posing = area.area() * run.board.layer_count() as u64 + run.extents.len() as u64 / 8;
    run.merge(Vec::from_iter(is_adopted.then_some(update)));
    run.charge([posing]);
    for level in answers {
        run.charge(level.iter().map(|answer| answer.work));
        for answer in level.into_iter().filter(|_| is_whole) {
            run.is_proved_best |= answer.is_best;
            run.is_proved_short |= answer.is_refuted;
            run.conflicts.extend(answer.conflicts);
        }
    }
}

/// Where no routing has more nets, finds a few that each missing one cannot be routed with.
pub(super) fn find_conflicts(run: &mut Run<'_>) {
    if !run.is_proved_best || run.missing == 0 || run.monitor.poll() {
        return;
    }
    let outcome = with_task(run, run.board.area, |_, _, task| {
        let work = CONFLICT_WORK + task.least_work();
        let limits = Limits { work, seed: run.terms.seed, monitor: run.monitor };
        if task.is_whole && task.has_prospects() { task.conflicts(limits) } else { Default::default() }
    });
    let ((conflicts, work), _) = outcome.unwrap_or_default();
    run.conflicts.extend(conflicts);
    run.charge([work]);
}

/// Races the goals a few at a time. A goal that is refuted early leaves its place to the next.
fn pursue(run: &Run<'_>, task: &Task, mut limits: Limits<'_>) -> Vec<Vec<Answer>> {
    if !task.has_prospects() {
        return vec![vec![Answer { is_best: true, ..Answer::default() }]];
    }
    let mut goals = task.goals();
    goals.retain(|&goal| goal == Goal::More || !task.is_whole || !run.is_proved_short);
    let mut heats = Vec::new();
    while !goals.is_empty() && task.least_work() <= writable(limits.work) {
        let racing: Vec<Goal> = goals.drain(..SIDE_BY_SIDE.min(goals.len())).collect();
        let answers = task.answer(&racing, limits);
        let spent = answers.iter().filter(|answer| answer.is_refuted).map(|answer| answer.work).min();
        let is_met = answers.iter().any(|answer| answer.solution.is_some());
        limits.work = limits.work.saturating_sub(spent.filter(|_| !is_met).unwrap_or(u64::MAX));
        heats.push(answers);
    }
    heats
}

/// The most that may go into writing a formula down, out of `work`.
fn writable(work: u64) -> u64 {
    (work / 2).min(MOST_WRITING)
}
