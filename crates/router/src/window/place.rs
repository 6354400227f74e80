//! Lays wire on the window's cells and takes it off them.

use smallvec::SmallVec;

use super::raster::Slot;
use super::{Member, Window, owner};
use crate::geometry::{Point, Rect};
use crate::wiring::{Branch, Flags, Gap};

impl Window<'_> {
    /// Lays a new path, and rips up the wire that is in its way.
    pub(super) fn place(&mut self, member: usize, path: &[Point]) {
        let mut hit: SmallVec<[u32; 8]> = SmallVec::new();
        let slots = &mut self.raster.slots;
        self.raster.grid.claims(path, |at, _| {
            let rival = slots[at].owner;
            if rival != 0 && rival != owner(member) {
                if !hit.contains(&rival) {
                    hit.push(rival);
                }
                self.history.scar(slots, at);
            }
        });
        self.raster.lay(path, owner(member), 0);
        if hit.is_empty() {
            return;
        }
        let near = Rect::around(path).grown(self.board.rules.clearance);
        for victim in hit.into_iter().map(|rival| rival as usize - 1) {
            let Member { signal, track, .. } = &self.members[victim];
            // A wire that keeps losing gets more freedom.
            let slack = self.slack.saturating_mul(1 + track.stress(signal));
            self.cut(victim, near, slack, |_, slot, _| slot.owner != owner(victim));
            let track = self.edit(victim);
            (track.evictions, track.kept) = (track.evictions + 1, false);
            self.work.evictions += 1;
            self.victims.push(victim);
        }
    }

    /// The number of other members whose wire the paths run into.
    pub(super) fn count_victims<'p>(
        &self,
        member: usize,
        paths: impl IntoIterator<Item = &'p Vec<Point>>,
    ) -> usize {
        let mut hit: Vec<u32> = Vec::new();
        for path in paths {
            self.raster.grid.claims(path, |at, _| {
                hit.extend(
                    Some(self.raster.slots[at].owner).filter(|&rival| rival != 0 && rival != owner(member)),
                );
            });
        }
        hit.sort_unstable();
        hit.dedup();
        hit.len()
    }

    /// Takes off the stretch of each branch in which a claimed slot `is_hit`, and `slack` cells
    /// more each way. Every hit lies in `near`. Returns whether there was one.
    pub(super) fn cut(
        &mut self,
        member: usize,
        near: Rect,
        slack: u32,
        is_hit: impl Fn(usize, Slot, Point) -> bool,
    ) -> bool {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let mut gaps: SmallVec<[(usize, Gap); 4]> = SmallVec::new();
        for (at, branch) in wiring.branches.iter().enumerate().filter(|(_, branch)| branch.bounds.meets(near))
        {
            let mut hits: Option<[Point; 2]> = None;
            self.raster.grid.claims(&branch.cells, |slot, point| {
                if is_hit(slot, self.raster.slots[slot], point) {
                    hits = Some([hits.map_or(point, |[first, _]| first), point]);
                }
            });
            gaps.extend(hits.map(|hits| (at, self.gap(member, &branch.cells, hits, slack as usize))));
        }
        if gaps.is_empty() {
            return false;
        }
        if wiring.by_link {
            let mut chosen: Flags = smallvec::smallvec![false; wiring.branches.len()];
            gaps.iter().for_each(|&(at, _)| chosen[at] = true);
            self.remove(member, &chosen);
        } else {
            let wiring = &mut self.edit(member).wiring;
            let removed: SmallVec<[Branch; 4]> =
                gaps.into_iter().rev().map(|(at, gap)| wiring.open(signal, at, gap)).collect();
            self.erase(member, &removed);
        }
        true
    }

    /// The stretch to take out for the first and the last cell hit. A stub stays where it is long
    /// enough to save a search, and can end on a cell of the window that nothing crosses.
    fn gap(&self, member: usize, cells: &[Point], hits: [Point; 2], slack: usize) -> Gap {
        let [first, last] = hits.map(|hit| cells.iter().position(|&cell| cell == hit).unwrap_or(0));
        let is_tip = |&at: &usize| {
            self.area.holds(cells[at])
                && self.raster.slots[self.raster.grid.slots(cells[at])]
                    .iter()
                    .all(|slot| slot.owner == 0 || slot.owner == owner(member))
        };
        let (least, slack) = (slack.max(2) / 2, slack.max(1));
        Gap {
            after: (least..(first + 1).saturating_sub(slack)).rev().find(is_tip),
            before: (last.saturating_add(slack)..cells.len().saturating_sub(least)).find(is_tip),
        }
    }

    /// Takes the chosen branches off the board, and returns all that went with them.
    pub(super) fn remove(&mut self, member: usize, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let signal = self.members[member].signal;
        let removed = self.edit(member).wiring.remove(signal, chosen);
        self.erase(member, &removed);
        removed
    }

    /// Takes off the stubs that lead nowhere.
    pub(super) fn trim(&mut self, member: usize) {
        let signal = self.members[member].signal;
        let dangling = self.edit(member).wiring.simplify(signal);
        self.erase(member, &dangling);
    }

    /// Takes all of a member's wire off the board, but for what is locked.
    pub fn rip(&mut self, member: usize) {
        let Member { signal, track, .. } = &self.members[member];
        let unlocked = track.unlocked(signal);
        self.remove(member, &unlocked);
    }

    /// Frees the cells of branches that the member no longer has.
    pub(super) fn erase(&mut self, member: usize, removed: &[Branch]) {
        removed.iter().for_each(|branch| self.raster.lift(&branch.cells, owner(member)));
        let hole = Rect::hull(removed.iter().map(|branch| branch.bounds)).grown(self.board.rules.clearance);
        for branch in
            self.members[member].track.wiring.branches.iter().filter(|branch| branch.bounds.meets(hole))
        {
            self.raster.lay(&branch.cells, owner(member), 0);
        }
    }
}
