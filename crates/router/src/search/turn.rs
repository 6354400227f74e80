//! One member's turn to be wired: what all of its searches have in common.

use blockroute_search::{Cost, MAX_COST};
use smallvec::SmallVec;

use super::rip_up::RipUp;
use super::worker::Worker;
use crate::geometry::Rect;
use crate::rules::STEP;
use crate::tuning::lookahead::SLACK;
use crate::validated::{Signal, Site};
use crate::window::{Member, Window, cut, owner};
use crate::wire::{Excuse, Path, Wire};

/// How to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manner {
    /// The most wires that one path may rip up.
    pub victims: usize,
    /// What the estimate is multiplied by; 1 finds the cheapest path.
    pub inflation: f32,
    /// What the estimate counts for a step. Above [`STEP`] it stands for tolls to come, under the ceiling too.
    pub pace: u32,
    /// The dearest path of interest.
    pub ceiling: Cost,
    /// Whether a search that needs more room than the window has is left for another window.
    pub defers: bool,
    /// A site, and the layer on which it is to be met.
    pub meeting: Option<(u32, u8)>,
}

impl Manner {
    /// Goes round every other wire.
    pub fn polite(inflation: f32) -> Self {
        Self { victims: 0, inflation, pace: STEP, ceiling: MAX_COST, defers: false, meeting: None }
    }
}

/// Why no path was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Miss {
    /// A larger box would not help.
    Enclosed,
    /// A larger box might.
    Boxed,
    /// The work budget or the time ran out.
    Stopped,
}

/// Why a connection was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setback {
    /// No path will do.
    Blocked,
    /// The cheapest path rips up too many wires.
    Crowded,
    /// It needs more room than the window has.
    Deferred,
    /// The work budget or the time ran out.
    Stopped,
}

pub(crate) struct Turn<'t, 'a> {
    pub window: &'t mut Window<'a>,
    pub worker: &'t mut Worker<'a>,
    pub rip_up: &'t mut RipUp,
    pub member: usize,
    pub manner: Manner,
}

impl<'a> Turn<'_, 'a> {
    pub fn signal(&self) -> &'a Signal {
        self.window.members[self.member].signal
    }

    pub fn wire(&self) -> &Wire {
        &self.window.members[self.member].wire
    }

    /// Whether walls make searches dear, while vias can mend a conflict on the spot.
    pub fn is_walled(&self) -> bool {
        self.worker.floods > 0 && self.window.raster.lattice.layers > 1
    }

    /// Runs `action` in another manner.
    pub fn in_manner<T>(&mut self, manner: Manner, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.manner, manner);
        let result = action(self);
        self.manner = outer;
        result
    }

    /// Runs `action` with turns and vias barred in front of the ports among `sites`.
    pub fn with_leads<T>(&mut self, sites: &[Site], action: impl FnOnce(&mut Self) -> T) -> T {
        self.window.raster.set_leads(&self.window.rules, sites, true);
        let result = action(self);
        self.window.raster.set_leads(&self.window.rules, sites, false);
        result
    }

    /// Runs `action` on the board as a whole signal sees it: its fences down, and its leads barred.
    pub fn as_tree<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let signal = self.signal();
        self.window.raster.set_fences(signal.fences(), true);
        let result = self.with_leads(&signal.sites, action);
        self.window.raster.set_fences(signal.fences(), false);
        result
    }

    /// Runs `search` in a box around `focus` that grows until it is no longer in the way.
    pub fn in_growing_box<T>(
        &mut self,
        focus: Rect,
        mut search: impl FnMut(&mut Self, Rect) -> Result<T, Miss>,
    ) -> Result<T, Setback> {
        let (area, board, defers) = (self.window.area, self.window.board.area, self.manner.defers);
        loop {
            let margin = self.wire().margin;
            let wanted = focus.grown(margin).clip(board);
            // A long wire makes do with the window while it can.
            let is_cramped = defers && !area.covers(wanted);
            if is_cramped && !self.wire().is_long {
                return Err(Setback::Deferred);
            }
            match search(self, wanted.clip(area)) {
                Ok(found) => return Ok(found),
                Err(Miss::Stopped) => return Err(Setback::Stopped),
                Err(Miss::Boxed) if is_cramped || !wanted.covers(if defers { board } else { area }) => {
                    self.window.edit(self.member).margin = margin.saturating_mul(3).saturating_add(8);
                    if is_cramped {
                        return Err(Setback::Deferred);
                    }
                }
                Err(_) => return Err(Setback::Blocked),
            }
        }
    }

    /// The number of other members whose wire the paths run into.
    pub fn count_victims<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) -> usize {
        let mut hit: SmallVec<[usize; 8]> = SmallVec::new();
        for path in paths {
            self.window.raster.rivals(path, owner(self.member), |_, rival| hit.push(rival));
        }
        hit.sort_unstable();
        hit.dedup();
        hit.len()
    }

    /// Lays a new path, and rips up the wire that is in its way.
    pub fn place(&mut self, path: &Path) {
        let is_walled = self.is_walled();
        let Self { window, worker, rip_up, member, .. } = self;
        let mut hits: SmallVec<[(usize, usize); 8]> = SmallVec::new();
        window.raster.rivals(path, owner(*member), |slot, rival| hits.push((slot, rival)));
        window.raster.lay(path, owner(*member), 0);
        if hits.is_empty() {
            return;
        }
        let (near, earlier) = (path.bounds().grown(window.rules.footprint.reach), rip_up.victims.len());

        let first_slack =
            rip_up.slack.min(if is_walled { SLACK * window.rules.footprint.pitch() } else { u32::MAX });
        for (slot, victim) in hits {
            rip_up.history.scar(&mut window.raster.slots, slot);
            if rip_up.victims[earlier..].contains(&victim) {
                continue;
            }
            let Member { signal, wire, .. } = &window.members[victim];
            // A wire that keeps losing gets more freedom.
            let slack = first_slack.saturating_mul(1 + wire.stress(signal));
            cut(window, victim, near, slack, |slot, _| slot.owner != owner(victim));
            let wire = window.edit(victim);
            (wire.rip_ups, wire.evictions, wire.kept) = (wire.rip_ups + 1, wire.evictions + 1, false);
            worker.work.evictions += 1;
            rip_up.victims.push(victim);
        }
    }

    pub fn give_up(&mut self, net: usize, setback: Setback) {
        let (signal, manner) = (self.signal(), self.manner);
        let wire = self.window.edit(self.member);
        wire.excuse(signal, net, Excuse::GivenUp);
        // A search that defers has seen the whole board, with no wire frozen.
        if setback == Setback::Blocked && manner.victims > 0 && manner.defers {
            wire.excuse(signal, net, Excuse::WalledIn);
        }
    }
}
