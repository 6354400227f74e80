//! The tolls that conflicts leave on cells.
//!
//! They are forgotten, oldest first. Otherwise every cell of a crowded window grows dear, wires
//! wander, and each search floods.

use std::collections::VecDeque;

use super::prices::STEP;
use super::raster::Slot;

#[derive(Default)]
pub(super) struct History {
    /// The slots that were contested, oldest first.
    scars: VecDeque<u32>,
    toll: u16,
}

impl History {
    /// Starts afresh, with `steps` as the toll of each conflict.
    pub fn restart(&mut self, slots: &mut [Slot], steps: f32) {
        self.keep(slots, 0);
        self.toll = (steps * STEP as f32) as u16;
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
