//! How a pair's net left its pads when it was routed alone. That got in no other net's way, with necks and small
//! vias where need be, so a pair may keep it and come together further out.

use std::collections::VecDeque;

use blockroute_core::{HashMap, HashSet};

use crate::geometry::{Point, Segment};
use crate::grid::{Piece, Trunk};
use crate::items::layers_in;
use crate::model::Kind;
use crate::tuning;
use crate::validated::Design;

/// The start of a net's way from a pad.
pub(super) struct Escape {
    pub pieces: Vec<Piece>,
    pub end: Point,
    /// Those on which a track may go on from there.
    pub layers: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vertex {
    /// A place on a layer. A via's hub is on none.
    Place((i64, i64), Option<usize>),
    /// A group of the design's items.
    Pad(u32),
}

/// A net's copper, parted into the way between two of its pads and the rest.
pub(super) struct Spine {
    /// In order, and each pointing onward.
    pieces: Vec<Piece>,
    /// For each end, how many of them the rest hangs on.
    held: [usize; 2],
    pub rest: Vec<Piece>,
}

fn turned(piece: Piece) -> Piece {
    Piece { segment: Segment(piece.segment.1, piece.segment.0), ..piece }
}

/// The pieces on the way from one pad to another, each with its place in the trunk's list.
fn way_between(design: &Design<'_>, trunk: &Trunk, pads: [u32; 2]) -> Vec<(usize, Piece)> {
    let (mut links, pad) =
        (HashMap::<Vertex, Vec<_>>::default(), |item: u32| Vertex::Pad(design.groups[item as usize]));
    let mut link = |a: Vertex, b: Vertex, piece: Option<(usize, Piece)>| {
        links.entry(a).or_default().push((b, piece));
        links.entry(b).or_default().push((a, piece.map(|(index, piece)| (index, turned(piece)))));
    };
    trunk
        .ends
        .iter()
        .for_each(|&(item, at, layer)| link(pad(item), Vertex::Place(at.key(), Some(layer)), None));
    for (index, &piece) in trunk.pieces.iter().enumerate() {
        for layer in layers_in(piece.layers).take(design.rules.board.layers.len()) {
            let far = Vertex::Place(piece.segment.1.key(), (piece.kind == Kind::Track).then_some(layer));
            link(Vertex::Place(piece.segment.0.key(), Some(layer)), far, Some((index, piece)));
        }
    }
    let [from, to] = pads.map(pad);
    let (mut waiting, mut parents) = (VecDeque::from([from]), HashMap::<Vertex, _>::default());
    while let Some(vertex) = waiting.pop_front() {
        for &(next, piece) in links.get(&vertex).into_iter().flatten().filter(|it| it.0 != from) {
            parents.entry(next).or_insert_with(|| {
                waiting.push_back(next);
                (vertex, piece)
            });
        }
    }
    let mut way: Vec<_> =
        std::iter::successors(parents.get(&to), |it| parents.get(&it.0)).filter_map(|it| it.1).collect();
    way.dedup();
    way.reverse();
    way
}

impl Spine {
    pub fn new(design: &Design<'_>, trunk: &Trunk, pads: [u32; 2]) -> Self {
        let (used, pieces): (HashSet<usize>, Vec<Piece>) =
            way_between(design, trunk, pads).into_iter().unzip();
        let rest: Vec<Piece> =
            (0..).zip(&trunk.pieces).filter(|it| !used.contains(&it.0)).map(|it| *it.1).collect();
        let ends = rest.iter().flat_map(|piece| [piece.segment.0, piece.segment.1]);
        let others = trunk.ends.iter().filter(|end| !pads.contains(&end.0)).map(|end| end.1);
        let forks: HashSet<_> = ends.chain(others).map(Point::key).collect();
        let whole: f64 = pieces.iter().map(|piece| piece.segment.length()).sum();
        let (mut held, mut length) = ([0; 2], 0.0);
        for (index, piece) in pieces.iter().enumerate() {
            let is_fork = |at: Point| forks.contains(&at.key());
            if is_fork(piece.segment.0) && length >= whole / 2.0 {
                held[1] = held[1].max(pieces.len() - index);
            }
            length += piece.segment.length();
            if is_fork(piece.segment.1) && length < whole / 2.0 {
                held[0] = index + 1;
            }
        }
        Self { pieces, held, rest }
    }

    /// Whether a new way may start at one end's pad, with nothing of the old.
    pub fn is_free(&self, end: usize) -> bool {
        self.held[end] == 0
    }

    /// The starts of the way from one end that the rest still hangs on: to each via, and at even distances.
    pub fn escapes(&self, end: usize) -> Vec<Escape> {
        let way: Vec<Piece> = if end == 0 {
            self.pieces.clone()
        } else {
            self.pieces.iter().rev().copied().map(turned).collect()
        };
        let (held, last) = (self.held[end], way.len().saturating_sub(self.held[1 - end]));
        let longest =
            (way.iter().map(|piece| piece.segment.length()).sum::<f64>() / 3.0).min(tuning::LONGEST_ESCAPE);
        let (mut found, mut length, mut mark) = (Vec::new(), 0.0, tuning::ESCAPE_STEP / 2.0);
        for (index, &piece) in way.iter().enumerate().take(last).skip(held.saturating_sub(1)) {
            let mut add = |last: Piece| {
                found.push(Escape {
                    pieces: [&way[..index], &[last]].concat(),
                    end: last.segment.1,
                    layers: last.layers,
                });
            };
            if index < held || piece.kind == Kind::Via && length <= longest {
                add(piece);
                continue;
            }
            while mark <= (length + piece.segment.length()).min(longest) {
                let end = piece.segment.at((mark - length) / piece.segment.length());
                add(Piece { segment: Segment(piece.segment.0, end), ..piece });
                mark += tuning::ESCAPE_STEP;
            }
            length += piece.segment.length();
        }
        found
    }
}
