//! The first routing: net after net, ripping up what is in the way.

use super::Run;
use crate::knob;
use crate::options::Order;
use crate::schedule::Cutter;
use crate::window::{Eviction, Style};

impl Run<'_> {
    pub(super) fn draft(&mut self) {
        let is_plain = self.plan.rip_up == 0;
        if is_plain || self.tracks.iter().any(|track| track.kept) {
            self.sweep(Style::polite(1.0));
            if is_plain || self.missing == 0 {
                return;
            }
            self.revive();
        }
        self.sweep(Style { victims: knob!("victims", 12.) as usize, ..Style::polite(knob!("infl", 1.25)) });
    }

    /// Routes every pending signal, in rounds of windows. A round leaves for the next what
    /// straddles its cuts, and what its windows have ripped up but cannot reach.
    pub(super) fn sweep(&mut self, style: Style) {
        let eviction = Eviction {
            style: Style { defers: true, ..style },
            fee: knob!("fee", 2.),
            growth: knob!("growth", 1.),
            history: knob!("hist", 1.),
            limit: self.plan.rip_up.min(knob!("limit", 40.) as u32),
            patience: knob!("patience", 2000.) as u64,
            evicts_outsiders: true,
            reports: true,
        };
        let turns = self.turns();
        let mut pending = self.unfinished();
        for round in 0.. {
            pending
                .retain(|&id| !self.tracks[id as usize].pending(&self.board.signals[id as usize]).is_empty());
            if pending.is_empty() || self.monitor.poll() {
                break;
            }
            pending.sort_unstable_by_key(|&id| turns[id as usize]);
            pending.dedup();
            let jobs = pending.iter().map(|&id| self.job(id, self.tracks[id as usize].margin)).collect();
            let cutter = self.cutter(knob!("pad", 24.) as u32 + knob!("padg", 4.) as u32 * round);
            // A chosen order holds across the board, so no job may be put off.
            let is_ordered = self.plan.order != Order::Shortest || self.plan.rip_up == 0;
            let plots = if is_ordered { Cutter { deferral: 0.0, ..cutter } } else { cutter }
                .plots(self.board.area, jobs);
            let changed = self.round(&plots, |window, plot| {
                let members: Vec<usize> = plot.jobs.iter().map(|job| window.member(job.signal)).collect();
                if !window.settle(members, &eviction) {
                    window.abandon_inside();
                }
            });
            if knob!("trace", 0.) > 1. {
                self.trace(&format!(" r{round} {}j {}w", pending.len(), plots.len()));
            }
            pending.extend(changed);
        }
    }

    /// Each signal's place in the order of routing.
    pub(super) fn turns(&self) -> Vec<u32> {
        let mut random = fastrand::Rng::with_seed(self.plan.seed);
        let mut keys: Vec<(u32, u32, u32)> = (self.board.signals.iter().zip(0..))
            .map(|(signal, id)| {
                let key = match self.plan.order {
                    Order::Listed => signal.links.iter().map(|link| link.net).min().unwrap_or(0),
                    Order::Shortest if signal.pads.len() == 2 => {
                        signal.pads[0].bounds().distance(signal.pads[1].bounds())
                    }
                    Order::Shortest => signal.bounds.span(),
                    Order::Random => random.u32(..),
                };
                (signal.rank(), key, id)
            })
            .collect();
        keys.sort_unstable();
        let mut turns = vec![0; keys.len()];
        keys.into_iter().zip(0..).for_each(|((_, _, id), turn)| turns[id as usize] = turn);
        turns
    }
}
