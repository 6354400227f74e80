//! What a search needs to know: where it may step, and where it ends.

/// The cost of a step or a path.
pub type Cost = u64;

/// The dearest path that a search follows.
pub const MAX_COST: Cost = (1 << 52) - 3;

/// A graph whose nodes have dense indexes.
///
/// ```
/// use blockroute_search::{Cost, Goal, Limits, Searcher, Space};
///
/// /// Floors of a tower: a stair costs 2, and a lift from every tenth floor climbs ten for 5.
/// struct Tower(usize);
///
/// impl Space for Tower {
///     type Node = usize;
///
///     fn size(&self) -> usize {
///         self.0
///     }
///
///     fn index(&self, floor: usize) -> usize {
///         floor
///     }
///
///     fn successors(&self, floor: usize, mut visit: impl FnMut(usize, Cost)) {
///         let lift = (floor % 10 == 0).then_some((floor + 10, 5));
///         let steps = [(floor.wrapping_sub(1), 2), (floor + 1, 2)].into_iter().chain(lift);
///         steps.filter(|step| step.0 < self.0).for_each(|(next, cost)| visit(next, cost));
///     }
/// }
///
/// struct Floor(usize);
///
/// impl Goal<usize> for Floor {
///     fn estimate(&self, floor: usize) -> Cost {
///         floor.abs_diff(self.0) as Cost / 2
///     }
///
///     fn arrival(&self, floor: usize) -> Option<Cost> {
///         (floor == self.0).then_some(0)
///     }
/// }
///
/// let search = Searcher::new().astar(&Tower(30), [(1, 0)], &Floor(19), Limits::default());
/// assert_eq!(search.into_path().unwrap().nodes, [1, 0, 10, 20, 19]);
/// ```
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
