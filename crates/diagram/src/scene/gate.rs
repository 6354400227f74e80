//! The places at which a line may start or end.

use blockroute_core::Side;

use super::body::{Body, Tip};
use super::link::{Dock, Joint};
use super::state::Scene;
use crate::geometry::rect::{Rect, Span, clamped, middle, normal, opposite, oriented, outward, widened};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::model::shape::Outline;

/// The middle of a side longer than this many spacings does not draw wires to it.
const LONG_SIDE: f64 = 24.0;

/// A point, or a stretch of a side, that a wire leaves in one direction.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub heading: Side,
    /// Its coordinate on the axis of the heading.
    pub depth: f64,
    pub dock: Dock,
}

impl Gate {
    fn at(point: Point, heading: Side, joint: Option<Joint>) -> Self {
        let axis = normal(heading);
        Self { heading, depth: point[axis], dock: Dock { joint, span: [point[1 - axis]; 2], ideal: None } }
    }

    pub fn point(&self, along: f64) -> Point {
        oriented(normal(self.heading), self.depth, along)
    }

    pub fn rect(&self) -> Rect {
        Rect { lo: self.point(self.dock.span[0]), hi: self.point(self.dock.span[1]) }
    }

    pub fn is_point(&self) -> bool {
        self.dock.span[0] == self.dock.span[1]
    }

    /// How far `other` lies ahead, if it faces this one.
    pub fn gap_to(&self, other: &Self) -> Option<f64> {
        (other.heading == opposite(self.heading)).then(|| (other.depth - self.depth) * outward(self.heading))
    }
}

pub fn hull(gates: &[Gate]) -> Rect {
    gates.iter().fold(Rect::NOWHERE, |hull, gate| hull.joined(&gate.rect()))
}

impl Scene {
    /// What an end is attached to: its shape's rectangle, or its free point.
    pub fn end_rect(&self, link: usize, end: usize) -> Rect {
        let link = &self.links[link];
        match link.bodies[end] {
            Some(body) => self.bodies[body].rect,
            None => Rect::at(link.connection.ends[end].point.unwrap_or_default()),
        }
    }

    /// Around all of a link's ends and waypoints.
    pub fn ends_hull(&self, link: usize) -> Rect {
        let waypoints = Rect::around(&self.links[link].connection.waypoints);
        (0..self.links[link].bodies.len()).fold(waypoints, |hull, end| hull.joined(&self.end_rect(link, end)))
    }

    /// The gates at both ends of the line from a link's first end to `end`.
    pub fn gates(&self, link: usize, end: usize) -> [Vec<Gate>; 2] {
        let mut gates = [self.gates_of(link, 0, end), self.gates_of(link, end, 0)];
        let bodies = &self.links[link].bodies;
        if bodies[0].is_some() && bodies[0] == bodies[end] {
            self.part_ends_of_loop(&mut gates);
        }
        if bodies.len() > 2 {
            for gate in &mut gates[0] {
                gate.dock.joint.get_or_insert(Joint::Hub(link));
            }
        }
        gates
    }

    /// Whether the line from `end` to `other` starts into its shape.
    pub fn leads_inward(&self, link: usize, end: usize, other: usize) -> bool {
        let this = &self.links[link];
        this.bodies[end].is_some_and(|body| match this.bodies[other] == Some(body) {
            true => this.connection.inside && this.bodies.iter().all(|&it| it == Some(body)),
            false if this.bodies[other].is_none() && !self.bodies[body].is_container => false,
            false => self.bodies[body].contains(&self.end_rect(link, other), self.gauge.noise),
        })
    }

    fn gates_of(&self, link: usize, end: usize, other: usize) -> Vec<Gate> {
        let words = &self.links[link].connection.ends[end];
        let sides = Side::ALL.into_iter().filter(|&side| words.side.is_none_or(|only| only == side));
        let Some(index) = self.links[link].bodies[end] else {
            let point = words.point.unwrap_or_default();
            let joint = (self.rules.sharing != Sharing::None).then_some(Joint::Place(point, words.side));
            return sides.map(|side| Gate::at(point, side, joint)).collect();
        };
        let (body, is_inward) = (&self.bodies[index], self.leads_inward(link, end, other));
        let heading = |side: Side| if is_inward { opposite(side) } else { side };
        if words.port_ids().next().is_none() {
            return sides.map(|side| self.side_gate(body, side, heading(side))).collect();
        }
        let tips = words.port_ids().filter_map(|id| body.tip(id));
        tips.map(|tip| self.port_gate(index, tip, heading(body.tips[tip].side))).collect()
    }

    fn side_gate(&self, body: &Body, side: Side, heading: Side) -> Gate {
        let whole = body.rect.span(1 - normal(side));
        let (length, centre) = (whole[1] - whole[0], middle(whole));
        let is_rectangle = body.shape.outline == Outline::Rectangle;
        // Wires that end on the middle halves of a diamond's sides cannot cross on their way in.
        let inset = if is_rectangle { (0.6 * self.gauge.spacing).min(length / 4.0) } else { length / 4.0 };
        let ideal = (length <= LONG_SIDE * self.gauge.spacing || !is_rectangle).then_some(centre);
        Gate {
            heading,
            depth: body.rect.edge(side),
            dock: Dock { joint: None, span: widened(whole, -inset), ideal },
        }
    }

    fn port_gate(&self, index: usize, tip_index: usize, heading: Side) -> Gate {
        let body = &self.bodies[index];
        let (tip, shares) = (&body.tips[tip_index], self.rules.sharing != Sharing::None);
        let mut gate = self.side_gate(body, tip.side, heading);
        if tip.is_floating {
            gate.dock.joint = shares.then_some(Joint::Floating(index, tip_index, heading));
        } else if self.is_fanned(tip) {
            let (along, whole) = (tip.point[1 - normal(heading)], body.rect.span(1 - normal(heading)));
            let span = widened([along; 2], self.gauge.spacing * (tip.uses - 1) as f64);
            gate.dock = Dock { joint: None, span: span.map(|end| clamped(end, whole)), ideal: Some(along) };
        } else {
            gate = Gate::at(tip.point, heading, shares.then_some(Joint::Place(tip.point, Some(heading))));
        }
        gate
    }

    /// Whether a port's wires end side by side around it, because they may not share it.
    pub fn is_fanned(&self, tip: &Tip) -> bool {
        self.rules.sharing == Sharing::None && tip.uses > 1
    }

    /// Gives the two ends of a loop different stretches of any side that both may use.
    fn part_ends_of_loop(&self, [first, second]: &mut [Vec<Gate>; 2]) {
        for a in first {
            for b in
                second.iter_mut().filter(|b| b.heading == a.heading && b.depth == a.depth).collect::<Vec<_>>()
            {
                let is_one_port = a.dock.joint.is_some() && a.dock.joint == b.dock.joint;
                match (a.is_point(), b.is_point()) {
                    (true, true) => {}
                    _ if is_one_port => {
                        let centre = [middle(a.dock.span); 2];
                        (a.dock.span, b.dock.span) = (centre, centre);
                    }
                    (true, false) => b.dock.span = self.beside(b.dock.span, a.dock.span[0]),
                    (false, true) => a.dock.span = self.beside(a.dock.span, b.dock.span[0]),
                    (false, false) => {
                        let [from, to] = a.dock.span;
                        let gap = self.gauge.spacing.min((to - from) / 4.0);
                        a.dock.span[1] = middle([from, to]) - gap;
                        b.dock.span[0] = clamped(middle([from, to]) + gap, b.dock.span);
                    }
                }
            }
        }
    }

    /// The longer part of a span that keeps clear of a point.
    fn beside(&self, [from, to]: Span, point: f64) -> Span {
        let clear = |room: f64| self.gauge.spacing.min(room / 2.0);
        match point < middle([from, to]) {
            true => [from.max(point + clear(to - point)), to],
            false => [from, to.min(point - clear(point - from))],
        }
    }
}
