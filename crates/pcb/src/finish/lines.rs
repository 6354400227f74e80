//! Pulls lines tight between their ends.

use super::sketch::{Evaluator, Line, Points, Sketch, tidy};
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

/// Tells whether the line changed.
pub(super) fn tighten(sketch: &mut Sketch, index: usize, evaluator: &Evaluator<'_>) -> bool {
    if sketch.lines[index].points.len() < 3 {
        return false;
    }
    let (first, last) = (sketch.neighbours((index, false)), sketch.neighbours((index, true)));
    let line = &mut sketch.lines[index];
    let price = |line: &Line, points: &[Point]| {
        let ([a, b, ..], [.., y, z]) = (points, points) else { return f64::MAX };
        let meetings = first.iter().map(|&way| (way, *b - *a)).chain(last.iter().map(|&way| (way, *y - *z)));
        evaluator.price(line, points)
            + meetings.map(|(way, own)| evaluator.price_of_meeting(way, own.octant())).sum::<f64>()
    };
    let (mut least, mut from, mut is_changed) = (price(line, &line.points), 0, false);
    while from + 2 < line.points.len() && !evaluator.design.deadline.is_due() {
        let points = &line.points;
        let better = shortcuts(points, from).find_map(|(corners, to)| {
            let changed: Points = tidy(points[..=from].iter().chain(&corners).chain(&points[to..]).copied());
            let price = price(line, &changed);
            let way = [points[from], corners[0], corners[1], points[to]];
            let new = if corners[0] == corners[1] { &way[..] } else { &way[1..3] };
            (price < least - tuning::LEAST_GAIN && evaluator.allows(line, new, &changed))
                .then_some((changed, price))
        });
        match better {
            Some(better) => ((line.points, least), from, is_changed) = (better, from.saturating_sub(2), true),
            None => from += 1,
        }
    }
    is_changed
}
