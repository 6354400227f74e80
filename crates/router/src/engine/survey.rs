//! What can be measured of a board before any net is routed.

use crate::geometry::Rect;
use crate::rules::RuleSet;
use crate::tuning::approach::{LONG, SAMPLE};
use crate::validated::{Board, Signal};

#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The share of the board's cells that the wires would claim if none made a detour.
    pub load: f32,
    /// The share of that which is for long wires, if there are several.
    pub long_share: f32,
    /// Their length in pitches, shared out over all signals.
    pub long_mean: f32,
    /// How many others a long wire would cross if all were straight. Those between the same places do not count,
    /// since a way round one end undoes all their crossings at once.
    pub tangle: f32,
}

impl Survey {
    pub fn new(board: &Board, rules: &RuleSet) -> Self {
        let (pitch, mut long) = (u64::from(rules.footprint.pitch()), Vec::new());
        let (mut all_wire, mut long_wire) = (0, 0);
        for signal in board.signals.iter().filter(|signal| !signal.nets[0].is_locked()) {
            let length = signal.estimate();
            all_wire += length;
            if length >= LONG * pitch {
                long_wire += length;
                long.push(signal);
            }
        }
        let sample = Vec::from_iter(long.iter().step_by(long.len().div_ceil(SAMPLE).max(1)));
        let crossings: usize =
            sample.iter().map(|a| sample.iter().filter(|b| must_cross(a, b)).count()).sum();
        let slots =
            (board.area.area() * board.layer_count() as u64) << u8::from(rules.footprint.is_crossable);
        Self {
            load: (all_wire * pitch) as f32 / slots as f32,
            long_share: if long.len() > 1 { long_wire as f32 / all_wire as f32 } else { 0.0 },
            long_mean: if long.len() > 1 {
                (long_wire / pitch) as f32 / board.signals.len() as f32
            } else {
                0.0
            },
            tangle: (crossings * long.len()) as f32 / sample.len().pow(2).max(1) as f32,
        }
    }
}

/// Whether the lines from two signals' first sites to their last cross, and do not run between the same places.
fn must_cross(a: &Signal, b: &Signal) -> bool {
    let [ours, theirs] = [a, b].map(|signal| [&signal.sites[0], &signal.sites[signal.sites.len() - 1]]);
    let middle = |area: Rect| [area.x0 + area.x1, area.y0 + area.y1].map(i64::from);
    let [first, second] = [ours, theirs].map(|ends| ends.map(|site| middle(site.bounds())));
    let splits = |[from, to]: [[i64; 2]; 2], points: [[i64; 2]; 2]| {
        let side = |[x, y]: [i64; 2]| {
            ((to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])).signum()
        };
        side(points[0]) * side(points[1]) < 0
    };
    let is_near = |end: usize, other: usize| {
        ours[end].block.is_some() && ours[end].block == theirs[other].block
            || 2 * ours[end].bounds().distance(theirs[other].bounds()) <= a.length().min(b.length())
    };
    splits(first, second)
        && splits(second, first)
        && !(0..2).any(|end| is_near(0, end) && is_near(1, 1 - end))
}
