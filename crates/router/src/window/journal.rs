//! Undo for a window, at the cost of what changed, and the count of nets that are missing.

use std::borrow::Cow;

use blockroute_core::Shortfall;

use crate::validated::Signal;
use crate::wire::Wire;

/// A signal that has wire or sites in a window.
pub(crate) struct Member<'a> {
    /// Its place among the board's signals.
    pub id: u32,
    pub signal: &'a Signal,
    pub wire: Cow<'a, Wire>,
    /// Whether it lies wholly in the window, so that it can be routed here.
    pub inside: bool,
    /// Whether it is only a stretch of the signal's wire.
    pub is_stretch: bool,
}

pub(super) struct Journal {
    /// The wires as they were at the last checkpoint, for the members changed since.
    pub saved: Vec<(usize, Wire)>,
    is_saved: Vec<bool>,
    /// The members whose unrouted nets are left out of `shortfall` while they change.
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

    pub fn note_change(&mut self, at: usize, member: &Member<'_>) {
        if !std::mem::replace(&mut self.is_saved[at], true) {
            self.saved.push((at, Wire::clone(&member.wire)));
        }
        if !std::mem::replace(&mut self.is_uncounted[at], true) {
            self.uncounted.push(at);
            self.count(member, -1);
        }
    }

    fn count(&mut self, member: &Member<'_>, sign: i32) {
        for net in member.wire.unrouted(member.signal) {
            self.shortfall.add(member.signal.nets[net].rank, sign);
        }
    }

    pub fn shortfall(&mut self, members: &[Member<'_>]) -> &Shortfall {
        while let Some(at) = self.uncounted.pop() {
            self.is_uncounted[at] = false;
            self.count(&members[at], 1);
        }
        &self.shortfall
    }

    pub fn clear(&mut self) {
        self.saved.drain(..).for_each(|(member, _)| self.is_saved[member] = false);
    }
}
