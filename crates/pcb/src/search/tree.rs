//! A net's hops as a graph.

use blockroute_core::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use super::route::{Hop, Move, Root, Route};
use crate::geometry::Spot;
use crate::grid::Grid;
use crate::model::Kind;

/// The first vertices are the net's terminals, and the rest are nodes.
#[derive(Clone)]
pub(crate) struct Tree {
    pub hops: Vec<Hop>,
    /// The two vertices of each hop.
    pub ends: Vec<[u32; 2]>,
    pub degrees: Vec<u32>,
    pub terminals: usize,
    /// The terminals that the net's trunk joins.
    joins: Vec<[u32; 2]>,
}

impl Tree {
    pub fn new(grid: &Grid<'_>, net: u32, hops: Vec<Hop>) -> Self {
        let terminals = &grid.design.nets[net as usize];
        let mut vertices: HashMap<u32, u32> =
            HashMap::with_capacity_and_hasher(hops.len(), Default::default());
        let mut degrees = vec![0; terminals.len()];
        let mut last: Option<(Spot, u32)> = None;
        let mut vertex = |spot: Spot, degrees: &mut Vec<u32>| {
            let known = last.filter(|last| last.0 == spot).map(|last| last.1);
            let vertex = known.unwrap_or_else(|| {
                *vertices.entry(grid.lattice.index(spot) as u32).or_insert(degrees.len() as u32)
            });
            degrees.extend((vertex as usize == degrees.len()).then_some(0));
            last = Some((spot, vertex));
            vertex
        };
        let mut ends = Vec::with_capacity(hops.len());
        for hop in &hops {
            let from = match hop.by {
                Move::Access(id) => id.terminal - terminals.start as u32,
                _ => vertex(hop.from, &mut degrees),
            };
            let pair = [from, vertex(hop.to, &mut degrees)];
            pair.iter().for_each(|&end| degrees[end as usize] += 1);
            ends.push(pair);
        }
        Self {
            hops,
            ends,
            degrees,
            terminals: terminals.len(),
            joins: grid.trunks[net as usize].joins.clone(),
        }
    }

    /// The vertices, as they are joined without any hop.
    fn sets(&self) -> UnionFind<u32> {
        let mut sets = UnionFind::new(self.degrees.len());
        self.joins.iter().for_each(|&[a, b]| _ = sets.union(a, b));
        sets
    }

    /// Removes every branch that ends in no terminal.
    pub fn prune(&mut self) {
        // The one hop left at a vertex is what remains of this sum.
        let mut sums = vec![0; self.degrees.len()];
        for (hop, ends) in self.ends.iter().enumerate() {
            ends.iter().for_each(|&end| sums[end as usize] ^= hop);
        }
        let mut is_kept = vec![true; self.hops.len()];
        for start in self.terminals..self.degrees.len() {
            let mut leaf = start;
            while leaf >= self.terminals && self.degrees[leaf] == 1 {
                let hop = sums[leaf];
                is_kept[hop] = false;
                for end in self.ends[hop] {
                    self.degrees[end as usize] -= 1;
                    sums[end as usize] ^= hop;
                }
                leaf ^= (self.ends[hop][0] ^ self.ends[hop][1]) as usize;
            }
        }
        self.keep(&is_kept);
    }

    /// Removes each hop that closes a loop, on which pruning would stop. Returns the connections that are missing.
    fn unloop(&mut self) -> usize {
        let mut sets = self.sets();
        let is_kept: Vec<bool> = self.ends.iter().map(|&[a, b]| sets.union(a, b)).collect();
        for (ends, _) in self.ends.iter().zip(&is_kept).filter(|(_, is_kept)| !**is_kept) {
            ends.iter().for_each(|&end| self.degrees[end as usize] -= 1);
        }
        self.keep(&is_kept);
        (1..self.terminals as u32).filter(|&terminal| sets.union(0, terminal)).count()
    }

    fn keep(&mut self, is_kept: &[bool]) {
        let (mut hops, mut ends) = (is_kept.iter(), is_kept.iter());
        self.hops.retain(|_| hops.next() == Some(&true));
        self.ends.retain(|_| ends.next() == Some(&true));
    }

    /// For each vertex, a label that it shares with all that it is joined to.
    pub fn components(&self) -> Vec<u32> {
        let mut sets = self.sets();
        for &[a, b] in &self.ends {
            sets.union(a, b);
        }
        sets.into_labeling()
    }

    pub fn is_fork(&self, vertex: u32) -> bool {
        (vertex as usize) < self.terminals || self.degrees[vertex as usize] != 2
    }

    /// For each hop, a label that it shares with the others between the same two forks or terminals.
    pub fn branches(&self) -> Vec<u32> {
        let (mut sets, mut firsts) = (UnionFind::new(self.hops.len()), vec![u32::MAX; self.degrees.len()]);
        for (hop, ends) in (0..).zip(&self.ends) {
            for &end in ends.iter().filter(|&&end| !self.is_fork(end)) {
                let first = &mut firsts[end as usize];
                *first = hop.min(*first);
                sets.union(*first, hop);
            }
        }
        sets.into_labeling()
    }

    pub fn into_route(mut self, grid: &Grid<'_>, net: u32) -> Route {
        let mut route = Route { level: grid.level, open: self.unloop(), ..Route::default() };
        self.prune();
        let mut vias = HashSet::default();
        let mut start = 0;
        for (index, hop) in self.hops.iter().enumerate() {
            if self.hops.get(index + 1).is_some_and(|next| hop.leads_into(next))
                && !self.is_fork(self.ends[index][1])
            {
                continue;
            }
            for piece in (Hop { from: self.hops[start].from, ..*hop }).pieces(grid, net) {
                if piece.kind == Kind::Track || vias.insert((hop.to.x, hop.to.y)) {
                    route.pieces.push(piece);
                    route.spans.push(start as u32..index as u32 + 1);
                }
            }
            if let Move::Access(id) = hop.by {
                route.roots.push(Root {
                    item: grid.access_point(id).item,
                    at: grid.access_point(id).points[0],
                    layer: hop.to.layer.into(),
                });
            }
            start = index + 1;
        }
        let trunk = &grid.trunks[net as usize];
        route.pieces.extend(&trunk.pieces);
        route.roots.extend(trunk.ends.iter().map(|&(item, at, layer)| Root { item, at, layer }));
        Route { hops: self.hops, ..route }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_at_the_end_of_a_stub_goes_with_the_stub() {
        let spot = Spot { x: 0, y: 0, layer: 0 };
        let (hops, ends) = (
            vec![Hop { from: spot, to: spot, by: Move::Via(0) }; 5],
            vec![[0, 3], [3, 4], [4, 3], [1, 5], [5, 2]],
        );
        let mut tree = Tree { hops, ends, degrees: vec![1, 1, 1, 3, 2, 2], terminals: 3, joins: Vec::new() };
        assert_eq!(tree.unloop(), 1);
        tree.prune();
        assert_eq!(tree.ends, [[1, 5], [5, 2]]);
    }
}
