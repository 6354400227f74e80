//! Brings the wires up to date with the edits.

use std::borrow::Cow;
use std::collections::BTreeMap;

use blockroute_core::{Changes, Monitor, Options, Reason, Stats};
use web_time::Instant;

use super::Editor;
use super::excerpt::{Excerpt, Scope};
use super::sheet::{Entry, Failure, Paths, Sheet, bounds};
use crate::geometry::Rect;
use crate::model::Route;
use crate::solve::{Resumption, Solution, kept_wires};
use crate::tuning::editor::{MOST_EXCERPTS, ROOM};
use crate::validated::Board;

/// The wires that the caller was last told of, for the nets that may have changed since.
type Told = BTreeMap<usize, Paths>;

impl Editor {
    /// Brings the wires up to date with the edits since the last call, and tells which changed.
    ///
    /// A wire that is still legal stays, unless more nets can be routed by moving it. A net without a
    /// wire gets another try if something changed where it is stuck. Nets that a time limit or a
    /// cancel left no time for get theirs at the next call.
    pub fn reroute(&mut self) -> Changes {
        self.mend(false)
    }

    /// As [`reroute`](Self::reroute), and each wire that has made way goes back if its way is free.
    pub fn tidy(&mut self) -> Changes {
        self.mend(true)
    }

    fn mend(&mut self, sends_home: bool) -> Changes {
        let started = Instant::now();
        let (touched, has_opened) = (std::mem::take(&mut self.touched), std::mem::take(&mut self.has_opened));
        let (sheet, options, mut told) = (&mut self.sheet, &self.options, Told::default());
        let stats = self.threads.run(|| {
            let mut disturbed = touched.clone();
            sheet.lift_broken(&touched, &mut told);
            disturbed.extend(told.values().map(|paths| bounds(paths)));
            for net in if sends_home { sheet.homesick() } else { Vec::new() } {
                if let Some(home) = sheet.free_home(net) {
                    disturbed.extend([bounds(&sheet.entries[net].paths)]);
                    sheet.lay(net, home, &mut told);
                }
            }
            sheet.wake(|failure| {
                disturbed.meets(failure.pocket) || has_opened && failure.reason == Reason::Unreachable
            });
            sheet.route_waiting(options, started, &mut told)
        });
        self.stats = stats;
        self.stats.elapsed = started.elapsed();
        self.routing.take();

        let mut changes = Changes::default();
        for (net, before) in told {
            self.sheet.note_home(net, &before, &touched);
            let (id, now) = (&self.sheet.problem.nets[net].id, &self.sheet.entries[net].paths);
            if *now != before {
                changes.record(id, !before.is_empty(), !now.is_empty());
            }
        }
        self.departed.keys().for_each(|id| self.sheet.homes.forget(id));
        let departed = std::mem::take(&mut self.departed).into_iter();
        let gone = departed.filter(|(id, paths)| !paths.is_empty() && !self.sheet.nets.contains_key(id));
        changes.lost.extend(gone.map(|(id, _)| id));
        changes
    }
}

impl Entry {
    fn is_waiting(&self) -> bool {
        self.paths.is_empty() && self.failure.is_none()
    }
}

impl Sheet {
    fn lay(&mut self, net: usize, paths: Paths, told: &mut Told) {
        let before = std::mem::replace(&mut self.entries[net].paths, paths);
        told.entry(net).or_insert(before);
        self.entries[net].failure = None;
        self.measure(net);
    }

    /// Each net of an excerpt whose wire is not the one in `routes`, with the one there.
    fn differences(&self, excerpt: &Excerpt<'_>, routes: Vec<Route>) -> Vec<(usize, Paths)> {
        let mut routes = routes.into_iter().peekable();
        let wires = excerpt.nets.iter().map(|&net| {
            let route = routes.next_if(|route| route.net == self.problem.nets[net].id);
            (net, route.map(|route| route.paths).unwrap_or_default())
        });
        wires.filter(|(net, paths)| *paths != self.entries[*net].paths).collect()
    }

    /// Takes out the wires that the edits have made illegal, and lays newly locked ones.
    fn lift_broken(&mut self, touched: &Scope, told: &mut Told) {
        let excerpt = self.excerpt(touched);
        let paths = excerpt.nets.iter().map(|&net| self.entries[net].paths.as_slice());
        for (net, paths) in self.differences(&excerpt, kept_wires(&excerpt.problem, paths).routes) {
            self.lay(net, paths, told);
        }
    }

    /// Gives another try to the chosen nets, and to those with a blocker that has lost its wire.
    fn wake(&mut self, is_chosen: impl Fn(&Failure) -> bool) {
        for net in 0..self.entries.len() {
            let is_gone = |id: &String| self.nets.get(id).is_none_or(|&at| self.entries[at].paths.is_empty());
            let failure = self.entries[net].failure.as_ref();
            if failure.is_some_and(|failure| is_chosen(failure) || failure.blockers.iter().any(is_gone)) {
                self.entries[net].failure = None;
            }
        }
    }

    /// Routes the waiting nets in an excerpt, and in a larger one while the result depends on what
    /// that leaves out.
    fn route_waiting(&mut self, options: &Options, started: Instant, told: &mut Told) -> Stats {
        let (mut scope, mut expansions) = (Scope::default(), 0);
        let waiting = || self.entries.iter().filter(|entry| entry.is_waiting());
        match waiting().count() {
            0 => return Stats::default(),
            many if many * 2 > self.entries.len() => scope = Rect::EVERYWHERE.into(),
            _ => scope.extend(waiting().map(|entry| entry.extent.grown(ROOM))),
        }
        let is_live = !scope.covers(Rect::EVERYWHERE);
        for attempt in 1.. {
            let excerpt = self.excerpt(&scope);
            let Some(Solution { routing, pockets, .. }) = self.solve(&excerpt, options, started, is_live)
            else {
                break;
            };
            expansions += routing.stats.expansions;
            let moved = self.differences(&excerpt, routing.routes);
            let is_congested = |at: &usize| routing.unrouted[*at].reason == Reason::Congested;
            let explained = || (0..pockets.len()).filter(|&at| pockets[at].is_some());
            let mut strays: Vec<Rect> = moved.iter().map(|(_, paths)| bounds(paths)).collect();
            // Blockers found in an excerpt may leave the way open only there.
            strays.extend(explained().find(is_congested).map(|_| Rect::EVERYWHERE));
            strays.retain(|&area| !area.is_empty() && !scope.covers(area));
            if !strays.is_empty() && matches!(excerpt.problem, Cow::Owned(_)) {
                scope.extend(strays.into_iter().map(|area| area.grown(ROOM << attempt)));
                scope.extend((attempt >= MOST_EXCERPTS).then_some(Rect::EVERYWHERE));
                continue;
            }
            moved.into_iter().for_each(|(net, paths)| self.lay(net, paths, told));
            for (failure, pocket) in routing.unrouted.into_iter().zip(pockets) {
                let Some(pocket) = pocket else { continue };
                let blockers = failure.blockers.iter().map(|id| self.entries[self.nets[id]].extent);
                let pocket = Rect::hull(blockers.chain([pocket])).grown(self.influence());
                self.entries[self.nets[&failure.net]].failure =
                    Some(Box::new(Failure { reason: failure.reason, blockers: failure.blockers, pocket }));
            }
            let mut stats = routing.stats;
            stats.expansions = expansions;
            return stats;
        }
        Stats::default()
    }

    fn solve(
        &self,
        excerpt: &Excerpt<'_>,
        options: &Options,
        started: Instant,
        is_live: bool,
    ) -> Option<Solution> {
        let mut options = options.clone();
        options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let wires = || excerpt.nets.iter().map(|&net| &self.entries[net]);
        let board = Board::new(&excerpt.problem);
        debug_assert!(board.is_ok(), "an edit was let through that is invalid: {:?}", board.err());
        let resumption = Resumption {
            problem: &excerpt.problem,
            board: &board.ok()?,
            kept: wires().map(|entry| entry.paths.as_slice()).collect(),
            shelved: wires().map(|entry| entry.failure.is_some()).collect(),
            monitor: &Monitor::new(&options, excerpt.nets.len()),
            is_live,
        };
        Some(resumption.solve(&options))
    }
}
