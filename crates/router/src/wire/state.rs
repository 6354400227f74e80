//! What a run knows about one signal.

use smallvec::SmallVec;

use super::wiring::Wiring;
use crate::geometry::Rect;
use crate::tuning::windows::{STRETCH, STRIKES};
use crate::validated::Signal;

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
    /// Windows work on stretches of it, where they do not hold it whole.
    pub is_long: bool,
    /// The rounds of this stage in which a stretch of it was given up.
    strikes: u8,
    /// For each net, a bit for each reason to leave it out. Empty if there is none.
    excuses: Box<[u8]>,
}

/// Why a net is not tried for.
#[derive(Clone, Copy)]
pub(crate) enum Excuse {
    /// It stays unrouted without a try, and does not count as missing.
    Shelved = 1,
    /// No rip-up can let it through, so repair does not try.
    WalledIn = 2,
    /// It is left out for the rest of this stage.
    GivenUp = 4,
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
            is_long: false,
            strikes: 0,
            excuses: Box::default(),
        }
    }

    /// Forgets the struggles of the last stage.
    pub fn revive(&mut self) {
        (self.rip_ups, self.evictions, self.blame, self.strikes) = (0, 0, 0, 0);
        self.margin = self.first_margin;
        self.withdraw(Excuse::GivenUp);
    }

    /// The wire of one of its stretches, which bears its share of the struggles so far.
    pub fn for_stretch(&self, signal: &Signal, wiring: Wiring, margin: u32) -> Self {
        let [rip_ups, evictions, blame] = self.shares(signal);
        Self {
            wiring,
            rip_ups,
            evictions,
            blame,
            is_long: true,
            ..Self::new(signal, margin + self.extra_margin())
        }
    }

    fn shares(&self, signal: &Signal) -> [u32; 3] {
        [self.rip_ups, self.evictions, self.blame]
            .map(|count| count / (signal.branches() + signal.length() / STRETCH))
    }

    /// What its margin has grown by in this stage.
    pub fn extra_margin(&self) -> u32 {
        self.margin - self.first_margin
    }

    /// Takes on the struggles of its stretches in one round. One that keeps failing is routed whole
    /// if it `may_be_whole` or seems walled in, and is otherwise given up.
    pub fn absorb<'s>(
        &mut self,
        signal: &Signal,
        stretches: impl Iterator<Item = &'s Wire>,
        may_be_whole: bool,
    ) {
        let ([rip_ups, evictions, blame], mut growth) = (self.shares(signal), 0);
        let (mut has_failed, mut is_walled_in) = (false, false);
        for stretch in stretches {
            self.rip_ups += stretch.rip_ups.saturating_sub(rip_ups);
            self.evictions += stretch.evictions.saturating_sub(evictions);
            self.blame += stretch.blame.saturating_sub(blame);
            growth = growth.max(stretch.extra_margin());
            has_failed |= stretch.is_given_up(0);
            is_walled_in |= stretch.excused(Excuse::WalledIn).next().is_some();
        }
        self.margin =
            self.margin.saturating_add(growth.max(if has_failed { 16 + self.extra_margin() } else { 0 }));
        self.strikes = self.strikes.saturating_add(has_failed.into());
        if has_failed && self.strikes >= STRIKES && (may_be_whole || is_walled_in) {
            self.is_long = false;
        } else if has_failed && self.strikes >= STRIKES {
            self.unrouted(signal).into_iter().for_each(|net| self.excuse(signal, net, Excuse::GivenUp));
        }
    }

    /// Whether every net is still to be tried for.
    pub fn wants_all(&self) -> bool {
        self.excuses.is_empty()
    }

    /// Whether a net has any excuse.
    pub fn is_given_up(&self, net: usize) -> bool {
        self.excuses.get(net).is_some_and(|&bits| bits != 0)
    }

    pub fn has_excuse(&self, net: usize, excuse: Excuse) -> bool {
        self.excuses.get(net).is_some_and(|bits| bits & excuse as u8 != 0)
    }

    /// The nets that have this excuse.
    pub fn excused(&self, excuse: Excuse) -> impl Iterator<Item = usize> {
        (0..self.excuses.len()).filter(move |&net| self.has_excuse(net, excuse))
    }

    pub fn excuse(&mut self, signal: &Signal, net: usize, excuse: Excuse) {
        if self.excuses.is_empty() {
            self.excuses = vec![0; signal.nets.len()].into();
        }
        self.excuses[net] |= excuse as u8;
    }

    /// Takes an excuse from every net.
    pub fn withdraw(&mut self, excuse: Excuse) {
        self.excuses.iter_mut().for_each(|bits| *bits &= !(excuse as u8));
        if self.excuses.iter().all(|&bits| bits == 0) {
            self.excuses = Box::default();
        }
    }

    /// The nets without a wire.
    pub fn unrouted(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        if self.wiring.is_spanning(signal) {
            return SmallVec::new();
        }
        if self.wiring.branches.is_empty() && self.wants_all() {
            return (0..signal.nets.len()).collect();
        }
        let (routed, mut nets) = (self.wiring.routed(signal), SmallVec::new());
        for (net, _) in routed
            .iter()
            .enumerate()
            .filter(|&(net, routed)| !routed && !self.has_excuse(net, Excuse::Shelved))
        {
            nets.push(net);
        }
        nets
    }

    /// The nets that have no wire and are not given up.
    pub fn pending(&self, signal: &Signal) -> SmallVec<[usize; 2]> {
        let mut nets = self.unrouted(signal);
        nets.retain(|net| !self.is_given_up(*net));
        nets
    }

    /// Whether there are any such nets.
    #[inline]
    pub fn is_pending(&self, signal: &Signal) -> bool {
        !self.wiring.is_spanning(signal)
            && (self.wiring.branches.is_empty() && self.wants_all() || !self.pending(signal).is_empty())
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
