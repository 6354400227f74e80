//! The first routing: net after net, ripping up what is in the way.

use super::{Run, Snapshot};
use crate::options::Order;
use crate::schedule::{Cutter, Plot};
use crate::window::{Eviction, Patience, Style, Window};

/// The first wave holds the signals up to this many times the median length.
const FIRST_WAVE: u32 = 4;
/// Signals up to this length are always in the first wave.
const SHORT: u32 = 64;
/// Each wave costs a pass over the board, so more priorities than this share their waves in bands.
const BANDS: usize = 32;
/// A wave of at least this many signals that mostly fails shows that the board is full.
const TELLING_WAVE: usize = 8;
/// A wave that gains this many nets for each one of higher priority that it loses is kept for now.
const GAIN_A_LOSS: usize = 16;
/// A path that rips up more wires than this is left to the repair stage.
const VICTIMS: usize = 12;
/// The most work that a window does without routing one more net.
const PATIENCE: u64 = 700_000;
/// What a step against a layer's favoured axis costs extra, in eighths of a step.
const LEAN: u32 = 6;

impl Run<'_> {
    /// Returns the state to go back to, should repair not regain the nets that later waves pushed out.
    pub(super) fn draft(&mut self) -> Option<Snapshot> {
        if self.plan.rip_up == 0 || self.tracks.iter().any(|track| track.kept) {
            self.sweep(self.unfinished(), Style::polite(1.0));
            if self.plan.rip_up == 0 || self.missing == 0 {
                return None;
            }
            self.revive();
        }
        // The estimate knows nothing of crossings, so it falls further short where they are allowed.
        let inflation = if self.board.allows_crossings() { 1.5 } else { 1.25 };
        let style = Style { victims: VICTIMS, ..Style::polite(inflation) };
        let (mut full_at_band, mut fallback) = (None, None::<Snapshot>);
        for (number, (band, wave)) in self.waves().into_iter().enumerate() {
            if full_at_band == Some(band) || self.monitor.poll() {
                continue;
            }
            let (size, missing) = (wave.len(), self.missing);
            let before = (number > 0).then(|| self.snapshot());
            self.sweep(wave.clone(), style);
            self.overrule_ports(wave, style);
            if let Some(better) = before.and_then(|before| self.undo_if_worse(before)) {
                fallback = fallback.into_iter().chain([better]).min_by(|a, b| a.missing.cmp(&b.missing));
            }
            if size >= TELLING_WAVE && missing < self.missing + size / 4 {
                full_at_band = Some(band);
            }
        }
        fallback
    }

    /// Undoes a wave that has lost nets, by priority. One that has gained far more is kept, since
    /// repair will probably regain the few, and then the better state before it is handed back.
    fn undo_if_worse(&mut self, before: Snapshot) -> Option<Snapshot> {
        let now = self.missing_by_rank();
        if now <= before.missing {
            return None;
        }
        let lost: usize =
            now.iter().zip(&before.missing).map(|(now, before)| now.saturating_sub(*before)).sum();
        if self.missing + GAIN_A_LOSS * lost <= before.missing.iter().sum() {
            return Some(before);
        }
        self.restore(before);
        None
    }

    /// Tries a wave's walled-in signals again, in case the wall is a port of lower priority.
    fn overrule_ports(&mut self, mut wave: Vec<u32>, style: Style) {
        let signals = &self.board.signals;
        wave.retain(|&id| {
            let (signal, track) = (&signals[id as usize], &mut self.tracks[id as usize]);
            let is_wanted = !track.walled_in.is_empty() && signal.rank() as usize + 1 < self.board.ranks;
            if is_wanted {
                track.walled_in.clear();
                track.revive(signal);
            }
            is_wanted
        });
        self.reserved_rank = wave.iter().map(|&id| signals[id as usize].rank()).min().unwrap_or(u32::MAX);
        self.sweep(wave, style);
        self.reserved_rank = u32::MAX;
    }

    /// The unfinished signals by band, and within a band by doubling length. Each wave is settled
    /// before the next, so that long nets which do not fit cannot wreck the short ones.
    fn waves(&self) -> Vec<(u32, Vec<u32>)> {
        let signal = |id: u32| &self.board.signals[id as usize];
        let mut signals = self.unfinished();
        let mut lengths: Vec<u32> = signals.iter().map(|&id| signal(id).length()).collect();
        let median = if lengths.is_empty() { 0 } else { *lengths.select_nth_unstable(signals.len() / 2).1 };
        let first =
            if self.plan.order == Order::Shortest { (FIRST_WAVE * median).max(SHORT) } else { u32::MAX };
        let band = |id: u32| signal(id).rank() / self.board.ranks.div_ceil(BANDS) as u32;
        let wave = |id: u32| (band(id), (signal(id).length() / first).checked_ilog2());
        signals.sort_by_cached_key(|&id| wave(id));
        signals.chunk_by(|&a, &b| wave(a) == wave(b)).map(|ids| (wave(ids[0]).0, ids.to_vec())).collect()
    }

    /// Routes `pending`, in rounds of windows. A round leaves for the next what straddles its
    /// cuts, and what its windows have ripped up but cannot reach.
    fn sweep(&mut self, mut pending: Vec<u32>, style: Style) {
        let eviction = Eviction {
            style: Style { defers: true, ..style },
            fee: 6.0,
            growth: 1.0,
            history: 0.5,
            slack: 64,
            memory: None,
            limit: self.plan.rip_up,
            blame: 40,
            patience: Patience { turns: 24, work: (100 * self.plan.cells).min(PATIENCE) },
            evicts_outsiders: true,
            reports: true,
        };
        for round in 0.. {
            pending
                .retain(|&id| !self.tracks[id as usize].pending(&self.board.signals[id as usize]).is_empty());
            if pending.is_empty() || self.monitor.poll() {
                break;
            }
            pending.sort_unstable_by_key(|&id| self.turns[id as usize]);
            pending.dedup();
            let jobs = pending.iter().map(|&id| self.job(id, self.tracks[id as usize].margin)).collect();
            let cutter = self.cutter(24 + 4 * round);
            // A chosen order holds across the board, so no job may be put off.
            let is_ordered = self.plan.order != Order::Shortest || self.plan.rip_up == 0;
            let plots = if is_ordered { Cutter { deferral: 0.0, ..cutter } } else { cutter }
                .plots(self.board.area, jobs);
            let changed = self.round(&plots, |window, plot| route_jobs(window, plot, eviction));
            pending.extend(changed);
        }
    }
}

fn route_jobs(window: &mut Window<'_>, plot: &Plot, mut eviction: Eviction) {
    if eviction.style.victims > 0 {
        eviction.style.inflation *= window.lean(LEAN);
    }
    let jobs = window.members_for(plot);
    if !window.settle(jobs.iter().copied(), &eviction) {
        for member in jobs {
            if window.is_pending(member) {
                window.abandon(member);
            }
        }
        window.abandon_victims();
    }
}
