//! The new tracks and vias, in exact geometry.

use crate::geometry::{Buckets, Point, Segment};
use crate::model::Kind;
use crate::tuning;
use crate::validated::{Design, Rules};

/// A straight part of a track, or a via.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub segment: Segment,
    pub radius: f64,
    pub layers: u32,
    pub net: u32,
    pub kind: Kind,
}

impl Piece {
    pub fn track(net: u32, layer: usize, segment: Segment, radius: f64) -> Self {
        Self { segment, radius, layers: 1 << layer, net, kind: Kind::Track }
    }

    pub fn via(net: u32, at: Point, radius: f64) -> Self {
        Self { segment: Segment(at, at), radius, layers: u32::MAX, net, kind: Kind::Via }
    }

    pub fn layer(&self) -> usize {
        self.layers.trailing_zeros() as usize
    }

    /// How much of it lies in the margins of the board's edge and holes.
    pub fn intrusion(&self, design: &Design<'_>) -> f64 {
        design.margins.intrusion(self.layers, self.segment, self.radius)
    }

    /// What a track or via of another net keeps from this piece.
    #[inline]
    pub fn distance_for(&self, rules: &Rules<'_>, rule_set: usize, kind: Kind) -> f64 {
        let own = rules.rule_set(self.net);
        let spacing = if kind == Kind::Via { rules.via_spacing(rule_set, own, self.kind) } else { None };
        rules.clearance(rule_set, kind, own, self.kind).max(spacing.unwrap_or(0.0))
    }

    /// Whether the pieces are too near. Within a net, only vias can be.
    #[inline]
    pub fn conflicts(&self, other: &Self, rules: &Rules<'_>) -> bool {
        let rule_set = rules.rule_set(self.net);
        let distance = if self.net != other.net {
            other.distance_for(rules, rule_set, self.kind)
        } else if self.kind == Kind::Via && other.kind == Kind::Via && self != other {
            rules.via_spacing(rule_set, rule_set, Kind::Via).unwrap_or(0.0)
        } else {
            return false;
        };
        let least = self.radius + other.radius + (distance - tuning::SLACK).max(tuning::SLACK);
        self.segment.distance_squared(other.segment) < least * least
    }
}

pub(crate) struct Copper<'a> {
    rules: &'a Rules<'a>,
    index: Buckets<Piece>,
}

impl<'a> Copper<'a> {
    pub fn new(design: &Design<'a>) -> Self {
        Self {
            rules: design.rules,
            index: Buckets::new(design.bounds, tuning::BUCKET_PITCHES * design.pitch),
        }
    }

    pub fn insert(&mut self, piece: &Piece) {
        self.index.insert(piece.segment, piece.radius, *piece);
    }

    pub fn remove(&mut self, piece: &Piece) {
        self.index.remove(piece.segment, piece.radius, *piece);
    }

    /// Whether `test` holds for any piece that is too near to this one. One may be met twice.
    #[inline]
    pub fn any_conflict(&self, piece: &Piece, mut test: impl FnMut(&Piece) -> bool) -> bool {
        self.any_near(piece, |other| piece.conflicts(other, self.rules) && test(other))
    }

    /// Whether `test` holds for any piece that may be too near to this one.
    #[inline]
    fn any_near(&self, piece: &Piece, mut test: impl FnMut(&Piece) -> bool) -> bool {
        let reach = piece.radius + self.rules.reach;
        let bounds = piece.segment.bounds().grown(reach);
        // The box round a diagonal holds much that lies far to one side of it.
        let (start, across) = (piece.segment.0, (piece.segment.1 - piece.segment.0).unit().left());
        let is_aside = |other: &Piece| {
            let (a, b, far) = (
                (other.segment.0 - start).dot(across),
                (other.segment.1 - start).dot(across),
                reach + other.radius,
            );
            (a > far) & (b > far) | (a < -far) & (b < -far)
        };
        self.index.any(piece.segment, reach, |other| {
            other.layers & piece.layers != 0
                && other.segment.bounds().grown(other.radius).meets(bounds)
                && !is_aside(other)
                && test(other)
        })
    }

    /// Whether no other net is too near.
    pub fn has_room(&self, piece: &Piece) -> bool {
        !self.any_near(piece, |other| other.net != piece.net && piece.conflicts(other, self.rules))
    }
}
