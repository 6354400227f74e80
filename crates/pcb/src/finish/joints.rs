//! Moves vias and forks to where their lines are shorter and straighter.

use smallvec::SmallVec;

use super::sketch::{End, Evaluator, Line, Points, Sketch, tidy};
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::search::Root;
use crate::tuning;

/// The lines at a joint, each starting from it.
type Arms = SmallVec<[Line; 4]>;

fn price(arms: &[Line], evaluator: &Evaluator<'_>) -> f64 {
    let mut sum = 0.0;
    for (index, arm) in arms.iter().enumerate() {
        let others = arms[..index].iter().filter(|other| other.layer == arm.layer);
        let meetings = others.filter_map(|other| other.leaving(false).zip(arm.leaving(false)));
        sum += evaluator.price(arm, &arm.points)
            + meetings.map(|(a, b)| evaluator.price_of_meeting(a, b)).sum::<f64>();
    }
    sum
}

/// Places at which an arm would lose a corner, or meet another squarely.
fn places(arms: &Arms) -> SmallVec<[Point; 16]> {
    let mut places = SmallVec::new();
    for (index, arm) in arms.iter().enumerate() {
        let (at, next) = (arm.points[0], arm.points[1]);
        if let Some(&after) = arm.points.get(2) {
            let way = (next - after).unit();
            places.extend([next, next + way * way.dot(at - next)]);
        }
        for (_, other) in arms.iter().enumerate().filter(|(other, _)| *other != index) {
            let foot = Segment(at, next).nearest(other.points[1]);
            places.extend([foot, Segment(at, foot).at(0.5)]);
            // Where the other arm's last segment but one would arrive, if it went straight on.
            if let Some(&after) = other.points.get(2) {
                let (own, way) = (next - at, other.points[1] - after);
                let share = (after - at).cross(way) / own.cross(way);
                places.extend((share.abs() <= 1.0).then(|| at + own * share));
            }
        }
    }
    places
}

/// The cheapest way to lead an arm from another place, of those that `fits`.
fn led_from(
    arm: &Line,
    place: Point,
    evaluator: &Evaluator<'_>,
    fits: impl Fn(&[Point], &[Point]) -> bool,
) -> Option<Line> {
    let mut ways: SmallVec<[(f64, Points, [Point; 3]); 4]> = SmallVec::new();
    for kept in 1..arm.points.len().min(3) {
        for corner in place.doglegs(arm.points[kept]) {
            let points = tidy([place, corner].into_iter().chain(arm.points[kept..].iter().copied()));
            ways.push((evaluator.price(arm, &points), points, [place, corner, arm.points[kept]]));
        }
    }
    ways.sort_by(|a, b| a.0.total_cmp(&b.0));
    ways.into_iter().find(|way| fits(&way.2, &way.1)).map(|way| Line { points: way.1, ..*arm })
}

/// Tells whether the joint moved.
fn move_joint(
    sketch: &mut Sketch,
    at: Point,
    ends: &[End],
    via: Option<usize>,
    evaluator: &Evaluator<'_>,
) -> bool {
    let arm = |&(index, is_last): &End| Line {
        points: sketch.lines[index].points_from(is_last),
        ..sketch.lines[index]
    };
    let arms: Arms = ends.iter().map(arm).collect();
    let (mut least, mut best) = (price(&arms, evaluator) - tuning::LEAST_GAIN, None);
    for place in places(&arms).into_iter().filter(|place| place.key() != at.key()) {
        let hoped: Option<Arms> =
            arms.iter().map(|arm| led_from(arm, place, evaluator, |_, _| true)).collect();
        let via_fits = |via: usize| {
            let moved = Piece { segment: Segment(place, place), ..sketch.vias[via] };
            let mut others = sketch.vias.iter().enumerate().filter(|(other, _)| *other != via);
            evaluator.fits(&moved)
                && moved.intrusion(evaluator.design) <= sketch.vias[via].intrusion(evaluator.design)
                && others.all(|(_, other)| *other != moved && !moved.conflicts(other, evaluator.design.rules))
        };
        if hoped.is_none_or(|hoped| price(&hoped, evaluator) >= least) || !via.is_none_or(via_fits) {
            continue;
        }
        let led: Option<Arms> = arms
            .iter()
            .map(|arm| led_from(arm, place, evaluator, |part, whole| evaluator.allows(arm, part, whole)))
            .collect();
        if let Some(led) =
            led.filter(|led| price(led, evaluator) < least && led.iter().all(|arm| arm.points.len() > 1))
        {
            (least, best) = (price(&led, evaluator), Some((place, led)));
        }
    }
    let Some((place, led)) = best else { return false };
    for (&(index, is_last), arm) in ends.iter().zip(led) {
        sketch.lines[index].points = arm.points_from(is_last);
    }
    via.into_iter().for_each(|via| sketch.vias[via].segment = Segment(place, place));
    sketch.ends.entry(at.key()).or_default().retain(|end| !ends.contains(end));
    sketch.ends.entry(place.key()).or_default().extend_from_slice(ends);
    true
}

/// Tells whether any joint moved.
pub(super) fn move_joints(sketch: &mut Sketch, roots: &[Root], evaluator: &Evaluator<'_>) -> bool {
    let mut is_changed = false;
    let all = (0..sketch.lines.len()).flat_map(|index| [(index, false), (index, true)]);
    for own in all.take_while(|_| !evaluator.design.deadline.is_due()) {
        let line = &sketch.lines[own.0];
        let at = line.points[if own.1 { line.points.len() - 1 } else { 0 }];
        let mut ends = sketch.ends.get(&at.key()).cloned().unwrap_or_default();
        if ends.len() < 2 || roots.iter().any(|root| root.at.key() == at.key()) {
            continue;
        }
        let via = sketch.vias.iter().position(|via| via.segment.0.key() == at.key());
        ends.retain(|end| via.is_some() || sketch.lines[end.0].layer == line.layer);
        let is_loop = ends.iter().any(|end| ends.contains(&(end.0, !end.1)));
        if ends.len() > 1 && ends[0] == own && !is_loop {
            is_changed |= move_joint(sketch, at, &ends, via, evaluator);
        }
    }
    is_changed
}
