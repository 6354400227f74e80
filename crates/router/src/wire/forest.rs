//! Reads each net's own paths out of a signal's tree.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::corners::{add_corner, cells_of, corners_of};
use super::wiring::{Branch, Flags, Form, Wiring};
use crate::base::{Cell, HashMap, Point};
use crate::board::Signal;

const NETS_A_TASK: usize = 256;

/// A branch, and the node at which a walk enters it.
type Hop = (usize, u32);

/// A tree wiring with a root in each piece.
struct Forest<'a> {
    wiring: &'a Wiring,
    /// Each node's depth, and the branch to its parent.
    up: Vec<(u32, usize)>,
}

impl<'a> Forest<'a> {
    fn new(signal: &Signal, wiring: &'a Wiring) -> Self {
        let at_node = wiring.incidence(signal);
        let mut forest = Self { wiring, up: vec![(u32::MAX, 0); at_node.len()] };
        let mut stack = Vec::new();
        for root in 0..at_node.len() as u32 {
            stack.push((root, (0, 0)));
            while let Some((node, up)) = stack.pop() {
                if forest.up[node as usize].0 == u32::MAX {
                    forest.up[node as usize] = up;
                    let below = at_node[node as usize].iter().map(|&branch| branch as usize);
                    stack.extend(below.map(|branch| (forest.across((branch, node)), (up.0 + 1, branch))));
                }
            }
        }
        forest
    }

    fn across(&self, (branch, node): Hop) -> u32 {
        let [a, b] = self.wiring.branches[branch].ends;
        if a == node { b } else { a }
    }

    /// The way to `to` from the last node that `is_passed` on the way there from `from`, in one piece.
    fn walk(&self, mut from: u32, mut to: u32, is_passed: impl Fn(u32) -> bool) -> Vec<Hop> {
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        while from != to && !is_passed(to) {
            let (above_from, above_to) = (self.up[from as usize], self.up[to as usize]);
            if above_from.0 >= above_to.0 {
                rising.push((above_from.1, from));
                from = self.across((above_from.1, from));
            } else {
                to = self.across((above_to.1, to));
                falling.push((above_to.1, to));
            }
        }
        let joined =
            if is_passed(to) { Some(rising.len()) } else { rising.iter().rposition(|hop| is_passed(hop.1)) };
        rising.drain(..joined.unwrap_or(0));
        rising.extend(falling.into_iter().rev());
        rising
    }

    /// The paths of a net with these sites, given each branch's corners.
    fn paths(&self, sites: &[u32], corners: &[Vec<Cell>]) -> Vec<Vec<Cell>> {
        // The cell at which the net has passed each node: a through pin has several.
        let mut passed: HashMap<u32, Cell> = HashMap::default();
        let path = |&site: &u32| {
            let hops = self.walk(sites[0], site, |node| passed.contains_key(&node));
            let start = hops.first().map_or(site, |&(_, node)| node);
            let mut path = Vec::with_capacity(hops.len() + 1);
            path.extend(
                passed
                    .get(&start)
                    .copied()
                    .or_else(|| Some(hops.is_empty().then(|| self.wiring.cell_of(site))??.cell())),
            );
            passed.extend(path.first().map(|&cell| (start, cell)).filter(|_| sites.len() > 2));
            for &hop @ (branch, node) in &hops {
                let (run, is_forwards) = (&corners[branch], self.wiring.branches[branch].ends[0] == node);
                let corner = |at: usize| run[if is_forwards { at } else { run.len() - 1 - at }];
                (0..run.len()).for_each(|at| add_corner(&mut path, corner(at)));
                if sites.len() > 2 {
                    passed.extend([(node, corner(0)), (self.across(hop), corner(run.len() - 1))]);
                }
            }
            path
        };
        sites[1..].iter().map(path).collect()
    }
}

impl Wiring {
    /// Whether each branch of a tree serves no routed net. By net, all do.
    pub fn unused(&self, signal: &Signal) -> Option<Flags> {
        if self.form == Form::ByNet {
            return None;
        }
        let forest = Forest::new(signal, self);
        let mut unused: Flags = smallvec::smallvec![true; self.branches.len()];
        for (net, _) in signal.nets.iter().zip(self.routed(signal)).filter(|(_, routed)| *routed) {
            for pair in net.sites.windows(2) {
                forest
                    .walk(pair[0], pair[1], |_| false)
                    .into_iter()
                    .for_each(|(branch, _)| unused[branch] = false);
            }
        }
        Some(unused)
    }

    /// Each net's paths as a routing lists them, or none where it has no wire.
    pub fn paths(&self, signal: &Signal) -> SmallVec<[Vec<Vec<Cell>>; 1]> {
        if self.form == Form::ByNet || self.is_one_path(signal) {
            let mut nets: SmallVec<[Vec<Vec<Cell>>; 1]> = smallvec::smallvec![Vec::new(); signal.nets.len()];
            for branch in &self.branches {
                let net = branch.net();
                if nets[net].is_empty() {
                    nets[net].reserve_exact(signal.nets[net].sites.len() - 1);
                }
                nets[net].push(corners_of(&branch.cells));
            }
            return nets;
        }
        let (forest, routed) = (Forest::new(signal, self), self.routed(signal));
        let corners: Vec<Vec<Cell>> = self.branches.iter().map(|branch| corners_of(&branch.cells)).collect();
        let paths =
            |at: usize| if routed[at] { forest.paths(&signal.nets[at].sites, &corners) } else { Vec::new() };
        match signal.nets.len() {
            nets @ ..NETS_A_TASK => (0..nets).map(paths).collect(),
            nets => (0..nets).into_par_iter().with_min_len(NETS_A_TASK).map(paths).collect::<Vec<_>>().into(),
        }
    }

    /// Whether a tree is just the path of its one net.
    fn is_one_path(&self, signal: &Signal) -> bool {
        matches!((&self.branches[..], &signal.nets[..]), ([branch], [net]) if branch.ends == [0, 1] && net.sites[..] == [0, 1])
    }

    /// The routed nets' wires, by net.
    pub fn to_nets(&self, signal: &Signal) -> Self {
        if self.form == Form::ByNet {
            return self.clone();
        }
        let mut result = Self { form: Form::ByNet, ..Self::default() };
        if self.is_one_path(signal) {
            result.branches.push(Branch { ends: [0, 0], ..self.branches[0].clone() });
            return result;
        }
        for (net, paths) in self.paths(signal).iter().enumerate() {
            result.add_net(net, &Vec::from_iter(paths.iter().map(|path| cells_of(path))));
        }
        result
    }

    /// A cell at which a branch ends at `node`.
    fn cell_of(&self, node: u32) -> Option<Point> {
        self.branches
            .iter()
            .find_map(|branch| Some(branch.tip(branch.ends.iter().position(|&end| end == node)?)))
    }
}
