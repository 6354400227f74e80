//! Fits a lattice to a ball grid array, so that the gaps between its balls lie on nodes and lines.

use blockroute_core::HashSet;

use crate::geometry::{Point, Rect};
use crate::model::Pad;
use crate::tuning;
use crate::validated::Design;

/// Surface pads in upright rows and columns.
struct Array {
    ball: Point,
    pitch: f64,
    /// The balls that have a neighbour on all four sides, and so no free way out.
    enclosed: usize,
}

fn array_of(pads: &[Pad]) -> Option<Array> {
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
    (enclosed >= tuning::LEAST_ENCLOSED && pitch <= tuning::ARRAY_PITCH).then_some(Array {
        ball,
        pitch,
        enclosed,
    })
}

/// The bounds and the step, near `step`, of a lattice that fits the board's largest array, if it has one.
pub(super) fn fitted(design: &Design<'_>, step: f64) -> Option<(Rect, f64)> {
    let parts = design.rules.board.pads.chunk_by(|a, b| a.part == b.part);
    let Array { ball, pitch, .. } = parts.filter_map(array_of).max_by_key(|array| array.enclosed)?;
    let halves = pitch / 2.0 / step;
    let steps = [halves.floor(), halves.ceil()].map(|count| pitch / 2.0 / count.max(1.0));
    // Tracks lie a whole number of steps apart.
    let spacing = |step: &f64| (design.pitch / step).ceil() * step;
    let usable = steps.into_iter().filter(|own| tuning::FITTED_STEPS.contains(&(own / step)));
    let step = usable.min_by(|a, b| spacing(a).total_cmp(&(spacing(b) + tuning::ROUNDING)))?;
    let below = |low: f64, ball: f64| ball - ((ball - low) / step).ceil() * step;
    let Rect { low, high } = design.bounds;
    Some((Rect { low: Point::new(below(low.x, ball.x), below(low.y, ball.y)), high }, step))
}
