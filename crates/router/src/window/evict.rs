//! Rip-up and reroute by eviction with history. The window is legal after every step.
//!
//! A wire may run over another for a fee. The other is ripped up and queued, its fee grows, and
//! each contested cell costs more for a while.

use std::collections::VecDeque;

use super::connect::Failure;
use super::{FROZEN, Member, STEP, Style, Window, owner};

/// The fee, in steps, of a wire that should move only if it must.
const KEPT_FEE: f32 = 64.0;
/// The fewest turns after which fees ease.
const LEAST_CALM: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Eviction {
    pub style: Style,
    /// The first fee for a wire, in steps.
    pub fee: f32,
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

impl Window<'_> {
    /// Routes `first` in order and then their victims, until none is left or no more is gained.
    /// Returns whether none is left.
    pub fn settle(&mut self, first: impl IntoIterator<Item = usize>, eviction: &Eviction) -> bool {
        self.set_fees(eviction);
        self.work_through(first, eviction)
    }

    pub fn set_fees(&mut self, eviction: &Eviction) {
        (0..self.members.len()).for_each(|member| self.set_fee(member, eviction));
    }

    fn work_through(&mut self, first: impl IntoIterator<Item = usize>, eviction: &Eviction) -> bool {
        self.slack = eviction.slack;
        self.history.restart(&mut self.raster.slots, eviction.history);
        let mut queue: VecDeque<usize> = first.into_iter().collect();
        let mut is_queued = vec![false; self.members.len()];
        queue.retain(|&member| !std::mem::replace(&mut is_queued[member], true));
        let memory = eviction.memory.map(|share| (self.bulk() as f32 * share) as usize);
        let calm = (self.members.len() * 4 / 3).max(LEAST_CALM) as u64;
        let mut best = self.shortfall().clone();
        let mut reported = best.total();
        // The turn and the work at the last gain.
        let mut gained = (0, self.work.expansions);
        for turn in 1_u64.. {
            let Some(member) = queue.pop_front() else { return true };
            is_queued[member] = false;
            let Patience { turns, work } = eviction.patience;
            let is_stuck = turn - gained.0 > turns && self.work.expansions - gained.1 >= work;
            if is_stuck || self.should_stop() || self.take_turn(member, eviction) == Err(Failure::Stopped) {
                break;
            }
            while let Some(victim) = self.victims.pop() {
                self.set_fee(victim, eviction);
                self.edit(victim).margin += 1;
                if self.members[victim].inside && !std::mem::replace(&mut is_queued[victim], true) {
                    queue.push_back(victim);
                }
            }
            if let Some(memory) = memory {
                self.history.keep(&mut self.raster.slots, memory);
                if turn % calm == 0 {
                    self.ease_fees(eviction);
                }
            }
            let now = self.shortfall().clone();
            if now < best {
                gained = (turn, self.work.expansions);
            }
            if now <= best {
                best = now;
                self.checkpoint();
                let missing = best.total();
                if eviction.reports {
                    self.monitor.add_routed((std::mem::replace(&mut reported, missing) - missing).into());
                }
            }
        }
        self.victims.clear();
        self.rollback();
        false
    }

    /// Tries for one member, and keeps the outcome only if no more nets are missing than before.
    /// The fees must have been set.
    pub fn attempt(&mut self, member: usize, eviction: &Eviction) {
        self.checkpoint();
        if self.work_through([member], eviction) {
            // What followed the best state can only have given nets up.
            self.rollback();
        }
        self.work.expansions += 1 + self.members.len() as u64 / 64;
    }

    fn take_turn(&mut self, member: usize, eviction: &Eviction) -> Result<(), Failure> {
        let Member { signal, track, .. } = &self.members[member];
        if track.stress(signal) > eviction.limit || track.blame / signal.branches() > eviction.blame {
            self.abandon(member);
            return Ok(());
        }
        let outcome = self.connect(member, eviction.style);
        if !self.victims.is_empty() {
            self.edit(member).blame += self.victims.len() as u32;
        }
        outcome
    }

    fn ease_fees(&mut self, eviction: &Eviction) {
        for member in 0..self.members.len() {
            let evictions = self.members[member].track.evictions;
            // A limit on rip-ups is a promise, so under one they are never forgotten.
            if evictions > 0 && eviction.limit == u32::MAX {
                self.edit(member).evictions -= evictions.div_ceil(4);
                self.set_fee(member, eviction);
            }
        }
    }

    fn set_fee(&mut self, member: usize, eviction: &Eviction) {
        let Member { signal, track, inside, .. } = &self.members[member];
        let stress = track.stress(signal);
        let grown = if stress == 0 { 1.0 } else { power(1.0 + stress as f32, eviction.growth) };
        let steps = if track.kept { KEPT_FEE } else { eviction.fee * grown };
        // Ripping up a wire must not be cheaper than crossing it.
        let floor =
            if self.board.allows_crossings() { 2 * self.prices.crossing + 2 * self.prices.bend } else { 0 };
        let fee = ((steps * STEP as f32) as u32).min(1 << 30) + floor as u32;
        self.fees[owner(member) as usize] = if *inside || eviction.evicts_outsiders { fee } else { FROZEN };
    }
}

/// `base` to a power in halves, by operations that round alike on every platform.
fn power(base: f32, exponent: f32) -> f32 {
    (0..(exponent * 2.0) as u32).fold(1.0, |product, _| product * base.sqrt())
}
