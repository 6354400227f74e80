//! An area as one branch sees it: the segments in it, and the tolls that they and the shapes set.

use blockroute_core::Crossings;

use super::request::Request;
use super::role::Role;
use super::tolls::{Charge, Toll};
use crate::channel::segments::{Excerpt, Kind, Leg, Segment, Segments, exposed_labels, has_stem};
use crate::channel::sight::{Pair, binding, extremes, facing};
use crate::geometry::rect::{Rect, Span, clamped, greater, lesser, normal, widened};
use crate::tuning::{
    EDGE_OVERHANG, HUGGING, HUGGING_RUN, IN_LABEL, IN_SHAPE, KIN_CROSSING, LABEL_EDGE, TRESPASS,
};
use crate::validated::body::Body;
use crate::validated::metrics::Metrics;
use crate::validated::scene::Scene;

/// What a branch may pass if it must.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Leeway {
    Strict,
    /// Shapes that touch those of its ends, the stems of ports, and sides against the flow.
    Neighbours,
    /// Other wires too, to learn which are in the way.
    Wires,
}

pub struct CostMap {
    /// By the axis along which they run.
    pub segments: [Vec<Segment>; 2],
    pub pairs: [Vec<Pair>; 2],
    /// How far each segment yields to a branch below it and to one above it, and keeps its gaps.
    pub gives: [Vec<[f32; 2]>; 2],
    pub tolls: [Vec<Toll>; 2],
    pub leeway: Leeway,
    metrics: Metrics,
}

impl CostMap {
    pub fn new(scene: &Scene, request: &Request, area: Rect, leeway: Leeway) -> Self {
        let metrics = scene.metrics;
        let excerpt = Excerpt::new(scene, area.grown(metrics.influence()));
        let (segments, pairs, gives, tolls) = Default::default();
        let mut costs = Self { segments, pairs, gives, tolls, metrics, leeway };
        let mut frames = Vec::new();
        for &body in &excerpt.bodies {
            let role = request.roles.role(scene, body);
            frames.extend(matches!(role, Role::Frame(_)).then_some(body));

            costs.toll_body(scene, request, body, role);
        }
        for axis in 0..2 {
            let Segments { segments, legs } =
                Segments::new(scene, &excerpt, axis, &|body| frames.binary_search(&body).is_ok());
            let pairs = facing(&segments, 0.0);
            let binding = binding(&segments, &pairs);
            let slack = [1.0, metrics.squeeze].map(|share| extremes(&segments, &binding, share));
            for (index, segment) in segments.iter().enumerate() {
                let give = |side: usize, way: f64| {
                    slack.each_ref().map(|slack| {
                        clamped(way * (slack[side][index] - segment.at), [0.0, metrics.spacing]) as f32
                    })
                };
                let gives = [give(1, 1.0), give(0, -1.0)];
                costs.gives[axis].push(gives.map(|give| give[0]));
                let is_kin = match segment.kind {
                    Kind::Wire => costs.toll_wire(scene, request, axis, segment, &legs[segment.legs()]),
                    Kind::Stem if holds_own_port(request, axis, segment) => continue,
                    Kind::Stem | Kind::Edge => false,
                };
                costs.toll_crowding(axis, segment, gives, is_kin);
            }
            (costs.segments[axis], costs.pairs[axis]) = (segments, pairs);
        }
        costs
    }

    fn toll_body(&mut self, scene: &Scene, request: &Request, index: usize, role: Role) {
        let (body, Metrics { spacing, noise, .. }) = (&scene.bodies[index], self.metrics);
        let is_passable = role == Role::Cover || role == Role::Neighbour && self.leeway > Leeway::Strict;
        match role {
            Role::Frame(toll) => self.toll_frame(&body.rect, toll),
            _ if !is_passable => self.close_rect(&body.rect, request.roles.is_own(index)),
            Role::Neighbour => self.toll_inside(&body.rect, IN_SHAPE, TRESPASS * spacing),
            _ => self.toll_inside(&body.rect, IN_SHAPE, 0.0),
        }
        for label in exposed_labels(scene, body) {
            self.toll_inside(&label, IN_LABEL, LABEL_EDGE * spacing);
        }
        for tip in body.tips.iter().filter(|tip| has_stem(scene, tip)) {
            let (stem, axis) = (body.stem(tip), normal(tip.side));
            let is_on_the_way = |(point, _): &(_, _)| stem.grown(2.0 * noise).has(*point);
            let is_own = request.roles.points.contains(&(tip.point, Some(index)));
            if is_own && tip.lead > noise {
                // A branch that leads inward stays on its stem as far as the border.
                let (across, along) = (widened(stem.span(axis), -noise), stem.span(1 - axis));
                self.add(1 - axis, across, along, Charge::Passing(TRESPASS * spacing));
            } else if is_own && role == Role::Cover && tip.lead < 0.0 {
                // The straight way out of the branch's own shape is free.
                self.add(axis, widened(stem.span(1 - axis), noise), stem.span(axis), Charge::Rate(-IN_SHAPE));
            } else if !request.roles.points.iter().any(is_on_the_way)
                && takes_room(body, tip.lead, tip.uses, is_passable)
            {
                let stem = stem.grown(2.0 * noise);
                match self.leeway {
                    Leeway::Strict => self.close_rect(&stem, false),
                    _ => self.toll_inside(&stem, TRESPASS, TRESPASS * spacing),
                }
            }
        }
    }

    fn add(&mut self, axis: usize, across: Span, along: Span, charge: Charge) {
        self.tolls[axis].push(Toll { across, along, charge });
    }

    /// Closes a rectangle with its edges. One of no thickness is open only to the branches that end on it.
    fn close_rect(&mut self, rect: &Rect, is_own: bool) {
        let noise = self.metrics.noise;
        for axis in 0..2 {
            let growth = if rect.size(axis) < 3.0 * noise && !is_own { noise } else { -noise };
            self.add(
                axis,
                widened(rect.span(1 - axis), noise),
                widened(rect.span(axis), growth),
                Charge::Barred,
            );
        }
    }

    fn toll_inside(&mut self, rect: &Rect, rate: f64, toll: f64) {
        for axis in 0..2 {
            let (across, along) = (widened(rect.span(1 - axis), -self.metrics.noise), rect.span(axis));
            self.add(axis, across, along, Charge::Rate(rate));
            // Just inside, so that starting from an edge and away from it is free.
            for edge in widened(along, -self.metrics.noise) {
                self.add(axis, across, [edge; 2], Charge::Passing(toll));
            }
        }
    }

    fn toll_frame(&mut self, rect: &Rect, toll: f64) {
        let noise = self.metrics.noise;
        for axis in 0..2 {
            for edge in rect.span(1 - axis) {
                self.add(
                    axis,
                    widened([edge; 2], noise),
                    widened(rect.span(axis), -noise),
                    Charge::Rate(TRESPASS),
                );
                self.add(1 - axis, rect.span(axis), [edge; 2], Charge::Passing(toll));
            }
        }
    }

    /// Sets the tolls for running on a wire and for crossing it. Tells whether it is the branch's kin.
    fn toll_wire(
        &mut self,
        scene: &Scene,
        request: &Request,
        axis: usize,
        segment: &Segment,
        legs: &[Leg],
    ) -> bool {
        let Metrics { noise, spacing, crossing, .. } = self.metrics;
        let [mut kin, mut foreign] = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        for leg in legs {
            // Strangers may meet end to end, and kin may meet at corners too.
            let is_kin = request.is_kin((leg.link, leg.branch));
            let reach = leg.is_tip.map(|is_tip| if is_tip || is_kin { -noise } else { noise });
            let span = if is_kin { &mut kin } else { &mut foreign };
            *span = [lesser(span[0], leg.span[0] - reach[0]), greater(span[1], leg.span[1] + reach[1])];
        }
        let across = widened([segment.at; 2], noise);
        if kin[0] < kin[1] {
            self.add(axis, across, kin, Charge::Taken);
            self.add(1 - axis, kin, [segment.at; 2], Charge::Passing(KIN_CROSSING * crossing));
        }
        if foreign[0] < foreign[1] {
            let is_ghost = self.leeway == Leeway::Wires;
            self.add(axis, across, foreign, if is_ghost { Charge::Rate(TRESPASS) } else { Charge::Barred });
            match scene.rules.crossings {
                Crossings::None if is_ghost => {
                    self.add(1 - axis, foreign, [segment.at; 2], Charge::Passing(TRESPASS * spacing))
                }
                Crossings::None => self.add(1 - axis, foreign, across, Charge::Barred),
                _ => self.add(1 - axis, foreign, [segment.at; 2], Charge::Passing(crossing)),
            }
        }
        kin[0].is_finite()
    }

    /// `gives` are how far the segment yields to a branch below it, and to one above it.
    fn toll_crowding(&mut self, axis: usize, segment: &Segment, gives: [[f32; 2]; 2], is_kin: bool) {
        let Metrics { noise, spacing, margin, bend, .. } = self.metrics;
        let along = if segment.kind == Kind::Wire {
            segment.span
        } else {
            widened(segment.span, spacing * EDGE_OVERHANG)
        };
        let [below, above] = segment.clearance;
        let is_wall = segment.kind == Kind::Edge && below + above == margin && along[1] - along[0] > spacing;
        let run = clamped(along[1] - along[0], HUGGING_RUN.map(|run| run * spacing));
        let hugging = if is_wall { (HUGGING * bend / run) as f32 } else { 0.0 };
        // A branch may go straight on where its kin turns.
        let near = if is_kin { noise } else { 0.0 };
        let sides = [
            [segment.at - below + noise, segment.at - near],
            [segment.at + near, segment.at + above - noise],
        ];
        for side in (0..2).filter(|&side| segment.clearance[side] > 0.0) {
            self.add(
                axis,
                sides[side],
                along,
                Charge::Crowd { at: segment.at, gap: segment.clearance[side], give: gives[side], hugging },
            );
        }
    }
}

/// Whether a port's stem is in the way of other branches.
fn takes_room(body: &Body, lead: f64, uses: usize, is_passable: bool) -> bool {
    if is_passable { uses > 0 } else { lead >= 0.0 || !(body.is_open || body.is_container) }
}

/// Whether one of the branch's own ports lies on a segment.
fn holds_own_port(request: &Request, axis: usize, segment: &Segment) -> bool {
    let is_on = |(point, _): &([f64; 2], _)| {
        point[1 - axis] == segment.at && point[axis] == clamped(point[axis], segment.span)
    };
    request.roles.points.iter().any(is_on)
}
