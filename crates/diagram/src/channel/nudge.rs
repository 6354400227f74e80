//! Moves legs sideways to space them evenly. All keep their order, so no crossing comes or goes.

use super::segments::{Excerpt, Leg, Segment, Segments};
use super::sight::{Pair, binding, extremes, facing, push_down, push_up};
use super::wishes::best_place;
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::{Rect, clamped, greater, lesser, middle};
use crate::tuning::{GAP_SHARES, LEAST_GAP, PUSH_REACH};
use crate::validated::scene::Scene;

/// Which wires move, and to what end.
#[derive(Clone, Copy)]
enum Aim<'a> {
    /// These links, given in ascending order, go where they look best.
    Arrange(&'a [usize]),
    /// All move as little as will give them their gaps.
    MakeRoom,
}

/// Puts the wires of some links, given in ascending order, where they look best among the others.
pub fn arrange(scene: &mut Scene, links: &[usize], must_stop: &dyn Fn() -> bool) {
    for axis in [1, 0, 1] {
        let area = bounds(scene, links).grown(PUSH_REACH * scene.metrics.influence());
        nudge(scene, area, axis, Aim::Arrange(links), must_stop);
    }
}

/// Pushes aside the wires that these links' wires are too close to.
pub fn make_room(scene: &mut Scene, links: &[usize], must_stop: &dyn Fn() -> bool) {
    for axis in [1, 0] {
        let reach = PUSH_REACH * scene.metrics.influence();
        let near = bounds(scene, links).grown(reach);
        let mut area = near;
        for link in scene.link_index.find(&near) {
            for leg in scene.links[link].branches.iter().flat_map(|branch| legs(&branch.points)) {
                if leg.size(1 - axis) == 0.0 && leg.meets(&near) {
                    area = area.joined(&leg);
                }
            }
        }
        nudge(scene, area.grown(scene.metrics.spacing), axis, Aim::MakeRoom, must_stop);
    }
}

fn bounds(scene: &Scene, links: &[usize]) -> Rect {
    links.iter().fold(Rect::NOWHERE, |hull, &link| hull.joined(&scene.link_index.rect(link)))
}

/// Moves the legs that run along `axis` and lie wholly in an area.
fn nudge(scene: &mut Scene, area: Rect, axis: usize, aim: Aim, must_stop: &dyn Fn() -> bool) {
    if must_stop() {
        return;
    }
    let metrics = scene.metrics;
    let excerpt = Excerpt::new(scene, area.grown(metrics.influence()));
    let is_through = |body: usize| scene.bodies[body].is_open || scene.bodies[body].is_container;
    let Segments { mut segments, legs } = Segments::new(scene, &excerpt, axis, &is_through);
    for segment in segments.iter_mut().filter(|segment| !segment.is_fixed()) {
        let is_chosen = |leg: &Leg| match aim {
            Aim::Arrange(links) => links.binary_search(&leg.link).is_ok(),
            Aim::MakeRoom => true,
        };
        let is_inside = (0..2).all(|end| segment.span[end] == clamped(segment.span[end], area.span(axis)));
        let [from, to] = area.span(1 - axis);
        segment.range = [greater(segment.range[0], from), lesser(segment.range[1], to)];
        if !is_inside || segment.at < from || segment.at > to || !legs[segment.legs()].iter().all(is_chosen) {
            segment.fix();
        }
    }
    let pairs = facing(&segments, metrics.spacing * LEAST_GAP);
    hold_touching(&mut segments, &legs, &pairs, 2.0 * metrics.noise);
    let mut pairs = binding(&segments, &pairs);
    if must_stop() {
        return;
    }
    share_room(&segments, &mut pairs, metrics.noise / 100.0);
    let wish = |segment: &Segment| match aim {
        Aim::Arrange(_) if !segment.is_fixed() && !must_stop() => {
            best_place(scene, segment, &legs[segment.legs()], axis)
        }
        _ => Some(segment.at),
    };
    let wishes: Vec<Option<f64>> = segments.iter().map(wish).collect();
    let places = places(segments.clone(), &pairs, &wishes);

    let mut moved = Vec::new();
    for (segment, place) in segments.iter().zip(places) {
        if !segment.is_fixed() && (place - segment.at).abs() > metrics.noise / 10.0 {
            for leg in &legs[segment.legs()] {
                let points = &mut scene.links[leg.link].branches[leg.branch].points[leg.start..leg.start + 2];
                points.iter_mut().for_each(|point| point[1 - axis] = clamped(place, segment.range));
                moved.push(leg.link);
            }
        }
    }
    distinct(&moved).into_iter().for_each(|link| scene.refile(link));
}

/// Fixes the segments that touch another: they are on neither side of it, so there is no order to keep.
fn hold_touching(segments: &mut [Segment], legs: &[Leg], pairs: &[Pair], noise: f64) {
    let extent = |segment: &Segment| {
        let spans = legs[segment.legs()].iter().map(|leg| leg.span);
        spans.reduce(|a, b| [lesser(a[0], b[0]), greater(a[1], b[1])]).unwrap_or(segment.span)
    };
    for &Pair { below, above, .. } in pairs {
        if let (Some(lower), Some(upper)) = (segments.get(below), segments.get(above))
            && upper.at - lower.at <= noise
            && greater(extent(lower)[0], extent(upper)[0]) <= lesser(extent(lower)[1], extent(upper)[1])
        {
            segments[below].fix();
            segments[above].fix();
        }
    }
}

/// Narrows the gaps that do not fit, each by no more than the tightest channel through it needs.
///
/// The result fits: along any chain of pairs, the one with the largest share had room for all of
/// the chain at that share.
fn share_room(segments: &[Segment], pairs: &mut [Pair], noise: f64) {
    let whole = pairs.to_vec();
    let mut tight: Vec<usize> = (0..pairs.len()).collect();
    for share in [80].iter().chain(&GAP_SHARES).map(|&share| f64::from(share) / 80.0) {
        let [lowest, highest] = extremes(segments, &whole, share);
        tight.retain(|&index| {
            let pair = &mut pairs[index];
            pair.gap = share * whole[index].gap;
            lowest[pair.below] + pair.gap > highest[pair.above] + noise
        });
        if tight.is_empty() {
            return;
        }
    }
    for pair in tight {
        let pair = &mut pairs[pair];
        pair.gap = lesser(pair.gap, segments[pair.above].at - segments[pair.below].at);
    }
}

/// Places first the segments that have a wish, as near to it as the gaps allow, and then the rest.
///
/// Pushing all up keeps the gaps, and so does pushing all down. So does the mean of both, which
/// centres a group on its common wish.
fn places(mut segments: Vec<Segment>, pairs: &[Pair], wishes: &[Option<f64>]) -> Vec<f64> {
    let [mut up, mut down] = extremes(&segments, pairs, 1.0);
    for (index, wish) in wishes.iter().enumerate() {
        if let Some(wish) = *wish {
            let place = clamped(wish, [up[index], down[index]]);
            (up[index], down[index]) = (place, place);
        }
    }
    push_up(&segments, pairs, 1.0, &mut up);
    push_down(&segments, pairs, 1.0, &mut down);
    for (index, segment) in segments.iter_mut().enumerate().filter(|(index, _)| wishes[*index].is_some()) {
        segment.range = [middle([up[index], down[index]]); 2];
    }
    let [lowest, highest] = extremes(&segments, pairs, 1.0);
    lowest.into_iter().zip(highest).map(|(low, high)| middle([low, high])).collect()
}
