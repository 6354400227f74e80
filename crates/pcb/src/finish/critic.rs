//! Judges changes to one net's drawing.

use std::cell::RefCell;

use super::evaluator::Evaluator;
use super::sketch::Line;
use crate::geometry::Point;
use crate::grid::Piece;
use crate::power::Reserves;
use crate::search::{Hop, turn_between};
use crate::tuning;

pub(super) struct Critic<'a> {
    pub evaluator: Evaluator<'a>,
    pub reserves: &'a Reserves<'a>,
    /// The pieces that only other nets' new copper was in the way of. That may yet move.
    pub refused: RefCell<Vec<Piece>>,
}

impl<'a> Critic<'a> {
    pub fn new(evaluator: Evaluator<'a>, reserves: &'a Reserves<'a>) -> Self {
        Self { evaluator, reserves, refused: RefCell::default() }
    }

    fn tracks(&self, line: &Line, points: &[Point]) -> impl Iterator<Item = Piece> {
        Hop::tracks(self.evaluator.net, line.layer as u8, points, line.radius)
    }

    /// Whether a line may become `whole`, of which `part` is new. It may not go further into margins, nor much
    /// further into reserves.
    pub fn allows(&self, line: &Line, part: &[Point], whole: &[Point]) -> bool {
        let Evaluator { design, net, .. } = self.evaluator;
        if !self.tracks(line, part).all(|piece| piece.is_allowed(design)) {
            return false;
        }
        if let Some(piece) = self.tracks(line, part).find(|piece| !self.evaluator.is_clear(piece)) {
            self.refused.borrow_mut().push(piece);
            return false;
        }
        let intrusion = |points| self.tracks(line, points).map(|piece| piece.intrusion(design)).sum::<f64>();
        let trespass = |points| self.reserves.trespass(net, line.layer, points);
        (intrusion(part) == 0.0 || intrusion(whole) <= intrusion(&line.points))
            && (trespass(part) == 0.0 || trespass(whole) <= tuning::MORE_TRESPASS * trespass(&line.points))
    }

    /// Whether a via may move to another place.
    pub fn allows_via(&self, via: &Piece, moved: &Piece) -> bool {
        self.evaluator.fits(moved)
            && moved.intrusion(self.evaluator.design) <= via.intrusion(self.evaluator.design)
    }

    /// The price of a line's corners and tiny segments, in pitches, and its length.
    fn kinks(line: &Line, points: &[Point]) -> (f64, f64) {
        let (mut length, mut price, mut last) = (0.0, 0.0, None);
        for (index, ends) in points.windows(2).enumerate() {
            let (way, own) = ((ends[1] - ends[0]).octant(), ends[0].distance(ends[1]));
            if own < tuning::tiny(line.radius) {
                let is_hidden =
                    line.lands.iter().flatten().any(|land| land.holds(ends[0]) && land.holds(ends[1]));
                let next = points.get(index + 2).map(|&next| (next - ends[1]).octant());
                price += match () {
                    () if is_hidden => 0.0,
                    () if next.is_some() && next == last => tuning::DRAWN_JOG,
                    () => tuning::DRAWN_TINY,
                };
            }
            length += own;
            price += last
                .replace(way)
                .map_or(0.0, |last| tuning::DRAWN_TURNS[usize::from(turn_between(last, way))]);
        }
        (price, length)
    }

    /// The price in millimetres of a line, if it went along some points.
    pub fn price(&self, line: &Line, points: &[Point]) -> f64 {
        let (Evaluator { design, net, .. }, (kinks, mut length)) =
            (self.evaluator, Self::kinks(line, points));
        if design.rules.nets[net as usize].layers >> line.layer & 1 == 0 {
            length *= tuning::DRAWN_OFF_LAYER_FACTOR;
        }
        if line.radius < self.evaluator.full_radius(line.layer) {
            length *= tuning::DRAWN_NECK_FACTOR;
        }
        let entries = line.lands[0].map_or(0.0, |land| land.blemish(points.iter().copied(), line.radius))
            + line.lands[1].map_or(0.0, |land| land.blemish(points.iter().rev().copied(), line.radius));
        let price = length + (kinks + tuning::DRAWN_BAD_ENTRY * entries) * design.pitch;
        let is_in_plane = design.planes[net as usize] >> line.layer & 1 != 0;
        if is_in_plane { price * tuning::DRAWN_IN_PLANE_FACTOR } else { price }
    }

    /// The price of a line that leaves a point in one direction, where others leave it too.
    pub fn price_of_meeting(&self, way: Point, others: &[u8]) -> f64 {
        let price = |&other: &u8| tuning::DRAWN_MEETINGS[usize::from(turn_between(way.octant(), other))];
        self.evaluator.design.pitch * others.iter().map(price).sum::<f64>()
    }
}
