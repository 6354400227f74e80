//! Editing a wiring in tree form.

use smallvec::SmallVec;

use super::path::Path;
use super::wiring::{Branch, Flags, Form, Wiring};
use crate::geometry::Point;
use crate::validated::Signal;

/// A stretch of a branch, by the numbers of the cells that stay on either side of it, if any do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cutout {
    pub after: Option<usize>,
    pub before: Option<usize>,
}

impl Wiring {
    pub fn nodes(&self, signal: &Signal) -> usize {
        signal.sites.len() + self.junctions as usize
    }

    /// The node at a cell of a branch, which is split there unless it ends there.
    pub fn node_at(&mut self, signal: &Signal, branch: usize, point: Point) -> u32 {
        let Branch { path, ends, .. } = self.branches[branch].clone();
        match path.position(point) {
            Some(at) if at + 1 == path.len() => ends[1],
            Some(at) if at > 0 => {
                let junction = self.nodes(signal) as u32;
                self.junctions += 1;
                self.branches[branch] = Branch::new(path.part(0, at), [ends[0], junction]);
                self.branches.push(Branch::new(path.part(at, path.len() - 1), [junction, ends[1]]));
                junction
            }
            _ => ends[0],
        }
    }

    /// Takes a stretch out of a branch, and returns it with the tips that it leaves. The stubs
    /// dangle until the tree is next simplified. Later branches may change places.
    fn open(&mut self, signal: &Signal, branch: usize, cutout: Cutout) -> Branch {
        let Branch { path, ends, .. } = self.branches.swap_remove(branch);
        let (from, to) = (cutout.after.unwrap_or(0), cutout.before.unwrap_or(path.len() - 1));
        let stubs =
            [cutout.after.map(|_| path.part(0, from)), cutout.before.map(|_| path.part(to, path.len() - 1))];
        for (end, stub) in stubs.into_iter().enumerate().filter_map(|(end, stub)| Some((end, stub?))) {
            let mut ends = ends;
            ends[1 - end] = self.nodes(signal) as u32;
            self.junctions += 1;
            self.branches.push(Branch::new(stub, ends));
        }
        if self.branches.is_empty() {
            self.junctions = 0;
        }
        Branch::new(path.part(from, to), ends)
    }

    /// Takes the stretches out of their branches, in ascending order, or by net the whole nets. Returns what went.
    pub fn cut(&mut self, signal: &Signal, cutouts: &[(usize, Cutout)]) -> SmallVec<[Branch; 1]> {
        if self.form == Form::Tree {
            return cutouts.iter().rev().map(|&(at, cutout)| self.open(signal, at, cutout)).collect();
        }
        let mut chosen: Flags = smallvec::smallvec![false; self.branches.len()];
        cutouts.iter().for_each(|&(at, _)| chosen[at] = true);
        self.remove(signal, &chosen)
    }

    /// Adds a branch between two nodes, or new loose ends.
    pub fn add_piece(&mut self, signal: &Signal, path: Path, nodes: [Option<u32>; 2]) {
        let ends =
            nodes.map(|node| node.unwrap_or_else(|| (self.nodes(signal) as u32, self.junctions += 1).0));
        self.branches.push(Branch::new(path, ends));
    }

    pub fn is_whole_tree(&self, signal: &Signal) -> bool {
        self.form == Form::Tree && self.is_complete(signal)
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
        let (sites, nodes) = (signal.sites.len() as u32, self.nodes(signal) as u32);
        let mut at_node = self.incidence(signal);
        let mut gone: Flags = smallvec::smallvec![false; self.branches.len()];
        let far_end = |branch: &Branch, node: u32| branch.ends[usize::from(branch.ends[0] == node)];
        for mut node in sites..nodes {
            while let (true, &[only]) = (node >= sites, at_node[node as usize].as_slice()) {
                let branch = &self.branches[only as usize];
                gone[only as usize] = true;
                dangling.push(branch.clone());
                at_node[node as usize].clear();
                node = far_end(branch, node);
                at_node[node as usize].retain(|at| *at != only);
            }
        }
        for node in sites..nodes {
            let &[kept, fused] = at_node[node as usize].as_slice() else { continue };
            let (first, second) = (&self.branches[kept as usize], &self.branches[fused as usize]);
            let ends = [far_end(first, node), far_end(second, node)];
            let (first, second) = (first.path_from(ends[0]), second.path_from(node));
            self.branches[kept as usize] =
                Branch::new(Path::through(first.corners().chain(second.corners())), ends);
            gone[fused as usize] = true;
            at_node[node as usize].clear();
            at_node[ends[1] as usize].iter_mut().filter(|at| **at == fused).for_each(|at| *at = kept);
        }
        self.take(&gone);
        let junctions: Vec<u32> = (sites..nodes).filter(|&node| !at_node[node as usize].is_empty()).collect();
        for node in
            self.branches.iter_mut().flat_map(|branch| &mut branch.ends).filter(|node| **node >= sites)
        {
            *node = sites + junctions.partition_point(|junction| junction < node) as u32;
        }
        self.junctions = junctions.len() as u32;
        dangling
    }
}

impl Branch {
    /// Its path, starting at the end that is `node`.
    pub fn path_from(&self, node: u32) -> Path {
        if self.ends[0] == node { self.path.clone() } else { self.path.reversed() }
    }
}
