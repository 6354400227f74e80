//! The result of routing a problem.

use blockroute_core::{Reason, Stats};
use serde::{Deserialize, Serialize};

use super::problem::Rules;
use super::proof::Proof;
use crate::geometry::Cell;

/// Every net's wire, or why it has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "Written")]
#[non_exhaustive]
pub struct Routing {
    /// The routed nets, in the problem's order.
    pub routes: Vec<Route>,
    /// The other nets, in the problem's order.
    pub unrouted: Vec<Unrouted>,
    /// The counts. The router always gives them; a file from elsewhere may not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// How the run went. It is neither written to files nor compared.
    #[serde(skip)]
    pub stats: Stats,
    /// The counts of a file that gives only some, in the order of [`Summary::counts`].
    #[serde(skip)]
    pub(crate) partial_summary: [Option<u64>; 6],
}

/// Every net's wire, or why it has none.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(expecting = "a routing")]
struct Written {
    /// The routed nets.
    routes: Vec<Route>,
    /// The other nets.
    unrouted: Vec<Unrouted>,
    /// The counts.
    summary: Option<Claims>,
}

/// What a routing adds up to. Each count that is given must be right.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Summary"))]
#[serde(expecting = "a summary")]
struct Claims {
    nets: Option<u64>,
    routed: Option<u64>,
    length: Option<u64>,
    bends: Option<u64>,
    vias: Option<u64>,
    crossings: Option<u64>,
}

impl From<Written> for Routing {
    fn from(Written { routes, unrouted, summary }: Written) -> Self {
        let Claims { nets, routed, length, bends, vias, crossings } = summary.unwrap_or_default();
        let bare = Self { routes, unrouted, ..Self::default() };
        match [nets, routed, length, bends, vias, crossings] {
            [Some(nets), Some(routed), Some(length), Some(bends), Some(vias), Some(crossings)] => {
                Self { summary: Some(Summary { nets, routed, length, bends, vias, crossings }), ..bare }
            }
            partial_summary => Self { partial_summary, ..bare },
        }
    }
}

impl PartialEq for Routing {
    fn eq(&self, other: &Self) -> bool {
        (&self.routes, &self.unrouted, self.summary) == (&other.routes, &other.unrouted, other.summary)
    }
}

impl Routing {
    /// Whether every net is routed.
    pub fn is_complete(&self) -> bool {
        self.unrouted.is_empty()
    }

    /// A routed net's paths. This scans [`routes`](Self::routes), so iterate that to read them all.
    pub fn paths(&self, net: &str) -> Option<&[Vec<Cell>]> {
        self.routes.iter().find(|route| route.net == net).map(|route| route.paths.as_slice())
    }
}

/// One net's wire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Route {
    /// The net's id.
    pub net: String,
    /// Each path's corners. The first path runs from terminal 0 to terminal 1; path k starts on an
    /// earlier path or pin of the net and ends at terminal k + 1.
    pub paths: Vec<Vec<Cell>>,
}

impl Route {
    /// A net's wire.
    pub fn new(net: impl Into<String>, paths: Vec<Vec<Cell>>) -> Self {
        Self { net: net.into(), paths }
    }
}

/// A net without a wire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Unrouted {
    /// The net's id.
    pub net: String,
    /// Whether the board itself or other wires are in the way.
    pub reason: Reason,
    /// Routed nets whose removal would let this one through.
    #[serde(default)]
    pub blockers: Vec<String>,
    /// Why this net and some others cannot all be routed. Without one, more effort may find a way.
    #[serde(default)]
    pub proof: Option<Proof>,
    /// Its wire failed the last check and was dropped, which is a fault in blockroute.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
}

impl Unrouted {
    /// A net without a wire, and with no blockers named.
    pub fn new(net: impl Into<String>, reason: Reason) -> Self {
        Self { net: net.into(), reason, blockers: Vec::new(), proof: None, dropped: false }
    }
}

/// What a routing adds up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// The problem's nets.
    pub nets: u64,
    /// The nets with a wire.
    pub routed: u64,
    /// Steps within layers; a step shared within a signal counts once.
    pub length: u64,
    /// Cells where exactly one horizontal and one vertical piece meet, stubs into blocks included.
    pub bends: u64,
    /// Steps between layers, except at through pins.
    pub vias: u64,
    /// Cells where two signals cross.
    pub crossings: u64,
}

impl Summary {
    /// Each count under its name in a file.
    pub(crate) fn counts(&self) -> [(&'static str, u64); 6] {
        [
            ("nets", self.nets),
            ("routed", self.routed),
            ("length", self.length),
            ("bends", self.bends),
            ("vias", self.vias),
            ("crossings", self.crossings),
        ]
    }

    /// The length plus each count times its price.
    pub fn cost(&self, rules: &Rules) -> u64 {
        [(self.bends, rules.bend_cost), (self.vias, rules.via_cost), (self.crossings, rules.crossing_cost)]
            .into_iter()
            .fold(self.length, |sum, (count, price)| sum.saturating_add(count.saturating_mul(price.into())))
    }
}
