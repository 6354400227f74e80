//! Shortens wires together: one takes a better way, those in it make room, and the result stays
//! only if the group costs no more than before.

use std::collections::VecDeque;

use blockroute_search::Cost;
use fastrand::Rng;
use smallvec::SmallVec;

use super::{FROZEN, Member, STEP, Style, Window, owner};
use crate::geometry::{Axis, Point, Rect};
use crate::wiring::Wiring;

/// What a move counts as besides its searches, in expansions.
const MOVE_WORK: u64 = 60;
/// The most wires that one move reroutes, and that one of them rips up.
const MOVE_TURNS: usize = 10;
const TURN_VICTIMS: usize = 4;
/// Fees are drawn up to this: they are what a victim is expected to lose.
const TOP_FEE: u32 = 3 * STEP;

impl Window<'_> {
    /// Makes moves that start from `starters` until the budget is spent. Returns the cost saved.
    pub fn replan(&mut self, starters: impl IntoIterator<Item = usize>, random: &mut Rng) -> Cost {
        (0..self.members.len()).for_each(|member| self.offer(member, 0));
        let (mut cells, mut saved) = (0, 0);
        let starters: Vec<(usize, usize)> = (starters.into_iter())
            .filter(|&member| self.fees[owner(member) as usize] != FROZEN)
            .map(|member| {
                cells += self.members[member].track.wiring.cells();
                (member, cells)
            })
            .collect();
        let mut fee = 0;
        for turn in 0_u64.. {
            if cells == 0 || self.should_stop() {
                break;
            }
            if turn % (1 + self.members.len() as u64 / 16) == 0 {
                fee = 1 + random.u32(..TOP_FEE);
                (0..self.members.len()).for_each(|member| self.offer(member, fee));
            }
            let pick = random.u64(..cells as u64) as usize;
            let (member, _) = starters[starters.partition_point(|&(_, end)| end <= pick)];
            self.checkpoint();
            let gain = self.shake(member, fee, random);
            let touched: SmallVec<[usize; 8]> =
                self.journal.saved.iter().map(|&(member, _)| member).collect();
            match gain {
                Some(gain) => saved += gain,
                None => self.rollback(),
            }
            self.victims.clear();
            self.work.expansions += MOVE_WORK;
            for member in touched {
                let signal = self.members[member].signal;
                self.edit(member).revive(signal);
                self.offer(member, fee);
            }
        }
        saved
    }

    /// Lets each of the `missing` take one wire's place, where as many nets then cost less.
    pub fn exchange(&mut self, missing: impl IntoIterator<Item = usize>) {
        let inside = (0..self.members.len()).filter(|&member| self.members[member].inside);
        let price =
            |member: usize| self.price_apart(member, &self.members[member].track.wiring, &Wiring::default());
        // No dearer wire can save anything. As the fee, it also lets a search pass one wire at most.
        let dearest = inside.map(price).max().unwrap_or(0).min(1 << 28);
        let style = Style { victims: 1, ceiling: 2 * dearest, ..Style::polite(1.0) };
        (0..self.members.len()).for_each(|member| self.offer(member, dearest as u32));
        for member in missing {
            if !self.may_move(member) || self.should_stop() {
                continue;
            }
            self.checkpoint();
            let (shortfall, crossings) = (self.shortfall().clone(), self.raster.crossings);
            let mut outcome = self.connect(member, style);
            while let Some(victim) = self.victims.pop() {
                outcome = outcome.and(self.connect(victim, Style { victims: 0, ..style }));
            }
            let added = self.added_cost(crossings, |_| true);
            if outcome.is_err() || (self.shortfall(), added) >= (&shortfall, 0) {
                self.rollback();
            }
        }
    }

    /// Sets the fee of a member's wire, if it may move and its cost can be told.
    fn offer(&mut self, member: usize, fee: u32) {
        let Member { signal, track, .. } = &self.members[member];
        let is_free = !(track.wiring.by_link && signal.links.len() > 1);
        let floor = if self.board.allows_crossings() { self.prices.crossing as u32 } else { 0 };
        self.fees[owner(member) as usize] =
            if is_free && self.may_move(member) && track.unrouted(signal).is_empty() {
                fee + floor
            } else {
                FROZEN
            };
    }

    /// Cuts a member's wire around a random cell, which frees any branch point there, and reroutes
    /// it and its victims. Returns the cost saved, unless the move must be undone.
    fn shake(&mut self, first: usize, fee: u32, random: &mut Rng) -> Option<Cost> {
        let wiring = &self.members[first].track.wiring;
        let mut cell = random.u64(..wiring.cells() as u64) as usize;
        let branch = (wiring.branches.iter())
            .find(|branch| cell.checked_sub(branch.cells.len()).map(|later| cell = later).is_none())?;
        let reach = (4 << random.u32(..6)).min(branch.cells.len() as u32);
        let (area, crossings) = (Rect::at(branch.cells[cell]).grown(reach), self.raster.crossings);
        self.slack = 8 << random.u32(..4);
        self.cut(first, area, 1, |_, _, at| area.holds(at));

        let mut queue = VecDeque::from([first]);
        for turns_left in (0..MOVE_TURNS).rev() {
            let Some(member) = queue.pop_front() else { break };
            let victims = (turns_left - queue.len()).min(TURN_VICTIMS);
            // A wire may cost what it did, what the move has saved so far, and a fee or two.
            let spent = self.added_cost(crossings, |other| !queue.contains(&other));
            let leeway = if victims > 0 || !queue.is_empty() { 2 * i64::from(fee) } else { 0 };
            let ceiling = Cost::try_from(leeway - spent).ok()?;
            self.connect(member, Style { victims, ceiling, ..Style::polite(1.0) }).ok()?;
            self.fees[owner(member) as usize] = FROZEN;
            while let Some(victim) = self.victims.pop() {
                if !queue.contains(&victim) {
                    queue.push_back(victim);
                }
            }
            let Member { signal, track, .. } = &self.members[member];
            if !track.unrouted(signal).is_empty() || queue.len() > turns_left {
                return None;
            }
        }
        Cost::try_from(-self.added_cost(crossings, |_| true)).ok()
    }

    /// How much dearer the `counted` members and all crossings are than at the last checkpoint.
    fn added_cost(&self, crossings: i64, counted: impl Fn(usize) -> bool) -> i64 {
        let changed = self.journal.saved.iter().filter(|&&(member, _)| counted(member));
        let wires = changed.map(|(member, before)| {
            let (before, now) = (&before.wiring, &self.members[*member].track.wiring);
            self.price_apart(*member, now, before) as i64 - self.price_apart(*member, before, now) as i64
        });
        wires.sum::<i64>() + (self.raster.crossings - crossings) * self.prices.crossing as i64
    }

    /// A wiring's cost without its crossings and the branches that it shares with `other`.
    fn price_apart(&self, member: usize, wiring: &Wiring, other: &Wiring) -> Cost {
        let own = wiring.not_in(other);
        let along: Cost = own.iter().map(|branch| self.wire_price(&branch.cells, [None; 2])).sum();
        along + if self.prices.bend > 0 { self.bends_at_tips(member, wiring) * self.prices.bend } else { 0 }
    }

    /// The cells where exactly one piece along x and one along y end, stubs into blocks included.
    fn bends_at_tips(&self, member: usize, wiring: &Wiring) -> Cost {
        let signal = self.members[member].signal;
        let mut pieces: SmallVec<[(Point, Axis); 8]> = SmallVec::new();
        for branch in &wiring.branches {
            let stubs = if wiring.by_link {
                self.link_stubs(member, &signal.links[branch.link()], branch.ends[1] as usize, &branch.cells)
            } else {
                [0, 1].map(|end| signal.pads.get(branch.ends[end] as usize)?.stub(branch.tip(end)))
            };
            let steps = [branch.cells.first_chunk(), branch.cells.last_chunk()];
            for end in 0..2 {
                let axes = stubs[end].into_iter().chain(steps[end].map(|&[from, to]| from.axis_to(to)));
                pieces.extend(axes.filter(|&axis| axis != Axis::Z).map(|axis| (branch.tip(end), axis)));
            }
        }
        pieces.sort_unstable_by_key(|&(at, _)| (at.x, at.y, at.z));
        let tips = pieces.chunk_by(|a, b| a.0 == b.0);
        tips.filter(|tip| matches!(tip, [a, b] if a.1 != b.1)).count() as Cost
    }
}
