//! The way in which a branch is read: along the diagram's direction, or from a parent to its row of children.

use blockroute_core::Side;

use super::scene::Scene;
use crate::geometry::rect::{Rect, middle, normal, opposite, outward, widened, within};
use crate::tuning::{FAN_ALIGNMENT, FLOW_GAP, MOST_IN_FAN};

/// What that means for one end.
#[derive(Clone, Copy)]
pub struct Flow {
    /// The side that the end should take.
    pub side: Side,
    /// Whether the flow starts at this end.
    pub is_source: bool,
    /// Whether the rules state it, or the shapes only suggest it.
    pub is_stated: bool,
}

impl Scene {
    /// The flow at the first of two ends of a link, if the branch between them has one.
    pub(super) fn flow(&self, link: usize, end: usize, other: usize) -> Option<Flow> {
        if !self.links[link].connection.waypoints.is_empty() {
            return None;
        }
        let (source, ahead) = match self.rules.direction.map(|direction| direction.side()) {
            Some(ahead) => {
                let [source, target] = [0, end.max(other)].map(|end| self.end_rect(link, end));
                self.gap_ahead(&source, &target, ahead).map(|_| (0, ahead))?
            }
            None => (0..2).find_map(|parent| Some((parent, self.fan_side(link, parent)?)))?,
        };
        let is_source = end == source;
        let side = if is_source { ahead } else { opposite(ahead) };
        Some(Flow { side, is_source, is_stated: self.rules.direction.is_some() })
    }

    /// How far one rectangle lies beyond a side of another, if a wire has room to jog between them.
    fn gap_ahead(&self, source: &Rect, target: &Rect, side: Side) -> Option<f64> {
        let gap = (target.edge(opposite(side)) - source.edge(side)) * outward(side);
        (gap >= FLOW_GAP * self.metrics.spacing).then_some(gap)
    }

    /// The side of the shape at one end of a link that faces a row of its children, if the other end is one of those.
    fn fan_side(&self, link: usize, end: usize) -> Option<Side> {
        let index = self.links[link].bodies.get(end).copied()??;
        let (parent, spacing) = (&self.bodies[index], self.metrics.spacing);
        let child_by = |link: usize| {
            let this = &self.links[link];
            let is_plain =
                this.connection.ends.iter().all(|it| it.side.is_none() && it.port_ids().next().is_none());
            let other = usize::from(this.bodies[0] == Some(index));
            this.bodies[other].filter(|_| is_plain && this.bodies.len() == 2 && other != end)
        };
        let child = child_by(link).filter(|_| parent.links.len() <= MOST_IN_FAN)?;
        Side::ALL.into_iter().find(|&side| {
            let gap_to = |body: usize| self.gap_ahead(&parent.rect, &self.bodies[body].rect, side);
            let Some(gap) = gap_to(child) else { return false };
            let (along, mut row, mut count) = (1 - normal(side), Rect::NOWHERE, 0);
            for sibling in parent.links.iter().filter_map(|&link| child_by(link)) {
                if gap_to(sibling).is_some_and(|it| (it - gap).abs() <= FAN_ALIGNMENT * spacing) {
                    let rect = &self.bodies[sibling].rect;
                    (row, count) =
                        (row.joined(&Rect::at([0, 1].map(|axis| middle(rect.span(axis))))), count + 1);
                }
            }
            // Two may be level by chance, unless the shape has no wire but theirs and its own parent's.
            (count > 2 || count == 2 && parent.links.len() <= 3)
                && count as f64 * spacing <= parent.rect.size(along)
                && within(middle(parent.rect.span(along)), widened(row.span(along), -FAN_ALIGNMENT * spacing))
        })
    }
}
