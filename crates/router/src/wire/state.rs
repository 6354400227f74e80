//! What a run knows about one signal.

use smallvec::SmallVec;

use super::wiring::Wiring;
use crate::base::Rect;
use crate::board::Signal;

#[derive(Clone, Debug)]
pub(crate) struct Wire {
    pub wiring: Wiring,
    /// How often its wire has been ripped up in this stage.
    pub rip_ups: u32,
    /// The same for its fee, which may forget some.
    pub evictions: u32,
    /// How many wires it has ripped up in this stage.
    pub blame: u32,
    /// How far its searches may stray from the ends that they join.
    pub margin: u32,
    first_margin: u32,
    /// Its wire comes from an earlier routing, and moves only if it must.
    pub kept: bool,
    /// The nets that stay unrouted without a try, and do not count as missing.
    pub shelved: SmallVec<[u32; 2]>,
    /// The nets that no rip-up can let through, so that repair does not try.
    pub walled_in: SmallVec<[u32; 2]>,
    /// Whether each net is left out for the rest of this stage. Empty if none is.
    given_up: Box<[bool]>,
}

impl Wire {
    pub fn new(signal: &Signal, margin: u32) -> Self {
        Self {
            wiring: Wiring::empty(signal),
            rip_ups: 0,
            evictions: 0,
            blame: 0,
            margin,
            first_margin: margin,
            kept: false,
            shelved: SmallVec::new(),
            walled_in: SmallVec::new(),
            given_up: Box::default(),
        }
    }

    /// Forgets the struggles of the last stage.
    pub fn revive(&mut self) {
        (self.rip_ups, self.evictions, self.blame) = (0, 0, 0);
        (self.margin, self.given_up) = (self.first_margin, Box::default());
    }

    pub fn is_given_up(&self, net: usize) -> bool {
        self.given_up.get(net) == Some(&true)
            || self.shelved.iter().chain(&self.walled_in).any(|&other| other as usize == net)
    }

    pub fn give_up(&mut self, signal: &Signal, net: usize) {
        if self.given_up.is_empty() {
            self.given_up = vec![false; signal.nets.len()].into();
        }
        self.given_up[net] = true;
    }

    /// The nets without a wire.
    pub fn unrouted(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        self.wiring
            .routed(signal)
            .into_iter()
            .enumerate()
            .filter(|&(net, routed)| !routed && !self.shelved.contains(&(net as u32)))
            .map(|(net, _)| net)
            .collect()
    }

    /// The nets that have no wire and are not given up.
    pub fn pending(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        let mut nets = self.unrouted(signal);
        nets.retain(|net| !self.is_given_up(*net));
        nets
    }

    /// Evictions for each branch that the signal needs.
    pub fn stress(&self, signal: &Signal) -> u32 {
        self.evictions / signal.branches()
    }

    /// Covers its sites and wires.
    pub fn extent(&self, signal: &Signal) -> Rect {
        signal.bounds.union(self.wiring.bounds())
    }
}
