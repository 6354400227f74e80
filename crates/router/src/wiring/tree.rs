//! Editing a wiring in tree form.

use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::{Branch, Flags, Wiring};
use crate::board::{Link, Signal};
use crate::geometry::Point;

/// The connected parts of a tree's nodes.
pub(crate) struct Pieces {
    /// Each node's piece, named by one of its nodes.
    pub of_node: Vec<u32>,
    /// Whether a branch ends at the node.
    pub attached: Flags,
}

/// A stretch of a branch, by the numbers of the cells that stay on either side of it, if any do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap {
    pub after: Option<usize>,
    pub before: Option<usize>,
}

impl Pieces {
    /// The pieces that are left without the branches numbered in `without`.
    pub fn new(signal: &Signal, wiring: &Wiring, without: &[usize]) -> Self {
        let nodes = wiring.nodes(signal);
        let (mut sets, mut attached): (_, Flags) = (UnionFind::new(nodes), smallvec::smallvec![false; nodes]);
        for (_, branch) in wiring.branches.iter().enumerate().filter(|(at, _)| !without.contains(at)) {
            sets.union(branch.ends[0], branch.ends[1]);
            branch.ends.iter().for_each(|&node| attached[node as usize] = true);
        }
        Self { of_node: sets.into_labeling(), attached }
    }

    pub fn of(&self, node: u32) -> u32 {
        self.of_node[node as usize]
    }

    pub fn joins(&self, link: &Link) -> bool {
        link.pads.iter().all(|&pad| self.of(pad) == self.of(link.pads[0]))
    }
}

impl Wiring {
    pub fn nodes(&self, signal: &Signal) -> usize {
        signal.pads.len() + self.junctions as usize
    }

    /// The node at a cell of a branch, which is split there unless it ends there.
    pub fn node_at(&mut self, signal: &Signal, branch: usize, point: Point) -> u32 {
        let Branch { cells, ends, .. } = self.branches[branch].clone();
        match cells.iter().position(|&cell| cell == point) {
            Some(at) if at + 1 == cells.len() => ends[1],
            Some(at) if at > 0 => {
                let junction = self.nodes(signal) as u32;
                self.junctions += 1;
                self.branches[branch] = Branch::new(&cells[..=at], [ends[0], junction]);
                self.branches.push(Branch::new(&cells[at..], [junction, ends[1]]));
                junction
            }
            _ => ends[0],
        }
    }

    /// Takes a stretch out of a branch, and returns it with the tips that it leaves. The stubs
    /// dangle until the tree is next simplified. Later branches may change places.
    pub fn open(&mut self, signal: &Signal, branch: usize, gap: Gap) -> Branch {
        let Branch { cells, ends, .. } = self.branches.swap_remove(branch);
        let (from, to) = (gap.after.unwrap_or(0), gap.before.unwrap_or(cells.len() - 1));
        let stubs = [gap.after.map(|_| &cells[..=from]), gap.before.map(|_| &cells[to..])];
        for (end, stub) in stubs.into_iter().enumerate().filter_map(|(end, stub)| Some((end, stub?))) {
            let mut ends = ends;
            ends[1 - end] = self.nodes(signal) as u32;
            self.junctions += 1;
            self.branches.push(Branch::new(stub, ends));
        }
        if self.branches.is_empty() {
            self.junctions = 0;
        }
        Branch::new(&cells[from..=to], ends)
    }

    pub fn has_junctions(&self) -> bool {
        self.junctions > 0
    }

    /// Each node's branches.
    pub fn incidence(&self, signal: &Signal) -> Vec<SmallVec<[u32; 4]>> {
        let mut at_node = vec![SmallVec::new(); self.nodes(signal)];
        for (at, branch) in (0..).zip(&self.branches) {
            branch.ends.iter().for_each(|&node| at_node[node as usize].push(at));
        }
        at_node
    }

    /// Takes out the branches that lead nowhere, and fuses those that merely continue each other.
    pub fn simplify(&mut self, signal: &Signal) -> SmallVec<[Branch; 1]> {
        let mut dangling = SmallVec::new();
        if self.junctions == 0 {
            return dangling;
        }
        let (pads, nodes) = (signal.pads.len() as u32, self.nodes(signal) as u32);
        let mut at_node = self.incidence(signal);
        let mut gone: Flags = smallvec::smallvec![false; self.branches.len()];
        let far_end = |branch: &Branch, node: u32| branch.ends[usize::from(branch.ends[0] == node)];
        for mut node in pads..nodes {
            while let (true, &[only]) = (node >= pads, at_node[node as usize].as_slice()) {
                let branch = &self.branches[only as usize];
                gone[only as usize] = true;
                dangling.push(branch.clone());
                at_node[node as usize].clear();
                node = far_end(branch, node);
                at_node[node as usize].retain(|at| *at != only);
            }
        }
        for node in pads..nodes {
            let &[kept, fused] = at_node[node as usize].as_slice() else { continue };
            let (first, second) = (&self.branches[kept as usize], &self.branches[fused as usize]);
            let ends = [far_end(first, node), far_end(second, node)];
            let mut cells = first.cells_from(ends[0]);
            cells.extend(&second.cells_from(node)[1..]);
            self.branches[kept as usize] = Branch::new(&cells, ends);
            gone[fused as usize] = true;
            at_node[node as usize].clear();
            at_node[ends[1] as usize].iter_mut().filter(|at| **at == fused).for_each(|at| *at = kept);
        }
        self.take(&gone);
        let junctions: Vec<u32> = (pads..nodes).filter(|&node| !at_node[node as usize].is_empty()).collect();
        for node in self.branches.iter_mut().flat_map(|branch| &mut branch.ends).filter(|node| **node >= pads)
        {
            *node = pads + junctions.partition_point(|junction| junction < node) as u32;
        }
        self.junctions = junctions.len() as u32;
        dangling
    }
}

impl Branch {
    /// Its cells, starting at the end that is `node`.
    pub(super) fn cells_from(&self, node: u32) -> Vec<Point> {
        if self.ends[0] == node { self.cells.to_vec() } else { self.cells.iter().rev().copied().collect() }
    }
}
