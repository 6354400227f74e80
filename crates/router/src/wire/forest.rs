//! Reads each net's own paths out of a signal's tree.

use blockroute_core::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::path::{Path, add_corner};
use super::wiring::{Branch, Flags, Form, Wiring};
use crate::geometry::{Cell, Point};
use crate::validated::Signal;

const NETS_A_TASK: usize = 256;

/// A branch, and the node at which a walk enters it.
type Hop = (usize, u32);

/// A tree wiring with a root in each piece.
struct Forest<'a> {
    wiring: &'a Wiring,
    /// Each node's depth, and the branch to its parent.
    up: Vec<(u32, usize)>,
    /// Each node's place in a tour, on which neighbours lie close together in the tree.
    tour: Vec<u32>,
}

/// The last pair's path. The next one from the same site walks only where it differs.
#[derive(Default)]
struct Trail {
    sites: Option<[u32; 2]>,
    corners: Vec<Cell>,
    /// Each branch passed, with the number of corners before it and the last of them, which it may move.
    hops: Vec<(usize, usize, Option<Cell>)>,
}

impl<'a> Forest<'a> {
    fn new(signal: &Signal, wiring: &'a Wiring) -> Self {
        let at_node = wiring.incidence(signal);
        let mut forest =
            Self { wiring, up: vec![(u32::MAX, 0); at_node.len()], tour: vec![0; at_node.len()] };
        let (mut stack, mut visited) = (Vec::new(), 0);
        for root in 0..at_node.len() as u32 {
            stack.push((root, (0, 0)));
            while let Some((node, up)) = stack.pop() {
                if forest.up[node as usize].0 == u32::MAX {
                    (forest.up[node as usize], forest.tour[node as usize]) = (up, visited);
                    visited += 1;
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
            passed.extend(path.first().map(|&cell| (start, cell)));
            for &hop in &hops {
                let [first, last] = self.follow(hop, corners, &mut path);
                passed.extend([(hop.1, first), (self.across(hop), last)]);
            }
            path
        };
        sites[1..].iter().map(path).collect()
    }

    /// The path between two different sites.
    fn pair_path(&self, sites: [u32; 2], corners: &[Vec<Cell>], trail: &mut Trail) -> Vec<Cell> {
        let from = match trail.sites.replace(sites) {
            Some([source, sink]) if source == sites[0] => sink,
            _ => {
                trail.corners.clear();
                trail.hops.clear();
                sites[0]
            }
        };
        for hop in self.walk(from, sites[1], |_| false) {
            if let Some((_, count, last)) = trail.hops.pop_if(|passed| passed.0 == hop.0) {
                trail.corners.truncate(count.saturating_sub(1));
                trail.corners.extend(last);
            } else {
                trail.hops.push((hop.0, trail.corners.len(), trail.corners.last().copied()));
                self.follow(hop, corners, &mut trail.corners);
            }
        }
        trail.corners.clone()
    }

    /// Continues a path along a branch. Returns the branch's first and last cell.
    fn follow(&self, (branch, node): Hop, corners: &[Vec<Cell>], path: &mut Vec<Cell>) -> [Cell; 2] {
        let (run, is_forwards) = (&corners[branch], self.wiring.branches[branch].ends[0] == node);
        let corner = |at: usize| run[if is_forwards { at } else { run.len() - 1 - at }];
        (0..run.len()).for_each(|at| add_corner(path, corner(at)));
        [corner(0), corner(run.len() - 1)]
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
        let mut nets: SmallVec<[Vec<Vec<Cell>>; 1]> = smallvec::smallvec![Vec::new(); signal.nets.len()];
        if self.form == Form::ByNet || self.is_one_path(signal) {
            for branch in &self.branches {
                let net = branch.net();
                if nets[net].is_empty() {
                    nets[net].reserve_exact(signal.nets[net].sites.len() - 1);
                }
                nets[net].push(branch.path.listed());
            }
            return nets;
        }
        let (forest, routed) = (Forest::new(signal, self), self.routed(signal));
        let corners: Vec<Vec<Cell>> = self.branches.iter().map(|branch| branch.path.listed()).collect();
        let mut order = Vec::from_iter((0..routed.len()).filter(|&at| routed[at]).map(|at| {
            let sites = &signal.nets[at].sites;
            (sites[0], forest.tour[sites[sites.len() - 1] as usize], at as u32)
        }));
        order.sort_unstable();
        let paths = |order: &[(u32, u32, u32)]| {
            let mut trail = Trail::default();
            Vec::from_iter(order.iter().map(|&(_, _, at)| match signal.nets[at as usize].sites[..] {
                [source, sink] if source != sink => {
                    vec![forest.pair_path([source, sink], &corners, &mut trail)]
                }
                ref sites => forest.paths(sites, &corners),
            }))
        };
        let found: Vec<_> = match order.len() {
            ..NETS_A_TASK => paths(&order),
            _ => order.par_chunks(NETS_A_TASK).flat_map_iter(paths).collect(),
        };
        order.iter().zip(found).for_each(|(&(_, _, at), paths)| nets[at as usize] = paths);
        nets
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
            result.add_net(net, paths.iter().map(|path| Path::from_listed(path)));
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
