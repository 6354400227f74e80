//! Pulls lines tight between their ends, and leads them squarely out of pads.

use smallvec::SmallVec;

use super::critic::Critic;
use super::sketch::{Line, Points, Sketch, tidy};
use crate::geometry::Point;
use crate::search::turn_between;
use crate::tuning;

/// Other ways between a line's point `from` and a later one, with that later point.
fn shortcuts(points: &[Point], from: usize) -> impl Iterator<Item = ([Point; 2], usize)> {
    let (start, last) = (points[from], (from + tuning::DOGLEG_SEGMENTS).min(points.len() - 1));
    let doglegs =
        (from + 2..=last).rev().flat_map(move |to| start.doglegs(points[to]).map(|corner| ([corner; 2], to)));
    let (corner, end) = (points[from + 1], points[from + 2]);
    let (back, on) = (start - corner, end - corner);
    let angle = turn_between(back.octant(), on.octant());
    let cuts = tuning::CORNER_CUTS.into_iter().filter(move |_| angle == 1 || angle == 2).map(move |share| {
        // Across an acute corner, the cut is square to one of its sides.
        let longer = if angle == 1 { std::f64::consts::SQRT_2 } else { 1.0 };
        let cut = share * (back.length() / longer).min(on.length());
        ([corner + back.unit() * (cut * longer), corner + on.unit() * cut], from + 2)
    });
    doglegs.chain(cuts)
}

/// The cheapest way to lead a line from a place, of those that cost less than `most` and that `fits`, which is
/// told the new part and the whole. The line's first land is that of the place.
pub(super) fn led_from(
    line: &Line,
    (place, most): (Point, f64),
    price: impl Fn(&[Point]) -> f64,
    fits: impl Fn(&[Point], &[Point]) -> bool,
) -> Option<(Points, f64)> {
    let whole = |part: &[Point; 4], kept: usize| tidy(part.iter().chain(&line.points[kept..]).copied());
    let mut ways: SmallVec<[(f64, [Point; 4], usize); 8]> = SmallVec::new();
    let reach = if line.lands[0].is_some() { tuning::LEAD_SEGMENTS } else { 2 };
    for (kept, &to) in line.points.iter().enumerate().skip(1).take(reach) {
        let bends = line.lands[0].iter().flat_map(|land| land.bends(line.radius));
        for bend in bends.filter(|&bend| (to - bend).dot(bend - place) > 0.0).chain([place]) {
            for part in bend.doglegs(to).map(|corner| [place, bend, corner, to]) {
                let price = price(&whole(&part, kept));
                ways.extend((price < most).then_some((price, part, kept)));
            }
        }
    }
    ways.sort_by(|a, b| a.0.total_cmp(&b.0));
    ways.dedup_by(|a, b| a.1 == b.1);
    ways.into_iter().find_map(|(price, part, kept)| {
        let points = whole(&part, kept);
        fits(&tidy(part), &points).then_some((points, price))
    })
}

/// The price of a line along some points, where others leave its two ends in some directions.
fn price(critic: &Critic<'_>, line: &Line, points: &[Point], [first, last]: [&[u8]; 2]) -> f64 {
    let ([a, b, ..], [.., y, z]) = (points, points) else { return f64::MAX };
    critic.price(line, points)
        + critic.price_of_meeting(*b - *a, first)
        + critic.price_of_meeting(*y - *z, last)
}

fn take_shortcuts(line: &mut Line, critic: &Critic<'_>, others: [&[u8]; 2]) {
    let (mut least, mut from) = (price(critic, line, &line.points, others), 0);
    while from + 2 < line.points.len() && !critic.evaluator.design.deadline.is_due() {
        let points = &line.points;
        let better = shortcuts(points, from).find_map(|(corners, to)| {
            let changed: Points = tidy(points[..=from].iter().chain(&corners).chain(&points[to..]).copied());
            let price = (changed != *points).then(|| price(critic, line, &changed, others))?;
            let way = [points[from], corners[0], corners[1], points[to]];
            let new = if corners[0] == corners[1] { &way[..] } else { &way[1..3] };
            (price < least - tuning::LEAST_GAIN && critic.allows(line, new, &changed))
                .then_some((changed, price))
        });
        match better {
            Some(better) => ((line.points, least), from) = (better, from.saturating_sub(2)),
            None => from += 1,
        }
    }
}

/// Tells whether the line now leaves its first pad better.
fn square_entry(line: &mut Line, critic: &Critic<'_>, others: [&[u8]; 2]) -> bool {
    if line.lands[0].is_none_or(|land| land.blemish(line.points.iter().copied(), line.radius) == 0.0) {
        return false;
    }
    let price = |points: &[Point]| price(critic, line, points, others);
    let start = (line.points[0], price(&line.points) - tuning::LEAST_GAIN);
    let better = led_from(line, start, price, |part, whole| critic.allows(line, part, whole));
    better.map(|(points, _)| line.points = points).is_some()
}

pub(super) fn tighten(sketch: &mut Sketch, index: usize, critic: &Critic<'_>) {
    if sketch.lines[index].points.len() < 2 {
        return;
    }
    let (first, last) = (sketch.neighbours((index, false)), sketch.neighbours((index, true)));
    let line = &mut sketch.lines[index];
    take_shortcuts(line, critic, [&first, &last]);
    let mut is_squared = false;
    for others in [[&last[..], &first], [&first, &last]] {
        *line = line.starting_from(true);
        is_squared |= square_entry(line, critic, others);
    }
    if is_squared {
        take_shortcuts(line, critic, [&first, &last]);
    }
}
