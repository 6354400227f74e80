//! Rip-up and reroute by eviction with history. The window is legal after every step.
//!
//! A wire may run over another for a fee. The other is ripped up and queued, its fee grows, and
//! each contested cell costs more for a while.

use std::collections::VecDeque;

use crate::rules::STEP;
use crate::search::{FROZEN, History, Manner, RipUp, Setback, Worker, connect};
use crate::tuning::repair::LEAST_CALM;
use crate::window::{Member, Window};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Eviction {
    pub manner: Manner,
    /// The first fee for a wire, in steps.
    pub fee: f32,
    /// The fee of a wire that should move only if it must.
    pub kept_fee: f32,
    /// The power of its evictions by which a wire's fee grows.
    pub growth: f32,
    /// What each conflict adds to a cell's price, in steps.
    pub history: f32,
    /// The cells that a wire first loses on each side of a conflict.
    pub slack: u32,
    /// How many conflicts are remembered, for each cell of wire. With `None` all are, and fees
    /// never ease.
    pub memory: Option<f32>,
    /// A signal is given up when its wire has been ripped up more often than this.
    pub limit: u32,
    /// The same for the wires that it rips up, which singles out a net that does not fit.
    pub blame: u32,
    pub patience: Patience,
    /// Whether wires that reach out of the window may be ripped up, to be routed in another.
    pub evicts_outsiders: bool,
    /// Whether progress counts towards the run's, as it does not in a candidate that may lose.
    pub reports: bool,
}

/// The best state so far is restored after this many turns and this much work without a gain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    pub turns: u64,
    pub work: u64,
}

/// The fees that have been set for a window's wires.
pub(crate) struct Evictor {
    terms: Eviction,
    rip_up: RipUp,
}

impl Evictor {
    pub fn new(window: &Window<'_>, terms: &Eviction) -> Self {
        let mut evictor = Self { terms: *terms, rip_up: RipUp::new(window, FROZEN) };
        (evictor.rip_up.slack, evictor.rip_up.history) = (terms.slack, History::new(terms.history));
        evictor.rip_up.least_fee = (terms.fee * STEP as f32) as u32 + window.rules.way_round() as u32;
        (0..window.members.len()).for_each(|member| evictor.set_fee(window, member));
        evictor
    }

    /// Routes `first` in order and then their victims, until none is left or no more is gained.
    /// Returns whether none is left.
    pub fn settle<'a>(
        &mut self,
        window: &mut Window<'a>,
        worker: &mut Worker<'a>,
        first: impl IntoIterator<Item = usize>,
    ) -> bool {
        self.rip_up.history.keep(&mut window.raster.slots, 0);
        let mut queue: VecDeque<usize> = first.into_iter().collect();
        let mut is_queued = vec![false; window.members.len()];
        queue.retain(|&member| !std::mem::replace(&mut is_queued[member], true));
        let memory = self.terms.memory.map(|share| (window.bulk() as f32 * share) as usize);
        let calm = (window.members.len() * 4 / 3).max(LEAST_CALM) as u64;
        let mut best = window.shortfall().clone();
        let mut reported = best.total();
        // The turn and the work at the last gain.
        let mut gained = (0, worker.work.expansions);
        for turn in 1_u64.. {
            let Some(member) = queue.pop_front() else { return true };
            is_queued[member] = false;
            let Patience { turns, work } = self.terms.patience;
            let is_stuck = turn - gained.0 > turns && worker.work.expansions - gained.1 >= work;
            if is_stuck
                || worker.should_stop()
                || self.take_turn(window, worker, member) == Err(Setback::Stopped)
            {
                break;
            }
            while let Some(victim) = self.rip_up.victims.pop() {
                self.set_fee(window, victim);
                window.edit(victim).margin += 1;
                if window.members[victim].inside && !std::mem::replace(&mut is_queued[victim], true) {
                    queue.push_back(victim);
                }
            }
            if let Some(memory) = memory {
                self.rip_up.history.keep(&mut window.raster.slots, memory);
                if turn % calm == 0 {
                    self.ease_fees(window);
                }
            }
            let now = window.shortfall().clone();
            if now < best {
                gained = (turn, worker.work.expansions);
            }
            if now <= best {
                best = now;
                window.checkpoint();
                let missing = best.total();
                if self.terms.reports {
                    worker.monitor.add_routed((std::mem::replace(&mut reported, missing) - missing).into());
                }
            }
        }
        self.rip_up.victims.clear();
        window.rollback();
        false
    }

    fn take_turn<'a>(
        &mut self,
        window: &mut Window<'a>,
        worker: &mut Worker<'a>,
        member: usize,
    ) -> Result<(), Setback> {
        let Member { signal, wire, .. } = &window.members[member];
        if wire.rip_ups / signal.branches() > self.terms.limit
            || wire.blame / signal.branches() > self.terms.blame
        {
            window.abandon(member);
            return Ok(());
        }
        let outcome = connect(window, worker, &mut self.rip_up, member, self.terms.manner);
        if !self.rip_up.victims.is_empty() {
            window.edit(member).blame += self.rip_up.victims.len() as u32;
        }
        outcome
    }

    fn ease_fees(&mut self, window: &mut Window<'_>) {
        for member in 0..window.members.len() {
            let evictions = window.members[member].wire.evictions;
            if evictions > 0 {
                window.edit(member).evictions -= evictions.div_ceil(4);
                self.set_fee(window, member);
            }
        }
    }

    fn set_fee(&mut self, window: &Window<'_>, member: usize) {
        let Member { signal, wire, inside, .. } = &window.members[member];
        let stress = wire.stress(signal);
        let grown = if stress == 0 { 1.0 } else { power(1.0 + stress as f32, self.terms.growth) };
        let steps = if wire.kept { self.terms.kept_fee } else { self.terms.fee * grown };
        // Ripping up a wire must not be cheaper than crossing it.
        let fee = ((steps * STEP as f32) as u32).min(1 << 30) + window.rules.way_round() as u32;
        *self.rip_up.fee(member) = if *inside || self.terms.evicts_outsiders { fee } else { FROZEN };
    }
}

/// `base` to a power in halves, by operations that round alike on every platform.
fn power(base: f32, exponent: f32) -> f32 {
    (0..(exponent * 2.0) as u32).fold(1.0, |product, _| product * base.sqrt())
}
