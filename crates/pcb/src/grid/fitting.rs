//! Fits a lattice to one part, so that its pads and the gaps between them lie on nodes and lines.
//!
//! Designers fill such gaps exactly, so a fitted lattice keeps nothing to spare.

use blockroute_core::HashSet;

use crate::geometry::{Lattice, Point, Rect};
use crate::model::Pad;
use crate::tuning;
use crate::validated::Design;

/// A point that is to be a node, and a length that is to be a whole number of steps.
struct Raster {
    origin: Point,
    period: f64,
}

/// The centre of the pad that is nearest to a place, of those that are at least some way off.
fn nearest(pads: &[Pad], place: Point, least: f64) -> Option<Point> {
    let centres = pads.iter().map(|pad| pad.at).filter(|at| at.distance(place) >= least);
    centres.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
}

/// If a part has surface pads in upright rows and columns: how many have a neighbour on all four sides, and so no
/// free way out, and a raster for the vias between them.
fn ball_array(pads: &[Pad]) -> Option<(usize, Raster)> {
    let balls: Vec<Point> = pads.iter().filter(|pad| pad.copper.len() == 1).map(|pad| pad.at).collect();
    let ball = *balls.get(balls.len() / 2).filter(|_| balls.len() > tuning::LEAST_ENCLOSED)?;
    let pitch =
        balls.iter().map(|at| at.distance(ball)).filter(|&it| it > tuning::ROUNDING).reduce(f64::min)?;
    let place = |at: &Point| {
        let (x, y) = ((at.x - ball.x) / pitch, (at.y - ball.y) / pitch);
        let miss = (x - x.round()).abs().max((y - y.round()).abs()) * pitch;
        (miss < 5.0 * tuning::ROUNDING).then_some((x.round() as i64, y.round() as i64))
    };
    let places: HashSet<(i64, i64)> = balls.iter().filter_map(place).collect();
    let is_enclosed = |&&(x, y): &&(i64, i64)| {
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|it| places.contains(it))
    };
    let enclosed = places.iter().filter(is_enclosed).count();
    (enclosed >= tuning::LEAST_ENCLOSED && pitch <= tuning::ARRAY_PITCH)
        .then_some((enclosed, Raster { origin: ball, period: pitch / 2.0 }))
}

/// A raster for the pins of the chip or connector that is nearest to a place.
fn pins_at<'a>(design: &Design<'_>, parts: impl Iterator<Item = &'a [Pad]>, place: Point) -> Option<Raster> {
    let parts = parts.filter(|pads| pads.len() >= tuning::LEAST_PINS_TO_FIT);
    let found = parts.filter_map(|pads| Some((nearest(pads, place, 0.0)?, pads)));
    let (origin, pads) = found.min_by(|a, b| a.0.distance(place).total_cmp(&b.0.distance(place)))?;
    let pins =
        || Some(Raster { origin, period: nearest(pads, origin, design.pitch / 2.0)?.distance(origin) });
    ball_array(pads).map(|array| array.1).or_else(pins)
}

/// The step near `step` that fits a raster and lets tracks lie closest.
fn step_for(design: &Design<'_>, Raster { period, .. }: &Raster, step: f64) -> Option<f64> {
    let steps = [(period / step).floor(), (period / step).ceil()].map(|count| period / count.max(1.0));
    let exact_pitch = design.pitch - 2.0 * tuning::ROUNDING - tuning::SLACK / 4.0;
    // Tracks lie a whole number of steps apart.
    let spacing = |step: &f64| (exact_pitch / step).ceil() * step;
    let usable = steps.into_iter().filter(|own| tuning::FITTED_STEPS.contains(&(own / step)));
    usable.min_by(|a, b| spacing(a).total_cmp(&(spacing(b) + tuning::ROUNDING)))
}

/// A lattice with about some step. It fits the part at a `place`, or else the board's largest ball grid array.
pub(super) fn fitted(design: &Design<'_>, step: f64, place: Option<Point>) -> Lattice {
    let board = design.rules.board;
    let over = |bounds: Rect, step: f64| Lattice::new(bounds, step, board.layers.len(), tuning::MOST_NODES);
    let parts = || board.pads.chunk_by(|a, b| a.part == b.part);
    let largest = || parts().filter_map(ball_array).max_by_key(|array| array.0).map(|array| array.1);
    let raster = place.and_then(|place| pins_at(design, parts(), place)).or_else(largest);
    let Some((step, Raster { origin, .. })) = raster.and_then(|it| Some((step_for(design, &it, step)?, it)))
    else {
        return over(design.bounds, step);
    };
    let below = |low: f64, node: f64| node - ((node - low) / step).ceil() * step;
    let Rect { low, high } = design.bounds;
    over(Rect { low: Point::new(below(low.x, origin.x), below(low.y, origin.y)), high }, step).snug()
}
