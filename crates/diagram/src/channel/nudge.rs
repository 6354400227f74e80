//! Moves legs sideways to space them evenly. All keep their order, so no crossing comes or goes.

use super::bars::{Bar, Bars, Excerpt, Leg};
use super::sight::{Pair, binding, extremes, facing, push_down, push_up};
use super::wishes::best_place;
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::{Rect, clamped, greater, lesser, middle};
use crate::scene::state::Scene;

/// The shares of their gaps that the bars of a narrow channel try, in 80ths.
const SHARES: [u8; 20] = [76, 72, 68, 64, 60, 56, 52, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4, 1];
/// The distance, in spacings, within which wires are pushed aside for a new one.
const PUSH_REACH: f64 = 4.0;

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
        let area = bounds(scene, links).grown(PUSH_REACH * scene.gauge.influence());
        nudge(scene, area, axis, Aim::Arrange(links), must_stop);
    }
}

/// Pushes aside the wires that these links' wires are too close to.
pub fn make_room(scene: &mut Scene, links: &[usize], must_stop: &dyn Fn() -> bool) {
    for axis in [1, 0] {
        let reach = PUSH_REACH * scene.gauge.influence();
        let near = bounds(scene, links).grown(reach);
        let mut area = near;
        for link in scene.link_atlas.find(&near) {
            for leg in scene.links[link].lines.iter().flat_map(|line| legs(&line.points)) {
                if leg.size(1 - axis) == 0.0 && leg.meets(&near) {
                    area = area.joined(&leg);
                }
            }
        }
        nudge(scene, area.grown(scene.gauge.spacing), axis, Aim::MakeRoom, must_stop);
    }
}

fn bounds(scene: &Scene, links: &[usize]) -> Rect {
    links.iter().fold(Rect::NOWHERE, |hull, &link| hull.joined(&scene.link_atlas.rect(link)))
}

/// Moves the legs that run along `axis` and lie wholly in an area.
fn nudge(scene: &mut Scene, area: Rect, axis: usize, aim: Aim, must_stop: &dyn Fn() -> bool) {
    if must_stop() {
        return;
    }
    let gauge = scene.gauge;
    let excerpt = Excerpt::new(scene, area.grown(gauge.influence()));
    let is_through = |body: usize| scene.bodies[body].is_open || scene.bodies[body].is_container;
    let Bars { mut bars, legs } = Bars::new(scene, &excerpt, axis, &is_through);
    for bar in bars.iter_mut().filter(|bar| !bar.is_fixed()) {
        let is_chosen = |leg: &Leg| match aim {
            Aim::Arrange(links) => links.binary_search(&leg.link).is_ok(),
            Aim::MakeRoom => true,
        };
        let is_inside = (0..2).all(|end| bar.span[end] == clamped(bar.span[end], area.span(axis)));
        let [from, to] = area.span(1 - axis);
        bar.range = [greater(bar.range[0], from), lesser(bar.range[1], to)];
        if !is_inside || bar.at < from || bar.at > to || !legs[bar.legs()].iter().all(is_chosen) {
            bar.fix();
        }
    }
    let pairs = facing(&bars, gauge.spacing / 16.0);
    hold_touching(&mut bars, &legs, &pairs, 2.0 * gauge.noise);
    let mut pairs = binding(&bars, &pairs);
    if must_stop() {
        return;
    }
    share_room(&bars, &mut pairs, gauge.noise / 100.0);
    let wish = |bar: &Bar| match aim {
        Aim::Arrange(_) if !bar.is_fixed() && !must_stop() => best_place(scene, bar, &legs[bar.legs()], axis),
        _ => Some(bar.at),
    };
    let wishes: Vec<Option<f64>> = bars.iter().map(wish).collect();
    let places = places(bars.clone(), &pairs, &wishes);

    let mut moved = Vec::new();
    for (bar, place) in bars.iter().zip(places) {
        if !bar.is_fixed() && (place - bar.at).abs() > gauge.noise / 10.0 {
            for leg in &legs[bar.legs()] {
                let points = &mut scene.links[leg.link].lines[leg.line].points[leg.start..leg.start + 2];
                points.iter_mut().for_each(|point| point[1 - axis] = clamped(place, bar.range));
                moved.push(leg.link);
            }
        }
    }
    distinct(&moved).into_iter().for_each(|link| scene.refile(link));
}

/// Fixes the bars that touch another: they are on neither side of it, so there is no order to keep.
fn hold_touching(bars: &mut [Bar], legs: &[Leg], pairs: &[Pair], noise: f64) {
    let extent = |bar: &Bar| {
        let spans = legs[bar.legs()].iter().map(|leg| leg.span);
        spans.reduce(|a, b| [lesser(a[0], b[0]), greater(a[1], b[1])]).unwrap_or(bar.span)
    };
    for &Pair { below, above, .. } in pairs {
        if let (Some(lower), Some(upper)) = (bars.get(below), bars.get(above))
            && upper.at - lower.at <= noise
            && greater(extent(lower)[0], extent(upper)[0]) <= lesser(extent(lower)[1], extent(upper)[1])
        {
            bars[below].fix();
            bars[above].fix();
        }
    }
}

/// Narrows the gaps that do not fit, each by no more than the tightest channel through it needs.
///
/// The result fits: along any chain of pairs, the one with the largest share had room for all of
/// the chain at that share.
fn share_room(bars: &[Bar], pairs: &mut [Pair], noise: f64) {
    let whole = pairs.to_vec();
    let mut tight: Vec<usize> = (0..pairs.len()).collect();
    for share in [80].iter().chain(&SHARES).map(|&share| f64::from(share) / 80.0) {
        let [lowest, highest] = extremes(bars, &whole, share);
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
        pair.gap = lesser(pair.gap, bars[pair.above].at - bars[pair.below].at);
    }
}

/// Places first the bars that have a wish, as near to it as the gaps allow, and then the rest.
///
/// Pushing all up keeps the gaps, and so does pushing all down. So does the mean of both, which
/// centres a group on its common wish.
fn places(mut bars: Vec<Bar>, pairs: &[Pair], wishes: &[Option<f64>]) -> Vec<f64> {
    let [mut up, mut down] = extremes(&bars, pairs, 1.0);
    for (index, wish) in wishes.iter().enumerate() {
        if let Some(wish) = *wish {
            let place = clamped(wish, [up[index], down[index]]);
            (up[index], down[index]) = (place, place);
        }
    }
    push_up(&bars, pairs, 1.0, &mut up);
    push_down(&bars, pairs, 1.0, &mut down);
    for (index, bar) in bars.iter_mut().enumerate().filter(|(index, _)| wishes[*index].is_some()) {
        bar.range = [middle([up[index], down[index]]); 2];
    }
    let [lowest, highest] = extremes(&bars, pairs, 1.0);
    lowest.into_iter().zip(highest).map(|(low, high)| middle([low, high])).collect()
}
