//! A flow network that is filled one source at a time, so that each failure shows a small cut.

use std::collections::BTreeSet;

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, NodeFiltered, Walker};

use super::inquiry::Budget;

/// More than all the signals of a board can use.
pub(super) const UNLIMITED: u32 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
    pub room: u32,
}

pub(super) struct Network {
    /// Each arc at an even index, and its reverse after it, with the room that is left on them.
    graph: DiGraph<(), u32>,
    /// How much more flow each node takes in.
    thirst: Vec<u32>,
    /// The nodes that the last search reached.
    reached: Vec<NodeIndex>,
    /// The arc by which it reached each of them.
    entries: Vec<Option<EdgeIndex>>,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        let mut graph = DiGraph::with_capacity(nodes, 6 * nodes);
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        Self { graph, thirst: vec![0; nodes], reached: Vec::new(), entries: vec![None; nodes] }
    }

    pub fn add_arc(&mut self, from: usize, to: usize, room: u32) {
        self.graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), room);
        self.graph.add_edge(NodeIndex::new(to), NodeIndex::new(from), 0);
    }

    /// Lets `sink` take one more unit, and sends one from `source` to any node that takes it.
    /// Tells whether there was a way.
    pub fn send(&mut self, source: usize, sink: usize, budget: &mut Budget<'_>) -> Option<bool> {
        self.thirst[sink] += 1;
        let end = self.search(NodeIndex::new(source));
        budget.spend(4 * self.reached.len())?;
        let Some(mut node) = end else {
            self.thirst[sink] -= 1;
            return Some(false);
        };
        self.thirst[node.index()] -= 1;
        while let Some(arc) = self.entries[node.index()].filter(|_| node.index() != source) {
            self.graph[arc] -= 1;
            self.graph[EdgeIndex::new(arc.index() ^ 1)] += 1;
            node = self.graph.raw_edges()[arc.index()].source();
        }
        Some(true)
    }

    fn search(&mut self, source: NodeIndex) -> Option<NodeIndex> {
        self.reached.drain(..).for_each(|node| self.entries[node.index()] = None);
        self.reached.push(source);
        self.entries[source.index()] = Some(EdgeIndex::end());
        let mut next = 0;
        while let Some(&node) = self.reached.get(next) {
            if self.thirst[node.index()] > 0 {
                return Some(node);
            }
            next += 1;
            for arc in self.graph.edges(node).filter(|arc| *arc.weight() > 0) {
                if self.entries[arc.target().index()].is_none() {
                    self.entries[arc.target().index()] = Some(arc.id());
                    self.reached.push(arc.target());
                }
            }
        }
        None
    }

    /// After a failed [`send`](Self::send): whether each node is in the unreached part around `sink`.
    pub fn far_side(&self, sink: usize) -> Vec<bool> {
        let unreached = NodeFiltered::from_fn(&self.graph, |node| self.entries[node.index()].is_none());
        let mut is_far = vec![false; self.thirst.len()];
        Dfs::new(&unreached, NodeIndex::new(sink)).iter(&unreached).for_each(|it| is_far[it.index()] = true);
        is_far
    }

    /// The arcs at a node that leave it, or that enter it, each with all its room, used or not.
    fn arcs_at(&self, node: usize, leaving: bool) -> impl Iterator<Item = Arc> {
        let edges = self.graph.edges(NodeIndex::new(node));
        edges.filter(move |edge| edge.id().index().is_multiple_of(2) == leaving).map(move |edge| {
            let room = edge.weight() + self.graph[EdgeIndex::new(edge.id().index() ^ 1)];
            let other = edge.target().index();
            if leaving { Arc { from: node, to: other, room } } else { Arc { from: other, to: node, room } }
        })
    }

    /// The arcs that lead into the far side at any of `nodes`.
    pub fn cut(&self, is_far: &[bool], nodes: impl IntoIterator<Item = usize>) -> Vec<Arc> {
        let arcs = nodes.into_iter().filter(|&node| is_far[node]).flat_map(|node| self.arcs_at(node, false));
        arcs.filter(|arc| !is_far[arc.from]).collect()
    }

    /// Moves a cut a step into the far side wherever that adds no room. The far side keeps its sinks.
    pub fn advance(&self, is_far: &mut [bool], cut: &[Arc]) -> Vec<Arc> {
        let mut heads: BTreeSet<usize> = cut.iter().map(|arc| arc.to).collect();
        let room = |arcs: &[Arc]| arcs.iter().map(|arc| u64::from(arc.room)).sum::<u64>();
        for head in heads.clone() {
            let onwards: Vec<Arc> = self.arcs_at(head, true).filter(|arc| is_far[arc.to]).collect();
            if room(&onwards) <= room(&self.cut(is_far, [head])) {
                is_far[head] = false;
                heads.extend(onwards.iter().map(|arc| arc.to));
            }
        }
        self.cut(is_far, heads)
    }
}
