//! Chooses which nets to leave out of a window that cannot hold them all.
//!
//! Every net is worth one prize. Tolls rise where wires meet, until those that take much of the
//! scarce room cost more than the prize and drop out. The prize is steered so that conflicts end with the work.

use blockroute_core::shuffle;
use blockroute_search::{Cost, MAX_COST};
use fastrand::Rng;

use super::crowd::Crowd;
use crate::rules::STEP;
use crate::search::{Manner, RipUp, Worker, connect};
use crate::window::Window;

/// A pair of figures holds at the start and at the end. Prices are in steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Auction {
    /// The expansions to spend.
    pub work: u64,
    /// What a cell is expected to cost, with its tolls.
    pub pace: f32,
    /// The price of sharing a cell with one wire.
    pub present: [f32; 2],
    /// What each conflict adds to a cell's price.
    pub history: f32,
    /// Each round forgets one conflict in this many.
    pub memory: usize,
    /// A net's worth before steering, over the expected price of one that only just gets in.
    pub prize: [f32; 2],
    /// The share of wires that should be in conflict, and how strongly a miss of that moves the prize.
    pub strife: [f32; 2],
    pub gain: f32,
    /// The chance in a round that a wire without a conflict is rerouted.
    pub stirring: f32,
    /// The chance at the start that a net which is out bids again. It falls to 0.
    pub retries: f32,
    /// The most rounds.
    pub limit: u32,
}

/// Those of `players` that lose are left pending. None has a locked wire.
pub(crate) fn auction<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    players: &[usize],
    terms: &Auction,
    random: &mut Rng,
) {
    let (pace, start) = (terms.pace * STEP as f32, (worker.work.expansions, worker.monitor.elapsed()));
    let mut unit = marginal_length(window, players).max(1) as f32 * pace;
    let mut crowd = Crowd::new(window, players, terms.present[0], terms.history);
    let mut order = players.to_vec();
    for _ in 0..terms.limit {
        let spent = (worker.work.expansions - start.0) as f32 / terms.work.max(1) as f32;
        let progress = worker.monitor.paced(start.1, spent);
        if progress >= 1.0 || worker.should_stop() {
            break;
        }
        crowd.set_present(window, between(terms.present, progress));
        let prize = unit * between(terms.prize, progress);
        shuffle(random, &mut order);
        let (mut wires, mut conflicts) = (0_usize, 0_usize);
        for &player in &order {
            let is_in = !window.members[player].wire.wiring.branches.is_empty();
            let chance = if is_in { terms.stirring } else { terms.retries * (1.0 - progress) };
            let overlaps = crowd.single_out(window, worker, player);
            (wires, conflicts) = (wires + usize::from(is_in), conflicts + usize::from(overlaps));
            if (overlaps || random.f32() < chance) && !worker.should_stop() {
                bid(window, worker, player, prize, pace);
            }
            crowd.float(window, player);
        }
        if (wires, conflicts) == (players.len(), 0) {
            break;
        }
        worker.charge(players.len() as u64);
        let strife = terms.strife[0] + (terms.strife[1] - terms.strife[0]) * progress;
        unit *= 1.0 + terms.gain * (strife - conflicts as f32 / wires.max(1) as f32);
        crowd.forget(window, terms.memory);
    }
    crowd.land(window, u32::MAX);
    players.iter().for_each(|&player| window.edit(player).revive());
    window.checkpoint();
}

/// Routes a player afresh, unless that costs more than its nets are worth.
fn bid<'a>(window: &mut Window<'a>, worker: &mut Worker<'a>, player: usize, prize: f32, pace: f32) {
    let signal = window.members[player].signal;
    let ceiling = (prize * signal.nets.len() as f32 / signal.branches() as f32) as Cost;
    window.rip(player);
    let (room, wire) = (window.area.span(), window.edit(player));
    wire.revive();
    // The ceiling bounds the search, so no box needs to grow.
    wire.margin += room;
    let manner = Manner { ceiling: ceiling.min(MAX_COST), pace: pace as u32, ..Manner::polite(1.0) };
    // A player that is stopped keeps what it has, and is pending.
    let _ = connect(window, worker, &mut RipUp::default(), player, manner);
}

/// The length for each net of a player that would only just be in, were the shortest in.
fn marginal_length(window: &Window<'_>, players: &[usize]) -> u32 {
    let signals = players.iter().map(|&player| window.members[player].signal);
    let mut lengths = Vec::from_iter(signals.map(|signal| signal.length() / signal.nets.len() as u32));
    lengths.sort_unstable();
    let routed = players.iter().filter(|&&player| !window.is_pending(player)).count();
    lengths.get(routed * 19 / 20).copied().unwrap_or(0)
}

/// Nearly geometric, by operations that round alike on every platform.
fn between(ends: [f32; 2], progress: f32) -> f32 {
    let [first, last] = ends.map(|end| end.sqrt().sqrt().sqrt());
    (0..3).fold(first + (last - first) * progress, |root, _| root * root)
}
