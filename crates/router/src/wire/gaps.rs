//! The connections that a tree still lacks.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::wiring::Wiring;
use crate::geometry::Rect;
use crate::validated::{Signal, Site};

/// Fewer nodes are not worth threads.
const MANY_NODES: usize = 1024;

/// A connection to be made between two nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub ends: [u32; 2],
    /// The cells at which each node may be met.
    pub places: [Rect; 2],
}

impl Gap {
    pub fn area(&self) -> Rect {
        self.places[0].union(self.places[1])
    }
}

/// The shortest gaps that together join all of a tree's sites and pieces.
pub(crate) fn find_gaps(signal: &Signal, wiring: &Wiring) -> Vec<Gap> {
    let mut places: Vec<Rect> = signal.sites.iter().map(Site::bounds).collect();
    places.resize(wiring.nodes(signal), Rect::EMPTY);
    let mut pieces = UnionFind::new(places.len());
    for branch in &wiring.branches {
        pieces.union(branch.ends[0], branch.ends[1]);
        (0..2).for_each(|end| places[branch.ends[end] as usize] = Rect::at(branch.tip(end)));
    }
    let mut pairs = match signal.is_chain {
        true => loose_pairs(signal, wiring, &places),
        false => near_pairs(&places, |[a, b]| !pieces.equiv(a, b)),
    };
    // A chain must stay one path, so each of its loose ends takes one gap.
    let mut is_taken = vec![false; if signal.is_chain { places.len() } else { 0 }];
    pairs.retain(|&ends @ [a, b]| {
        let is_gap = ends.iter().all(|&end| is_taken.get(end as usize) != Some(&true)) && pieces.union(a, b);
        ends.iter().filter(|_| is_gap && signal.is_chain).for_each(|&end| is_taken[end as usize] = true);
        is_gap
    });
    pairs.into_iter().map(|ends| Gap { ends, places: ends.map(|node| places[node as usize]) }).collect()
}

/// All pairs of a chain's loose ends, the nearest first.
fn loose_pairs(signal: &Signal, wiring: &Wiring, places: &[Rect]) -> Vec<[u32; 2]> {
    let nodes = (0..).zip(wiring.incidence(signal));
    let loose =
        nodes.filter(|(node, branches)| branches.len() == usize::from(*node as usize >= signal.sites.len()));
    let loose = Vec::from_iter(loose.map(|(node, _)| node));
    let mut pairs = Vec::from_iter(
        (0..loose.len()).flat_map(|a| (0..a).map(move |b| [b, a])).map(|it| it.map(|at| loose[at])),
    );
    pairs.sort_by_key(|&[a, b]| places[a as usize].distance(places[b as usize]));
    pairs
}

/// The wanted pairs of neighbouring places, the nearest first. Among them is a least spanning tree.
pub(crate) fn near_pairs(places: &[Rect], is_wanted: impl Fn([u32; 2]) -> bool + Sync) -> Vec<[u32; 2]> {
    let nodes = (0..).zip(places).filter(|(_, place)| !place.is_empty());
    let points =
        Vec::from_iter(nodes.map(|(node, it)| ([it.x0.midpoint(it.x1), it.y0.midpoint(it.y1)], node)));
    let near = |octant: usize| {
        let mut pairs = nearest_in_octant(&points, octant);
        pairs.retain(|&(_, ends)| is_wanted(ends));
        pairs.sort_unstable();
        pairs
    };
    let mut pairs: Vec<_> = match points.len() {
        ..MANY_NODES => (0..4).flat_map(near).collect(),
        _ => (0..4).into_par_iter().flat_map_iter(near).collect(),
    };
    // A stable sort merges the four sorted lists.
    pairs.sort();
    pairs.into_iter().map(|(_, ends)| ends).collect()
}

/// Each point with its nearest in one octant, and their distance. Four octants hold a least spanning tree.
fn nearest_in_octant(points: &[([i32; 2], u32)], octant: usize) -> Vec<(i32, [u32; 2])> {
    let turned = |&([x, y], node): &([i32; 2], u32)| ([[x, y], [y, x], [-y, x], [x, -y]][octant], node);
    let mut points = Vec::from_iter(points.iter().map(turned));
    points.sort_unstable_by_key(|&([x, y], node)| (x + y, node));
    // In the order of their rows, the points whose nearest is yet to come. They are few, so a list is the quickest.
    let (mut waiting, mut pairs) = (Vec::<([i32; 2], u32)>::new(), Vec::with_capacity(points.len()));
    for point @ ([x, y], node) in points {
        let end = waiting.partition_point(|&([_, row], _)| row <= y);
        let served = waiting[..end].iter().rev().take_while(|&&([column, row], _)| y - row <= x - column);
        let before = pairs.len();
        pairs.extend(served.map(|&([column, row], other)| (x - column + y - row, [other, node])));
        match pairs.len() - before {
            0 => waiting.insert(end, point),
            count => {
                waiting[end - 1] = point;
                waiting.drain(end - count..end - 1);
            }
        }
    }
    pairs
}
