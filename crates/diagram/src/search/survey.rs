//! An area as one line sees it: the bars in it, and the tolls that they and the shapes set.

use blockroute_core::Crossings;

use super::errand::Errand;
use super::role::Role;
use super::tolls::{Charge, Toll};
use crate::channel::bars::{Bar, Bars, Excerpt, Kind, Leg, exposed_labels, has_stem};
use crate::channel::sight::{Pair, binding, extremes, facing};
use crate::geometry::rect::{Rect, Span, clamped, greater, lesser, normal, widened};
use crate::scene::body::Body;
use crate::scene::gauge::Gauge;
use crate::scene::state::Scene;

/// The price of each unit of length inside a shape that cannot be avoided, and inside a label.
const IN_SHAPE: f64 = 8.0;
const IN_LABEL: f64 = 1.0;
/// In spacings, for each edge of a label, and of a shape or wire that the line has no right to pass.
const LABEL_EDGE: f64 = 10.0;
const TRESPASS: f64 = 100.0;
/// The price of crossing the line's own kin, as a share of a crossing's.
const KIN_CROSSING: f64 = 0.3;

/// What a line may pass if it must.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Leeway {
    Strict,
    /// Shapes that touch those of its ends, and the stems of ports.
    Neighbours,
    /// Other wires too, to learn which are in the way.
    Wires,
}

pub struct Survey {
    /// By the axis along which they run.
    pub bars: [Vec<Bar>; 2],
    pub pairs: [Vec<Pair>; 2],
    /// How far each bar yields to a line below it and to one above it, and keeps its gaps.
    pub gives: [Vec<[f32; 2]>; 2],
    pub tolls: [Vec<Toll>; 2],
    pub leeway: Leeway,
    gauge: Gauge,
}

impl Survey {
    pub fn new(scene: &Scene, errand: &Errand, area: Rect, leeway: Leeway) -> Self {
        let gauge = scene.gauge;
        let excerpt = Excerpt::new(scene, area.grown(gauge.influence()));
        let (bars, pairs, gives, tolls) = Default::default();
        let mut survey = Self { bars, pairs, gives, tolls, gauge, leeway };
        let mut frames = Vec::new();
        for &body in &excerpt.bodies {
            let role = errand.stakes.role(scene, body);
            frames.extend(matches!(role, Role::Frame(_)).then_some(body));

            survey.toll_body(scene, errand, body, role);
        }
        for axis in 0..2 {
            let Bars { bars, legs } =
                Bars::new(scene, &excerpt, axis, &|body| frames.binary_search(&body).is_ok());
            let pairs = facing(&bars, 0.0);
            let binding = binding(&bars, &pairs);
            let slack = [1.0, gauge.squeeze].map(|share| extremes(&bars, &binding, share));
            for (index, bar) in bars.iter().enumerate() {
                let give = |side: usize, way: f64| {
                    slack.each_ref().map(|slack| {
                        clamped(way * (slack[side][index] - bar.at), [0.0, gauge.spacing]) as f32
                    })
                };
                let gives = [give(1, 1.0), give(0, -1.0)];
                survey.gives[axis].push(gives.map(|give| give[0]));
                let is_kin = match bar.kind {
                    Kind::Wire => survey.toll_wire(scene, errand, axis, bar, &legs[bar.legs()]),
                    Kind::Stem if holds_stake(errand, axis, bar) => continue,
                    Kind::Stem | Kind::Edge => false,
                };
                survey.toll_crowding(axis, bar, gives, is_kin);
            }
            (survey.bars[axis], survey.pairs[axis]) = (bars, pairs);
        }
        survey
    }

    fn toll_body(&mut self, scene: &Scene, errand: &Errand, index: usize, role: Role) {
        let (body, Gauge { spacing, noise, .. }) = (&scene.bodies[index], self.gauge);
        let is_passable = role == Role::Cover || role == Role::Neighbour && self.leeway > Leeway::Strict;
        match role {
            Role::Frame(fee) => self.toll_frame(&body.rect, fee),
            _ if !is_passable => self.bar_rect(&body.rect, errand.stakes.is_own(index)),
            Role::Neighbour => self.toll_inside(&body.rect, IN_SHAPE, TRESPASS * spacing),
            _ => self.toll_inside(&body.rect, IN_SHAPE, 0.0),
        }
        for label in exposed_labels(body) {
            self.toll_inside(&label, IN_LABEL, LABEL_EDGE * spacing);
        }
        for tip in body.tips.iter().filter(|tip| has_stem(scene, tip)) {
            let (stem, axis) = (body.stem(tip), normal(tip.side));
            let is_staked = |(point, _): &(_, _)| stem.grown(2.0 * noise).has(*point);
            let is_own = errand.stakes.points.contains(&(tip.point, Some(index)));
            if is_own && tip.lead > noise {
                // A line that leads inward stays on its stem as far as the border.
                let (across, along) = (widened(stem.span(axis), -noise), stem.span(1 - axis));
                self.add(1 - axis, across, along, Charge::Fee(TRESPASS * spacing));
            } else if is_own && role == Role::Cover && tip.lead < 0.0 {
                // The straight way out of the line's own shape is free.
                self.add(axis, widened(stem.span(1 - axis), noise), stem.span(axis), Charge::Rate(-IN_SHAPE));
            } else if !errand.stakes.points.iter().any(is_staked)
                && takes_room(body, tip.lead, tip.uses, is_passable)
            {
                let stem = stem.grown(2.0 * noise);
                match self.leeway {
                    Leeway::Strict => self.bar_rect(&stem, false),
                    _ => self.toll_inside(&stem, TRESPASS, TRESPASS * spacing),
                }
            }
        }
    }

    fn add(&mut self, axis: usize, across: Span, along: Span, charge: Charge) {
        self.tolls[axis].push(Toll { across, along, charge });
    }

    /// Bars a rectangle with its edges. One of no thickness is open only to the lines that end on it.
    fn bar_rect(&mut self, rect: &Rect, is_own: bool) {
        let noise = self.gauge.noise;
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

    fn toll_inside(&mut self, rect: &Rect, rate: f64, fee: f64) {
        for axis in 0..2 {
            let (across, along) = (widened(rect.span(1 - axis), -self.gauge.noise), rect.span(axis));
            self.add(axis, across, along, Charge::Rate(rate));
            // Just inside, so that starting from an edge and away from it is free.
            for edge in widened(along, -self.gauge.noise) {
                self.add(axis, across, [edge; 2], Charge::Fee(fee));
            }
        }
    }

    fn toll_frame(&mut self, rect: &Rect, fee: f64) {
        let noise = self.gauge.noise;
        for axis in 0..2 {
            for edge in rect.span(1 - axis) {
                self.add(
                    axis,
                    widened([edge; 2], noise),
                    widened(rect.span(axis), -noise),
                    Charge::Rate(TRESPASS),
                );
                self.add(1 - axis, rect.span(axis), [edge; 2], Charge::Fee(fee));
            }
        }
    }

    /// Sets the tolls for running on a wire and for crossing it. Tells whether it is the line's kin.
    fn toll_wire(&mut self, scene: &Scene, errand: &Errand, axis: usize, bar: &Bar, legs: &[Leg]) -> bool {
        let Gauge { noise, spacing, crossing, .. } = self.gauge;
        let [mut kin, mut foreign] = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        for leg in legs {
            // Strangers may meet end to end, and kin may meet at corners too.
            let is_kin = errand.is_kin((leg.link, leg.line));
            let reach = leg.is_tip.map(|is_tip| if is_tip || is_kin { -noise } else { noise });
            let span = if is_kin { &mut kin } else { &mut foreign };
            *span = [lesser(span[0], leg.span[0] - reach[0]), greater(span[1], leg.span[1] + reach[1])];
        }
        let line = widened([bar.at; 2], noise);
        if kin[0] < kin[1] {
            self.add(axis, line, kin, Charge::Taken);
            self.add(1 - axis, kin, [bar.at; 2], Charge::Fee(KIN_CROSSING * crossing));
        }
        if foreign[0] < foreign[1] {
            let is_ghost = self.leeway == Leeway::Wires;
            self.add(axis, line, foreign, if is_ghost { Charge::Rate(TRESPASS) } else { Charge::Barred });
            match scene.rules.crossings {
                Crossings::None if is_ghost => {
                    self.add(1 - axis, foreign, [bar.at; 2], Charge::Fee(TRESPASS * spacing))
                }
                Crossings::None => self.add(1 - axis, foreign, line, Charge::Barred),
                _ => self.add(1 - axis, foreign, [bar.at; 2], Charge::Fee(crossing)),
            }
        }
        kin[0].is_finite()
    }

    /// `gives` are how far the bar yields to a line below it, and to one above it.
    fn toll_crowding(&mut self, axis: usize, bar: &Bar, gives: [[f32; 2]; 2], is_kin: bool) {
        let Gauge { noise, spacing, .. } = self.gauge;
        let along = if bar.kind == Kind::Wire { bar.span } else { widened(bar.span, spacing / 4.0) };
        let [below, above] = bar.clearance;
        // A line may go straight on where its kin turns.
        let near = if is_kin { noise } else { 0.0 };
        let sides = [[bar.at - below + noise, bar.at - near], [bar.at + near, bar.at + above - noise]];
        for side in (0..2).filter(|&side| bar.clearance[side] > 0.0) {
            self.add(
                axis,
                sides[side],
                along,
                Charge::Crowd { at: bar.at, gap: bar.clearance[side], give: gives[side] },
            );
        }
    }
}

/// Whether a port's stem is in the way of other lines.
fn takes_room(body: &Body, lead: f64, uses: usize, is_passable: bool) -> bool {
    if is_passable { uses > 0 } else { lead >= 0.0 || !(body.is_open || body.is_container) }
}

/// Whether one of the line's own ports lies on a bar.
fn holds_stake(errand: &Errand, axis: usize, bar: &Bar) -> bool {
    let is_on = |(point, _): &([f64; 2], _)| {
        point[1 - axis] == bar.at && point[axis] == clamped(point[axis], bar.span)
    };
    errand.stakes.points.iter().any(is_on)
}
