//! Moves legs sideways to space them evenly. All keep their order, so no crossing comes or goes.

use super::ends::Slot;
use super::gaps::{Claim, arm_margins, claimed, confine, grant, near_misses, share_room};
use super::segments::{Excerpt, Leg, Segment, Segments};
use super::sight::{Pair, binding, extremes, facing, push_down, push_up};
use super::wishes::best_place;
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::{ANYWHERE, Rect, Span, clamped, common, greater, lesser, middle, widened};
use crate::tuning::{LEAST_GAP, PUSH_REACH};
use crate::validated::scene::Scene;

/// Which wires move, and to what end.
#[derive(Clone, Copy)]
enum Aim<'a> {
    /// These links, given in ascending order, go where they look best.
    Arrange(&'a [usize]),
    /// All move as little as will give them their gaps.
    MakeRoom,
    /// These links move as little as will meet the claims.
    Label(&'a [usize], &'a [Claim]),
}

/// Puts the wires of some links, given in ascending order, where they look best among the others.
pub fn arrange(scene: &mut Scene, links: &[usize], must_stop: &dyn Fn() -> bool) {
    for axis in [1, 0] {
        let area = bounds(scene, links).grown(PUSH_REACH * scene.metrics.influence());
        nudge(scene, area, axis, Aim::Arrange(links), must_stop);
    }
}

/// Moves the wires of some links apart for their labels. Links and claims are in ascending order.
pub fn make_room_for_labels(
    scene: &mut Scene,
    links: &[usize],
    claims: &[Claim],
    must_stop: &dyn Fn() -> bool,
) {
    for axis in [1, 0] {
        let area = bounds(scene, links).grown(PUSH_REACH * scene.metrics.influence());
        nudge(scene, area, axis, Aim::Label(links, claims), must_stop);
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
        nudge(scene, scene.in_focus(area).grown(scene.metrics.spacing), axis, Aim::MakeRoom, must_stop);
    }
}

fn bounds(scene: &Scene, links: &[usize]) -> Rect {
    scene.in_focus(links.iter().fold(Rect::NOWHERE, |hull, &link| hull.joined(&scene.link_index.rect(link))))
}

/// Moves the legs that run along `axis` and lie wholly in an area.
fn nudge(scene: &mut Scene, area: Rect, axis: usize, aim: Aim, must_stop: &dyn Fn() -> bool) {
    if must_stop() {
        return;
    }
    let (metrics, area) = (scene.metrics, area.clipped(&scene.district));
    let excerpt = Excerpt::new(scene, area.grown(metrics.influence()));
    let is_through = |body: usize| scene.bodies[body].is_open || scene.bodies[body].is_container;
    let Segments { mut segments, legs } = Segments::new(scene, &excerpt, axis, &is_through);
    for segment in segments.iter_mut().filter(|segment| !segment.is_fixed()) {
        let is_chosen = |leg: &Leg| match aim {
            Aim::Arrange(links) | Aim::Label(links, _) => links.binary_search(&leg.link).is_ok(),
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
    let wish = |segment: &Segment| match aim {
        Aim::Arrange(_) | Aim::Label(..) if !segment.is_fixed() && !must_stop() => {
            best_place(scene, segment, &legs[segment.legs()], axis)
        }
        _ => Some(Slot { place: segment.at, is_firm: false }),
    };
    let mut wishes: Vec<Option<Slot>> = segments.iter().map(wish).collect();
    if !matches!(aim, Aim::MakeRoom) {
        let clear = |segment: &Segment| clear_span(scene, &legs[segment.legs()]);
        let clear: Vec<Span> = segments.iter().map(clear).collect();
        confine(&mut segments, &pairs, &clear);
        let firm = |wish: &Option<Slot>| {
            wish.filter(|it| it.is_firm).map_or(ANYWHERE, |it| widened([it.place; 2], metrics.noise / 20.0))
        };
        confine(&mut segments, &pairs, &wishes.iter().map(firm).collect::<Vec<_>>());
    }
    let wanted = match aim {
        Aim::Arrange(_) => {
            [near_misses(scene, &segments, &legs, axis), arm_margins(&metrics, &segments, &legs)].concat()
        }
        Aim::Label(_, claims) => {
            wishes = segments.iter().map(|it| Some(Slot { place: it.at, is_firm: false })).collect();
            claimed(&segments, &legs, &pairs, claims)
        }
        Aim::MakeRoom => Vec::new(),
    };
    let wanted = binding(&segments, &wanted);
    grant(&segments, &mut pairs, wanted);
    share_room(&metrics, &segments, &mut pairs);
    let places = places(segments.clone(), &pairs, &wishes, metrics.noise / 10.0);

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

/// Where the ends on some legs are away from the corners of their sides.
fn clear_span(scene: &Scene, legs: &[Leg]) -> Span {
    let mut span = ANYWHERE;
    for leg in legs {
        let branch = &scene.links[leg.link].branches[leg.branch];
        for end in (0..2).filter(|&end| leg.start == end * (branch.points.len() - 2)) {
            span = common(span, widened(branch.attachments[end].clear, scene.metrics.noise / 20.0));
        }
    }
    span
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

/// Places first the segments with a firm wish, then those with any, each as near to it as the gaps allow, and
/// then the rest.
///
/// Pushing all up keeps the gaps, and so does pushing all down. So does the mean of both, which
/// centres a group on its common wish.
fn places(mut segments: Vec<Segment>, pairs: &[Pair], wishes: &[Option<Slot>], noise: f64) -> Vec<f64> {
    for is_firm in [true, false] {
        let wishes = || {
            wishes
                .iter()
                .zip(0..)
                .filter_map(|(it, index)| Some((it.filter(|it| it.is_firm == is_firm)?, index)))
        };
        let [mut up, mut down] = extremes(&segments, pairs, 1.0);
        for (wish, index) in wishes() {
            let place = clamped(wish.place, [up[index], down[index]]);
            (up[index], down[index]) = (place, place);
        }
        push_up(&segments, pairs, 1.0, &mut up);
        push_down(&segments, pairs, 1.0, &mut down);
        for (wish, index) in wishes() {
            let (place, wish) = (middle([up[index], down[index]]), wish.place);
            // Rounding must not leave an end a hair from its place.
            let place =
                if (place - wish).abs() < noise { clamped(wish, segments[index].range) } else { place };
            segments[index].range = [place; 2];
        }
    }
    let [lowest, highest] = extremes(&segments, pairs, 1.0);
    lowest.into_iter().zip(highest).map(|(low, high)| middle([low, high])).collect()
}
