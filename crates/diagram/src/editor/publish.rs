//! Tells the caller what has become of the wires.

use blockroute_core::{Changes, Reason};

use super::handle::DiagramEditor;
use crate::engine::export::{failure, paths, wire};
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::shape::Outline;

impl DiagramEditor {
    /// Brings what is shown up to date with the scene. With `is_edit`, the wires that change are
    /// remembered, to go back to and to undo.
    pub(super) fn publish(&mut self, is_edit: bool) -> Changes {
        let redrawn = distinct(&std::mem::take(&mut self.scene.redrawn));
        self.shown.resize(self.scene.links.capacity(), None);
        let (mut moved, mut neighbours, mut areas) =
            (Vec::new(), Vec::new(), std::mem::take(&mut self.label_areas));
        for &link in &redrawn {
            let now = self.scene.links.get(link).map_or(Vec::new(), |_| paths(&self.scene, link));
            let before = self.shown_paths(link).to_vec();
            if now == before {
                continue;
            }
            for leg in before.iter().chain(&now).flat_map(|path| legs(path)) {
                neighbours.extend(self.scene.links_through(&leg.grown(self.scene.gauge.influence())));
                // Whether a wire reaches a rounded outline depends on the others within its rectangle.
                let bodies =
                    self.scene.body_atlas.find(&leg).into_iter().map(|body| &self.scene.bodies[body]);
                neighbours.extend(
                    bodies
                        .filter(|body| body.shape.outline != Outline::Rectangle)
                        .flat_map(|body| &body.links),
                );
            }
            areas.extend(now.iter().flat_map(|path| legs(path)));
            moved.push(link);
            if is_edit {
                self.homes.note(link, &before, &now);
                if let Some(step) = self.history.done.back_mut() {
                    step.wires.entry(link).or_insert(before);
                }
            }
        }
        if let Some(step) = self.history.done.back_mut() {
            step.is_drawn = true;
        }
        let relabelled = self.relabel(&redrawn, &moved, &areas);
        self.untidy = distinct(&[&self.untidy[..], &moved, &neighbours].concat());

        // A neighbour's junctions may have changed.
        let mut changes = Changes::default();
        for link in self.in_order(1, &distinct(&[redrawn, neighbours, relabelled].concat())) {
            let now = self.scene.links.get(link).map(|this| match this.is_routed() {
                true => Ok(wire(&self.scene, &self.labels, link)),
                false => Err(failure(
                    &self.scene,
                    link,
                    Some(self.setbacks.entry(link).or_insert((Reason::Stopped, Vec::new()))),
                )),
            });
            if !matches!(now, Some(Err(_))) {
                self.setbacks.remove(&link);
            }
            let before = std::mem::replace(&mut self.shown[link], now);
            let [had_wire, has_wire] = [&before, &self.shown[link]].map(|it| matches!(it, Some(Ok(_))));
            if let Some(outcome) =
                self.shown[link].as_ref().or(before.as_ref()).filter(|_| before != self.shown[link])
            {
                changes.record(
                    outcome.as_ref().map_or_else(|it| &it.connection, |it| &it.connection),
                    had_wire,
                    has_wire,
                );
            }
            if self.shown[link].is_none() {
                self.homes.forget(&link);
            }
        }
        changes
    }

    /// Places anew the labels of wires that have moved, and those that something in the areas now covers.
    fn relabel(&mut self, redrawn: &[usize], moved: &[usize], areas: &[Rect]) -> Vec<usize> {
        let (scene, labels) = (&self.scene, &self.labels);
        let near: Vec<usize> =
            areas.iter().flat_map(|area| labels.atlas.find(&area.grown(scene.gauge.label_margin))).collect();
        let mut links = distinct(&near);
        links.retain(|&link| !labels.are_clear(scene, link));
        links.extend(redrawn.iter().filter(|&&link| !labels.are_current(scene, link)).chain(moved));
        links = distinct(&links);
        self.labels.place(&self.scene, &links);
        links
    }
}
