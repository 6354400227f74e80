//! How to search: the algorithm, its limits and who watches.

use crate::limits::Limits;

/// The order in which a search expands nodes.
///
/// On a finite space with no limits, each of them finds a path whenever one exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Expands the node reached last. Its path visits no node twice, and may be of any length.
    DepthFirst,
    /// Expands the node reached first. Its path has the fewest steps, whatever they cost.
    BreadthFirst,
    /// Expands the cheapest node. Its path has the least cost, and it needs no estimate.
    Dijkstra,
    /// Expands the node with the least estimate. It is often the quickest; its path may cost anything.
    Greedy,
    /// Expands the node with the least cost plus estimate. Its path has the least cost if the
    /// estimate is a true lower bound.
    #[default]
    AStar,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] =
        &[Self::DepthFirst, Self::BreadthFirst, Self::Dijkstra, Self::Greedy, Self::AStar];

    /// A short name in lower case, such as `depth-first` or `astar`.
    pub fn name(self) -> &'static str {
        match self {
            Self::DepthFirst => "depth-first",
            Self::BreadthFirst => "breadth-first",
            Self::Dijkstra => "dijkstra",
            Self::Greedy => "greedy",
            Self::AStar => "astar",
        }
    }

    #[inline(always)]
    pub(crate) fn uses_estimate(self) -> bool {
        matches!(self, Self::Greedy | Self::AStar)
    }
}

/// What happened to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It joined the frontier, perhaps not for the first time.
    Reached,
    /// It left the frontier, and its successors come next.
    Expanded,
}

/// Watches a search. Closures are observers, and `()` is the one that compiles to nothing. The trait
/// is sealed; see [`Query::observer`].
pub trait Observer<Node>: Watch<Node> {}

impl<Node, W: Watch<Node>> Observer<Node> for W {}

/// Public only to bound [`Observer`]; it is not exported.
#[expect(unnameable_types, reason = "it is sealed")]
pub trait Watch<Node> {
    fn observe(&mut self, event: Event, node: &Node);
}

impl<Node> Watch<Node> for () {
    #[inline(always)]
    fn observe(&mut self, _: Event, _: &Node) {}
}

impl<Node, F: FnMut(Event, &Node)> Watch<Node> for F {
    #[inline(always)]
    fn observe(&mut self, event: Event, node: &Node) {
        self(event, node);
    }
}

/// An algorithm with its options. The default is A* with no limits.
///
/// ```
/// use blockroute_search::{Algorithm, Event, Grid, Limits, Moves, Outcome, Query, Searcher};
///
/// let grid = Grid::new(100, 100, Moves::Four)?;
/// let mut expanded = Vec::new();
/// let query = Query::new(Algorithm::BreadthFirst).limits(Limits::default().expansions(10)).observer(
///     |event, &cell| {
///         if event == Event::Expanded {
///             expanded.push(cell);
///         }
///     },
/// );
/// let search = grid.search(&mut Searcher::new(), (0, 0), (99, 99), query);
/// assert_eq!((search.outcome, expanded.len()), (Outcome::Stopped, 10));
/// # Ok::<(), blockroute_search::GridError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Query<'a, O = ()> {
    pub(crate) algorithm: Algorithm,
    pub(crate) limits: Limits<'a>,
    seed: Option<u64>,
    pub(crate) observer: O,
}

impl Default for Query<'_> {
    fn default() -> Self {
        Self::new(Algorithm::default())
    }
}

impl Query<'_> {
    /// The algorithm with no limits and no observer.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, limits: Limits::default(), seed: None, observer: () }
    }
}

impl<'a, O> Query<'a, O> {
    /// Bounds the search.
    #[must_use]
    pub fn limits(self, limits: Limits<'a>) -> Self {
        Self { limits, ..self }
    }

    /// Makes depth-first search try neighbours in a random order, the same for the same seed.
    /// The other algorithms ignore it.
    #[must_use]
    pub fn shuffle(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Calls `observer` whenever a node is reached or expanded.
    #[must_use]
    pub fn observer<Node, F: FnMut(Event, &Node)>(self, observer: F) -> Query<'a, F> {
        Query { algorithm: self.algorithm, limits: self.limits, seed: self.seed, observer }
    }

    #[inline(always)]
    pub(crate) fn shuffler(&self) -> Option<Shuffler> {
        let seed = self.seed.filter(|_| self.algorithm == Algorithm::DepthFirst)?;
        Some(Shuffler(fastrand::Rng::with_seed(seed)))
    }
}

pub(crate) struct Shuffler(fastrand::Rng);

impl Shuffler {
    /// Draws 64-bit numbers, as the library's own shuffle depends on the width of `usize`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.0.u64(..=last as u64) as usize);
        }
    }
}
