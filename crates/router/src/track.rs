//! What a run knows about one signal.

use smallvec::SmallVec;

use crate::board::Signal;
use crate::geometry::Rect;
use crate::wiring::{Flags, Wiring};

const LEAST_MARGIN: u32 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub wiring: Wiring,
    /// How often its wire has been ripped up in this stage.
    pub evictions: u32,
    /// How many wires it has ripped up in this stage.
    pub blame: u32,
    /// How far its searches may stray from the ends that they join.
    pub margin: u32,
    /// Its wire comes from an earlier routing, and moves only if it must.
    pub kept: bool,
    /// The links that stay unrouted without a try, and do not count as missing.
    pub shelved: SmallVec<[u32; 2]>,
    /// The links that no rip-up can let through, so that repair does not try.
    pub walled_in: SmallVec<[u32; 2]>,
    /// Whether each link is left out for the rest of this stage. Empty if none is.
    given_up: Box<[bool]>,
}

impl Track {
    pub fn new(signal: &Signal) -> Self {
        Self {
            wiring: Wiring::empty(signal),
            evictions: 0,
            blame: 0,
            margin: Self::first_margin(signal),
            kept: false,
            shelved: SmallVec::new(),
            walled_in: SmallVec::new(),
            given_up: Box::default(),
        }
    }

    fn first_margin(signal: &Signal) -> u32 {
        LEAST_MARGIN + signal.bounds.span() / 4 / (signal.pads.len() as u32).isqrt()
    }

    /// Forgets the struggles of the last stage.
    pub fn revive(&mut self, signal: &Signal) {
        (self.evictions, self.blame) = (0, 0);
        (self.margin, self.given_up) = (Self::first_margin(signal), Box::default());
    }

    pub fn is_given_up(&self, link: usize) -> bool {
        self.given_up.get(link) == Some(&true)
            || self.shelved.iter().chain(&self.walled_in).any(|&other| other as usize == link)
    }

    pub fn give_up(&mut self, signal: &Signal, link: usize) {
        if self.given_up.is_empty() {
            self.given_up = vec![false; signal.links.len()].into();
        }
        self.given_up[link] = true;
    }

    /// The links without a wire.
    pub fn unrouted(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        self.wiring
            .routed(signal)
            .into_iter()
            .enumerate()
            .filter(|&(link, routed)| !routed && !self.shelved.contains(&(link as u32)))
            .map(|(link, _)| link)
            .collect()
    }

    /// The links that have no wire and are not given up.
    pub fn pending(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        let mut links = self.unrouted(signal);
        links.retain(|link| !self.is_given_up(*link));
        links
    }

    /// Evictions for each branch that the signal needs.
    pub fn stress(&self, signal: &Signal) -> u32 {
        self.evictions / signal.branches()
    }

    /// Covers its pads and wires.
    pub fn extent(&self, signal: &Signal) -> Rect {
        signal.bounds.union(self.wiring.bounds())
    }

    /// Whether each branch may be ripped up.
    pub fn unlocked(&self, signal: &Signal) -> Flags {
        let is_locked = |link: usize| self.wiring.by_link && signal.links[link].is_locked();
        self.wiring.branches.iter().map(|branch| !is_locked(branch.link())).collect()
    }
}
