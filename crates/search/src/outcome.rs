//! What a search returns.

use crate::space::Cost;

/// A path from a source to a target, both included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path<Node> {
    /// The nodes in order.
    pub nodes: Vec<Node>,
    /// The source's cost, every step's cost and the arrival cost together.
    pub cost: Cost,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome<Node> {
    /// A target was reached.
    Found(Path<Node>),
    /// No path exists within the cost limit.
    Unreachable,
    /// The work budget ran out, or the search was interrupted.
    Stopped,
}

/// The result of a search and the work that it took.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search<Node> {
    /// How the search ended.
    pub outcome: Outcome<Node>,
    /// The number of nodes expanded.
    pub expanded: u64,
}
