//! Where a bar looks best.

use std::cmp::Ordering;

use super::bars::{Bar, Leg};
use crate::geometry::polyline;
use crate::geometry::rect::{Rect, middle, oriented, widened};
use crate::scene::body::Body;
use crate::scene::state::Scene;

/// An arm with another wire within this many spacings of it is best kept short.
const CRAMPED: f64 = 0.75;

/// Whether a bar runs through a closed shape, which it leaves by the shortest way.
fn is_escaping(scene: &Scene, bar: &Bar, leg: &Leg, axis: usize) -> bool {
    let [from, to] = widened(leg.span, -2.0 * scene.gauge.noise).map(|along| oriented(axis, along, bar.at));
    let run = Rect::between(from, to);
    let is_around = |body: &Body| !body.is_open && !body.is_container && body.rect.meets(&run);
    scene.body_atlas.find(&run).into_iter().any(|body| is_around(&scene.bodies[body]))
}

/// Where a bar would like to be; none for the middle of its channel.
pub fn best_place(scene: &Scene, bar: &Bar, legs: &[Leg], axis: usize) -> Option<f64> {
    if is_escaping(scene, bar, &legs[0], axis) {
        return Some(bar.at);
    }
    // The corners at which wire leads down and up from the bar, and the ideals of the ends on it.
    let (mut arms, mut ideals): ([Vec<f64>; 2], Vec<f64>) = Default::default();
    let (mut has_tip, mut cramped) = (false, [false; 2]);
    for leg in legs {
        let line = &scene.links[leg.link].lines[leg.line];
        for (end, corner, next) in
            [(0, leg.start, leg.start.wrapping_sub(1)), (1, leg.start + 1, leg.start + 2)]
        {
            let corner = line.points[corner][axis];
            if let Some(next) = line.points.get(next) {
                let side = usize::from(next[1 - axis] > bar.at);
                let arms = &mut arms[side];
                if !arms.contains(&corner) {
                    arms.push(corner);
                    let is_fixed =
                        *next == line.tip(end) && line.docks[end].span[0] == line.docks[end].span[1];
                    cramped[side] |= is_fixed
                        && is_cramped(scene, &Rect::between(*next, oriented(axis, corner, bar.at)), axis);
                }
            } else {
                has_tip = true;
                ideals.extend(line.docks[end].ideal);
            }
        }
    }
    let off_range = |ideal: f64| (ideal - middle(bar.range)).abs();
    let ideal = ideals.into_iter().reduce(|a, b| if off_range(b) < off_range(a) { b } else { a });
    match arms[0].len().cmp(&arms[1].len()) {
        _ if ideal.is_some() => ideal,
        Ordering::Equal if cramped == [true, false] => Some(f64::NEG_INFINITY),
        Ordering::Equal if cramped == [false, true] => Some(f64::INFINITY),
        Ordering::Equal => None,
        _ if has_tip => Some(bar.at),
        Ordering::Greater => Some(f64::NEG_INFINITY),
        Ordering::Less => Some(f64::INFINITY),
    }
}

/// Whether another wire runs close beside an arm, which lies across `axis`.
fn is_cramped(scene: &Scene, arm: &Rect, axis: usize) -> bool {
    let reach = CRAMPED * scene.gauge.spacing;
    let is_beside = |leg: Rect| {
        let distance = (leg.lo[axis] - arm.lo[axis]).abs();
        leg.size(axis) == 0.0 && 0.0 < distance && distance < reach && leg.overlap(arm, 1 - axis) > 0.0
    };
    let lines =
        scene.link_atlas.find(&arm.grown(reach)).into_iter().flat_map(|link| &scene.links[link].lines);
    lines.flat_map(|line| polyline::legs(&line.points)).any(is_beside)
}
