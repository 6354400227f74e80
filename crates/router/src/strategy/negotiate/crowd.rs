//! The wires that float over a window: they own no slots, and only raise their tolls.

use crate::geometry::{Point, Rect};
use crate::rules::{RuleSet, STEP};
use crate::search::{History, Worker};
use crate::window::{Raster, Window, cut, owner};

pub(super) struct Crowd<'p> {
    /// None has a locked wire.
    players: &'p [usize],
    /// For each slot, the number of wires that one there would conflict with.
    loads: Vec<u16>,
    toll: u16,
    history: History,
}

/// A search pays one toll a cell, which cannot tell a wire that crosses from one that turns.
pub(crate) fn can_negotiate(rules: &RuleSet) -> bool {
    !rules.footprint.is_crossable
}

impl<'p> Crowd<'p> {
    /// Sharing a cell with one wire costs `present` steps, and each conflict adds `history` to its price.
    pub fn new(window: &mut Window<'_>, players: &'p [usize], present: f32, history: f32) -> Self {
        let (loads, toll) = (vec![0; window.raster.slots.len()], (present * STEP as f32) as u16);
        let mut crowd = Self { players, loads, toll, history: History::new(history) };
        players.iter().for_each(|&player| crowd.float(window, player));
        crowd
    }

    pub fn set_present(&mut self, window: &mut Window<'_>, present: f32) {
        let toll = (present * STEP as f32) as u16;
        if toll != self.toll {
            self.players.iter().for_each(|&player| self.press(window, player, -1));
            self.toll = toll;
            self.players.iter().for_each(|&player| self.press(window, player, 1));
        }
    }

    /// Takes a player out, and scars the cells at which it meets the others. Tells whether there are any.
    pub fn single_out(&mut self, window: &mut Window<'_>, worker: &mut Worker<'_>, player: usize) -> bool {
        self.press(window, player, -1);
        let (lattice, mut overlaps) = (window.raster.lattice, false);
        for branch in &window.members[player].wire.wiring.branches {
            worker.charge(1 + branch.path.len() as u64 / 8);
            let mut meet = |at: usize| {
                if self.loads[at] > 0 {
                    overlaps = true;
                    self.history.scar(&mut window.raster.slots, at);
                }
            };
            meet(lattice.cell(branch.tip(0)));
            branch.path.legs().for_each(|leg| lattice.along(leg).for_each(&mut meet));
        }
        overlaps
    }

    /// Cuts a player that is singled out where it meets the others, and `slack` cells to each side.
    pub fn cut_conflicts(&self, window: &mut Window<'_>, player: usize, slack: u32) {
        let lattice = window.raster.lattice;
        window.lay(player);
        cut(window, player, Rect::EVERYWHERE, slack, |_, at: Point| self.loads[lattice.cell(at)] > 0);
    }

    pub fn float(&mut self, window: &mut Window<'_>, player: usize) {
        for branch in &window.members[player].wire.wiring.branches {
            window.raster.lift(&branch.path, owner(player));
        }
        self.press(window, player, 1);
    }

    /// Forgets the oldest conflicts, one in `memory`.
    pub fn forget(&mut self, window: &mut Window<'_>, memory: usize) {
        let scars = self.history.len();
        self.history.keep(&mut window.raster.slots, scars - scars / memory);
    }

    /// Lays the players in turn, each cut where it overlaps an earlier one.
    pub fn land(mut self, window: &mut Window<'_>, slack: u32) {
        self.history.keep(&mut window.raster.slots, 0);
        for &player in self.players {
            self.press(window, player, -1);
            cut(window, player, Rect::EVERYWHERE, slack, |slot, _| slot.is_foreign(owner(player)));
            window.lay(player);
        }
        window.checkpoint();
    }

    /// Adds a player's wire to the crowd, or with a `change` of -1 takes it away.
    fn press(&mut self, window: &mut Window<'_>, player: usize, change: i16) {
        let (toll, Raster { slots, lattice, .. }) =
            (self.toll.wrapping_mul(change as u16), &mut window.raster);
        for branch in &window.members[player].wire.wiring.branches {
            lattice.cover(&branch.path, lattice.reach, |at, _, _| {
                self.loads[at] = self.loads[at].wrapping_add_signed(change);
                slots[at].toll = slots[at].toll.wrapping_add(toll);
            });
        }
    }
}
