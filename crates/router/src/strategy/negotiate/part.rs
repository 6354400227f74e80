//! Parts wires that are all expected to fit.

use super::crowd::Crowd;
use crate::search::{Manner, RipUp, Worker, connect};
use crate::window::{Member, Window};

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

/// Reroutes `players` until none overlaps or the budget is spent, and then cuts what still
/// overlaps. No player has a locked wire.
pub(crate) fn negotiate<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    players: &[usize],
    terms: &Negotiation,
) {
    let mut crowd = Crowd::new(window, players, terms.present, terms.history);
    let mut is_calm = false;
    while !is_calm {
        is_calm = true;
        for &player in players {
            let Member { signal, wire, .. } = &window.members[player];
            let may_move = wire.rip_ups / signal.branches() < terms.limit;
            if (crowd.single_out(window, worker, player) || window.is_pending(player))
                && may_move
                && !worker.should_stop()
            {
                is_calm = false;
                crowd.cut_conflicts(window, player, terms.slack);
                let wire = window.edit(player);
                (wire.margin, wire.rip_ups) = (wire.margin + 1, wire.rip_ups + 1);
                // A player that is stopped is left pending, as one that is cut on landing.
                let _ = connect(window, worker, &mut RipUp::default(), player, terms.manner);
            }
            crowd.float(window, player);
        }
        crowd.forget(window, terms.memory);
    }
    crowd.land(window, terms.slack);
}
