//! Negotiated congestion: wires overlap for a price, and history pushes them apart.

use super::raster::Slot;
use super::{STEP, Style, Window, owner};
use crate::geometry::Rect;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Negotiation {
    pub style: Style,
    /// The price of sharing a cell with one wire, in steps.
    pub present: f32,
    /// What each conflict adds to a cell's price, in steps.
    pub history: f32,
    /// Each round forgets one conflict in this many.
    pub memory: usize,
    /// The cells that a wire loses on each side of a conflict.
    pub slack: u32,
}

/// The wires that float over the window: they own no slots, and only raise their tolls.
struct Crowd {
    /// The number of wires on each slot.
    loads: Vec<u16>,
    toll: u16,
}

impl Window<'_> {
    /// A toll is paid for a wire's own slot alone, which tells all only where it claims no other.
    pub fn can_negotiate(&self) -> bool {
        self.board.rules.clearance == 0 && !self.board.allows_crossings()
    }

    /// Reroutes `players` until none overlaps or the budget is spent, and then cuts what still
    /// overlaps. No player has a locked wire.
    pub fn negotiate(&mut self, players: &[usize], terms: &Negotiation) {
        self.history.restart(&mut self.raster.slots, terms.history);
        let mut crowd =
            Crowd { loads: vec![0; self.raster.slots.len()], toll: (terms.present * STEP as f32) as u16 };
        players.iter().for_each(|&player| self.float(player, &mut crowd));
        let mut is_calm = false;
        while !is_calm {
            is_calm = true;
            for &player in players {
                if self.is_unsettled(player, &mut crowd) && !self.should_stop() {
                    is_calm = false;
                    self.ground(player);
                    self.cut(player, Rect::EVERYWHERE, terms.slack, |at, _, _| crowd.loads[at] > 0);
                    self.edit(player).margin += 1;
                    // A player that is stopped is left pending, as one that is cut below.
                    let _ = self.connect(player, terms.style);
                }
                self.float(player, &mut crowd);
            }
            let scars = self.history.len();
            self.history.keep(&mut self.raster.slots, scars - scars / terms.memory);
        }
        for &player in players {
            self.press(player, &mut crowd, -1);
            let is_taken = |_, slot: Slot, _| slot.owner != 0 && slot.owner != owner(player);
            self.cut(player, Rect::EVERYWHERE, terms.slack, is_taken);
            self.ground(player);
        }
        self.checkpoint();
    }

    /// Takes a player out of the crowd and scars what it shares. Tells whether it needs rerouting.
    fn is_unsettled(&mut self, player: usize, crowd: &mut Crowd) -> bool {
        self.press(player, crowd, -1);
        let (signal, track) = (self.members[player].signal, &self.members[player].track);
        let mut overlaps = false;
        for branch in &track.wiring.branches {
            self.work.expansions += 1 + branch.cells.len() as u64 / 8;
            self.raster.grid.claims(&branch.cells, |at, _| {
                if crowd.loads[at] > 0 {
                    overlaps = true;
                    self.history.scar(&mut self.raster.slots, at);
                }
            });
        }
        overlaps || !track.pending(signal).is_empty()
    }

    /// Adds a player's wire to the crowd, or with a `change` of -1 takes it away.
    fn press(&mut self, player: usize, crowd: &mut Crowd, change: i16) {
        let toll = crowd.toll.wrapping_mul(change as u16);
        for branch in &self.members[player].track.wiring.branches {
            self.raster.grid.claims(&branch.cells, |at, _| {
                crowd.loads[at] = crowd.loads[at].wrapping_add_signed(change);
                self.raster.slots[at].toll = self.raster.slots[at].toll.wrapping_add(toll);
            });
        }
    }

    fn float(&mut self, player: usize, crowd: &mut Crowd) {
        for branch in &self.members[player].track.wiring.branches {
            self.raster.lift(&branch.cells, owner(player));
        }
        self.press(player, crowd, 1);
    }

    fn ground(&mut self, player: usize) {
        for branch in &self.members[player].track.wiring.branches {
            self.raster.lay(&branch.cells, owner(player), 0);
        }
    }
}
