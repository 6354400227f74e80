//! What a given line costs, by the tolls that a search would pay for it.

use super::errand::{Errand, SHARED, dock_price};
use super::survey::{Leeway, Survey};
use super::tolls::Charge;
use crate::geometry::polyline::{axis_of, common_length, distance, from_end, length, towards};
use crate::geometry::rect::{Rect, greater, lesser, within};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::scene::link::Line;
use crate::scene::state::Scene;

/// The price of a bend where a trunk has one already, as a share of a bend's.
pub const BEND_AT_CORNER: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    /// Infinite for an illegal line.
    pub total: f64,
    /// The part of it that is for running too close to something.
    pub crowding: f64,
}

impl std::ops::AddAssign for Price {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.crowding += other.crowding;
    }
}

/// The price of a line among all that is in the scene, which must not hold the line itself.
pub fn appraise(scene: &Scene, errand: &Errand, line: &Line, leeway: Leeway) -> Price {
    price(scene, errand, &Survey::new(scene, errand, Rect::around(&line.points), leeway), line)
}

/// The same from a survey that covers the line.
pub fn price(scene: &Scene, errand: &Errand, survey: &Survey, line: &Line) -> Price {
    let (gauge, points, whole) = (&scene.gauge, &line.points, length(&line.points));
    let mut price = Price::default();
    if errand.trunks[0].iter().any(|trunk| trunk.far_dock.is_some() && trunk.points == *points) {
        return Price { total: SHARED * whole + errand.sharing_fees[0] + errand.sharing_fees[1], ..price };
    }
    let shared = [0, 1].map(|side| shared_length(errand, side, &from_end(points, side)));
    let own = [shared[0], greater(whole - shared[1], shared[0])];
    price.total = own[1] - own[0] + SHARED * (whole - (own[1] - own[0]));
    let mut done = 0.0;
    for (index, leg) in points.windows(2).enumerate() {
        let (start, stop) = (done, done + distance(leg[0], leg[1]));
        done = stop;
        let Some(axis) = axis_of(leg[0], leg[1]) else { continue };
        let across = leg[0][1 - axis];
        for side in (0..2).filter(|&side| index == side * (points.len() - 2)) {
            let fee = if shared[side] > 0.0 { errand.sharing_fees[side] } else { 0.0 };
            price.total += fee + dock_price(&line.docks[side], across);
        }
        if index > 0 && own[0] - gauge.noise <= start && start <= own[1] + gauge.noise {
            let is_at_corner = errand.trunks.iter().flatten().any(|trunk| trunk.points.contains(&leg[0]));
            price.total += gauge.bend * if is_at_corner { BEND_AT_CORNER } else { 1.0 };
        }
        if stop <= own[0] + gauge.noise && own[0] > 0.0 || start >= own[1] - gauge.noise && own[1] < whole {
            continue;
        }
        let at = |length: f64| towards(leg[0], leg[1], length - start)[axis];
        let from = if own[0] > start + gauge.noise { at(own[0]) } else { leg[0][axis] };
        let to = if own[1] < stop - gauge.noise { at(own[1]) } else { leg[1][axis] };
        for toll in survey.tolls[axis].iter().filter(|toll| within(across, toll.across)) {
            let amount = toll.price([lesser(from, to), greater(from, to)], toll.rate(across, gauge.squeeze));
            match toll.charge {
                Charge::Taken if scene.rules.sharing == Sharing::Signal || survey.leeway == Leeway::Wires => {
                    continue;
                }
                Charge::Crowd { .. } => price.crowding += amount,
                _ => {}
            }
            price.total += amount;
        }
    }
    price
}

/// How far a path runs along a trunk from one of its ends.
fn shared_length(errand: &Errand, side: usize, path: &[Point]) -> f64 {
    errand.trunks[side]
        .iter()
        .map(|trunk| lesser(common_length(path, &trunk.points), trunk.usable))
        .fold(0.0, greater)
}
