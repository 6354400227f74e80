//! One net's copper as lines between joints.

use blockroute_core::HashMap;
use smallvec::SmallVec;

use super::lands::Land;
use crate::geometry::{Point, Rect, Segment};
use crate::grid::Piece;
use crate::model::Kind;
use crate::search::{Hop, Root};
use crate::validated::Design;

pub(super) type Points = SmallVec<[Point; 12]>;
type Key = (i64, i64);

/// A track of one width from one joint, via or terminal to the next.
#[derive(Clone)]
pub(super) struct Line {
    pub layer: usize,
    pub radius: f64,
    pub points: Points,
    /// The pads at its first and last end.
    pub lands: [Option<Land>; 2],
}

/// A line, and whether its last end is meant.
pub(super) type End = (usize, bool);

impl Line {
    /// The same line, starting from one end.
    pub fn starting_from(&self, is_last: bool) -> Self {
        let mut line = self.clone();
        if is_last {
            line.points.reverse();
            line.lands.reverse();
        }
        line
    }

    pub fn end(&self, is_last: bool) -> Point {
        self.points[if is_last { self.points.len() - 1 } else { 0 }]
    }

    /// The way in which it leaves one end. It has two points at least.
    pub fn leaving(&self, is_last: bool) -> Point {
        self.points[if is_last { self.points.len() - 2 } else { 1 }] - self.end(is_last)
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.points.iter().copied())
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
    ends: HashMap<Key, SmallVec<[End; 4]>>,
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
            lines.push(Line {
                layer: track.layer(),
                radius: track.radius,
                points: tidy(points),
                lands: [None; 2],
            });
        }
        let mut sketch = Self { net, lines, vias, ends: HashMap::default() };
        (0..sketch.lines.len()).for_each(|index| sketch.index_ends(index));
        sketch
    }

    fn index_ends(&mut self, index: usize) {
        let line = &self.lines[index];
        for is_last in [false, true].into_iter().filter(|_| line.points.len() > 1) {
            self.ends.entry(line.end(is_last).key()).or_default().push((index, is_last));
        }
    }

    /// Tells each line the pads in which it ends.
    pub fn find_lands(&mut self, design: &Design<'_>, roots: &[Root]) {
        for root in roots {
            let pad = &design.items[root.item as usize];
            let land = pad.is_pad().then(|| Land::new(&pad.shape, root.at));
            for (index, is_last) in self.ends_at(root.at, Some(root.layer)) {
                self.lines[index].lands[usize::from(is_last)] = land;
            }
        }
    }

    /// Puts another in a line's place. One with a single point is gone.
    pub fn replace(&mut self, index: usize, line: Line) {
        for is_last in [false, true] {
            let key = self.lines[index].end(is_last).key();
            self.ends.entry(key).or_default().retain(|end| end.0 != index);
        }
        self.lines[index] = line;
        self.index_ends(index);
    }

    /// The ends of lines at a place, on one layer or on all.
    pub fn ends_at(&self, at: Point, layer: Option<usize>) -> SmallVec<[End; 4]> {
        let all = self.ends.get(&at.key()).into_iter().flatten().copied();
        all.filter(|end| layer.is_none_or(|layer| self.lines[end.0].layer == layer)).collect()
    }

    pub fn via_at(&self, at: Point) -> Option<usize> {
        self.vias.iter().position(|via| via.segment.0.key() == at.key())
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
        let others =
            self.ends_at(line.end(is_last), Some(line.layer)).into_iter().filter(|end| end.0 != index);
        others.map(|(other, is_last)| self.lines[other].leaving(is_last).octant()).collect()
    }
}
