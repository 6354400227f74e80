//! What a given branch costs, by the tolls that a search would pay for it.

use super::cost_map::{CostMap, Leeway};
use super::request::{Request, attachment_price};
use super::tolls::Charge;
use crate::geometry::polyline::{axis_of, common_length, distance, from_end, length, towards};
use crate::geometry::rect::{Rect, greater, lesser, within};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::tuning::{BEND_AT_CORNER, SHARED};
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    /// Infinite for an illegal branch.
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

/// The price of a branch among all that is in the scene, which must not hold the branch itself.
pub fn appraise(scene: &Scene, request: &Request, branch: &Branch, leeway: Leeway) -> Price {
    price(scene, request, &CostMap::new(scene, request, priced_area(scene, request, branch), leeway), branch)
}

/// Around the legs of a branch that pay tolls.
pub fn priced_area(scene: &Scene, request: &Request, branch: &Branch) -> Rect {
    let points = &branch.points;
    let [first, last] = [0, 1].map(|side| {
        let path = from_end(points, side);
        let mut shared = shared_length(request, side, &path) - scene.metrics.noise;
        let is_shared = |leg: &&[Point]| {
            shared -= distance(leg[0], leg[1]);
            shared > 0.0
        };
        path.windows(2).take_while(is_shared).count()
    });
    scene.in_focus(Rect::around(
        points.get(first..points.len() - last).filter(|it| it.len() > 1).unwrap_or(points),
    ))
}

/// The same from a cost map that covers the branch.
pub fn price(scene: &Scene, request: &Request, costs: &CostMap, branch: &Branch) -> Price {
    let (metrics, points, whole) = (&scene.metrics, &branch.points, length(&branch.points));
    let mut price = Price::default();
    if request.trunks[0].iter().any(|trunk| trunk.far_attachment.is_some() && trunk.points == *points) {
        return Price {
            total: SHARED * whole + request.sharing_tolls[0] + request.sharing_tolls[1],
            ..price
        };
    }
    let shared = [0, 1].map(|side| shared_length(request, side, &from_end(points, side)));
    let own = [shared[0], greater(whole - shared[1], shared[0])];
    price.total = own[1] - own[0] + SHARED * (whole - (own[1] - own[0]));
    let mut done = 0.0;
    for (index, leg) in points.windows(2).enumerate() {
        let (start, stop) = (done, done + distance(leg[0], leg[1]));
        done = stop;
        let Some(axis) = axis_of(leg[0], leg[1]) else { continue };
        let across = leg[0][1 - axis];
        for side in (0..2).filter(|&side| index == side * (points.len() - 2)) {
            let toll = if shared[side] > 0.0 { request.sharing_tolls[side] } else { 0.0 };
            price.total += toll + attachment_price(metrics, &branch.attachments[side], across);
        }
        if index > 0 && own[0] - metrics.noise <= start && start <= own[1] + metrics.noise {
            let is_at_corner = request.trunks.iter().flatten().any(|trunk| trunk.points.contains(&leg[0]));
            price.total += metrics.bend * if is_at_corner { BEND_AT_CORNER } else { 1.0 };
        }
        if stop <= own[0] + metrics.noise && own[0] > 0.0 || start >= own[1] - metrics.noise && own[1] < whole
        {
            continue;
        }
        let at = |length: f64| towards(leg[0], leg[1], length - start)[axis];
        let from = if own[0] > start + metrics.noise { at(own[0]) } else { leg[0][axis] };
        let to = if own[1] < stop - metrics.noise { at(own[1]) } else { leg[1][axis] };
        for toll in costs.tolls[axis].iter().filter(|toll| within(across, toll.across)) {
            let amount =
                toll.price([lesser(from, to), greater(from, to)], toll.rate(across, metrics.squeeze));
            match toll.charge {
                Charge::Taken if scene.rules.sharing == Sharing::Signal || costs.leeway == Leeway::Wires => {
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
fn shared_length(request: &Request, side: usize, path: &[Point]) -> f64 {
    request.trunks[side]
        .iter()
        .map(|trunk| lesser(common_length(path, &trunk.points), trunk.usable))
        .fold(0.0, greater)
}
