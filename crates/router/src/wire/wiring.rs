//! Branches, and the two forms in which they make up a wire.

use smallvec::SmallVec;

use super::path::Path;
use crate::geometry::{Axis, Point, Rect};
use crate::validated::{Signal, SignalNet, Site};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Form {
    /// Branches join sites and junctions and share no cell but their ends, so any stretch can be replaced.
    #[default]
    Tree,
    /// Each branch is one path of one net as the routing file has it, and the nets' paths may overlap.
    ByNet,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wiring {
    pub branches: SmallVec<[Branch; 1]>,
    pub(super) form: Form,
    /// Junctions are the nodes numbered after the signal's sites.
    pub(super) junctions: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Branch {
    pub path: Path,
    pub bounds: Rect,
    /// In a tree, the nodes at the first and the last cell. By net, the net and the path's number.
    pub ends: [u32; 2],
    /// It was there before the run, or was planned as well as can be, so nothing moves it for cost or looks.
    pub kept: bool,
}

impl Branch {
    pub fn new(path: Path, ends: [u32; 2]) -> Self {
        Self { bounds: path.bounds(), path, ends, kept: false }
    }

    /// The net that it belongs to, in a wiring by net.
    pub fn net(&self) -> usize {
        self.ends[0] as usize
    }

    /// The cell at `ends[end]`.
    pub fn tip(&self, end: usize) -> Point {
        self.path.tip(end)
    }
}

pub(crate) type Flags = SmallVec<[bool; 16]>;

impl Wiring {
    pub fn empty(signal: &Signal) -> Self {
        Self { form: if signal.by_net { Form::ByNet } else { Form::Tree }, ..Self::default() }
    }

    pub fn tree(branches: SmallVec<[Branch; 1]>, junctions: u32) -> Self {
        Self { branches, form: Form::Tree, junctions }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn is_locked(&self, signal: &Signal, branch: &Branch) -> bool {
        self.form == Form::ByNet && signal.nets[branch.net()].is_locked()
    }

    /// Whether each branch may be ripped up.
    pub fn unlocked(&self, signal: &Signal) -> Flags {
        self.branches.iter().map(|branch| !self.is_locked(signal, branch)).collect()
    }

    /// Whether its cost is the sum of its branches' costs.
    pub fn is_disjoint(&self, signal: &Signal) -> bool {
        self.form == Form::Tree || signal.nets.len() == 1
    }

    /// The axes of the stubs into blocks at a branch's ends.
    pub fn stubs(&self, signal: &Signal, branch: &Branch) -> [Option<Axis>; 2] {
        match self.form {
            Form::Tree => {
                [0, 1].map(|end| signal.sites.get(branch.ends[end] as usize)?.stub(branch.tip(end)))
            }
            Form::ByNet => signal.stubs(branch.net(), branch.ends[1] as usize, branch.path.tips()),
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::hull(self.branches.iter().map(|branch| branch.bounds))
    }

    /// A cell of wire on a waypoint.
    pub fn cell_at(&self, waypoint: &Site) -> Option<Point> {
        let near = self.branches.iter().filter(|branch| branch.bounds.meets(waypoint.area));
        let tips = near.clone().flat_map(|branch| [branch.tip(0), branch.tip(1)]);
        let inner = near.filter_map(|it| Some(it.path.cell(it.path.find(waypoint.area, waypoint.layers)?)));
        tips.filter(|&cell| waypoint.area.holds(cell) && waypoint.layers.holds(cell.z)).chain(inner).next()
    }

    pub fn cells(&self) -> usize {
        self.branches.iter().map(|branch| branch.path.len()).sum()
    }

    /// Whether a tree joins every node, which it does with one branch fewer than those.
    #[inline]
    pub fn is_spanning(&self, signal: &Signal) -> bool {
        self.form == Form::Tree && !self.branches.is_empty() && self.branches.len() + 1 == self.nodes(signal)
    }

    /// Whether every net has all its wire.
    #[inline]
    pub fn is_complete(&self, signal: &Signal) -> bool {
        self.is_spanning(signal) || !self.branches.is_empty() && !self.routed(signal).contains(&false)
    }

    /// Whether each net has all its wire.
    pub fn routed(&self, signal: &Signal) -> Flags {
        let mut routed: Flags = smallvec::smallvec![false; signal.nets.len()];
        if self.form == Form::ByNet {
            self.branches.iter().for_each(|branch| routed[branch.net()] = true);
        } else if self.is_spanning(signal) {
            routed.fill(true);
        } else if !self.branches.is_empty() {
            let pieces = Pieces::new(signal, self, None);
            routed.iter_mut().zip(&signal.nets).for_each(|(routed, net)| *routed = pieces.joins(net));
        }
        routed
    }

    /// The branches that `other`, an earlier or later state of this wiring, does not have.
    pub fn not_in(&self, other: &Self) -> SmallVec<[Branch; 4]> {
        let address = |branch: &Branch| branch.path.identity();
        let mut shared: SmallVec<[usize; 8]> = other.branches.iter().map(address).collect();
        shared.sort_unstable();
        self.branches
            .iter()
            .filter(|branch| shared.binary_search(&address(branch)).is_err())
            .cloned()
            .collect()
    }

    /// Adds a net's paths to a wiring that is by net, or empty.
    pub fn add_net(&mut self, net: usize, paths: impl IntoIterator<Item = Path>) {
        self.form = Form::ByNet;
        self.branches.extend((0..).zip(paths).map(|(number, path)| Branch::new(path, [net as u32, number])));
    }

    /// Takes out the chosen branches, and all that is of no use without them.
    pub fn remove(&mut self, signal: &Signal, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let mut doomed = Flags::from_slice(chosen);
        if self.form == Form::ByNet {
            let mut nets: Flags = smallvec::smallvec![false; signal.nets.len()];
            self.branches.iter().zip(chosen).for_each(|(branch, &chosen)| nets[branch.net()] |= chosen);
            doomed = self.branches.iter().map(|branch| nets[branch.net()]).collect();
        }
        let mut removed = self.take(&doomed);
        if self.branches.is_empty() {
            *self = Self::empty(signal);
        } else if self.form == Form::Tree {
            removed.extend(self.simplify(signal));
        }
        removed
    }

    pub(super) fn take(&mut self, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let mut taken = SmallVec::new();
        for at in (0..chosen.len()).rev().filter(|&at| chosen[at]) {
            taken.push(self.branches[at].clone());
        }
        let mut chosen = chosen.iter();
        self.branches.retain(|_| chosen.next() != Some(&true));
        taken
    }
}

/// The connected parts of a tree's nodes.
pub(crate) struct Pieces {
    /// Each node's piece, named by its lowest node.
    pub of_node: SmallVec<[u32; 16]>,
    /// Whether a branch ends at the node.
    pub attached: Flags,
}

impl Pieces {
    /// The pieces that are left `without` the branch of that number.
    pub fn new(signal: &Signal, wiring: &Wiring, without: Option<usize>) -> Self {
        let nodes = wiring.nodes(signal);
        let mut pieces =
            Self { of_node: smallvec::smallvec![0; nodes], attached: smallvec::smallvec![false; nodes] };
        let (lower, attached) = (&mut pieces.of_node[..], &mut pieces.attached[..]);
        lower.iter_mut().zip(0..).for_each(|(lower, node)| *lower = node);
        // It is made for each search, so it does without the ranks and the heap memory of a general union-find.
        for (_, branch) in wiring.branches.iter().enumerate().filter(|&(at, _)| Some(at) != without) {
            let mut root = |mut node: u32| {
                attached[node as usize] = true;
                while lower[node as usize] != node {
                    lower[node as usize] = lower[lower[node as usize] as usize];
                    node = lower[node as usize];
                }
                node
            };
            let (a, b) = (root(branch.ends[0]), root(branch.ends[1]));
            lower[a.max(b) as usize] = a.min(b);
        }
        (0..nodes).for_each(|node| lower[node] = lower[lower[node] as usize]);
        pieces
    }

    /// Takes in the wiring's last branch, which has joined two pieces, and the junctions that it has made.
    pub fn join(&mut self, signal: &Signal, wiring: &Wiring, [a, b]: [u32; 2]) {
        let (kept, lost) = (a.min(b), a.max(b));
        self.of_node.iter_mut().for_each(|piece| *piece = if *piece == lost { kept } else { *piece });
        self.of_node.resize(wiring.nodes(signal), kept);
        self.attached.resize(wiring.nodes(signal), true);
        let ends = wiring.branches[wiring.branches.len() - 1].ends;
        ends.into_iter().for_each(|node| self.attached[node as usize] = true);
    }

    #[inline]
    pub fn of(&self, node: u32) -> u32 {
        self.of_node[node as usize]
    }

    pub fn joins(&self, net: &SignalNet) -> bool {
        net.sites.iter().all(|&site| self.of(site) == self.of(net.sites[0]))
    }
}
