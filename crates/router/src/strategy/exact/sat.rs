//! The SAT solver, with a meter on its work.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};

use crate::tuning::sat::{ASK_EVERY, ASSIGNMENT_WORK, CLAUSE_WORK, CONFLICT_WORK, LEARNT_LITERAL_WORK};

/// Told the work so far, says whether to stop.
pub(super) type Stop<'a> = &'a dyn Fn(u64) -> bool;

struct Meter<'a> {
    work: Rc<Cell<u64>>,
    next_question: Cell<u64>,
    stop: Stop<'a>,
}

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.work.update(|work| work + CONFLICT_WORK + LEARNT_LITERAL_WORK * clause.len() as u64);
    }

    fn stop(&self) -> bool {
        let work = self.work.get();
        if work >= self.next_question.get() {
            if (self.stop)(work) {
                return true;
            }
            self.next_question.set(work + ASK_EVERY);
        }
        false
    }
}

/// A theory that only counts assignments, which the solver's callbacks cannot see.
struct Trail {
    work: Rc<Cell<u64>>,
    length: usize,
    /// The length at the start of each decision level.
    levels: Vec<usize>,
}

impl Theory for Trail {
    fn partial_check(&mut self, state: &mut TheoryArg<'_>) {
        let added = state.model().len().saturating_sub(self.length);
        self.work.update(|work| work + ASSIGNMENT_WORK * added as u64);
        self.length = state.model().len();
    }

    fn final_check(&mut self, _: &mut TheoryArg<'_>) {}

    fn create_level(&mut self) {
        self.levels.push(self.length);
    }

    fn pop_levels(&mut self, count: usize) {
        self.length = self.levels.drain(self.levels.len() - count..).next().unwrap_or(self.length);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        &[]
    }
}

pub(super) struct Sat<'a> {
    solver: Solver<Meter<'a>>,
    trail: Trail,
    clause: Vec<Lit>,
    /// Always true.
    pub yes: Lit,
}

impl<'a> Sat<'a> {
    pub fn new(seed: u64, stop: Stop<'a>) -> Self {
        let work = Rc::new(Cell::new(0));
        let options = SolverOpts { random_seed: (1 + seed % 1_000_003) as f64, ..SolverOpts::default() };
        let mut solver =
            Solver::new(options, Meter { work: work.clone(), next_question: Cell::new(0), stop });
        let yes = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![yes]);
        Self { solver, trail: Trail { work, length: 0, levels: Vec::new() }, clause: Vec::new(), yes }
    }

    pub fn work(&self) -> u64 {
        self.trail.work.get()
    }

    /// A new variable, which is tried false first.
    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.yes } else { !self.yes }
    }

    /// Requires one of `literals` to hold.
    pub fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        if !self.clause.contains(&self.yes) {
            self.trail.work.update(|work| work + CLAUSE_WORK);
            self.solver.add_clause_reuse(&mut self.clause);
        }
    }

    /// A literal that holds exactly when one of `literals` does.
    pub fn any(&mut self, literals: &[Lit]) -> Lit {
        let possible: Vec<Lit> = literals.iter().copied().filter(|&literal| literal != !self.yes).collect();
        match possible[..] {
            [] => !self.yes,
            [only] => only,
            _ if possible.contains(&self.yes) => self.yes,
            _ => {
                let any = self.fresh();
                possible.iter().for_each(|&literal| self.add([!literal, any]));
                self.add(possible.into_iter().chain([!any]));
                any
            }
        }
    }

    /// `limit` literals, of which number k must hold if more than k of `literals` do.
    pub fn count(&mut self, literals: &[Lit], limit: usize) -> Vec<Lit> {
        let mut more_than = vec![!self.yes; limit];
        for (seen, &literal) in literals.iter().enumerate() {
            for k in (0..limit.min(seen + 1)).rev() {
                let (now, one_fewer) = (self.fresh(), k.checked_sub(1).map_or(self.yes, |k| more_than[k]));
                self.add([!more_than[k], now]);
                self.add([!one_fewer, !literal, now]);
                more_than[k] = now;
            }
        }
        more_than
    }

    pub fn at_most_one(&mut self, literals: &[Lit]) {
        let mut earlier = !self.yes;
        for (at, &literal) in literals.iter().enumerate() {
            self.add([!earlier, !literal]);
            if at + 1 < literals.len() {
                earlier = self.any(&[earlier, literal]);
            }
        }
    }

    /// Whether the clauses can hold together with `assumed`, unless it was told to stop.
    pub fn solve(&mut self, assumed: &[Lit]) -> Option<bool> {
        let answer = self.solver.solve_limited_th(&mut self.trail, assumed);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// Like [`solve`](Self::solve), but gives up each of the `wishes` that has a part in a no.
    pub fn solve_with_most(&mut self, wishes: &[Lit]) -> Option<bool> {
        let mut wishes: Vec<Lit> = wishes.iter().copied().filter(|it| it.var() != self.yes.var()).collect();
        while !self.solve(&wishes)? {
            if wishes.extract_if(.., |&mut wish| self.is_blamed(wish)).count() == 0 {
                return Some(false);
            }
        }
        Some(true)
    }

    /// After a yes: whether the literal holds in the solution.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// After a no: whether the assumption had a part in it.
    pub fn is_blamed(&self, assumed: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumed.var())
    }
}
