//! Reads each net's own paths out of a signal's tree.

use super::corners::extend_to;
use super::wiring::{Branch, Flags, Form, Wiring};
use crate::base::Point;
use crate::board::Signal;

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

    /// The way between two nodes of one piece.
    fn walk(&self, mut from: u32, mut to: u32) -> Vec<Hop> {
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        while from != to {
            let (above_from, above_to) = (self.up[from as usize], self.up[to as usize]);
            if above_from.0 >= above_to.0 {
                rising.push((above_from.1, from));
                from = self.across((above_from.1, from));
            } else {
                to = self.across((above_to.1, to));
                falling.push((above_to.1, to));
            }
        }
        rising.extend(falling.into_iter().rev());
        rising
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
                forest.walk(pair[0], pair[1]).into_iter().for_each(|(branch, _)| unused[branch] = false);
            }
        }
        Some(unused)
    }

    /// The routed nets' wires, by net.
    pub fn to_nets(&self, signal: &Signal) -> Self {
        if self.form == Form::ByNet {
            return self.clone();
        }
        let mut result = Self { form: Form::ByNet, ..Self::default() };
        if let ([branch], [net], 2) = (self.branches.as_slice(), signal.nets.as_slice(), signal.sites.len())
            && net.sites.len() == 2
            && branch.ends == [0, 1]
        {
            result.branches.push(Branch { ends: [0, 0], ..branch.clone() });
            return result;
        }
        let forest = Forest::new(signal, self);
        // The net that last passed each node, and at which cell: a through pin has several.
        let mut passed: Vec<Option<(usize, Point)>> = vec![None; self.nodes(signal)];
        for (at, _) in self.routed(signal).into_iter().enumerate().filter(|(_, routed)| *routed) {
            let sites = &signal.nets[at].sites;
            let mut paths = Vec::new();
            for &site in &sites[1..] {
                let earlier =
                    |node: u32| passed[node as usize].filter(|&(net, _)| net == at).map(|(_, cell)| cell);
                let hops = forest.walk(sites[0], site);
                let joined = hops.iter().rposition(|&hop| earlier(forest.across(hop)).is_some());
                let hops = &hops[joined.map_or(0, |hop| hop + 1)..];
                let start = hops.first().map_or(site, |&(_, node)| node);
                let mut cells: Vec<Point> = earlier(start)
                    .or_else(|| hops.is_empty().then(|| self.cell_of(site))?)
                    .into_iter()
                    .collect();
                passed[start as usize] = cells.first().map(|&cell| (at, cell));
                for &(branch, node) in hops {
                    let run = self.branches[branch].cells_from(node);
                    extend_to(&mut cells, run[0]);
                    cells.extend(&run[1..]);
                    passed[node as usize] = Some((at, run[0]));
                    passed[forest.across((branch, node)) as usize] = Some((at, run[run.len() - 1]));
                }
                paths.push(cells);
            }
            result.add_net(at, &paths);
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
