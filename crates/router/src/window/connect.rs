//! Gives one member all the wire that it lacks.

use std::borrow::Cow;

use tiny_sort::stable::sort_by_key;

use super::find::{Miss, Style};
use super::raster::flag;
use super::{Member, Window};
use crate::board::{Pad, PadKind, beside};
use crate::geometry::{Point, Rect};
use crate::problem::Side;

/// Why a connection was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// No path will do.
    Blocked,
    /// The cheapest path rips up too many wires.
    Crowded,
    /// It needs more room than the window has.
    Deferred,
    /// The work budget or the time ran out.
    Stopped,
}

impl Window<'_> {
    /// Routes the member's pending links, and gives up those that are blocked.
    pub fn connect(&mut self, member: usize, style: Style) -> Result<(), Failure> {
        let (signal, track) = (self.members[member].signal, &self.members[member].track);
        let outcome = if track.wiring.by_link {
            let mut links = track.pending(signal);
            sort_by_key(&mut links, |&link| signal.links[link].rank);
            links.into_iter().try_for_each(|link| match self.connect_link(member, link, style) {
                Err(failure @ (Failure::Blocked | Failure::Crowded)) => {
                    self.give_up(member, link, failure, style);
                    Ok(())
                }
                other => other,
            })
        } else {
            self.with_leads(&signal.pads, |window| window.connect_tree(member, style))
        };
        let track = &self.members[member].track;
        if outcome.is_ok() && (0..signal.links.len()).any(|link| track.is_given_up(link)) {
            self.abandon(member);
        } else if outcome.is_ok() && track.wiring.has_junctions() {
            self.trim(member);
        }
        outcome
    }

    pub(super) fn give_up(&mut self, member: usize, link: usize, failure: Failure, style: Style) {
        let signal = self.members[member].signal;
        let track = self.edit(member);
        track.give_up(signal, link);
        // A search that defers has seen the whole board, with no wire frozen.
        if failure == Failure::Blocked && style.victims > 0 && style.defers {
            track.walled_in.push(link as u32);
        }
    }

    /// Gives up the member's pending links, and frees what only they would need.
    pub fn abandon(&mut self, member: usize) {
        let signal = self.members[member].signal;
        let track = self.edit(member);
        let unrouted = track.unrouted(signal);
        unrouted.iter().for_each(|&link| track.give_up(signal, link));
        if !track.wiring.by_link {
            let unused = track.wiring.unused(signal);
            self.remove(member, &unused);
        }
        if unrouted.len() == signal.links.len() {
            self.release(member);
        }
    }

    /// Runs `search` in a box around `focus` that grows until it is no longer in the way.
    pub(super) fn in_growing_box<T>(
        &mut self,
        member: usize,
        focus: Rect,
        style: Style,
        mut search: impl FnMut(&mut Self, Rect) -> Result<T, Miss>,
    ) -> Result<T, Failure> {
        loop {
            let margin = self.members[member].track.margin;
            let wanted = focus.grown(margin).clip(self.board.area);
            if style.defers && !self.area.covers(wanted) {
                return Err(Failure::Deferred);
            }
            match search(self, wanted.clip(self.area)) {
                Ok(found) => return Ok(found),
                Err(Miss::Stopped) => return Err(Failure::Stopped),
                Err(Miss::Boxed)
                    if !wanted.covers(if style.defers { self.board.area } else { self.area }) =>
                {
                    self.edit(member).margin = margin.saturating_mul(3).saturating_add(8);
                }
                Err(_) => return Err(Failure::Blocked),
            }
        }
    }

    /// Runs `action` with turns and vias barred in front of the ports among `pads`.
    pub(super) fn with_leads<T>(&mut self, pads: &[Pad], action: impl FnOnce(&mut Self) -> T) -> T {
        let Some(beyond) = self.board.rules.lead_out.checked_sub(1) else { return action(self) };
        let mut leads: Vec<(Point, u16)> = Vec::new();
        for pad in pads {
            if let PadKind::Port(side) = pad.kind {
                let along =
                    if matches!(side, Side::East | Side::West) { flag::LEAD_X } else { flag::LEAD_X << 1 };
                let lead = pad.area.union(beside(pad.area, side, beyond)).clip(self.area);
                leads.extend(lead.points(pad.layers).map(|at| (at, flag::LEAD & !along)));
            }
        }
        leads.iter().for_each(|&(at, bars)| self.raster.mark(at, bars));
        let result = action(self);
        leads.iter().for_each(|&(at, _)| self.raster.unmark(at, flag::LEAD));
        result
    }

    /// Whether the member has links to route, and can be routed in this window.
    pub fn is_pending(&self, member: usize) -> bool {
        let Member { signal, track, inside, .. } = &self.members[member];
        *inside && !track.pending(signal).is_empty()
    }

    /// Gives up what this window has ripped up or begun, and not finished.
    pub fn abandon_victims(&mut self) {
        for member in 0..self.members.len() {
            if matches!(self.members[member].track, Cow::Owned(_)) && self.is_pending(member) {
                self.abandon(member);
            }
        }
    }
}
