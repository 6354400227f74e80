//! The new tracks and vias, in exact geometry.

use blockroute_core::HashMap;

use crate::geometry::{Buckets, Halo, Lattice, Point, Rect, Segment, Shape, Spot};
use crate::items::{Item, Source};
use crate::model::Kind;
use crate::tuning;
use crate::validated::{Design, Form, Keep, Rules};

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

    /// Equal for equal pieces of a net.
    pub fn key(&self) -> [u64; 5] {
        let Segment(a, b) = self.segment;
        let radius = self.radius.to_bits() ^ u64::from(self.layers);
        [a.x.to_bits(), a.y.to_bits(), b.x.to_bits(), b.y.to_bits(), radius]
    }

    pub fn layer(&self) -> usize {
        self.layers.trailing_zeros() as usize
    }

    /// Whether its box meets another on any of some layers.
    #[inline]
    pub fn lies_in(&self, bounds: Rect, layers: u32) -> bool {
        self.layers & layers != 0 && self.segment.bounds().grown(self.radius).meets(bounds)
    }

    /// A track in bits of about a step, each with the node that is nearest to it.
    pub fn bits(self, lattice: &Lattice) -> impl Iterator<Item = (Spot, Self)> {
        let way = self.segment.1 - self.segment.0;
        let count = (way.x.abs().max(way.y.abs()) / lattice.step).round().max(1.0);
        (0..count as u32).map(move |bit| {
            let [from, to] = [bit, bit + 1].map(|end| self.segment.at(f64::from(end) / count));
            (lattice.nearest((from + to) * 0.5, self.layer()), Self { segment: Segment(from, to), ..self })
        })
    }

    /// Everything within some distance of it.
    #[inline]
    pub fn halo<'a>(&self, lattice: &'a Lattice, distance: f64) -> Halo<'a> {
        let core = &[self.segment.0, self.segment.1][..2 - self.kind as usize];
        Halo::new(lattice, core, distance.max(2.0 * tuning::ROUNDING) + self.radius + lattice.spare)
    }

    /// How much of it lies in the margins of the board's edge and holes.
    pub fn intrusion(&self, design: &Design<'_>) -> f64 {
        design.margins.intrusion(self.layers, self.segment, self.radius)
    }

    #[inline]
    pub fn form(&self, rules: &Rules<'_>) -> Form {
        rules.form(self.net, self.kind, self.layers, self.radius)
    }

    /// What new copper of some form keeps from this piece.
    #[inline]
    pub fn keep_for(&self, rules: &Rules<'_>, form: Form) -> Keep {
        rules.keep_from_piece(form, self.form(rules), self.segment, self.radius)
    }

    /// Whether the pieces are too near. Within a net, only vias can be.
    #[inline]
    pub fn conflicts(&self, other: &Self, rules: &Rules<'_>) -> bool {
        let is_own = self.net == other.net;
        if is_own && (self.kind != Kind::Via || other.kind != Kind::Via || self == other) {
            return false;
        }
        let (apart, radii) = (self.segment.distance_squared(other.segment), self.radius + other.radius);
        let is_near = |a: &Self, b: &Self| {
            let keep = b.keep_for(rules, a.form(rules));
            let distance = if is_own { keep.own } else { keep.foreign }.unwrap_or(0.0);
            let least = radii + (distance - tuning::SLACK).max(tuning::SLACK);
            apart < least * least
        };
        // Near an area, each piece gives a bound, and the lesser is still safe.
        apart < (radii + rules.reach) * (radii + rules.reach)
            && is_near(self, other)
            && (rules.resolver.spacing_areas.is_empty() || is_near(other, self))
            && !self.is_partner_at(apart, other, rules)
    }

    /// Whether both are tracks of one pair, which may be as near as the root of `apart`.
    fn is_partner_at(&self, apart: f64, other: &Self, rules: &Rules<'_>) -> bool {
        let tracks = [self, other].map(|it| (it.net, it.segment, it.radius));
        self.kind == Kind::Track
            && other.kind == Kind::Track
            && rules
                .keep_within_pair(tracks, self.layer())
                .is_some_and(|gap| apart.sqrt() >= self.radius + other.radius + gap - tuning::SLACK)
    }

    /// Whether the rules and the fixed things let it be where it is.
    pub fn is_allowed(&self, design: &Design<'_>) -> bool {
        design.has_room(self.net, self.kind, self.layers, self.segment, self.radius + tuning::ROUNDING)
            && design.rules.permits_line(self.form(design.rules), self.segment, self.radius)
            && (self.kind == Kind::Via || design.allows_track(self.net, self.layer(), self.segment))
    }

    /// It as an item of a board.
    pub fn item(&self, rules: &Rules<'_>) -> Item {
        let (net, ends) = (self.net as usize, [self.segment.0, self.segment.1]);
        if self.kind == Kind::Track {
            return Item::new(
                Shape::path(ends, 2.0 * self.radius),
                self.layers,
                Some(net),
                self.kind,
                Source::Track(0, 0),
            );
        }
        let via = &rules.board.padstacks[rules.nets[net].padstacks[rules.via_size(self.net, self.radius)]];
        let item = Item::new(
            Shape::circle(ends[0], 2.0 * self.radius),
            self.layers,
            Some(net),
            self.kind,
            Source::Via(0),
        );
        Item { drill: via.drill, ring: via.drill.map_or(0.0, |drill| self.radius - drill / 2.0), ..item }
    }
}

/// Copper that joins some of a net's terminals and is never ripped up: its share of a coupled pair.
#[derive(Clone, Default)]
pub(crate) struct Trunk {
    pub pieces: Vec<Piece>,
    /// The terminals that it joins, counted within the net.
    pub joins: Vec<[u32; 2]>,
    /// The pad, place and layer of each end.
    pub ends: Vec<(u32, Point, usize)>,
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
        let may_meet = self.sieve(piece);
        self.index.any(piece.segment, piece.radius + self.rules.reach, |other| may_meet(other) && test(other))
    }

    /// A quick test that passes every piece that is too near to this one.
    #[inline(always)]
    fn sieve(&self, piece: &Piece) -> impl Fn(&Piece) -> bool {
        let (reach, layers) = (piece.radius + self.rules.reach_of(piece.form(self.rules)), piece.layers);
        let bounds = piece.segment.bounds().grown(reach);
        // The box round a diagonal holds much that lies far to one side of it.
        let (start, across) = (piece.segment.0, (piece.segment.1 - piece.segment.0).unit().left());
        move |other: &Piece| {
            other.lies_in(bounds, layers) && {
                let (a, b) = ((other.segment.0 - start).dot(across), (other.segment.1 - start).dot(across));
                let far = reach + other.radius;
                !((a > far) & (b > far) | (a < -far) & (b < -far))
            }
        }
    }

    /// The pieces of other nets than `net` that copper within a box may be too near to.
    pub fn near(&self, bounds: Rect, layers: u32, net: u32) -> Vec<Piece> {
        let (wide, size, mut found) = (bounds.grown(self.rules.reach), bounds.size(), Vec::new());
        let half =
            if size.x > size.y { Point::new(size.x - size.y, 0.0) } else { Point::new(0.0, size.y - size.x) }
                * 0.5;
        let core = Segment(bounds.centre() - half, bounds.centre() + half);
        self.index.for_each(core, size.x.min(size.y) / 2.0 + self.rules.reach, |other| {
            if other.lies_in(wide, layers) && other.net != net && !found.contains(other) {
                found.push(*other);
            }
        });
        found
    }

    /// The pieces that may meet a box on some layers, each as often as it was inserted.
    pub fn within(&self, bounds: Rect, layers: u32) -> Vec<Piece> {
        let (mut first_lists, mut found) = (HashMap::default(), Vec::new());
        for (number, list) in self.index.over(bounds).enumerate() {
            let near = list.iter().filter(|piece| piece.lies_in(bounds, layers));
            found
                .extend(near.filter(|it| *first_lists.entry((it.key(), it.net)).or_insert(number) == number));
        }
        found
    }

    /// Whether a piece is too near to any of some.
    pub fn meets_any(&self, piece: &Piece, others: &[Piece]) -> bool {
        !others.is_empty() && {
            let may_meet = self.sieve(piece);
            others.iter().any(|other| may_meet(other) && piece.conflicts(other, self.rules))
        }
    }

    /// Whether no other net is too near.
    pub fn has_room(&self, piece: &Piece) -> bool {
        !self.any_near(piece, |other| other.net != piece.net && piece.conflicts(other, self.rules))
    }
}
