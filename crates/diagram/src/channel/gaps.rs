//! The distances that segments keep: less than the rules ask where room is short, and more where that reads better.

use super::segments::{Kind, Leg, Segment};
use super::sight::{Pair, binding, extremes, facing};
use crate::geometry::order::sorted;
use crate::geometry::rect::{Span, common, greater, lesser};
use crate::tuning::{GAP_STEPS, KEPT_MARGIN, NEAR_MISS, NEAR_MISS_REACH, SPACING_FOR_LOOKS, YIELDED_SPACING};
use crate::validated::metrics::Metrics;
use crate::validated::scene::Scene;

/// Room that a label needs beside a leg.
#[derive(Clone, Copy)]
pub struct Claim {
    /// The link, its branch, and the index of the leg's first point.
    pub leg: [usize; 3],
    /// Below the leg (0) or above it (1).
    pub side: usize,
    pub gap: f64,
}

/// The wider gaps that claims ask for. Those are ascending by link.
pub fn claimed(segments: &[Segment], legs: &[Leg], pairs: &[Pair], claims: &[Claim]) -> Vec<Pair> {
    let gap = |segment: usize, side: usize| {
        let mut gap = 0.0;
        for leg in &legs[segments[segment].legs()] {
            let rest = &claims[claims.partition_point(|claim| claim.leg[0] < leg.link)..];
            for claim in rest.iter().take_while(|claim| claim.leg[0] == leg.link) {
                if claim.side == side && claim.leg == [leg.link, leg.branch, leg.start] {
                    gap = greater(gap, claim.gap);
                }
            }
        }
        gap
    };
    let widened =
        pairs.iter().map(|pair| Pair { gap: greater(gap(pair.below, 1), gap(pair.above, 0)), ..*pair });
    widened.filter(|pair| pair.gap > 0.0).collect()
}

/// The corner at one end of a segment.
#[derive(Clone, Copy)]
struct Corner {
    along: f64,
    segment: usize,
    link: usize,
    is_upper_end: bool,
    turns_up: bool,
    /// Whether the wire ends on the leg, and on the one that it turns into.
    ends: [bool; 2],
}

/// The gaps that keep a wire which turns off from seeming to go on in one which turns in from the other side.
pub fn near_misses(scene: &Scene, segments: &[Segment], legs: &[Leg], axis: usize) -> Vec<Pair> {
    let (spacing, mut corners) = (scene.metrics.spacing, Vec::new());
    for (index, segment) in segments.iter().enumerate() {
        for leg in &legs[segment.legs()] {
            let points = &scene.links[leg.link].branches[leg.branch].points;
            for (corner, next) in [(leg.start, leg.start.wrapping_sub(1)), (leg.start + 1, leg.start + 2)] {
                let along = points[corner][axis];
                corners.extend(points.get(next).map(|point| Corner {
                    along,
                    segment: index,
                    link: leg.link,
                    is_upper_end: along == leg.span[1],
                    turns_up: point[1 - axis] > segment.at,
                    ends: [leg.is_tip != [false; 2], next == 0 || next + 1 == points.len()],
                }));
            }
        }
    }
    let (corners, mut pairs) = (sorted(&corners, |corner| [corner.along, 0.0]), Vec::new());
    for (index, a) in corners.iter().enumerate().filter(|(_, corner)| corner.is_upper_end) {
        for b in corners[index..].iter().take_while(|b| b.along - a.along < NEAR_MISS * spacing) {
            let (below, above) = (a.segment.min(b.segment), a.segment.max(b.segment));
            let is_near = segments[above].at - segments[below].at < NEAR_MISS_REACH * spacing;
            if is_near && !b.is_upper_end && a.turns_up != b.turns_up && a.link != b.link && below != above {
                // Ends stay in their places where the legs that they turn into can part instead.
                match [0, 1].map(|leg| a.ends[leg] && b.ends[leg]) {
                    [true, false] => {}
                    [false, true] => pairs.push(Pair { below, above, gap: NEAR_MISS * spacing }),
                    _ => pairs.push(Pair { below, above, gap: spacing }),
                }
            }
        }
    }
    pairs
}

/// The gaps that keep a leg from moving so far that one which it turns into comes to hug a shape.
pub fn arm_margins(metrics: &Metrics, segments: &[Segment], legs: &[Leg]) -> Vec<Pair> {
    let mut longer = segments.to_vec();
    for segment in &mut longer {
        for leg in &legs[segment.legs()] {
            let reach = leg.is_tip.map(|is_tip| if is_tip { 0.0 } else { KEPT_MARGIN * metrics.margin });
            segment.span = [
                lesser(segment.span[0], leg.span[0] - reach[0]),
                greater(segment.span[1], leg.span[1] + reach[1]),
            ];
        }
    }
    let mut pairs = binding(segments, &facing(&longer, 0.0));
    pairs.retain(|pair| is_margin(segments, pair) && pair.gap > 0.0);
    pairs
}

/// Adds those of some wanted gaps that there is room for.
pub fn grant(segments: &[Segment], pairs: &mut Vec<Pair>, mut wanted: Vec<Pair>) {
    let with = |wanted: &[Pair]| sorted(&[pairs, wanted].concat(), |pair| [pair.above as f64, 0.0]);
    if !wanted.is_empty() {
        let [lowest, highest] = extremes(segments, &with(&wanted), 1.0);
        wanted.retain(|pair| lowest[pair.below] + pair.gap <= highest[pair.above]);
        *pairs = with(&wanted);
    }
}

/// Narrows the gaps that do not fit, each by no more than the tightest channel through it needs.
///
/// The result fits: along any chain of pairs, the one that was narrowed least had room for all of
/// the chain at that step.
pub fn share_room(metrics: &Metrics, segments: &[Segment], pairs: &mut [Pair]) {
    let whole = pairs.to_vec();
    let mut tight: Vec<usize> = (0..pairs.len()).collect();
    for step in GAP_STEPS {
        let shares = shares(f64::from(step) / f64::from(GAP_STEPS[0]), metrics.squeeze);
        let narrowed = narrowed(segments, &whole, shares);
        let [lowest, highest] = extremes(segments, &narrowed, 1.0);
        tight.retain(|&index| {
            let pair = narrowed[index];
            pairs[index] = pair;
            lowest[pair.below] + pair.gap > highest[pair.above] + metrics.noise / 100.0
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

/// Confines each segment in turn to the span that it wants, if that narrows no gap by much.
pub fn confine(segments: &mut [Segment], pairs: &[Pair], wanted: &[Span]) {
    let pairs = narrowed(segments, pairs, [SPACING_FOR_LOOKS, KEPT_MARGIN + 0.01]);
    let [mut lowest, highest] = extremes(segments, &pairs, 1.0);
    let mut pairs = pairs.iter().peekable();
    for (index, segment) in segments.iter_mut().enumerate() {
        while let Some(pair) = pairs.next_if(|pair| pair.above == index) {
            if !segment.is_fixed() {
                lowest[index] = greater(lowest[index], lowest[pair.below] + pair.gap);
            }
        }
        let [from, to] = common([lowest[index], highest[index]], wanted[index]);
        if from < to {
            (segment.range, lowest[index]) = (common(segment.range, wanted[index]), from);
        }
    }
}

/// The pairs with shares of their gaps: one for those between wires, and one for margins.
fn narrowed(segments: &[Segment], pairs: &[Pair], shares: [f64; 2]) -> Vec<Pair> {
    let share = |pair: &Pair| shares[usize::from(is_margin(segments, pair))];
    pairs.iter().map(|pair| Pair { gap: share(pair) * pair.gap, ..*pair }).collect()
}

fn is_margin(segments: &[Segment], pair: &Pair) -> bool {
    segments[pair.below].kind == Kind::Edge || segments[pair.above].kind == Kind::Edge
}

/// The shares of the spacing and of the margin that are left at a level from 0 to 1. Wires close ranks before
/// they come near a shape, and both reach the `squeeze` together.
fn shares(level: f64, squeeze: f64) -> [f64; 2] {
    if level <= squeeze {
        return [level; 2];
    }
    let rise = 2.0 * (level - squeeze) / (1.0 - squeeze);
    [YIELDED_SPACING, KEPT_MARGIN + 0.01].map(|halfway| {
        let halfway = greater(halfway, squeeze);
        squeeze + (halfway - squeeze) * lesser(rise, 1.0) + (1.0 - halfway) * greater(rise - 1.0, 0.0)
    })
}
