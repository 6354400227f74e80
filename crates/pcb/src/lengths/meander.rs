//! Adds length to a net, in loops with cut corners beside its straight tracks.

use std::f64::consts::SQRT_2;

use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Piece};
use crate::model::{Constraint, Kind};
use crate::tuning;
use crate::validated::Design;

/// What four cut corners take from a loop's length, for each unit that they are cut by.
const CUT_LOSS: f64 = 4.0 * (2.0 - SQRT_2);

struct Meander<'a> {
    design: &'a Design<'a>,
    copper: &'a Copper<'a>,
    base: Piece,
    /// The net's other pieces.
    others: &'a [Piece],
    /// From one leg of a loop to the next.
    spacing: f64,
    /// Whether loops end in a point. KiCad holds a flat top to a rule on the pair's gap.
    is_pointed: bool,
}

impl Meander<'_> {
    fn widest_cut(&self) -> f64 {
        self.spacing / if self.is_pointed { 2.0 } else { 3.0 }
    }

    /// The corners of a loop that starts some way along the track, and adds `gain` to its length.
    fn corners(&self, along: f64, side: f64, gain: f64) -> [Point; 8] {
        let cut = self.widest_cut().min(gain / (4.0 - CUT_LOSS));
        let width = if self.is_pointed { 2.0 * cut } else { self.spacing };
        let (height, way) =
            ((gain + CUT_LOSS * cut) / 2.0, (self.base.segment.1 - self.base.segment.0).unit());
        let (up, down) = (cut, cut + width);
        [
            (0.0, 0.0),
            (up, cut),
            (up, height - cut),
            (up + cut, height),
            (down - cut, height),
            (down, height - cut),
            (down, cut),
            (down + cut, 0.0),
        ]
        .map(|(x, y)| self.base.segment.0 + way * (along + x) + way.left() * (side * y))
    }

    fn pieces(&self, points: &[Point]) -> impl Iterator<Item = Piece> {
        let lines = points.windows(2).filter(|ends| ends[0].key() != ends[1].key());
        lines.map(|ends| Piece { segment: Segment(ends[0], ends[1]), ..self.base })
    }

    /// A loop also keeps off its own net, which would cut it short.
    fn fits(&self, corners: &[Point]) -> bool {
        let (design, apart) = (self.design, 2.0 * self.base.radius);
        self.pieces(corners).all(|piece| {
            let is_own = |&id: &u32| {
                let item = &design.items[id as usize];
                item.net == piece.net && item.shape.distance(piece.segment) < apart
            };
            let touches = |other: &Piece| {
                other.layers & piece.layers != 0
                    && other.segment.distance_squared(piece.segment).sqrt() < apart + other.radius
            };
            self.copper.has_room(&piece)
                && piece.is_allowed(design)
                && piece.intrusion(design) == 0.0
                && !self.others.iter().any(touches)
                && !design.near(piece.segment, apart, piece.layers).iter().any(is_own)
        })
    }

    /// The track with as many loops as fit and are `wanted`, which is lessened by their gain.
    fn wind(&self, wanted: &mut f64, tallest: f64) -> Vec<Piece> {
        let (mut points, mut along) = (vec![self.base.segment.0], self.base.radius);
        let last = self.base.segment.length() - self.base.radius - self.spacing - 2.0 * self.widest_cut();
        while along <= last && *wanted > tuning::LEAST_LOOP && !self.design.deadline.is_due() {
            let most = wanted.min(2.0 * tallest * self.spacing);
            let gains = tuning::LOOP_SHARES
                .iter()
                .map(|share| share * most)
                .filter(|&gain| gain == most || gain > self.base.radius);
            let mut loops =
                gains.flat_map(|gain| [1.0, -1.0].map(|side| (gain, self.corners(along, side, gain))));
            match loops.find(|(_, corners)| self.fits(corners)) {
                Some((gain, corners)) => {
                    points.extend(corners);
                    (*wanted, along) = (*wanted - gain, along + 2.0 * self.spacing);
                }
                None => along += self.spacing / 2.0,
            }
        }
        points.push(self.base.segment.1);
        self.pieces(&points).collect()
    }
}

/// Lengthens a net by as much of `wanted` as there is room for, along its longest tracks first.
pub(super) fn lengthen(
    design: &Design<'_>,
    copper: &mut Copper<'_>,
    pieces: &mut Vec<Piece>,
    mut wanted: f64,
) {
    let Some(net) = pieces.first().map(|piece| piece.net) else { return };
    let is_paired = design.rules.nets[net as usize].pair.is_some();
    // Loops are as low as will do, unless they part a pair: then they are as few.
    let room: f64 = pieces.iter().map(|piece| piece.segment.length()).sum();
    let tallest = (tuning::LOOP_SPREAD * wanted / room).max(tuning::LOOP_HEIGHTS[usize::from(is_paired)]);
    for widths in tuning::LOOP_SPACINGS {
        let mut bases: Vec<Piece> =
            pieces.iter().filter(|piece| piece.kind == Kind::Track).copied().collect();
        bases.sort_by(|a, b| b.segment.length().total_cmp(&a.segment.length()));
        for base in bases {
            let spacing = widths * 2.0 * base.radius;
            if wanted <= tuning::LEAST_LOOP
                || base.segment.length() < 2.0 * spacing
                || design.deadline.is_due()
            {
                continue;
            }
            let gap = design.rules.resolver.range(Constraint::PairGap, net as usize, Some(base.layer()));
            let is_pointed = is_paired && gap.most.is_some();
            pieces.retain(|piece| *piece != base);
            let wound = Meander { design, copper, base, others: pieces, spacing, is_pointed }
                .wind(&mut wanted, tallest);
            copper.remove(&base);
            wound.iter().for_each(|piece| copper.insert(piece));
            pieces.extend(wound);
        }
    }
}
