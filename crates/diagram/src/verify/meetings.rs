//! Judges and counts the places at which wires meet.

use blockroute_core::{Crossings, HashMap};

use super::boxes::{Bounds, Index, apart, common, has, holds, key_at, spanning};
use super::report::{Report, Rule};
use super::strokes::{Piece, Stroke};
use crate::model::connection::Point;
use crate::model::diagram::{Rules, Sharing};

pub fn check(rules: &Rules, strokes: &[Stroke], pieces: &[Piece], slack: f64, report: &mut Report) {
    let index = Index::new(&pieces.iter().map(|piece| piece.bounds).collect::<Vec<_>>());
    let mut crossings = HashMap::<_, usize>::default();
    for (number, piece) in pieces.iter().enumerate() {
        // The stretches of it that earlier pieces cover.
        let mut covered: Vec<Bounds> = Vec::new();
        let axis = usize::from(piece.bounds[0] == piece.bounds[2]);
        for other in index.near(piece.bounds, slack / 100.0).into_iter().filter(|&other| other < number) {
            let (ours, theirs) = (&strokes[piece.stroke], &strokes[pieces[other].stroke]);
            let place = common(piece.bounds, pieces[other].bounds);
            let (point, is_stretch) = ([place[0], place[1]], place[axis + 2] - place[axis] > slack);
            covered.extend(is_stretch.then_some(place));
            if std::ptr::eq(ours.connection, theirs.connection) {
                continue;
            }
            let is_at = |points: &[Point]| points.iter().any(|&it| apart(it, point) <= slack);
            let is_tip = |stroke: &Stroke| is_at(&[stroke.points[0], stroke.points[stroke.points.len() - 1]]);
            let fault = if is_stretch {
                (!may_share(rules.sharing, ours, theirs, place, slack)).then_some(Rule::Overlap)
            } else if ours.signal == theirs.signal || is_tip(ours) || is_tip(theirs) {
                None
            } else if [ours, theirs].iter().any(|it| turns_at(it.points, point, slack / 50.0)) {
                Some(Rule::Touch)
            } else {
                crossings.insert(key_at(point), 0);
                (rules.crossings == Crossings::None).then_some(Rule::Crossing)
            };
            let [ours, theirs] =
                if ours.connection.locked.is_empty() { [ours, theirs] } else { [theirs, ours] };
            if let Some(rule) = fault.filter(|_| ours.connection.locked.is_empty()) {
                report.add(rule, &ours.connection.id, Some(&theirs.connection.id), Some(point));
            }
        }
        report.length += uncovered(piece.bounds, axis, &covered);
    }
    report.crossings = crossings.len() as u64;
}

/// Whether a level and an upright leg of a path meet at a point.
fn turns_at(path: &[Point], point: Point, slack: f64) -> bool {
    let legs = path.windows(2).filter(|leg| leg.iter().any(|&end| apart(end, point) <= slack));
    (0..2).all(|k| legs.clone().any(|leg| leg[0][k] == leg[1][k] && leg[0][1 - k] != leg[1][1 - k]))
}

fn uncovered(piece: Bounds, axis: usize, covered: &[Bounds]) -> f64 {
    let (mut at, mut length) = (piece[axis], 0.0);
    while at < piece[axis + 2] {
        let ahead = || covered.iter().filter(|it| it[axis + 2] > at);
        let next = ahead().map(|it| it[axis].max(at)).fold(piece[axis + 2], f64::min);
        length += next - at;
        at = ahead().filter(|it| it[axis] <= next).map(|it| it[axis + 2]).fold(next, f64::max);
    }
    length
}

fn may_share(sharing: Sharing, a: &Stroke, b: &Stroke, stretch: Bounds, slack: f64) -> bool {
    let from_common_port = |[ours, theirs]: [usize; 2]| {
        a.keys[ours].iter().any(|key| b.keys[theirs].contains(key))
            && is_on_common_way([a, b], [ours, theirs], stretch, slack)
    };
    match sharing {
        Sharing::Port => [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().any(from_common_port),
        Sharing::Signal => a.signal == b.signal,
        Sharing::None => false,
    }
}

/// Whether a stretch is passed before two strokes, each followed from one of its ends, part.
fn is_on_common_way(strokes: [&Stroke; 2], ends: [usize; 2], stretch: Bounds, slack: f64) -> bool {
    let point = |which: usize, step: usize| {
        let points = strokes[which].points;
        points[if ends[which] == 0 { step } else { points.len() - 1 - step }]
    };
    let (mut at, mut steps) = (point(0, 0), [1, 1]);
    if apart(at, point(1, 0)) > slack {
        return false;
    }
    // Either may have points at which it does not turn.
    while (0..2).all(|which| steps[which] < strokes[which].points.len()) {
        let next = [0, 1].map(|which| point(which, steps[which]));
        let nearer = usize::from(apart(at, next[1]) < apart(at, next[0]));
        if !has(spanning(at, next[1 - nearer]), next[nearer], slack) {
            return false;
        } else if holds(spanning(at, next[nearer]), stretch, slack) {
            return true;
        }
        (at, steps[nearer]) = (next[nearer], steps[nearer] + 1);
    }
    false
}
