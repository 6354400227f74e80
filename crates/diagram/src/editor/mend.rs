//! Brings the wires up to date with the edits.

use blockroute_core::{Changes, Reason, Stats};

use super::handle::{DiagramEditor, Pending};
use super::history::Paths;
use super::keep::{Candidate, is_pressed, keep, lock_in_place};
use super::shown::Shown;
use crate::channel::nudge::arrange;
use crate::engine::clock::Clock;
use crate::engine::improve::{Scope, improve};
use crate::engine::router::Router;
use crate::engine::stages::{complete, finish};
use crate::geometry::index::RectIndex;
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::search::cost_map::Leeway;
use crate::tuning::{Budget, LOOSE_REACH, WAKING_REACH};

use crate::model::drawing::Drawing;
use crate::model::shape::Label;
use crate::validated::body::label_rect;
use crate::validated::link::Branch;

impl DiagramEditor {
    /// Brings the wires up to date with the edits since the last call, and tells which changed.
    ///
    /// A wire that is still legal stays, unless an edited shape or wire presses on it, and one that has
    /// made way goes back when the way is free. Connections that a time limit or a cancel left no time
    /// for get their try at the next call.
    pub fn reroute(&mut self) -> Changes {
        self.timed(|editor, clock| {
            editor.mend(false, clock);
            editor.publish(clock)
        })
    }

    /// Reroutes, and then improves and spaces out the wires that edits have disturbed since the last
    /// tidy, and their neighbours. Call it when a drag ends. It also ends the step to undo.
    pub fn tidy(&mut self) -> Changes {
        let changes = self.timed(|editor, clock| {
            editor.mend(false, clock);
            editor.polish(clock);
            editor.publish(clock)
        });
        // A wire that a shape still keeps from its home may go back later; any other is at home now.
        let scene = &self.scene;
        let is_stopped = self.stats.stopped;
        self.homes.retain(|&link, paths| {
            scene.links.get(link).is_some()
                && (is_stopped || is_pressed(scene, link, paths, &Rect::EVERYWHERE))
        });
        if !is_stopped {
            self.untidy.clear();
        }
        self.checkpoint();
        changes
    }

    /// Tries the links without a wire again, and improves and arranges the untidy ones.
    fn polish(&mut self, clock: &Clock) {
        let mut links = distinct(&[&self.untidy[..], &self.scene.redrawn].concat());
        links.retain(|&link| self.scene.links.get(link).is_some());
        let budget = Budget::new(&self.options);
        let mut left_over = distinct(&self.diagnoses.keys().copied().collect::<Vec<_>>());
        left_over.retain(|&link| self.scene.links.get(link).is_some_and(|it| !it.is_routed()));
        self.with_router(clock, |router| {
            complete(router, &left_over, budget, Scope::Spreading);
            improve(router, &links, budget.work_for(links.len()), Scope::Spreading);
            links = distinct(&[&links[..], &router.scene.redrawn].concat());
            links.retain(|&link| router.scene.links.get(link).is_some());
            finish(router, &links, budget);
        });
    }

    /// Routes the first diagram, and keeps what it can of an earlier drawing.
    pub(super) fn start(&mut self, previous: &Drawing, clock: &Clock) {
        let wires =
            previous.wires.iter().filter_map(|wire| Some((self.scene.links.find(&wire.connection)?, wire)));
        let wires: Vec<_> = wires.collect();
        self.pending.offers.extend(wires.iter().map(|(link, wire)| (*link, wire.paths.clone())));
        self.mend(true, clock);
        self.publish(clock);
        for (link, wire) in wires {
            let Some(Shown { outcome: Ok(shown), .. }) = &mut self.shown[link] else { continue };
            let sizes = |labels: &[Label]| labels.iter().map(|it| [it.width, it.height]).collect::<Vec<_>>();
            let is_sound = wire.labels.iter().all(|label| {
                label.x.abs().max(label.y.abs()) <= 2.0 * self.largest && !(label.x + label.y).is_nan()
            });
            if shown.paths == wire.paths && sizes(&shown.labels) == sizes(&wire.labels) && is_sound {
                shown.labels.clone_from(&wire.labels);
                self.labels.set(link, wire.labels.iter().map(label_rect).collect());
            }
        }
        self.untidy.clear();
    }

    /// Makes one call of the caller's, with one time limit and one count of its work.
    fn timed<T>(&mut self, call: impl FnOnce(&mut Self, &Clock) -> T) -> T {
        let options = self.options.clone();
        self.stats = Stats::default();
        call(self, &Clock::new(&options, self.scene.links.len()))
    }

    pub(super) fn with_router(&mut self, clock: &Clock, work: impl FnOnce(&mut Router)) {
        let Self { scene, worker, options, diagnoses, stats, .. } = self;
        (worker.expansions, worker.spared) = (stats.expansions, stats.expansions - stats.serial_expansions);
        let mut router = Router {
            scene,
            worker,
            options,
            clock,
            diagnoses,
            evictions: stats.evictions,
            is_replica: false,
        };
        router.report();
        work(&mut router);
        *stats = router.stats();
    }

    /// With `is_first`, the links get all the effort that the options ask for, and not only a frame's.
    fn mend(&mut self, is_first: bool, clock: &Clock) {
        self.scene.classify_rest(&|| clock.is_overdue());
        let pending = std::mem::take(&mut self.pending);
        let edited = distinct(&pending.links);
        for &link in pending.locks.iter().filter(|link| edited.binary_search(link).is_err()) {
            lock_in_place(&mut self.scene, link);
        }
        let (zone, influence) = (self.zone(&pending), self.scene.metrics.influence());
        let mut areas = self.scene.empty_index();
        pending.areas.iter().enumerate().for_each(|(index, area)| areas.set(index, area.grown(influence)));
        self.label_areas.extend(&pending.areas);
        let candidates = self.candidates(pending, &areas, &zone, clock);
        // One that stays may be going round a shape that has left.
        self.untidy.extend(candidates.iter().map(|candidate| candidate.link));
        if clock.is_overdue() {
            self.suspects = self.scene.links.indexes();
        }
        let budget =
            if is_first { Budget::new(&self.options) } else { Budget::new(&self.options).of_frame() };
        self.scene.loose_area = if is_first { Rect::EVERYWHERE } else { zone };
        let mut untried = Vec::new();
        let old = |link: usize| self.shown.get(link)?.as_ref().map(|shown| shown.branches.clone());
        let olds: Vec<Vec<Branch>> = candidates.iter().map(|it| old(it.link).unwrap_or_default()).collect();
        self.with_router(clock, |router| {
            let kept = keep(router, &candidates);
            let (mut waiting, mut pressed, mut long, mut mended) =
                (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            for ((Candidate { link, paths, is_stretched, .. }, kept), old) in
                candidates.iter().zip(kept).zip(&olds)
            {
                let scene = &*router.scene;
                let presses = |paths: &Paths| {
                    let near = areas.find(&scene.link_index.rect(*link));
                    near.iter().any(|&area| is_pressed(scene, *link, paths, &areas.rect(area)))
                };
                match kept {
                    None if clock.is_overdue() => untried.push((*link, paths.clone())),
                    None if *is_stretched
                        || paths.iter().any(|path| scene.is_out_of_focus(&Rect::around(path))) =>
                    {
                        long.push((*link, old))
                    }
                    None => waiting.push(*link),
                    Some(kept) if *is_stretched && std::ptr::eq(kept, paths) => mended.push(*link),
                    Some(paths) => pressed.extend((!clock.must_stop() && presses(paths)).then_some(*link)),
                }
            }
            untried.iter().for_each(|(link, _)| drop(router.diagnoses.remove(link)));
            router.report();
            improve(router, &pressed, budget.work_for(pressed.len()), Scope::Confined);
            for (link, old) in long {
                match router.lay_along(link, old, f64::INFINITY, Leeway::Strict) {
                    Ok(price) => {
                        mended.push(link);
                        pressed.extend((price.crowding > 0.0).then_some(link));
                    }
                    Err(_) => waiting.push(link),
                }
            }
            let is_all = waiting.len() == router.scene.links.capacity();
            complete(router, &waiting, budget, if is_all { Scope::Spreading } else { Scope::Confined });
            if !pressed.is_empty() {
                router.make_room(&pressed);
            }
            if !mended.is_empty() {
                arrange(router.scene, &distinct(&mended), &|| clock.is_overdue());
                router.report();
            }
        });
        self.scene.loose_area = Rect::EVERYWHERE;
        self.pending.offers.extend(untried);
    }

    /// Around the edited shapes and wires, but for long wires that only follow a shape.
    fn zone(&self, pending: &Pending) -> Rect {
        let mut zone =
            pending.areas.iter().chain(&pending.doubts).fold(Rect::NOWHERE, |hull, area| hull.joined(area));
        for &link in &pending.links {
            let ends = self.scene.links.get(link).map_or(Rect::NOWHERE, |_| self.scene.ends_hull(link));
            let hull =
                self.shown_paths(link).iter().fold(ends, |hull, path| hull.joined(&Rect::around(path)));
            if !zone.holds(&hull) && (self.shown_paths(link).is_empty() || !self.scene.is_vast(&hull)) {
                zone = zone.joined(&hull);
            }
        }
        zone.grown(LOOSE_REACH * self.scene.metrics.influence())
    }

    /// The links to lift and lay again: first those that were not edited themselves.
    fn candidates(
        &self,
        mut pending: Pending,
        areas: &RectIndex,
        zone: &Rect,
        clock: &Clock,
    ) -> Vec<Candidate> {
        let (scene, influence) = (&self.scene, self.scene.metrics.influence());
        let (mut others, edited) = (Vec::new(), distinct(&pending.links));
        // Once there is no time, the check alone finds the wires that must go.
        for area in pending.areas.iter().chain(&pending.doubts).take_while(|_| !clock.is_overdue()) {
            others.extend(scene.links_through(&area.grown(influence)));
        }
        for link in
            edited.iter().filter_map(|&link| scene.links.get(link)).take_while(|_| !clock.is_overdue())
        {
            // Others must keep off a locked wire, and off a waypoint or a free end.
            let points = link
                .connection
                .waypoints
                .iter()
                .copied()
                .chain(link.connection.ends.iter().filter_map(|end| end.point));
            for part in link.connection.locked.iter().flat_map(|path| legs(path)).chain(points.map(Rect::at))
            {
                others.extend(scene.links_through(&part.grown(influence)));
            }
        }
        for (&link, home) in self.homes.iter() {
            let is_freed = |leg: Rect| !areas.find(&leg.grown(influence)).is_empty();
            let may_return = scene.link_index.rect(link).meets(zone)
                || home.iter().flat_map(|path| legs(path)).any(is_freed);
            others.extend(may_return.then_some(link));
        }
        for (&link, (reason, blockers)) in
            self.diagnoses.iter().filter(|(link, _)| scene.links.get(**link).is_some())
        {
            let is_near = scene.ends_hull(link).grown(WAKING_REACH * influence).meets(zone);
            let is_freed = blockers.iter().any(|other| edited.binary_search(other).is_ok());
            let may_be_open = *reason == Reason::Unreachable && !pending.areas.is_empty();
            others.extend((is_near || is_freed || may_be_open || *reason == Reason::Stopped).then_some(link));
        }
        others.retain(|link| edited.binary_search(link).is_err());
        let links = self.in_order(1, &distinct(&others)).into_iter().chain(self.in_order(1, &edited));
        let stretched = distinct(&pending.stretched);
        let candidate = |link: usize| Candidate {
            link,
            paths: pending.offers.remove(&link).unwrap_or_else(|| self.shown_paths(link).to_vec()),
            home: self.homes.get(&link).cloned(),
            is_stretched: stretched.binary_search(&link).is_ok(),
        };
        links.filter(|&link| scene.links.get(link).is_some()).map(candidate).collect()
    }
}
