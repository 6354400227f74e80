//! Which bodies are containers, and which are open.

use blockroute_core::Side;

use super::body::Body;
use super::metrics::Metrics;
use super::scene::Scene;
use crate::geometry::rect::{Rect, normal, opposite, oriented};
use crate::model::diagram::Rules;
use crate::model::shape::Access;
use crate::tuning::{CELL_PLAY, CELL_REACH};

impl Scene {
    /// Classifies the first diagram's bodies, as far as there is time. No wire may be sought before all are.
    pub fn classify_rest(&mut self, must_stop: &dyn Fn() -> bool) {
        while let Some(body) = self.unclassified.pop_if(|_| !must_stop()) {
            if self.bodies.get(body).is_some() {
                self.classify(body);
            }
        }
    }

    /// Replaces the rules with valid ones, and gives the old ones.
    pub fn set_rules(&mut self, rules: Rules) -> Rules {
        self.metrics = Metrics::new(&rules);
        let old = std::mem::replace(&mut self.rules, rules);
        for body in self.bodies.indexes() {
            self.classify(body);
        }
        old
    }

    /// Classifies a body that has come, changed or gone from `before`, those that hold or held it, and
    /// those lined up with them.
    /// Gives the rectangles of those that have changed.
    pub fn classify_around(&mut self, index: usize, before: Rect) -> Vec<Rect> {
        let (now, noise) =
            (self.bodies.get(index).map_or(Rect::NOWHERE, |body| body.rect), self.metrics.noise);
        let mut bodies = [before, now].map(|rect| self.body_index.find(&rect.grown(noise))).concat();
        bodies.retain(|&other| {
            let holds = |rect: &Rect| !rect.is_empty() && self.bodies[other].contains(rect, noise);
            other == index || holds(&before) != holds(&now)
        });
        bodies.retain(|&body| self.classify(body));
        let rects = bodies.iter().map(|&body| self.bodies[body].rect).chain([before, now]);
        let mates = rects.flat_map(|rect| Side::ALL.map(|side| self.lined_up(rect, side))).flatten();
        for mate in mates.collect::<Vec<_>>() {
            bodies.extend(self.classify(mate).then_some(mate));
        }
        bodies.iter().map(|&body| self.bodies[body].rect).collect()
    }

    /// Finds out whether a body is a container, and open. Tells whether that has changed.
    fn classify(&mut self, index: usize) -> bool {
        let body = &self.bodies[index];
        let is_container = self.holds_any(body);
        let usual = if is_container && self.rules.containers == Access::Closed
            || !is_container && !self.is_cell(body)
        {
            Access::Closed
        } else {
            Access::Open
        };
        let is_open = body.shape.access.unwrap_or(usual) == Access::Open;
        let body = &mut self.bodies[index];
        let has_changed = (body.is_container, body.is_open) != (is_container, is_open);
        (body.is_container, body.is_open) = (is_container, is_open);
        has_changed
    }

    fn holds_any(&self, body: &Body) -> bool {
        self.body_index
            .any(&body.rect, &mut |other| body.contains(&self.bodies[other].rect, self.metrics.noise))
    }

    /// Whether a body that holds none is an open lane or cell. A heading is much thinner than its lane.
    fn is_cell(&self, body: &Body) -> bool {
        let has_container = |side: Side| {
            let is_like = |other: &Body| 2.0 * body.rect.size(normal(side)) >= other.rect.size(normal(side));
            self.lined_up(body.rect, side)
                .iter()
                .map(|&it| &self.bodies[it])
                .any(|it| is_like(it) && self.holds_any(it))
        };
        [self.rules.containers, self.rules.empty_cells] == [Access::Open; 2]
            && self.body_index.any(&body.rect.grown(CELL_PLAY * self.metrics.spacing), &mut |it| {
                self.bodies[it].rect != body.rect
            })
            && Side::ALL.into_iter().any(has_container)
    }

    /// The bodies that stand wall to wall in a line from one side of a rectangle.
    fn lined_up(&self, mut rect: Rect, side: Side) -> Vec<usize> {
        let (play, along, mut line) = (CELL_PLAY * self.metrics.spacing, 1 - normal(side), Vec::new());
        while line.len() < CELL_REACH && !rect.is_empty() {
            let (wall, count) = (rect.edge(side), line.len());
            self.body_index.any(&Rect::at(oriented(along, rect.lo[along], wall)).grown(play), &mut |index| {
                let other = &self.bodies[index].rect;
                let offsets = [
                    other.edge(opposite(side)) - wall,
                    other.lo[along] - rect.lo[along],
                    other.hi[along] - rect.hi[along],
                ];
                let is_next =
                    offsets.iter().all(|offset| offset.abs() <= play) && other.size(1 - along) > play;
                line.extend(is_next.then_some(index));
                is_next
            });
            let Some(&next) = line.get(count) else { break };
            rect = self.bodies[next].rect;
        }
        line
    }
}
