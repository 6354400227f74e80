//! The window itself.

use std::borrow::Cow;

use blockroute_core::Shortfall;
use smallvec::SmallVec;

use super::journal::{Journal, Member};
use super::raster::{Fixed, Raster, Slot, flag};
use crate::geometry::{Point, Rect};
use crate::rules::RuleSet;
use crate::validated::{Board, SignalNet, Site, SiteKind};
use crate::wire::{Branch, Excuse, Wire};

/// What a window keeps other wires off, besides pins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guard {
    Nothing,
    /// Locked wires, and the ports of signals up to this rank.
    Rank(u32),
}

impl Guard {
    pub const ALL: Self = Self::Rank(u32::MAX);
}

pub(crate) struct Window<'a> {
    pub board: &'a Board,
    pub rules: RuleSet,
    pub area: Rect,
    /// In the order of the board's signals.
    pub members: Vec<Member<'a>>,
    pub raster: Raster,
    journal: Journal,
}

/// The number under which a member owns slots.
pub(crate) fn owner(member: usize) -> u32 {
    member as u32 + 1
}

impl<'a> Window<'a> {
    /// Draws `members` and the `backdrop`, cells of wire that cannot move. They are all that reaches
    /// into `area`. There is no window if its memory cannot be had.
    pub fn new(
        board: &'a Board,
        area: Rect,
        members: Vec<Member<'a>>,
        backdrop: &[Fixed],
        guard: Guard,
        spare: Vec<Slot>,
    ) -> Option<Self> {
        let (rules, all) = (RuleSet::new(board), 0..members.len());
        let raster = Raster::new(board, &rules, area, spare)?;
        let mut window = Self { board, rules, area, members, raster, journal: Journal::new(all.len()) };
        if let Guard::Rank(rank) = guard {
            let mut contested = Vec::new();
            for member in all.clone() {
                // Finding a rank visits every net, so the usual case skips it.
                if guard == Guard::ALL || window.members[member].signal.rank() <= rank {
                    contested.extend(window.reserve(member));
                }
            }
            contested.into_iter().for_each(|member| window.release(member));
        }
        backdrop.iter().for_each(|&fixed| window.raster.fix(fixed, owner(all.end), area));
        all.for_each(|member| window.draw(member, guard));
        Some(window)
    }

    /// Each member's wire, if it has changed.
    pub fn into_changes(self) -> impl Iterator<Item = Option<Wire>> {
        self.members
            .into_iter()
            .map(|member| if let Cow::Owned(wire) = member.wire { Some(wire) } else { None })
    }

    /// The members that are one signal, or its stretches.
    pub fn members_of(&self, signal: u32) -> impl Iterator<Item = usize> {
        let first = self.members.partition_point(|member| member.id < signal);
        (first..self.members.len()).take_while(move |&member| self.members[member].id == signal)
    }

    /// Whether all of a member's wire may be rerouted at will.
    pub fn may_move(&self, member: usize) -> bool {
        let Member { signal, wire, inside, .. } = &self.members[member];
        *inside && !wire.kept && !signal.nets.iter().any(SignalNet::is_locked)
    }

    /// Whether the member has nets to route, and can be routed in this window.
    pub fn is_pending(&self, member: usize) -> bool {
        let Member { signal, wire, inside, .. } = &self.members[member];
        *inside && wire.is_pending(signal)
    }

    /// The cells of wire that the members inside have or lack, roughly.
    pub fn bulk(&self) -> u64 {
        let inside = self.members.iter().filter(|member| member.inside);
        inside.map(|it| (it.wire.wiring.cells() as u64).max(1 + u64::from(it.signal.length()))).sum()
    }

    /// The only way to change a wire.
    pub fn edit(&mut self, member: usize) -> &mut Wire {
        self.journal.note_change(member, &self.members[member]);
        self.members[member].wire.to_mut()
    }

    /// How many more nets lack a wire than when the window was made.
    pub fn shortfall(&mut self) -> &Shortfall {
        self.journal.shortfall(&self.members)
    }

    /// The members that have changed since the last checkpoint, with their wires as they were then.
    pub fn changed(&self) -> &[(usize, Wire)] {
        &self.journal.saved
    }

    /// Makes the present state the one that [`rollback`](Self::rollback) returns to.
    pub fn checkpoint(&mut self) {
        self.journal.clear();
    }

    /// Returns to the last checkpoint. Tolls stay.
    pub fn rollback(&mut self) {
        let mut saved = std::mem::take(&mut self.journal.saved);
        for (member, wire) in &mut saved {
            std::mem::swap(self.edit(*member), wire);
            let undone = wire.wiring.not_in(&self.members[*member].wire.wiring);
            self.erase(*member, &undone);
        }
        for (member, undone) in &saved {
            for branch in self.members[*member].wire.wiring.not_in(&undone.wiring) {
                self.raster.lay(&branch.path, owner(*member), 0);
            }
        }
        self.journal.saved = saved;
        self.checkpoint();
    }

    /// Gives the member every slot that its wire claims.
    pub fn lay(&mut self, member: usize) {
        for branch in &self.members[member].wire.wiring.branches {
            self.raster.lay(&branch.path, owner(member), 0);
        }
    }

    /// Takes the chosen branches off the board, with all that is of no use without them.
    pub fn remove(&mut self, member: usize, chosen: &[bool]) {
        let signal = self.members[member].signal;
        let removed = self.edit(member).wiring.remove(signal, chosen);
        self.erase(member, &removed);
    }

    /// Takes all of a member's wire off the board, but for what is locked.
    pub fn rip(&mut self, member: usize) {
        let Member { signal, wire, .. } = &self.members[member];
        self.remove(member, &wire.wiring.unlocked(signal));
    }

    /// Frees the cells of branches that the member no longer has.
    pub fn erase(&mut self, member: usize, removed: &[Branch]) {
        removed.iter().for_each(|branch| self.raster.lift(&branch.path, owner(member)));
        let hole = Rect::hull(removed.iter().map(|branch| branch.bounds)).grown(self.rules.footprint.reach);
        for branch in self.members[member].wire.wiring.branches.iter().filter(|it| it.bounds.meets(hole)) {
            self.raster.lay(&branch.path, owner(member), 0);
        }
    }

    /// Gives up the member's pending nets, and frees what only they would need.
    pub fn abandon(&mut self, member: usize) {
        let signal = self.members[member].signal;
        let wire = self.edit(member);
        let unrouted = wire.unrouted(signal);
        unrouted.iter().for_each(|&net| wire.excuse(signal, net, Excuse::GivenUp));
        if let Some(unused) = wire.wiring.unused(signal) {
            self.remove(member, &unused);
        }
        if unrouted.len() == signal.nets.len() {
            self.release(member);
        }
    }

    /// Gives up what this window has ripped up or begun, and not finished.
    pub fn abandon_victims(&mut self) {
        for member in 0..self.members.len() {
            if matches!(self.members[member].wire, Cow::Owned(_)) && self.is_pending(member) {
                self.abandon(member);
            }
        }
    }

    /// Covers every cell whose claims can reach into the window.
    fn reach(&self) -> Rect {
        self.area.grown(self.rules.footprint.reach).clip(self.board.area)
    }

    /// The cells of a member's sites of one kind.
    pub fn site_cells(
        &self,
        member: usize,
        wanted: fn(&Site) -> bool,
    ) -> impl Iterator<Item = Point> + use<'a> {
        let reach = self.reach();
        let sites = self.members[member].signal.sites.iter().filter(move |site| wanted(site));
        sites.flat_map(move |site| site.area.clip(reach).points(site.layers))
    }

    /// The cells of the ports that leave no choice of layer.
    fn port_cells(&self, member: usize) -> impl Iterator<Item = Point> + use<'a> {
        self.site_cells(member, |site| site.kind != SiteKind::Pin && site.is_fixed())
    }

    fn draw(&mut self, member: usize, guard: Guard) {
        let reach = self.reach();
        let Member { id, signal, wire, is_stretch, .. } = &self.members[member];
        let is_sibling = |other: usize| self.members.get(other).is_some_and(|other| other.id == *id);
        for branch in wire.wiring.branches.iter().filter(|branch| branch.bounds.meets(reach)) {
            if *is_stretch && self.rules.footprint.reach > 0 {
                // Two stretches of one wire may claim the same slots, which neither may then free or enter.
                let mut shared = Vec::new();
                self.raster.rivals(&branch.path, owner(member), |slot, rival| {
                    shared.extend(is_sibling(rival).then_some(slot))
                });
                shared
                    .into_iter()
                    .for_each(|slot| self.raster.slots[slot].flags |= flag::FIXED | flag::SOLID);
            }
            let is_locked = guard != Guard::Nothing && wire.wiring.is_locked(signal, branch);
            self.raster.lay(&branch.path, owner(member), if is_locked { flag::FIXED } else { 0 });
        }
        for pin in self.site_cells(member, |site| site.kind == SiteKind::Pin) {
            self.raster.lay_cell(pin, owner(member), flag::FIXED);
        }
    }

    /// Keeps other wires off a member's ports, and returns the members that want the same cells.
    fn reserve(&mut self, member: usize) -> SmallVec<[usize; 2]> {
        let mut contested = SmallVec::new();
        let Member { signal, wire, .. } = &self.members[member];
        if (0..signal.nets.len()).all(|net| wire.is_given_up(net)) {
            return contested;
        }
        for port in self.port_cells(member) {
            self.raster.lattice.claims_at(port, |at| {
                let slot = self.raster.slots[at];
                if slot.is_foreign(owner(member)) {
                    contested.extend([member, slot.owner as usize - 1]);
                }
            });
            self.raster.lay_cell(port, owner(member), flag::RESERVED);
        }
        contested
    }

    /// Lets other wires have the member's ports, where it has no wire on them.
    fn release(&mut self, member: usize) {
        for port in self.port_cells(member) {
            self.raster.unreserve(port, owner(member));
        }
    }
}
