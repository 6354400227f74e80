//! The places at which a branch may start or end.

use blockroute_core::Side;

use super::body::{Body, Tip};
use super::flow::Flow;
use super::link::{Attachment, Branch, Joint};
use super::metrics::Metrics;
use super::scene::Scene;
use crate::geometry::polyline;
use crate::geometry::rect::{Rect, Span, clamped, middle, normal, opposite, oriented, outward, widened};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::model::shape::Outline;
use crate::tuning::{
    AGAINST_FAN, AGAINST_FLOW, CLEAR_INSET, CLEAR_SHARE, CORNER_INSET, CORNER_SHARE, LONG_SIDE,
    MANY_ON_SHAPE, OFF_MIDDLE, ON_SLOPE, TAKEN_SIDE,
};

/// A point, or a stretch of a side, that a wire leaves in one direction.
#[derive(Clone, Copy, Debug)]
pub struct AccessPoint {
    pub heading: Side,
    /// Its coordinate on the axis of the heading.
    pub depth: f64,
    pub attachment: Attachment,

    /// Whether it is against the flow, and so only for a branch that has no other way.
    pub is_last_resort: bool,
}

impl AccessPoint {
    pub fn at(point: Point, heading: Side, joint: Option<Joint>) -> Self {
        let axis = normal(heading);
        Self {
            heading,
            depth: point[axis],
            attachment: Attachment::at(point[1 - axis], joint),

            is_last_resort: false,
        }
    }

    pub fn point(&self, along: f64) -> Point {
        oriented(normal(self.heading), self.depth, along)
    }

    pub fn rect(&self) -> Rect {
        Rect { lo: self.point(self.attachment.span[0]), hi: self.point(self.attachment.span[1]) }
    }

    pub fn is_point(&self) -> bool {
        self.attachment.span[0] == self.attachment.span[1]
    }

    /// How far `other` lies ahead, if it faces this one.
    pub fn gap_to(&self, other: &Self) -> Option<f64> {
        (other.heading == opposite(self.heading)).then(|| (other.depth - self.depth) * outward(self.heading))
    }
}

pub fn hull(accesses: &[AccessPoint]) -> Rect {
    accesses.iter().fold(Rect::NOWHERE, |hull, access| hull.joined(&access.rect()))
}

impl Scene {
    /// The access points at both ends of the branch from a link's first end to `end`.
    pub fn accesses(&self, link: usize, end: usize) -> [Vec<AccessPoint>; 2] {
        let mut accesses = [self.accesses_of(link, 0, end), self.accesses_of(link, end, 0)];
        let bodies = &self.links[link].bodies;
        if bodies[0].is_some() && bodies[0] == bodies[end] {
            self.part_ends_of_loop(&mut accesses);
        }
        if bodies.len() > 2 {
            for access in &mut accesses[0] {
                access.attachment.joint.get_or_insert(Joint::Hub(link));
            }
        }
        accesses
    }

    /// Whether the branch from `end` to `other` starts into its shape.
    pub fn leads_inward(&self, link: usize, end: usize, other: usize) -> bool {
        let this = &self.links[link];
        this.bodies[end].is_some_and(|body| match this.bodies[other] == Some(body) {
            true => this.connection.inside && this.bodies.iter().all(|&it| it == Some(body)),
            false if this.bodies[other].is_none() && !self.bodies[body].is_container => false,
            false => self.bodies[body].contains(&self.end_rect(link, other), self.metrics.noise),
        })
    }

    fn accesses_of(&self, link: usize, end: usize, other: usize) -> Vec<AccessPoint> {
        let words = &self.links[link].connection.ends[end];
        let sides = Side::ALL.into_iter().filter(|&side| words.side.is_none_or(|only| only == side));
        let Some(index) = self.links[link].bodies[end] else {
            let point = words.point.unwrap_or_default();
            let joint = (self.rules.sharing != Sharing::None).then_some(Joint::Place(point, words.side));
            return sides.map(|side| AccessPoint::at(point, side, joint)).collect();
        };
        let (body, is_inward) = (&self.bodies[index], self.leads_inward(link, end, other));
        let heading = |side: Side| if is_inward { opposite(side) } else { side };
        if words.port_ids().next().is_none() {
            let flow = self.flow(link, end, other).filter(|_| words.side.is_none());
            let (taken, far) = (self.headings_in_use(index), self.end_rect(link, other));
            let access = |side: Side| {
                let mut access = self.side_access(body, side, heading(side));
                // A straight wire looks right anywhere but in a tree, and so does one of several.
                let may_be_straight = body.rect.overlap(&far, 1 - normal(side))
                    > 2.0 * CLEAR_INSET * self.metrics.spacing
                    && (far.edge(side) - access.depth) * outward(side) > 0.0;
                let is_child = flow.is_some_and(|flow| !flow.is_stated && !flow.is_source);
                if taken.contains(&access.heading) {
                    access.attachment.toll = TAKEN_SIDE * self.metrics.bend;
                } else if !may_be_straight || is_child {
                    let bends = if is_child { AGAINST_FAN } else { OFF_MIDDLE };
                    access.attachment.miss = access.attachment.miss.max(bends * self.metrics.bend);
                }
                flow.map_or(access, |flow| self.with_flow(access, flow))
            };
            return sides.map(access).collect();
        }
        let tips = words.port_ids().filter_map(|id| body.tip(id));
        tips.map(|tip| self.port_access(index, tip, heading(body.tips[tip].side))).collect()
    }

    /// The ways in which wires leave a body, or surely will.
    fn headings_in_use(&self, body: usize) -> Vec<Side> {
        if self.bodies[body].links.len() > MANY_ON_SHAPE {
            return Side::ALL.to_vec();
        }
        let mut headings = Vec::new();
        for link in self.bodies[body].links.iter().map(|&link| &self.links[link]) {
            for Branch { end, points, .. } in &link.branches {
                for (end, tip, next) in [(0, 0, 1), (*end, points.len() - 1, points.len() - 2)] {
                    let way = polyline::heading(points[tip], points[next]);
                    headings
                        .extend(way.filter(|way| link.bodies[end] == Some(body) && !headings.contains(way)));
                }
            }
        }
        headings
    }

    /// Prices a side by how it lies to the one along the flow. A diamond's flanks are as good to leave by.
    fn with_flow(&self, mut access: AccessPoint, flow: Flow) -> AccessPoint {
        let (attachment, Metrics { bend, spacing, .. }) = (&mut access.attachment, self.metrics);
        if flow.side == access.heading {
            attachment.toll = 0.0;
        } else if attachment.is_corner && normal(flow.side) != normal(access.heading) {
            attachment.toll = if flow.is_source { 0.0 } else { 2.0 * bend };
        } else if flow.is_stated {
            (attachment.toll, access.is_last_resort) = (AGAINST_FLOW * spacing, true);
        } else {
            attachment.toll = AGAINST_FAN * bend;
        }
        access
    }

    fn side_access(&self, body: &Body, side: Side, heading: Side) -> AccessPoint {
        let (whole, spacing) = (body.rect.span(1 - normal(side)), self.metrics.spacing);
        let (length, outline) = (whole[1] - whole[0], body.shape.outline);
        let most = CORNER_SHARE * length;
        let inset = if outline == Outline::Rectangle { (CORNER_INSET * spacing).min(most) } else { most };
        let ideal = (length <= LONG_SIDE * spacing || outline != Outline::Rectangle).then_some(middle(whole));
        let (span, is_corner) = (widened(whole, -inset), outline == Outline::Diamond);
        let clear = widened(whole, -(CLEAR_INSET * spacing).min(CLEAR_SHARE * length));
        let miss = if is_corner { ON_SLOPE * self.metrics.bend } else { 0.0 };
        let attachment = Attachment { joint: None, span, clear, ideal, miss, is_corner, toll: 0.0 };
        AccessPoint { heading, depth: body.rect.edge(side), attachment, is_last_resort: false }
    }

    fn port_access(&self, index: usize, tip_index: usize, heading: Side) -> AccessPoint {
        let body = &self.bodies[index];
        let (tip, shares) = (&body.tips[tip_index], self.rules.sharing != Sharing::None);
        let mut access = self.side_access(body, tip.side, heading);
        if tip.is_floating {
            access.attachment.joint = shares.then_some(Joint::Floating(index, tip_index, heading));
        } else if self.is_fanned(tip) {
            let (along, whole) = (tip.point[1 - normal(heading)], body.rect.span(1 - normal(heading)));
            let span = widened([along; 2], self.metrics.spacing * (tip.uses - 1) as f64);
            access.attachment = Attachment {
                span: span.map(|end| clamped(end, whole)),
                ideal: Some(along),
                ..Attachment::at(along, None)
            };
        } else {
            access =
                AccessPoint::at(tip.point, heading, shares.then_some(Joint::Place(tip.point, Some(heading))));
        }
        access
    }

    /// Whether a port's wires end side by side around it, because they may not share it.
    pub fn is_fanned(&self, tip: &Tip) -> bool {
        self.rules.sharing == Sharing::None && tip.uses > 1
    }

    /// Gives the two ends of a loop different stretches of any side that both may use.
    fn part_ends_of_loop(&self, [first, second]: &mut [Vec<AccessPoint>; 2]) {
        for a in first {
            for b in
                second.iter_mut().filter(|b| b.heading == a.heading && b.depth == a.depth).collect::<Vec<_>>()
            {
                let is_one_port = a.attachment.joint.is_some() && a.attachment.joint == b.attachment.joint;
                match (a.is_point(), b.is_point()) {
                    (true, true) => {}
                    _ if is_one_port => {
                        let centre = [middle(a.attachment.span); 2];
                        (a.attachment.span, b.attachment.span) = (centre, centre);
                    }
                    (true, false) => b.attachment.span = self.beside(b.attachment.span, a.attachment.span[0]),
                    (false, true) => a.attachment.span = self.beside(a.attachment.span, b.attachment.span[0]),
                    (false, false) => {
                        let [from, to] = a.attachment.span;
                        let gap = self.metrics.spacing.min((to - from) / 4.0);
                        a.attachment.span[1] = middle([from, to]) - gap;
                        b.attachment.span[0] = clamped(middle([from, to]) + gap, b.attachment.span);
                    }
                }
            }
        }
    }

    /// The longer part of a span that keeps clear of a point.
    fn beside(&self, [from, to]: Span, point: f64) -> Span {
        let clear = |room: f64| self.metrics.spacing.min(room / 2.0);
        match point < middle([from, to]) {
            true => [from.max(point + clear(to - point)), to],
            false => [from, to.min(point - clear(point - from))],
        }
    }
}
