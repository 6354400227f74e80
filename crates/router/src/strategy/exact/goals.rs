//! Tries a task's goals side by side. The one that needs the least work wins, on any number of threads.

use batsat::Lit;
use blockroute_core::{Monitor, race};
use tiny_sort::stable::sort_by_key;

use super::formula::{Formula, Goal};
use super::sat::Sat;
use super::task::Task;
use crate::geometry::Point;
use crate::rules::Footprint;
use crate::tuning::sat::CLAUSE_WORK;

/// For each want, its strands.
pub(crate) type Solution = Vec<Vec<Vec<Point>>>;

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    /// The work allowed for each goal.
    pub work: u64,
    pub seed: u64,
    pub monitor: &'a Monitor<'a>,
}

/// What came of one goal.
#[derive(Default)]
pub(crate) struct Answer {
    /// One with more nets than have a wire now.
    pub solution: Option<Solution>,
    /// No solution is better than that, or without one, than the present wires.
    pub is_best: bool,
    /// The goal cannot be met.
    pub is_refuted: bool,
    /// Sets of nets that no solution has all of.
    pub conflicts: Vec<Vec<u32>>,
    pub work: u64,
}

impl Task {
    /// The work of writing one formula down.
    pub fn least_work(&self) -> u64 {
        self.clauses() * CLAUSE_WORK
    }

    /// The goals that are worth a try, the most promising first.
    pub fn goals(&self) -> Vec<Goal> {
        let can_fill = self.is_whole && self.overlays() == 1 && self.rules.footprint == Footprint::CELL;
        [Goal::Fill, Goal::All, Goal::More][usize::from(!can_fill)..].to_vec()
    }

    /// Each goal's answer, as it stood when the first was met.
    pub fn answer(&self, goals: &[Goal], limits: Limits<'_>) -> Vec<Answer> {
        let (mut answers, limit) = race(0..goals.len() as u32, |number, record| {
            let stop = |work: u64| work > limits.work || work >= record.limit() || limits.monitor.poll();
            let goal = goals[number as usize];
            let answer = self.pursue(goal, Formula::new(self, goal, Sat::new(limits.seed, &stop)));
            if answer.is_best {
                record.finish(answer.work);
            }
            answer
        });
        // How far the losers came depends on timing, so nothing of theirs is kept.
        let finish = limit - 1;
        if let Some(winner) = answers.iter().position(|answer| answer.is_best && answer.work == finish) {
            for (_, answer) in answers.iter_mut().enumerate().filter(|(at, _)| *at != winner) {
                *answer = Answer { work: answer.work.min(finish).min(limits.work), ..Answer::default() };
            }
        }
        answers
    }

    fn pursue(&self, goal: Goal, mut formula: Formula<'_>) -> Answer {
        let mut answer = Answer::default();
        if goal == Goal::More {
            self.improve(&mut formula, &mut answer);
        } else if let Some(is_met) =
            formula.sat.solve_with_most(if goal == Goal::Fill { &formula.used } else { &[] })
        {
            answer.solution = is_met.then(|| formula.wires());
            (answer.is_best, answer.is_refuted) = (is_met, !is_met);
            answer.conflicts.extend((!is_met).then(|| self.nets()));
        }
        Answer { work: formula.sat.work(), ..answer }
    }

    /// Lowers the count of missing nets at each priority in turn, until it can go no lower.
    fn improve(&self, formula: &mut Formula<'_>, answer: &mut Answer) -> Option<()> {
        let granted = formula.granted.clone();
        let mut has_wire: Vec<bool> = self.wants.iter().map(|want| want.is_routed).collect();
        for (want, &granted) in self.wants.iter().zip(&granted) {
            formula.sat.add([granted, formula.sat.constant(want.stretch.is_none())]);
        }
        let mut by_rank: Vec<usize> = (0..self.wants.len()).collect();
        sort_by_key(&mut by_rank, |&want| self.wants[want].rank);
        for peers in by_rank.chunk_by(|&a, &b| self.wants[a].rank == self.wants[b].rank) {
            let missing = |has_wire: &[bool]| peers.iter().filter(|&&want| !has_wire[want]).count();
            let denied: Vec<Lit> = peers.iter().map(|&want| !granted[want]).collect();
            let more_than = formula.sat.count(&denied, missing(&has_wire) + 1);
            while let Some(fewer) = missing(&has_wire).checked_sub(1)
                && formula.sat.solve(&[!more_than[fewer]])?
            {
                has_wire = granted.iter().map(|&granted| formula.sat.holds(granted)).collect();
                answer.solution = Some(formula.wires());
            }
            formula.sat.add([!more_than[missing(&has_wire)]]);
        }
        answer.is_best = true;
        Some(())
    }

    /// A few nets that cannot all be routed for each net without a wire, as far as the work allows,
    /// and the work done.
    pub fn conflicts(&self, limits: Limits<'_>) -> (Vec<Vec<u32>>, u64) {
        let stop = |work: u64| work > limits.work || limits.monitor.poll();
        let Formula { mut sat, granted, .. } = Formula::new(self, Goal::More, Sat::new(limits.seed, &stop));
        let (routed, missing): (Vec<usize>, Vec<usize>) =
            (0..self.wants.len()).partition(|&want| self.wants[want].is_routed);
        let conflicts = missing.into_iter().filter_map(|want| {
            // Those of `others` that have a part in ruling the want out, if they do.
            let mut blamed = |others: Vec<usize>| {
                let assumed: Vec<Lit> = others.iter().chain([&want]).map(|&want| granted[want]).collect();
                let is_met = sat.solve(&assumed)?;
                Some((!is_met).then(|| others.into_iter().filter(|&it| sat.is_blamed(granted[it])).collect()))
            };
            // Each of the first `needed` others has been shown to matter.
            let (mut others, mut needed): (Vec<usize>, _) = (blamed(routed.clone())??, 0);
            while needed < others.len() {
                match blamed([&others[..needed], &others[needed + 1..]].concat()) {
                    Some(Some(fewer)) => others = fewer,
                    Some(None) => needed += 1,
                    None => break,
                }
            }
            Some(others.into_iter().chain([want]).map(|want| self.wants[want].index).collect())
        });
        (conflicts.collect(), sat.work())
    }
}
