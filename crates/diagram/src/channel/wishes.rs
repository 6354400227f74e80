//! Where a segment looks best.

use super::ends::{BranchEnd, Slot, slot_of_ends};
use super::segments::{Leg, Segment};
use crate::geometry::polyline;
use crate::geometry::rect::{Rect, clamped, oriented, widened};
use crate::tuning::CRAMPED;
use crate::validated::body::Body;
use crate::validated::scene::Scene;

/// Whether a segment runs through a closed shape, which it leaves by the shortest way.
fn is_escaping(scene: &Scene, segment: &Segment, leg: &Leg, axis: usize) -> bool {
    let [from, to] =
        widened(leg.span, -2.0 * scene.metrics.noise).map(|along| oriented(axis, along, segment.at));
    let run = Rect::between(from, to);
    let is_around = |body: &Body| !body.is_open && !body.is_container && body.rect.meets(&run);
    scene.body_index.find(&run).into_iter().any(|body| is_around(&scene.bodies[body]))
}

/// Where a segment would like to be; none for the middle of its channel.
pub fn best_place(scene: &Scene, segment: &Segment, legs: &[Leg], axis: usize) -> Option<Slot> {
    let loosely = |place: f64| Some(Slot { place, is_firm: false });
    if is_escaping(scene, segment, &legs[0], axis) {
        return loosely(segment.at);
    }
    // The corners at which wire leads down and up from the segment, and the ends on it.
    let (mut arms, mut ends): ([Vec<f64>; 2], Vec<BranchEnd>) = Default::default();
    let mut cramped = [false; 2];
    for leg in legs {
        let branch = &scene.links[leg.link].branches[leg.branch];
        for (end, corner, next) in
            [(0, leg.start, leg.start.wrapping_sub(1)), (1, leg.start + 1, leg.start + 2)]
        {
            let corner = branch.points[corner][axis];
            if let Some(next) = branch.points.get(next) {
                let side = usize::from(next[1 - axis] > segment.at);
                let arms = &mut arms[side];
                if !arms.contains(&corner) {
                    arms.push(corner);
                    let is_fixed = *next == branch.tip(end)
                        && branch.attachments[end].span[0] == branch.attachments[end].span[1];
                    cramped[side] |= is_fixed
                        && is_cramped(scene, &Rect::between(*next, oriented(axis, corner, segment.at)), axis);
                }
            } else {
                ends.push(BranchEnd { link: &scene.links[leg.link], branch, end });
            }
        }
    }
    if let Some(slot) = slot_of_ends(scene, &ends, axis, segment.range) {
        return Some(slot);
    }
    match (arms.map(|arms| !arms.is_empty()), cramped) {
        ([true, true], [true, false]) => loosely(f64::NEG_INFINITY),
        ([true, true], [false, true]) => loosely(f64::INFINITY),
        ([true, true] | [false, false], _) => None,
        _ if !ends.is_empty() => loosely(clamped(segment.at, ends[0].branch.attachments[ends[0].end].clear)),
        ([true, false], _) => loosely(f64::NEG_INFINITY),
        ([false, true], _) => loosely(f64::INFINITY),
    }
}

/// Whether another wire runs close beside an arm, which lies across `axis`.
fn is_cramped(scene: &Scene, arm: &Rect, axis: usize) -> bool {
    let reach = CRAMPED * scene.metrics.spacing;
    let is_beside = |leg: Rect| {
        let distance = (leg.lo[axis] - arm.lo[axis]).abs();
        leg.size(axis) == 0.0 && 0.0 < distance && distance < reach && leg.overlap(arm, 1 - axis) > 0.0
    };
    let branches =
        scene.link_index.find(&arm.grown(reach)).into_iter().flat_map(|link| &scene.links[link].branches);
    branches.flat_map(|branch| polyline::legs(&branch.points)).any(is_beside)
}
