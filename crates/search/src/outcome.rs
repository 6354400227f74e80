//! What a search returns.

use crate::space::Cost;

/// A path from a source to a target, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Path<Node, C = Cost> {
    /// The nodes in order.
    pub nodes: Vec<Node>,
    /// The source's cost, every step's cost and the arrival cost together.
    pub cost: C,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<Node, C = Cost> {
    /// A target was reached.
    Found(Path<Node, C>),
    /// No path exists within the cost limit.
    Unreachable,
    /// The work budget ran out, or the search was interrupted.
    Stopped,
    /// A [`GraphSearcher`](crate::GraphSearcher) met a negative or NaN step or estimate, or found no
    /// path after a sum overflowed the cost type.
    BadCost,
}

/// The result of a search and the work that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search<Node, C = Cost> {
    /// How the search ended.
    pub outcome: Outcome<Node, C>,
    /// The number of nodes expanded.
    pub expanded: u64,
    /// The most entries that waited in the frontier at once. A node reached again may have several.
    pub peak_frontier: u64,
}

impl<Node, C> Search<Node, C> {
    pub(crate) const UNREACHABLE: Self =
        Self { outcome: Outcome::Unreachable, expanded: 0, peak_frontier: 0 };

    /// The path, if one was found.
    pub fn path(&self) -> Option<&Path<Node, C>> {
        match &self.outcome {
            Outcome::Found(path) => Some(path),
            _ => None,
        }
    }

    /// Takes the path, if one was found.
    pub fn into_path(self) -> Option<Path<Node, C>> {
        match self.outcome {
            Outcome::Found(path) => Some(path),
            _ => None,
        }
    }

    /// The same search, with its path's cost in another measure.
    pub(crate) fn priced<D>(self, price: impl FnOnce(&Path<Node, C>) -> D) -> Search<Node, D> {
        let outcome = match self.outcome {
            Outcome::Found(path) => Outcome::Found(Path { cost: price(&path), nodes: path.nodes }),
            Outcome::Unreachable => Outcome::Unreachable,
            Outcome::Stopped => Outcome::Stopped,
            Outcome::BadCost => Outcome::BadCost,
        };
        Search { outcome, expanded: self.expanded, peak_frontier: self.peak_frontier }
    }
}
