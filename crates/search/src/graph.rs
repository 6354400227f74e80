//! Search over labels and petgraph graphs, with any type of cost.

mod distance;
mod tree;

use std::fmt;
use std::hash::Hash;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
#[cfg(feature = "petgraph")]
use petgraph::visit::{EdgeRef, IntoEdges, NodeIndexable};

use crate::outcome::Search;
use crate::query::{Observer, Query};
pub use distance::Distance;
pub(crate) use distance::is_valid;
use tree::{Record, Tree};

/// The table reads a hash's low bits, and this hash mixes only upwards.
fn hash(label: &impl Hash) -> u64 {
    fxhash::hash64(label).rotate_left(26)
}

/// Owns the memory for searches over labels or petgraph graphs, so that later searches allocate nothing
/// but their path.
///
/// Steps and estimates must not be negative or NaN, or the outcome is
/// [`BadCost`](crate::Outcome::BadCost). An infinite step is no step. For A* to find the least cost an
/// estimate need only be a lower bound: a node is expanded again if a cheaper way to it turns up. An
/// inflated search does not do that, so its bound needs an estimate as [`Goal`](crate::Goal) describes.
pub struct GraphSearcher<Node, C> {
    tree: Tree<Node, C>,
    by_label: HashTable<u32>,
    /// Never cleared: an item counts only if the record that it names holds that node.
    #[cfg(feature = "petgraph")]
    by_index: Vec<u32>,
}

impl<Node, C> fmt::Debug for GraphSearcher<Node, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSearcher").finish_non_exhaustive()
    }
}

impl<Node: Clone, C: Distance> Default for GraphSearcher<Node, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Node: Clone, C: Distance> GraphSearcher<Node, C> {
    /// A searcher that takes its memory at the first search.
    pub fn new() -> Self {
        Self {
            tree: Tree::new(),
            by_label: HashTable::new(),
            #[cfg(feature = "petgraph")]
            by_index: Vec::new(),
        }
    }

    /// Searches a space given by a closure that lists a label's successors and the steps' costs.
    ///
    /// The space may be endless; give the query [`Limits`](crate::Limits) if the goal may be out of reach.
    pub fn labels<I: IntoIterator<Item = (Node, C)>>(
        &mut self,
        start: Node,
        mut successors: impl FnMut(&Node) -> I,
        estimate: impl FnMut(&Node) -> C,
        is_goal: impl FnMut(&Node) -> bool,
        query: Query<'_, impl Observer<Node>>,
    ) -> Search<Node, C>
    where
        Node: Eq + Hash,
    {
        self.by_label.clear();
        let number = |node: &Node, records: &[Record<Node, C>]| {
            let label = |&number: &u32| &records[number as usize].node;
            match self.by_label.entry(
                hash(node),
                |number| label(number) == node,
                |number| hash(label(number)),
            ) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => *entry.insert(records.len() as u32).get(),
            }
        };
        self.tree.search(start, number, |node| successors(node).into_iter(), estimate, is_goal, query)
    }

    /// Searches a petgraph graph. The arguments are those of petgraph's `astar`, and then the query.
    ///
    /// ```
    /// use blockroute_search::{GraphSearcher, Query};
    /// use petgraph::graph::UnGraph;
    ///
    /// let graph = UnGraph::<(), f32>::from_edges([(0, 1, 1.5), (1, 2, 2.0), (0, 2, 4.0)]);
    /// let (start, goal) = (0.into(), 2.into());
    /// let mut searcher = GraphSearcher::new();
    /// let search =
    ///     searcher.petgraph(&graph, start, |node| node == goal, |edge| *edge.weight(), |_| 0.0, Query::default());
    /// assert_eq!(search.path().unwrap().cost, 3.5);
    /// ```
    #[cfg(feature = "petgraph")]
    pub fn petgraph<G: IntoEdges<NodeId = Node> + NodeIndexable>(
        &mut self,
        graph: G,
        start: Node,
        mut is_goal: impl FnMut(Node) -> bool,
        edge_cost: impl FnMut(G::EdgeRef) -> C,
        mut estimate: impl FnMut(Node) -> C,
        query: Query<'_, impl Observer<Node>>,
    ) -> Search<Node, C>
    where
        Node: Copy + PartialEq,
    {
        if self.by_index.len() < graph.node_bound() {
            self.by_index = vec![0; graph.node_bound()];
        }
        let number = |&node: &Node, records: &[Record<Node, C>]| {
            // The start may be no node of the graph, and then has no index.
            if node == start {
                return 0;
            }
            let number = &mut self.by_index[graph.to_index(node)];
            if records.get(*number as usize).is_none_or(|record| record.node != node) {
                *number = records.len() as u32;
            }
            *number
        };
        // Each node's iterator of edges borrows the closure in turn.
        let edge_cost = &std::cell::RefCell::new(edge_cost);
        let successors =
            |&node: &Node| graph.edges(node).map(move |edge| (edge.target(), edge_cost.borrow_mut()(edge)));
        self.tree.search(start, number, successors, |&node| estimate(node), |&node| is_goal(node), query)
    }
}
