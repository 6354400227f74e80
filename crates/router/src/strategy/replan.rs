//! Shortens wires together: one takes a better way, those in it make room, and the result stays
//! only if the group costs no more than before.

use std::collections::VecDeque;

use blockroute_search::Cost;
use fastrand::Rng;
use smallvec::SmallVec;

use crate::geometry::{Axis, Point, Rect};
use crate::rules::STEP;
use crate::search::{FROZEN, Manner, RipUp, Worker, connect};
use crate::tuning::replan::{MOVE_TURNS, MOVE_WORK, TURN_VICTIMS};
use crate::window::{Member, Window, cut, wire_price};
use crate::wire::{Leg, Wiring};

/// Fees are drawn up to this: they are what a victim is expected to lose.
const TOP_FEE: u32 = 3 * STEP;

/// Makes moves that start from `starters` until the budget is spent. Returns the cost saved.
pub(crate) fn replan<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    starters: impl IntoIterator<Item = usize>,
    random: &mut Rng,
) -> Cost {
    let rip_up = &mut RipUp::new(window, FROZEN);
    (0..window.members.len()).for_each(|member| offer(window, rip_up, member, 0));
    let (mut cells, mut saved) = (0, 0);
    let starters: Vec<(usize, usize)> = (starters.into_iter())
        .filter(|&member| *rip_up.fee(member) != FROZEN)
        .map(|member| {
            cells += window.members[member].wire.wiring.cells();
            (member, cells)
        })
        .collect();
    let mut fee = 0;
    for turn in 0_u64.. {
        if cells == 0 || worker.should_stop() {
            break;
        }
        if turn % (1 + window.members.len() as u64 / 16) == 0 {
            fee = 1 + random.u32(..TOP_FEE);
            (0..window.members.len()).for_each(|member| offer(window, rip_up, member, fee));
        }
        let pick = random.u64(..cells as u64) as usize;
        let (member, _) = starters[starters.partition_point(|&(_, end)| end <= pick)];
        window.checkpoint();
        let gain = shake(window, worker, rip_up, member, fee, random);
        let touched: SmallVec<[usize; 8]> = window.changed().iter().map(|&(member, _)| member).collect();
        match gain {
            Some(gain) => saved += gain,
            None => window.rollback(),
        }
        rip_up.victims.clear();
        worker.charge(MOVE_WORK);
        for member in touched {
            window.edit(member).revive();
            offer(window, rip_up, member, fee);
        }
    }
    saved
}

/// Lets each of the `missing` take one wire's place, where as many nets then cost less.
pub(crate) fn exchange<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    missing: impl IntoIterator<Item = usize>,
) {
    let rip_up = &mut RipUp::new(window, FROZEN);
    let inside = (0..window.members.len()).filter(|&member| window.members[member].inside);
    let price =
        |member: usize| price_apart(window, member, &window.members[member].wire.wiring, &Wiring::default());
    // No dearer wire can save anything. As the fee, it also lets a search pass one wire at most.
    let dearest = inside.map(price).max().unwrap_or(0).min(1 << 28);
    let manner = Manner { victims: 1, ceiling: 2 * dearest, ..Manner::polite(1.0) };
    // A stretch costs less than its wire, and may carry several nets.
    let is_whole = |window: &Window<'_>, member: usize| !window.members[member].is_stretch;
    (0..window.members.len())
        .filter(|&it| is_whole(window, it))
        .for_each(|it| offer(window, rip_up, it, dearest as u32));
    for member in missing {
        if !window.may_move(member) || !is_whole(window, member) || worker.should_stop() {
            continue;
        }
        window.checkpoint();
        let (shortfall, crossings) = (window.shortfall().clone(), window.raster.crossings());
        let mut outcome = connect(window, worker, rip_up, member, manner);
        while let Some(victim) = rip_up.victims.pop() {
            outcome = outcome.and(connect(window, worker, rip_up, victim, Manner { victims: 0, ..manner }));
        }
        let added = added_cost(window, crossings, |_| true);
        if outcome.is_err() || (window.shortfall(), added) >= (&shortfall, 0) {
            window.rollback();
        }
    }
}

/// Sets the fee of a member's wire, if it may move and its cost can be told.
fn offer(window: &Window<'_>, rip_up: &mut RipUp, member: usize, fee: u32) {
    let Member { signal, wire, .. } = &window.members[member];
    let is_free = wire.wiring.is_disjoint(signal);

    *rip_up.fee(member) = if is_free && window.may_move(member) && wire.unrouted(signal).is_empty() {
        fee + window.rules.crossing as u32
    } else {
        FROZEN
    };
}

/// Cuts a member's wire around a random cell, which frees any branch point there, and reroutes
/// it and its victims. Returns the cost saved, unless the move must be undone.
fn shake<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    rip_up: &mut RipUp,
    first: usize,
    fee: u32,
    random: &mut Rng,
) -> Option<Cost> {
    let wiring = &window.members[first].wire.wiring;
    let mut cell = random.u64(..wiring.cells() as u64) as usize;
    let branch = (wiring.branches.iter())
        .find(|branch| cell.checked_sub(branch.path.len()).map(|later| cell = later).is_none())?;
    let reach = (4 << random.u32(..6)).min(branch.path.len() as u32);
    let (area, crossings) = (Rect::at(branch.path.cell(cell)).grown(reach), window.raster.crossings());
    rip_up.slack = 8 << random.u32(..4);
    cut(window, first, area, 1, |_, at| area.holds(at));

    let mut queue = VecDeque::from([first]);
    for turns_left in (0..MOVE_TURNS).rev() {
        let Some(member) = queue.pop_front() else { break };
        let victims = (turns_left - queue.len()).min(TURN_VICTIMS);
        // A wire may cost what it did, what the move has saved so far, and a fee or two.
        let spent = added_cost(window, crossings, |other| !queue.contains(&other));
        let leeway = if victims > 0 || !queue.is_empty() { 2 * i64::from(fee) } else { 0 };
        let ceiling = Cost::try_from(leeway - spent).ok()?;
        connect(window, worker, rip_up, member, Manner { victims, ceiling, ..Manner::polite(1.0) }).ok()?;
        *rip_up.fee(member) = FROZEN;
        while let Some(victim) = rip_up.victims.pop() {
            if !queue.contains(&victim) {
                queue.push_back(victim);
            }
        }
        let Member { signal, wire, .. } = &window.members[member];
        if !wire.unrouted(signal).is_empty() || queue.len() > turns_left {
            return None;
        }
    }
    Cost::try_from(-added_cost(window, crossings, |_| true)).ok()
}

/// How much dearer the `counted` members and all crossings are than at the last checkpoint.
fn added_cost(window: &Window<'_>, crossings: i64, counted: impl Fn(usize) -> bool) -> i64 {
    let changed = window.changed().iter().filter(|&&(member, _)| counted(member));
    let wires = changed.map(|(member, before)| {
        let (before, now) = (&before.wiring, &window.members[*member].wire.wiring);
        price_apart(window, *member, now, before) as i64 - price_apart(window, *member, before, now) as i64
    });
    wires.sum::<i64>() + (window.raster.crossings() - crossings) * window.rules.crossing as i64
}

/// A wiring's cost without its crossings and the branches that it shares with `other`.
fn price_apart(window: &Window<'_>, member: usize, wiring: &Wiring, other: &Wiring) -> Cost {
    let own = wiring.not_in(other);
    let along: Cost = own.iter().map(|branch| wire_price(window, &branch.path, [None; 2])).sum();
    along + if window.rules.bend > 0 { bends_at_tips(window, member, wiring) * window.rules.bend } else { 0 }
}

/// The cells where exactly one piece along x and one along y end, stubs into blocks included.
fn bends_at_tips(window: &Window<'_>, member: usize, wiring: &Wiring) -> Cost {
    let signal = window.members[member].signal;
    let mut pieces: SmallVec<[(Point, Axis); 8]> = SmallVec::new();
    for branch in &wiring.branches {
        let stubs = wiring.stubs(signal, branch);
        let steps = [branch.path.legs().next(), branch.path.legs().next_back()];
        for end in 0..2 {
            let axes = stubs[end].into_iter().chain(steps[end].map(Leg::axis));
            pieces.extend(axes.filter(|&axis| axis != Axis::Z).map(|axis| (branch.tip(end), axis)));
        }
    }
    pieces.sort_unstable_by_key(|&(at, _)| (at.x, at.y, at.z));
    let tips = pieces.chunk_by(|a, b| a.0 == b.0);
    tips.filter(|tip| matches!(tip, [a, b] if a.1 != b.1)).count() as Cost
}
