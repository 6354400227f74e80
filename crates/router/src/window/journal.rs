//! Undo for a window, at the cost of what changed, and the count of nets that are missing.

use super::{Shortfall, Window, owner};
use crate::track::Track;

pub(super) struct Journal {
    /// The tracks as they were at the last checkpoint, for the members changed since.
    pub saved: Vec<(usize, Track)>,
    is_saved: Vec<bool>,
    /// The members whose unrouted links are left out of `shortfall` while they change.
    uncounted: Vec<usize>,
    is_uncounted: Vec<bool>,
    shortfall: Shortfall,
}

impl Journal {
    pub fn new(members: usize) -> Self {
        Self {
            saved: Vec::new(),
            is_saved: vec![false; members],
            uncounted: Vec::new(),
            is_uncounted: vec![false; members],
            shortfall: Shortfall::default(),
        }
    }
}

impl Window<'_> {
    /// The only way to change a track.
    pub fn edit(&mut self, member: usize) -> &mut Track {
        if !std::mem::replace(&mut self.journal.is_saved[member], true) {
            self.journal.saved.push((member, Track::clone(&self.members[member].track)));
        }
        if !std::mem::replace(&mut self.journal.is_uncounted[member], true) {
            self.journal.uncounted.push(member);
            self.count(member, -1);
        }
        self.members[member].track.to_mut()
    }

    fn count(&mut self, member: usize, sign: i32) {
        let member = &self.members[member];
        for link in member.track.unrouted(member.signal) {
            self.journal.shortfall.add(member.signal.links[link].rank, sign);
        }
    }

    pub fn shortfall(&mut self) -> &Shortfall {
        while let Some(member) = self.journal.uncounted.pop() {
            self.journal.is_uncounted[member] = false;
            self.count(member, 1);
        }
        &self.journal.shortfall
    }

    /// Makes the present state the one that [`rollback`](Self::rollback) returns to.
    pub fn checkpoint(&mut self) {
        self.journal.saved.drain(..).for_each(|(member, _)| self.journal.is_saved[member] = false);
    }

    /// Returns to the last checkpoint. History stays.
    pub fn rollback(&mut self) {
        let mut saved = std::mem::take(&mut self.journal.saved);
        for (member, track) in &mut saved {
            std::mem::swap(self.edit(*member), track);
            let undone = track.wiring.not_in(&self.members[*member].track.wiring);
            self.erase(*member, &undone);
        }
        for (member, undone) in &saved {
            for branch in self.members[*member].track.wiring.not_in(&undone.wiring) {
                self.raster.lay(&branch.cells, owner(*member), 0);
            }
        }
        self.journal.saved = saved;
        self.checkpoint();
    }
}
