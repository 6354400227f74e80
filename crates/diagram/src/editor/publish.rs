//! Tells the caller what has become of the wires, once they have passed the check.

use blockroute_core::{Changes, Reason};

use super::handle::DiagramEditor;
use super::history::Records;
use super::shown::Shown;
use crate::engine::audit::illegal;
use crate::engine::clock::Clock;
use crate::engine::export::{failure, paths, wire};
use crate::engine::improve::Scope;
use crate::engine::junctions::Junctions;
use crate::engine::stages::complete;
use crate::geometry::order::distinct;
use crate::geometry::polyline::distinct_legs;
use crate::geometry::rect::Rect;
use crate::tuning::{Budget, MOST_IN_FRAME};
use crate::validated::body::label_rect;

impl DiagramEditor {
    /// Brings what is shown up to date with the scene, and remembers how it was, to go back to and to undo.
    ///
    /// A wire that fails the check is routed once more, and then left out.
    pub(super) fn publish(&mut self, clock: &Clock) -> Changes {
        let (mut before, mut may_retry) = (Records::default(), true);
        loop {
            let mut suspects = std::mem::take(&mut self.suspects);
            suspects.extend(self.show(&mut before, clock));
            suspects.retain(|&link| !self.shown_paths(link).is_empty());
            let links = illegal(&self.scene, &distinct(&suspects), &|link| self.shown_paths(link).to_vec());
            if links.is_empty() {
                break;
            }
            for &link in &links {
                self.scene.set_branches(link, Vec::new());
                self.diagnoses.insert(link, (Reason::Congested, Vec::new()));
            }
            if std::mem::take(&mut may_retry) {
                let budget = Budget::new(&self.options).of_frame();
                self.with_router(clock, |router| complete(router, &links, budget, Scope::Confined));
            } else {
                self.stats.dropped += links.len() as u64;
            }
        }
        for (&link, old) in &before {
            match &self.shown[link] {
                Some(now) => self.homes.note(link, old.as_ref().map_or(&[], Shown::paths), now.paths()),
                None => self.homes.forget(&link),
            }
        }
        self.history.remember(&before);
        self.stats = clock.monitor.stamp(self.stats);
        self.changes_since(&before)
    }

    /// How what is shown differs from these records.
    pub(super) fn changes_since(&self, before: &Records) -> Changes {
        let mut changes = Changes::default();
        for link in self.in_order(1, &before.keys().copied().collect::<Vec<_>>()) {
            let both = [&before[&link], &self.shown[link]].map(Option::as_ref);
            let [old, new] = both.map(|shown| shown.map(|shown| &shown.outcome));
            if let Some(shown) = both[0].or(both[1]).filter(|_| old != new) {
                changes.record(shown.id(), matches!(old, Some(Ok(_))), matches!(new, Some(Ok(_))));
            }
        }
        changes
    }

    /// Gives a link the wire, labels and diagnosis that are shown for it.
    pub(super) fn revert(&mut self, link: usize) {
        let shown = self.shown.get(link).and_then(Option::as_ref);
        let wire = shown.and_then(|shown| shown.outcome.as_ref().ok());
        self.labels.set(link, wire.map_or(Vec::new(), |wire| wire.labels.iter().map(label_rect).collect()));
        match shown.and_then(|shown| shown.diagnosis.clone()) {
            Some(diagnosis) => self.diagnoses.insert(link, diagnosis),
            None => self.diagnoses.remove(&link),
        };
        if let Some(shown) = shown {
            self.scene.set_branches(link, shown.branches.clone());
        }
    }

    /// Shows the links that were redrawn, and notes how they were. Gives those whose paths are to be checked.
    fn show(&mut self, before: &mut Records, clock: &Clock) -> Vec<usize> {
        let mut redrawn = distinct(&std::mem::take(&mut self.scene.redrawn));
        self.shown.resize(self.scene.links.capacity(), None);
        let mut areas = std::mem::take(&mut self.label_areas);
        let has_moved = |&link: &usize| {
            self.scene.links.get(link).map_or(Vec::new(), |_| paths(&self.scene, link))
                != self.shown_paths(link)
        };
        let moved: Vec<usize> = redrawn.iter().copied().filter(has_moved).collect();
        let neighbours = self.neighbours(&redrawn, &moved, &mut areas, clock);
        let relabelled = self.relabel(&redrawn, &moved, &areas, clock);
        self.untidy = distinct(&[&self.untidy[..], &moved, &neighbours].concat());

        let mut junctions = Junctions::default();
        for link in distinct(&[&redrawn[..], &neighbours, &relabelled].concat()) {
            let now = self.scene.links.get(link).map(|this| {
                let stopped = (Reason::Stopped, Vec::new());
                let diagnosis =
                    (!this.is_routed()).then(|| self.diagnoses.entry(link).or_insert(stopped).clone());
                let outcome = match &diagnosis {
                    None => Ok(wire(&self.scene, &self.labels, &mut junctions, link)),
                    diagnosis => Err(failure(&self.scene, link, diagnosis.as_ref())),
                };
                Shown { outcome, branches: this.branches.clone(), diagnosis }
            });
            if now.as_ref().is_none_or(|now| now.diagnosis.is_none()) {
                self.diagnoses.remove(&link);
            }
            if now != self.shown[link] {
                redrawn
                    .extend(now.as_ref().filter(|now| now.paths() != self.shown_paths(link)).map(|_| link));
                let old = std::mem::replace(&mut self.shown[link], now);
                before.entry(link).or_insert(old);
            }
        }
        redrawn
    }

    /// The links whose junctions or tips may have changed with some wires and with the shapes in the areas.
    /// The new wires are added to the areas.
    fn neighbours(
        &self,
        redrawn: &[usize],
        moved: &[usize],
        areas: &mut Vec<Rect>,
        clock: &Clock,
    ) -> Vec<usize> {
        let scene = &self.scene;
        let (mut links, mut parts) = (Vec::new(), areas.clone());
        let shape_count = parts.len();
        for &link in moved {
            let now = distinct_legs(&scene.links.get(link).map_or(Vec::new(), |_| paths(scene, link)));
            let before = distinct_legs(self.shown_paths(link));
            // Comparing very many legs would take longer than treating all as new.
            let is_new = |leg: &&Rect, others: &[Rect]| others.len() > MOST_IN_FRAME || !others.contains(leg);
            parts.extend(
                before
                    .iter()
                    .filter(|leg| is_new(leg, &now))
                    .chain(now.iter().filter(|leg| is_new(leg, &before))),
            );
            areas.extend(now.iter().filter(|leg| is_new(leg, &before)));
        }
        if redrawn.len() == scene.links.capacity() {
            return Vec::new();
        }
        let mut bodies = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            if clock.is_overdue() {
                return scene.links.indexes();
            } else if index >= shape_count {
                links.extend(scene.links_through(&part.grown(scene.metrics.influence())));
            }
            bodies.extend(scene.body_index.find(part));
        }
        // Whether a wire reaches a rounded outline depends on what else lies within its rectangle.
        links.extend(scene.links_to_outlines(&distinct(&bodies)));
        links
    }

    /// Places anew the labels of wires that have moved, and those that something in the areas now covers.
    fn relabel(&mut self, redrawn: &[usize], moved: &[usize], areas: &[Rect], clock: &Clock) -> Vec<usize> {
        let (scene, labels) = (&self.scene, &self.labels);
        let near = areas.iter().take_while(|_| !clock.is_overdue());
        let near: Vec<usize> =
            near.flat_map(|it| labels.index.find(&it.grown(scene.metrics.label_margin))).collect();
        let mut links = distinct(&near);
        links.retain(|&link| !clock.is_overdue() && !labels.are_clear(scene, link));
        links.extend(redrawn.iter().filter(|&&link| !labels.are_current(scene, link)).chain(moved));
        links = distinct(&links);
        self.labels.place(&self.scene, &links, clock);
        if clock.is_overdue() {
            // The next call looks again at what there was no time for.
            self.label_areas.push(Rect::EVERYWHERE);
        }
        links
    }
}
