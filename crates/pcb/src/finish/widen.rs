//! Makes each neck as short and as wide, and each small via as large, as there is room for.

use super::evaluator::Evaluator;
use crate::geometry::Segment;
use crate::grid::Piece;
use crate::model::Kind;
use crate::tuning;

/// The piece at the most that fits of its class's width, and no narrower than it is.
pub(super) fn widest(piece: Piece, evaluator: &Evaluator<'_>, has_room: impl Fn(&Piece) -> bool) -> Piece {
    let (mut fits, mut fails) = (
        (piece.radius / tuning::WIDENING_GRAIN) as u32,
        (evaluator.full_radius(piece.layer()) / tuning::WIDENING_GRAIN) as u32 + 1,
    );
    while fits + 1 < fails {
        let middle = (fits + fails) / 2;
        if has_room(&Piece { radius: f64::from(middle) * tuning::WIDENING_GRAIN, ..piece }) {
            fits = middle
        } else {
            fails = middle
        }
    }
    Piece { radius: (f64::from(fits) * tuning::WIDENING_GRAIN).max(piece.radius), ..piece }
}

/// The largest of the net's vias that fits in a via's place, among the net's other pieces.
fn largest(via: Piece, others: &[&[Piece]], evaluator: &Evaluator<'_>) -> Piece {
    let rules = evaluator.design.rules;
    let sizes = rules.rule_set_of(via.net).vias.iter().map(|&radius| Piece { radius, ..via });
    let fits = |larger: &Piece| {
        evaluator.fits(larger)
            && others.iter().copied().flatten().all(|other| !larger.conflicts(other, rules))
    };
    sizes.take_while(|larger| larger.radius > via.radius).find(fits).unwrap_or(via)
}

pub(super) fn widen(pieces: &[Piece], evaluator: &Evaluator<'_>) -> Vec<Piece> {
    let mut widened = Vec::with_capacity(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        if !evaluator.is_reduced(piece) || evaluator.design.deadline.is_past(tuning::GRACE_TO_WIDEN) {
            widened.push(*piece);
            continue;
        }
        if piece.kind == Kind::Via {
            widened.push(largest(*piece, &[&widened, &pieces[index + 1..]], evaluator));
            continue;
        }
        let full = evaluator.full_radius(piece.layer());
        let count = (piece.segment.length() / tuning::NECK_BIT).clamp(1.0, tuning::MOST_NECK_BITS) as u32;
        let at = |bit: u32| {
            if bit == count { piece.segment.1 } else { piece.segment.at(f64::from(bit) / f64::from(count)) }
        };
        let part =
            |from: u32, to: u32, radius: f64| Piece { segment: Segment(at(from), at(to)), radius, ..*piece };
        // What is outside the margins stays outside.
        let is_outside = |piece: &Piece| piece.intrusion(evaluator.design) == 0.0;
        let has_room = |wider: &Piece| {
            evaluator.fits(wider)
                && (is_outside(wider) || !is_outside(&Piece { radius: piece.radius, ..*wider }))
        };
        let bits: Vec<(u32, bool)> =
            (0..count).map(|bit| (bit, has_room(&part(bit, bit + 1, full)))).collect();
        widened.extend(bits.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let (from, to) = (run[0].0, run[run.len() - 1].0 + 1);
            if run[0].1 {
                part(from, to, full)
            } else {
                widest(part(from, to, piece.radius), evaluator, has_room)
            }
        }));
    }
    widened
}
