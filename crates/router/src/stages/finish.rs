//! Gives each net its own paths, routes what still fits, and finds what is in the others' way.

use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::Run;
use crate::geometry::Rect;
use crate::options::Stage;
use crate::schedule::Plot;
use crate::window::{Blockers, Changes, Failure, Style};

/// What is in an unrouted net's way.
pub(crate) struct Obstruction {
    pub net: u32,
    pub blockers: Blockers,
    /// The box in which it failed to go round the other wires. A change outside cannot free it.
    pub pocket: Rect,
}

impl Run<'_> {
    /// Says nothing about the nets that a cancel or the time limit left no time for.
    pub(super) fn finish(&mut self) -> Vec<Obstruction> {
        self.tracks.par_iter_mut().zip(&self.board.signals).with_min_len(1024).for_each(|(track, signal)| {
            track.wiring = track.wiring.to_links(signal);
            track.walled_in.clear();
        });
        if self.missing == 0 {
            return Vec::new();
        }
        self.monitor.enter(Stage::Explain);
        self.revive();
        self.until_done(|window, member| {
            window.connect(member, Style { defers: true, ..Style::polite(1.0) }).map(|()| Vec::new())
        });
        loop {
            let (missing, obstructions) = (self.missing, self.probe());
            // A probe that finds a free way takes it, and may then be in the way of earlier ones.
            if self.missing == missing {
                return obstructions;
            }
        }
    }

    fn probe(&mut self) -> Vec<Obstruction> {
        let pockets: Vec<Rect> =
            self.extents.iter().zip(&self.tracks).map(|(extent, track)| extent.grown(track.margin)).collect();
        self.revive();
        self.until_done(|window, member| {
            let (signal, track) = (window.members[member].signal, &window.members[member].track);
            let pocket = pockets[window.members[member].id as usize];
            let links = track.unrouted(signal).into_iter();
            links
                .map(|link| {
                    Ok(Obstruction {
                        net: signal.links[link].net,
                        blockers: window.probe(member, link)?,
                        pocket,
                    })
                })
                .collect()
        })
    }

    /// Runs `action` on each unfinished signal, in windows that grow until it is not deferred.
    fn until_done(
        &mut self,
        action: impl Fn(&mut crate::window::Window<'_>, usize) -> Result<Vec<Obstruction>, Failure> + Sync,
    ) -> Vec<Obstruction> {
        let (mut left, mut found) = (self.unfinished(), Vec::new());
        sort_by_key(&mut left, |&id| self.turns[id as usize]);
        while !left.is_empty() && !self.monitor.poll() {
            let jobs = left.iter().map(|&id| self.job(id, self.tracks[id as usize].margin)).collect();
            let plots =
                crate::schedule::Cutter { deferral: 0.0, ..self.cutter(32) }.plots(self.board.area, jobs);
            let work_on = |plot: &Plot| {
                self.in_window(plot, false, |mut window| {
                    let outcomes: Vec<_> = (plot.jobs.iter())
                        .map(|job| {
                            let member = window.member(job.signal);
                            (
                                job.signal,
                                if window.should_stop() {
                                    Err(Failure::Stopped)
                                } else {
                                    action(&mut window, member)
                                },
                            )
                        })
                        .collect();
                    let Changes { mut tracks, work } = window.finish();
                    // Other signals are touched only by probes, which put them back.
                    let mut jobs: Vec<u32> = plot.jobs.iter().map(|job| job.signal).collect();
                    jobs.sort_unstable();
                    tracks.retain(|(id, _)| jobs.binary_search(id).is_ok());
                    (Changes { tracks, work: crate::window::Work { evictions: 0, ..work } }, outcomes)
                })
            };
            let (changes, outcomes): (Vec<_>, Vec<_>) = plots.par_iter().map(work_on).unzip();
            self.merge(changes);
            left.clear();
            for (signal, outcome) in outcomes.into_iter().flatten() {
                match outcome {
                    Ok(obstructions) => found.extend(obstructions),
                    Err(_) => left.push(signal),
                }
            }
        }
        found
    }
}
