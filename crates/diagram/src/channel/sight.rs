//! Which segments face each other, and how far each can move while all keep their order and distance.

use super::segments::{Kind, Segment};
use crate::geometry::rect::{greater, lesser};

/// Stands for the open space beyond the outermost segments.
pub const NOTHING: usize = usize::MAX;

/// Two segments with nothing between them somewhere along their spans.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub below: usize,
    pub above: usize,
    /// The distance that they should keep.
    pub gap: f64,
}

/// All pairs, ascending by the upper segment. No gap is less than `least`.
pub fn facing(segments: &[Segment], least: f64) -> Vec<Pair> {
    // What is seen on looking down: where each stretch starts, and its segment.
    let mut skyline = vec![(f64::NEG_INFINITY, NOTHING)];
    let mut pairs = Vec::with_capacity(3 * segments.len());
    for (above, segment) in segments.iter().enumerate() {
        let first = skyline.partition_point(|seen| seen.0 <= segment.span[0]);
        let end = first + skyline[first..].iter().take_while(|seen| seen.0 < segment.span[1]).count();
        for &(_, below) in &skyline[first - 1..end] {
            let gap = segments.get(below).map_or(0.0, |lower| greater(gap(lower, segment), least));
            pairs.push(Pair { below, above, gap });
        }
        let stretches = [(segment.span[0], above), (segment.span[1], skyline[end - 1].1)];
        let count = if skyline.get(end).is_some_and(|next| next.0 == segment.span[1]) { 1 } else { 2 };
        let first = first - usize::from(skyline[first - 1].0 == segment.span[0]);
        skyline.splice(first..end, stretches[..count].iter().copied());
    }
    pairs.extend(skyline.iter().map(|&(_, below)| Pair { below, above: NOTHING, gap: 0.0 }));
    pairs
}

fn gap(below: &Segment, above: &Segment) -> f64 {
    if below.kind == Kind::Wire { above.clearance[0] } else { below.clearance[1] }
}

/// The pairs in which a segment can move.
pub fn binding(segments: &[Segment], pairs: &[Pair]) -> Vec<Pair> {
    let binds = |pair: &&Pair| match (segments.get(pair.below), segments.get(pair.above)) {
        (Some(below), Some(above)) => !below.is_fixed() || !above.is_fixed(),
        _ => false,
    };
    pairs.iter().filter(binds).copied().collect()
}

/// Raises each segment that can move until it has `share` of its gap to all below it.
pub fn push_up(segments: &[Segment], pairs: &[Pair], share: f64, places: &mut [f64]) {
    for pair in pairs.iter().filter(|pair| !segments[pair.above].is_fixed()) {
        places[pair.above] = greater(places[pair.above], places[pair.below] + share * pair.gap);
    }
}

pub fn push_down(segments: &[Segment], pairs: &[Pair], share: f64, places: &mut [f64]) {
    for pair in pairs.iter().rev().filter(|pair| !segments[pair.below].is_fixed()) {
        places[pair.below] = lesser(places[pair.below], places[pair.above] - share * pair.gap);
    }
}

/// The lowest and the highest place of each segment at which all have `share` of their gaps.
pub fn extremes(segments: &[Segment], pairs: &[Pair], share: f64) -> [Vec<f64>; 2] {
    let mut lowest: Vec<f64> = segments.iter().map(|segment| segment.range[0]).collect();
    let mut highest: Vec<f64> = segments.iter().map(|segment| segment.range[1]).collect();
    push_up(segments, pairs, share, &mut lowest);
    push_down(segments, pairs, share, &mut highest);
    [lowest, highest]
}
