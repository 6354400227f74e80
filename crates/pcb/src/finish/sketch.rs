//! One net's copper as lines between joints.

use blockroute_core::HashMap;
use smallvec::SmallVec;

use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Piece};
use crate::model::Kind;
use crate::search::{Hop, Root, turn_between};
use crate::tuning;
use crate::validated::Design;

pub(super) type Points = SmallVec<[Point; 12]>;
type Key = (i64, i64);

/// A track of one width from one joint, via or terminal to the next.
#[derive(Clone)]
pub(super) struct Line {
    pub layer: usize,
    pub radius: f64,
    pub points: Points,
}

/// A line, and whether its last end is meant.
pub(super) type End = (usize, bool);

impl Line {
    /// Its points, starting from one end.
    pub fn points_from(&self, is_last: bool) -> Points {
        if is_last { self.points.iter().rev().copied().collect() } else { self.points.clone() }
    }

    /// The direction in which it leaves one end.
    pub fn leaving(&self, is_last: bool) -> Option<u8> {
        let (count, points) = (self.points.len(), &self.points);
        (count > 1).then(|| {
            if is_last { points[count - 2] - points[count - 1] } else { points[1] - points[0] }.octant()
        })
    }
}

/// Drops repeated points, and those at which a line goes straight on.
pub(super) fn tidy(points: impl IntoIterator<Item = Point>) -> Points {
    let mut kept = Points::new();
    for point in points {
        match kept[..] {
            [.., last] if last.key() == point.key() => {}
            [.., a, b] if (b - a).octant() == (point - b).octant() => {
                *kept.last_mut().expect("matched") = point
            }
            _ => kept.push(point),
        }
    }
    kept
}

pub(super) struct Sketch {
    pub net: u32,
    pub lines: Vec<Line>,
    pub vias: Vec<Piece>,
    /// The ends of lines at each place.
    pub ends: HashMap<Key, SmallVec<[End; 4]>>,
}

impl Sketch {
    pub fn new(net: u32, pieces: &[Piece], roots: &[Root]) -> Self {
        let (vias, tracks): (Vec<Piece>, Vec<Piece>) =
            pieces.iter().partition(|piece| piece.kind == Kind::Via);
        let mut meetings: HashMap<(Key, usize), SmallVec<[usize; 4]>> = HashMap::default();
        for (index, track) in tracks.iter().enumerate() {
            for end in [track.segment.0, track.segment.1] {
                meetings.entry((end.key(), track.layer())).or_default().push(index);
            }
        }
        let mut pinned: Vec<Key> = roots
            .iter()
            .map(|root| root.at.key())
            .chain(vias.iter().map(|via| via.segment.0.key()))
            .collect();
        pinned.sort_unstable();
        let mut is_used = vec![false; tracks.len()];
        let mut lines = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            if std::mem::replace(&mut is_used[index], true) {
                continue;
            }
            let mut points = vec![track.segment.1, track.segment.0];
            for _ in 0..2 {
                while let Some(key) =
                    points.last().map(|end| end.key()).filter(|key| pinned.binary_search(key).is_err())
                    && let [a, b] = meetings[&(key, track.layer())][..]
                    && let Some(next) =
                        [a, b].into_iter().find(|&next| !is_used[next] && tracks[next].radius == track.radius)
                {
                    is_used[next] = true;
                    let Segment(from, to) = tracks[next].segment;
                    points.push(if from.key() == key { to } else { from });
                }
                points.reverse();
            }
            lines.push(Line { layer: track.layer(), radius: track.radius, points: tidy(points) });
        }
        let mut sketch = Self { net, lines, vias, ends: HashMap::default() };
        sketch.index_ends();
        sketch
    }

    pub fn index_ends(&mut self) {
        self.ends.clear();
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| line.points.len() > 1) {
            for (point, is_last) in [(line.points[0], false), (line.points[line.points.len() - 1], true)] {
                self.ends.entry(point.key()).or_default().push((index, is_last));
            }
        }
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let tracks = self
            .lines
            .iter()
            .flat_map(|line| Hop::tracks(self.net, line.layer as u8, &line.points, line.radius));
        tracks.chain(self.vias.iter().copied()).collect()
    }

    /// The directions in which other lines of its layer leave one end of a line.
    pub fn neighbours(&self, (index, is_last): End) -> SmallVec<[u8; 4]> {
        let line = &self.lines[index];
        let at = line.points[if is_last { line.points.len() - 1 } else { 0 }];
        let others = self
            .ends
            .get(&at.key())
            .into_iter()
            .flatten()
            .filter(|end| end.0 != index && self.lines[end.0].layer == line.layer);
        others.filter_map(|&(other, is_last)| self.lines[other].leaving(is_last)).collect()
    }
}

/// Judges changes to one net's drawing.
pub(super) struct Evaluator<'a> {
    pub design: &'a Design<'a>,
    pub copper: &'a Copper<'a>,
    pub net: u32,
    /// The layers on which the net has a plane.
    planes: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(design: &'a Design<'a>, copper: &'a Copper<'a>, net: u32) -> Self {
        Self { design, copper, net, planes: design.planes[net as usize] }
    }

    pub fn full_radius(&self, layer: usize) -> f64 {
        self.design.rules.rule_set_of(self.net).radii[layer]
    }

    /// Whether a track is narrower than its net's, or a via smaller.
    pub fn is_reduced(&self, piece: &Piece) -> bool {
        let own = self.design.rules.rule_set_of(self.net);
        piece.radius < if piece.kind == Kind::Via { own.vias[0] } else { own.radii[piece.layer()] }
    }

    pub fn fits(&self, piece: &Piece) -> bool {
        piece.is_allowed(self.design)
            && self.copper.has_room(&Piece { radius: piece.radius + tuning::ROUNDING, ..*piece })
    }

    fn intrusion(&self, line: &Line, points: &[Point]) -> f64 {
        Hop::tracks(self.net, line.layer as u8, points, line.radius)
            .map(|piece| piece.intrusion(self.design))
            .sum()
    }

    /// Whether a line may become `whole`, of which `part` is new. It may not go further into margins.
    pub fn allows(&self, line: &Line, part: &[Point], whole: &[Point]) -> bool {
        Hop::tracks(self.net, line.layer as u8, part, line.radius).all(|piece| self.fits(&piece))
            && (self.intrusion(line, part) == 0.0
                || self.intrusion(line, whole) <= self.intrusion(line, &line.points))
    }

    /// Length and corners, in millimetres.
    pub fn price(&self, line: &Line, points: &[Point]) -> f64 {
        let (mut length, mut turns, mut last) = (0.0, 0.0, None);
        for ends in points.windows(2) {
            let way = (ends[1] - ends[0]).octant();
            length += ends[0].distance(ends[1]);
            turns += last
                .replace(way)
                .map_or(0.0, |last| tuning::DRAWN_TURNS[usize::from(turn_between(last, way))]);
        }
        if self.design.rules.nets[self.net as usize].layers >> line.layer & 1 == 0 {
            length *= tuning::DRAWN_OFF_LAYER_FACTOR;
        }
        let price = length
            * if line.radius < self.full_radius(line.layer) { tuning::DRAWN_NECK_FACTOR } else { 1.0 }
            + turns * self.design.pitch;
        if self.planes >> line.layer & 1 != 0 { price * tuning::DRAWN_IN_PLANE_FACTOR } else { price }
    }

    /// The price of two lines that leave one point. Only an acute angle is dear.
    pub fn price_of_meeting(&self, a: u8, b: u8) -> f64 {
        self.design.pitch * tuning::DRAWN_MEETINGS[usize::from(turn_between(a, b))]
    }
}
