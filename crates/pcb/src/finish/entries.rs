//! Leads tracks straight out of pads, where that costs next to nothing.

use super::sketch::{End, Evaluator, Line, Sketch, tidy};

use crate::geometry::{Point, Segment, Shape};
use crate::search::Root;
use crate::tuning;

/// A line, starting at a pad, that leaves square to one of the pad's sides and turns only outside it.
fn squared(arm: &Line, pad: &Shape, price: impl Fn(&Line) -> f64, evaluator: &Evaluator<'_>) -> Option<Line> {
    let (start, first, axis) = (arm.points[0], arm.points[1] - arm.points[0], pad.axis().octant());
    let is_clean =
        (first.octant() + axis).is_multiple_of(2) && first.length() >= pad.extent(start, first.unit());
    let outside = arm
        .points
        .iter()
        .position(|&point| pad.distance(Segment(point, point)) > arm.radius)
        .filter(|_| !is_clean)?;
    let (mut least, mut best) = (price(arm) + tuning::CLEAN_ENTRY * evaluator.design.pitch, None);
    for way in [0, 2, 4, 6].map(|turn| Point::heading(axis + turn)) {
        let is_ahead = |&kept: &usize| (arm.points[kept] - start).dot(way) > 0.0;
        for kept in (outside..arm.points.len()).take(2).filter(is_ahead) {
            let bend = start + way * (pad.extent(start, way) + arm.radius / 2.0);
            for corner in bend.doglegs(arm.points[kept]) {
                let lead = [start, bend, corner, arm.points[kept]];
                let line = Line { points: tidy(lead.iter().chain(&arm.points[kept..]).copied()), ..*arm };
                if line.points.len() > 1 && price(&line) < least && evaluator.allows(arm, &lead, &line.points)
                {
                    (least, best) = (price(&line), Some(line));
                }
            }
        }
    }
    best
}

pub(super) fn square_entries(sketch: &mut Sketch, roots: &[Root], evaluator: &Evaluator<'_>) {
    let design = evaluator.design;
    for root in roots.iter().take_while(|_| !design.deadline.is_due()) {
        let pad = &design.items[root.item as usize];
        // A round pad has no sides.
        if !pad.is_pad() || pad.shape.points.len() == 1 {
            continue;
        }
        let ends: Vec<End> = sketch.ends.get(&root.at.key()).into_iter().flatten().copied().collect();
        for (index, is_last) in ends {
            let (line, far) = (&sketch.lines[index], sketch.neighbours((index, !is_last)));
            let near = sketch.neighbours((index, is_last));
            // Turning the far end of a short line may spoil its entry there.
            let price = |arm: &Line| {
                let meetings =
                    near.iter().zip(std::iter::repeat(false)).chain(far.iter().zip(std::iter::repeat(true)));
                let meetings = meetings
                    .filter_map(|(&way, end)| Some(evaluator.price_of_meeting(way, arm.leaving(end)?)));
                let is_turned = arm.leaving(true) != line.leaving(!is_last) && line.points.len() < 4;
                evaluator.price(arm, &arm.points)
                    + meetings.sum::<f64>()
                    + if is_turned { tuning::CLEAN_ENTRY * design.pitch / 2.0 } else { 0.0 }
            };
            let arm = Line { points: line.points_from(is_last), ..*line };
            if line.layer == root.layer
                && let Some(arm) = squared(&arm, &pad.shape, price, evaluator)
            {
                sketch.lines[index].points = arm.points_from(is_last);
            }
        }
    }
}
