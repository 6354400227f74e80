//! The result of routing a diagram.

use blockroute_core::{Reason, Stats};
use serde::{Deserialize, Serialize};

use super::connection::Point;
use super::shape::Label;

/// Every connection's wire, or why it has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Drawing {
    /// The routed connections, in the diagram's order.
    pub wires: Vec<Wire>,
    /// The other connections, in the diagram's order.
    pub unrouted: Vec<Failure>,
    /// How the run went. It is neither written to files nor compared.
    #[serde(skip)]
    pub stats: Stats,
}

impl PartialEq for Drawing {
    fn eq(&self, other: &Self) -> bool {
        (&self.wires, &self.unrouted) == (&other.wires, &other.unrouted)
    }
}

impl Drawing {
    /// Whether every connection is routed.
    pub fn is_complete(&self) -> bool {
        self.unrouted.is_empty()
    }

    /// A routed connection's polylines. This scans [`wires`](Self::wires), so iterate that to read
    /// them all.
    pub fn paths(&self, connection: &str) -> Option<&[Vec<Point>]> {
        self.wires.iter().find(|wire| wire.connection == connection).map(|wire| wire.paths.as_slice())
    }
}

/// One connection's wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Wire {
    /// The connection's id.
    pub connection: String,
    /// Path k runs from end 0 to end k + 1, so two ends give one path, and more give paths that
    /// share a trunk. Consecutive points have exactly the same x or the same y. Between ends that
    /// touch, a path is one point, given twice.
    pub paths: Vec<Vec<Point>>,
    /// The corners at which it leaves a shared trunk, where a picture would show a dot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub junctions: Vec<Point>,
    /// Where the connection's labels stand, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
}

impl Wire {
    /// A wire with no junctions or labels.
    pub fn new(connection: impl Into<String>, paths: Vec<Vec<Point>>) -> Self {
        Self { connection: connection.into(), paths, junctions: Vec::new(), labels: Vec::new() }
    }
}

/// A connection without a wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Failure {
    /// The connection's id.
    pub connection: String,
    /// Whether shapes or other wires are in the way, or time ran out.
    pub reason: Reason,
    /// Routed connections whose removal would let this one through.
    #[serde(default)]
    pub blockers: Vec<String>,
    /// Plain orthogonal paths to draw in place of a wire. They may run through anything.
    #[serde(default)]
    pub fallback: Vec<Vec<Point>>,
}

impl Failure {
    /// A failure with no blockers or fallback.
    pub fn new(connection: impl Into<String>, reason: Reason) -> Self {
        Self { connection: connection.into(), reason, blockers: Vec::new(), fallback: Vec::new() }
    }
}

/// A fallback holds no NaN.
impl Eq for Failure {}
