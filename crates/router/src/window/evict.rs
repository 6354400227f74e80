//! Rip-up and reroute by eviction with history. The window is legal after every step.
//!
//! A wire may run over another for a fee. The other is ripped up and queued, its fee grows, and
//! each contested cell costs more from then on.

use std::collections::VecDeque;

use super::connect::Failure;
use super::{FROZEN, STEP, Style, Window, owner};

/// The fee, in steps, of a wire that should move only if it must.
const KEPT_FEE: f32 = 64.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Eviction {
    pub style: Style,
    /// The first fee for a wire, in steps.
    pub fee: f32,
    /// The power of its evictions by which a wire's fee grows.
    pub growth: f32,
    /// What each conflict adds to a cell's price, in steps.
    pub history: f32,
    /// A signal is given up when its wire has been ripped up more often than this.
    pub limit: u32,
    /// The number of turns without a gain after which the best state so far is restored.
    pub patience: u64,
    /// Whether wires that reach out of the window may be ripped up, to be routed in another.
    pub evicts_outsiders: bool,
    /// Whether progress counts towards the run's, as it does not in a candidate that may lose.
    pub reports: bool,
}

impl Window<'_> {
    /// Routes `first` in order and then their victims, until none is left or no more is gained.
    /// Returns whether none is left.
    pub fn settle(&mut self, first: impl IntoIterator<Item = usize>, eviction: &Eviction) -> bool {
        self.scar = (eviction.history * STEP as f32) as u16;
        (0..self.members.len()).for_each(|member| self.set_fee(member, eviction));
        let mut queue: VecDeque<usize> = first.into_iter().collect();
        let mut is_queued = vec![false; self.members.len()];
        queue.iter().for_each(|&member| is_queued[member] = true);
        let mut best = self.shortfall().clone();
        let (mut idle, mut reported) = (0, best.iter().sum::<i32>());
        let patience = eviction.patience + queue.len() as u64;
        while idle <= patience && !self.should_stop() {
            let Some(member) = queue.pop_front() else { return true };
            is_queued[member] = false;
            if self.members[member].track.stress(self.members[member].signal) > eviction.limit {
                self.abandon(member);
            } else if self.connect(member, eviction.style) == Err(Failure::Stopped) {
                break;
            }
            while let Some(victim) = self.victims.pop() {
                self.set_fee(victim, eviction);
                self.edit(victim).margin += crate::knob!("mg", 1.) as u32;
                if self.members[victim].inside && !std::mem::replace(&mut is_queued[victim], true) {
                    if crate::knob!("front", 0.) > 0. {
                        queue.push_front(victim);
                    } else {
                        queue.push_back(victim);
                    }
                }
            }
            let now = self.shortfall();
            idle = if *now < best { 0 } else { idle + 1 };
            if *now <= best {
                best.clone_from(now);
                self.checkpoint();
                let missing = best.iter().sum::<i32>();
                if eviction.reports {
                    self.monitor.add_routed((std::mem::replace(&mut reported, missing) - missing).into());
                }
            }
        }
        self.victims.clear();
        self.rollback();
        false
    }

    fn set_fee(&mut self, member: usize, eviction: &Eviction) {
        let super::Member { signal, track, inside, .. } = &self.members[member];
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
