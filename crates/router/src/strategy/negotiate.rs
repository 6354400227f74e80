//! Negotiated congestion: wires overlap for a price, and history pushes them apart.

use crate::base::Rect;
use crate::connect::{History, Manner, RipUp, Worker, connect};
use crate::rules::{RuleSet, STEP};
use crate::window::{Member, Raster, Window, cut, owner};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Negotiation {
    pub manner: Manner,
    /// The price of sharing a cell with one wire, in steps.
    pub present: f32,
    /// What each conflict adds to a cell's price, in steps.
    pub history: f32,
    /// Each round forgets one conflict in this many.
    pub memory: usize,
    /// The cells that a wire loses on each side of a conflict.
    pub slack: u32,
    /// A wire that has been ripped up this often stays where it is.
    pub limit: u32,
}

/// The wires that float over the window: they own no slots, and only raise their tolls.
struct Crowd {
    /// For each slot, the number of wires that one there would conflict with.
    loads: Vec<u16>,
    toll: u16,
    history: History,
}

/// A search pays one toll a cell, which cannot tell a wire that crosses from one that turns.
pub(crate) fn can_negotiate(rules: &RuleSet) -> bool {
    !rules.footprint.is_crossable
}

/// Reroutes `players` until none overlaps or the budget is spent, and then cuts what still
/// overlaps. No player has a locked wire.
pub(crate) fn negotiate<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    players: &[usize],
    terms: &Negotiation,
) {
    let (lattice, toll) = (window.raster.lattice, (terms.present * STEP as f32) as u16);
    let mut crowd =
        Crowd { loads: vec![0; window.raster.slots.len()], toll, history: History::new(terms.history) };
    players.iter().for_each(|&player| crowd.float(window, player));
    let mut is_calm = false;
    while !is_calm {
        is_calm = true;
        for &player in players {
            crowd.press(window, player, -1);
            let Member { signal, wire, .. } = &window.members[player];
            let may_move = wire.rip_ups / signal.branches() < terms.limit;
            if (crowd.scar(window, worker, player) || window.is_pending(player))
                && may_move
                && !worker.should_stop()
            {
                is_calm = false;
                window.lay(player);
                cut(window, player, Rect::EVERYWHERE, terms.slack, |_, at| crowd.loads[lattice.cell(at)] > 0);
                let wire = window.edit(player);
                (wire.margin, wire.rip_ups) = (wire.margin + 1, wire.rip_ups + 1);
                // A player that is stopped is left pending, as one that is cut below.
                let _ = connect(window, worker, &mut RipUp::default(), player, terms.manner);
            }
            crowd.float(window, player);
        }
        let scars = crowd.history.len();
        crowd.history.keep(&mut window.raster.slots, scars - scars / terms.memory);
    }
    crowd.history.keep(&mut window.raster.slots, 0);
    for &player in players {
        crowd.press(window, player, -1);
        cut(window, player, Rect::EVERYWHERE, terms.slack, |slot, _| slot.is_foreign(owner(player)));
        window.lay(player);
    }
    window.checkpoint();
}

impl Crowd {
    /// Scars the cells at which a player that is out of the crowd meets it. Tells whether there are any.
    fn scar(&mut self, window: &mut Window<'_>, worker: &mut Worker<'_>, player: usize) -> bool {
        let (lattice, mut overlaps) = (window.raster.lattice, false);
        for branch in &window.members[player].wire.wiring.branches {
            worker.charge(1 + branch.cells.len() as u64 / 8);
            for at in branch.cells.iter().map(|&cell| lattice.cell(cell)).filter(|&at| self.loads[at] > 0) {
                overlaps = true;
                self.history.scar(&mut window.raster.slots, at);
            }
        }
        overlaps
    }

    /// Adds a player's wire to the crowd, or with a `change` of -1 takes it away.
    fn press(&mut self, window: &mut Window<'_>, player: usize, change: i16) {
        let (toll, Raster { slots, lattice, .. }) =
            (self.toll.wrapping_mul(change as u16), &mut window.raster);
        for branch in &window.members[player].wire.wiring.branches {
            lattice.cover(&branch.cells, lattice.reach, |at, _| {
                self.loads[at] = self.loads[at].wrapping_add_signed(change);
                slots[at].toll = slots[at].toll.wrapping_add(toll);
            });
        }
    }

    fn float(&mut self, window: &mut Window<'_>, player: usize) {
        for branch in &window.members[player].wire.wiring.branches {
            window.raster.lift(&branch.cells, owner(player));
        }
        self.press(window, player, 1);
    }
}
