//! Finds out what stands between an unrouted net and its wire.

use super::connect::Failure;
use super::{STEP, Style, Window};

/// Each wire in the way costs this many steps, so that few are named.
const FEE: u32 = 24;
/// Any path will do to name blockers, so the search may rush.
const INFLATION: f32 = 3.0;
/// It rushes more for each this many steps of a net's length.
const RUSH_LENGTH: f32 = 100.0;

/// The nets whose removal would let a link through, or `None` where no removal would.
pub(crate) type Blockers = Option<Vec<u32>>;

impl Window<'_> {
    /// Looks for a link's path as if every wire could be ripped up, and keeps it only if none
    /// is: legs between waypoints are found one by one, so another search can do better. All wirings must be by link.
    pub fn probe(&mut self, member: usize, link: usize) -> Result<Blockers, Failure> {
        self.checkpoint();
        self.fees.fill(FEE * STEP);
        let inflation = INFLATION + self.members[member].signal.length() as f32 / RUSH_LENGTH;
        let style = Style { victims: usize::MAX, defers: true, ..Style::polite(inflation) };
        let mut outcome = self.connect_link(member, link, style);
        let own = &self.members[member].track.wiring.branches;
        if outcome == Err(Failure::Blocked) && !own.is_empty() {
            // The signal's other nets may have met a port on a layer that this one cannot use.
            let all = vec![true; own.len()];
            self.remove(member, &all);
            self.edit(member).wiring.by_link = true;
            outcome = self.connect_link(member, link, style);
        }
        let mut lost = Vec::new();
        for (member, before) in &self.journal.saved {
            let (signal, now) = (self.members[*member].signal, &self.members[*member].track);
            let states = signal.links.iter().zip(before.wiring.routed(signal)).zip(now.wiring.routed(signal));
            lost.extend(states.filter(|((_, was), is)| *was && !is).map(|((link, _), _)| link.net));
        }
        if outcome.is_ok() && lost.is_empty() {
            return Ok(Some(lost));
        }
        let margin = self.members[member].track.margin;
        self.victims.clear();
        self.rollback();
        match outcome {
            Ok(()) => Ok(Some(lost)),
            Err(Failure::Blocked) => Ok(None),
            Err(failure) => {
                self.edit(member).margin = margin;
                Err(failure)
            }
        }
    }
}
