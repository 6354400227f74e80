//! Divides a fill at its necks.
//!
//! A node's height is its distance from the fill's rim. A *basin* is the nodes from which the way uphill leads
//! to one summit, and the widest way from one basin to the next leads over a *pass*.

use petgraph::unionfind::UnionFind;

use super::islands::NONE;
use super::obstacles::{Obstacle, Role, room};
use super::sheet::Fill;
use crate::geometry::{Point, Segment, Spot};

/// The heights of a straight and a diagonal step.
const RISES: [u16; 4] = [5, 7, 5, 7];

/// A place in a fill, and about how wide that is there: to within two steps of its lattice.
#[derive(Clone, Copy)]
pub(crate) struct Girth {
    pub at: Point,
    pub width: f64,
}

pub(crate) struct Basins {
    pub summits: Vec<Girth>,
    /// The passes of a tree through the basins of each island, whose narrowest ones are as wide as can be.
    pub passes: Vec<([u32; 2], Girth)>,
}

/// The nodes that have a height, the highest first.
fn from_the_top(heights: &[u16]) -> Vec<u32> {
    let mut starts = vec![0u32; usize::from(heights.iter().copied().max().unwrap_or(0)) + 1];
    heights.iter().filter(|&&height| height > 0).for_each(|&height| starts[usize::from(height)] += 1);
    let count = starts.iter_mut().rev().fold(0, |sum, start| sum + std::mem::replace(start, sum));
    let mut order = vec![0; count as usize];
    for (node, &height) in (0..).zip(heights).filter(|(_, height)| **height > 0) {
        order[starts[usize::from(height)] as usize] = node;
        starts[usize::from(height)] += 1;
    }
    order
}

impl Fill<'_> {
    fn heights(&self) -> Vec<u16> {
        let mut heights: Vec<u16> =
            self.islands.iter().map(|&it| if it == NONE { 0 } else { u16::MAX }).collect();
        let inner = self.lattice.width + 1..self.islands.len() - self.lattice.width - 1;
        heights[inner.end..].fill(0);
        let offsets = self.lattice.offsets();
        let mut lower = |node: usize, offsets: &[isize]| {
            if heights[node] > 0 {
                let rise = |(&offset, rise): (&isize, u16)| {
                    heights[node.wrapping_add_signed(offset)].saturating_add(rise)
                };
                heights[node] = offsets.iter().zip(RISES).map(rise).fold(heights[node], u16::min);
            }
        };
        inner.clone().for_each(|node| lower(node, &offsets[4..]));
        inner.rev().for_each(|node| lower(node, &offsets[..4]));
        heights
    }

    /// From now on, each basin counts as an island.
    pub fn split_into_basins(&mut self) -> Basins {
        let (heights, lattice, offsets) = (self.heights(), self.lattice, self.lattice.offsets());
        let girth = |node: usize| {
            let spot = Spot { x: (node % lattice.width) as u16, y: (node / lattice.width) as u16, layer: 0 };
            let steps = f64::from(heights[node]) / f64::from(RISES[0]);
            Girth { at: lattice.point(spot), width: self.pour.neck + (2.0 * steps - 1.0) * lattice.step }
        };
        let (mut labels, mut sets) = (vec![NONE; heights.len()], UnionFind::<u32>::new_empty());
        let (mut summits, mut passes) = (Vec::new(), Vec::new());
        for node in from_the_top(&heights).into_iter().map(|node| node as usize) {
            let (mut own, mut highest) = (NONE, 0);
            for other in offsets.map(|offset| node.wrapping_add_signed(offset)) {
                let label = labels[other];
                if label == NONE || self.islands[other] != self.islands[node] {
                    continue;
                }
                if own != label && own != NONE && sets.union(own, label) {
                    passes.push(([own, label], girth(node)));
                }
                if heights[other] > highest {
                    (own, highest) = (label, heights[other]);
                }
            }
            labels[node] = if own == NONE { sets.new_set() } else { own };
            summits.extend((own == NONE).then(|| girth(node)));
        }
        (self.islands, self.island_count) = (labels, summits.len());
        Basins { summits, passes }
    }

    /// How far a girth may be from the true width.
    pub fn grain(&self) -> f64 {
        2.0 * self.lattice.step
    }

    /// The width at a girth in exact geometry. The room rises evenly from each side to the middle, so one point
    /// before the middle and one past it tell how much there is.
    pub fn width_at(&self, Girth { at, width }: Girth) -> f64 {
        let (across, most) = (self.lattice.step, width / 2.0 + self.grain());
        let mut near = self.obstacles_near(Segment(at, at).bounds().grown(most + across));
        near.retain(|it| it.role != Role::Ceded);
        let room = |at: Point| room(near.iter().copied(), Segment(at, at), most);
        let (own, nudge) = (room(at), self.lattice.step / 100.0);
        let inward =
            Point::new(room(at + Point::new(nudge, 0.0)) - own, room(at + Point::new(0.0, nudge)) - own);
        let beyond = at + inward.unit() * across;
        let crossed = (own + across + room(beyond)).max(2.0 * own);
        // A pass may lie a node or two from where its two sides are nearest.
        let side = |at: Point| {
            let distance = |it: &&&Obstacle<'_>| it.shape.distance(Segment(at, at)) - it.distance;
            near.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let gap = side(at).zip(side(beyond)).map(|(a, b)| a.shape.gap(&b.shape) - a.distance - b.distance);
        gap.filter(|gap| (crossed - self.grain()..crossed).contains(gap))
            .unwrap_or(crossed)
            .max(self.pour.neck)
    }
}
