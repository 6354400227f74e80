//! Makes each neck as short and as wide as there is room for.

use super::sketch::Critic;
use crate::geometry::Segment;
use crate::grid::Piece;

/// The length at which a neck is tried.
const BIT: f64 = 0.04;
const MOST_BITS: f64 = 512.0;
/// How long after the deadline necks are still widened.
const GRACE: std::time::Duration = std::time::Duration::from_millis(100);
/// Widths are whole multiples of twice this.
pub(super) const GRAIN: f64 = 0.005;

/// The piece at the most that fits of its class's width, and no narrower than it is.
pub(super) fn widest(piece: Piece, critic: &Critic<'_>) -> Piece {
    let (mut fits, mut fails) = ((piece.radius / GRAIN) as u32, (critic.full_radius() / GRAIN) as u32 + 1);
    while fits + 1 < fails {
        let middle = (fits + fails) / 2;
        if critic.fits(&Piece { radius: f64::from(middle) * GRAIN, ..piece }) {
            fits = middle
        } else {
            fails = middle
        }
    }
    Piece { radius: (f64::from(fits) * GRAIN).max(piece.radius), ..piece }
}

pub(super) fn widen(pieces: &[Piece], critic: &Critic<'_>) -> Vec<Piece> {
    let (full, mut widened) = (critic.full_radius(), Vec::with_capacity(pieces.len()));
    for piece in pieces {
        if piece.radius >= full
            || piece.kind == crate::model::Kind::Via
            || critic.design.deadline.is_past(GRACE)
        {
            widened.push(*piece);
            continue;
        }
        let count = (piece.segment.length() / BIT).clamp(1.0, MOST_BITS) as u32;
        let at = |bit: u32| {
            if bit == count { piece.segment.1 } else { piece.segment.at(f64::from(bit) / f64::from(count)) }
        };
        let part =
            |from: u32, to: u32, radius: f64| Piece { segment: Segment(at(from), at(to)), radius, ..*piece };
        let bits: Vec<(u32, bool)> =
            (0..count).map(|bit| (bit, critic.fits(&part(bit, bit + 1, full)))).collect();
        widened.extend(bits.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let (from, to) = (run[0].0, run[run.len() - 1].0 + 1);
            if run[0].1 { part(from, to, full) } else { widest(part(from, to, piece.radius), critic) }
        }));
    }
    widened
}
