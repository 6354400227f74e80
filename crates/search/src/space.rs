//! What a search needs to know: where it may step, and where it ends.

/// The cost of a step or a path.
pub type Cost = u64;

/// The dearest path that a search follows.
pub const MAX_COST: Cost = (1 << 52) - 3;

/// A graph whose nodes have dense indexes.
pub trait Space {
    /// A place in the space. It may carry more than its index, such as coordinates.
    type Node: Copy;

    /// One more than the largest index.
    fn size(&self) -> usize;

    /// The node's index, which must be below [`size`](Self::size). Nodes with the same index are the
    /// same search state.
    fn index(&self, node: Self::Node) -> usize;

    /// Calls `visit` with each node one step away and that step's cost.
    ///
    /// Among equally promising successors, the last one visited is tried first.
    fn successors(&self, node: Self::Node, visit: impl FnMut(Self::Node, Cost));
}

/// One or many targets.
pub trait Goal<Node> {
    /// A lower bound on the remaining cost, which falls by no more than a step's cost along a step.
    fn estimate(&self, node: Node) -> Cost;

    /// The extra cost of ending at `node`, or `None` where a path may not end.
    fn arrival(&self, node: Node) -> Option<Cost>;
}
