//! What a strategy lets a new path do to the wires in its way, and what came of it.

use std::collections::VecDeque;

use super::maze::FROZEN;
use crate::rules::STEP;
use crate::window::{Slot, Window, owner};

/// The default lets no wire be ripped up.
pub(crate) struct RipUp {
    /// The price of ripping up each owner's wire.
    fees: Vec<u32>,
    /// What an estimate takes each of those to be.
    pub least_fee: u32,
    /// The cells that a wire first loses on each side of a conflict.
    pub slack: u32,
    pub history: History,
    /// The members that have lost wire since this was last emptied.
    pub victims: Vec<usize>,
}

impl Default for RipUp {
    fn default() -> Self {
        Self {
            fees: Vec::new(),
            least_fee: 0,
            slack: u32::MAX,
            history: History::default(),
            victims: Vec::new(),
        }
    }
}

impl RipUp {
    /// With the same fee for every member.
    pub fn new(window: &Window<'_>, fee: u32) -> Self {
        Self {
            fees: vec![fee; window.members.len() + 1],
            least_fee: if fee == FROZEN { 0 } else { fee },
            ..Self::default()
        }
    }

    pub fn fee(&mut self, member: usize) -> &mut u32 {
        &mut self.fees[owner(member) as usize]
    }

    pub(super) fn fees(&self) -> &[u32] {
        &self.fees
    }
}

/// The tolls that conflicts leave on cells.
///
/// They are forgotten, oldest first. Otherwise every cell of a crowded window grows dear, wires
/// wander, and each search floods.
#[derive(Default)]
pub(crate) struct History {
    /// The slots that were contested, oldest first.
    scars: VecDeque<u32>,
    toll: u16,
}

impl History {
    /// With `steps` as the toll of each conflict.
    pub fn new(steps: f32) -> Self {
        Self { scars: VecDeque::new(), toll: (steps * STEP as f32) as u16 }
    }

    /// Tolls wrap, so that each can be taken back. One that wraps is only a poor price.
    pub fn scar(&mut self, slots: &mut [Slot], at: usize) {
        if self.toll > 0 {
            slots[at].toll = slots[at].toll.wrapping_add(self.toll);
            self.scars.push_back(at as u32);
        }
    }

    pub fn len(&self) -> usize {
        self.scars.len()
    }

    /// Forgets all but the latest scars.
    pub fn keep(&mut self, slots: &mut [Slot], latest: usize) {
        for at in self.scars.drain(..self.scars.len().saturating_sub(latest)) {
            slots[at as usize].toll = slots[at as usize].toll.wrapping_sub(self.toll);
        }
    }
}
