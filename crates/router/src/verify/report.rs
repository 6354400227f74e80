//! The verdict on a routing.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::geometry::Cell;
use crate::model::{Problem, Summary};

/// The verdict on a routing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The counts, taken from the paths.
    pub summary: Summary,
    /// The broken rules, each once for each net that breaks it.
    pub violations: Vec<Violation>,
}

impl Report {
    /// Whether no rule is broken. A legal routing may leave nets unrouted.
    pub fn is_legal(&self) -> bool {
        self.violations.is_empty()
    }
}

/// A broken rule, and one place where it is broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// The net that breaks it. Only a wrong summary has none.
    pub net: Option<String>,
    /// Where, if the fault has a place.
    pub cell: Option<Cell>,
    /// The other net, where two are involved.
    pub other: Option<String>,
}

/// The ways in which a routing can be illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// The routing names a net that the problem lacks.
    UnknownNet,
    /// A net is neither routed nor unrouted.
    MissingNet,
    /// A net is listed twice.
    RepeatedNet,
    /// A blocker is no net.
    UnknownBlocker,
    /// A net of n terminals does not have n - 1 paths, each of at least one cell.
    PathCount,
    /// A corner is off the board.
    OffBoard,
    /// Two corners in a row do not differ in exactly one coordinate.
    NotStraight,
    /// A path does not start or end at its terminal.
    Terminal,
    /// A later path does not start on an earlier path or pin of its net.
    Detached,
    /// A path visits a cell twice.
    Revisit,
    /// Two terminals on one block end on one cell without being the same port.
    SharedEnd,
    /// A port is met on two layers.
    PortLayer,
    /// A wire enters a block, or an obstacle that is not open to its net.
    Solid,
    /// Two signals share a cell that is not a permitted crossing.
    Overlap,
    /// Two signals are within the clearance.
    Clearance,
    /// A wire runs along a block within its margin.
    Margin,
    /// A wire turns or changes layer within a port's lead-out.
    LeadOut,
    /// A wire uses a layer that its net may not.
    Layer,
    /// The first path misses a waypoint, or passes it out of order.
    Waypoint,
    /// A locked net does not have its given paths.
    Locked,
    /// The summary gives a wrong count.
    #[non_exhaustive]
    Summary {
        /// The count's key.
        count: &'static str,
        /// What the summary says.
        claimed: u64,
        /// What the paths add up to.
        counted: u64,
    },
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownNet => "the problem has no such net",
            Self::MissingNet => "it is listed neither as routed nor as unrouted",
            Self::RepeatedNet => "it is listed twice",
            Self::UnknownBlocker => "a blocker is not in the problem",
            Self::PathCount => "it needs one path, not empty, for each terminal after the first",
            Self::OffBoard => "a path leaves the board",
            Self::NotStraight => "a path does not move along exactly one axis to its corner",
            Self::Terminal => "a path does not meet its terminal, but stops",
            Self::Detached => "a path is not joined to the earlier ones where it starts",
            Self::Revisit => "a path visits a cell twice",
            Self::SharedEnd => "two terminals on one block end on the same cell",
            Self::PortLayer => "a port is met on a second layer",
            Self::Solid => "a path enters a block or obstacle",
            Self::Overlap => "it overlaps another signal",
            Self::Clearance => "it is within the clearance of another signal",
            Self::Margin => "a path runs along a block within the margin",
            Self::LeadOut => "a path turns or changes layer within a port's lead-out",
            Self::Layer => "a path uses a layer that the net may not",
            Self::Waypoint => "the first path does not pass, in order, the waypoint",
            Self::Locked => "it does not have its locked paths",
            Self::Summary { count, claimed, counted } => {
                return write!(f, "the summary gives {count} {claimed}, but the paths give {counted}");
            }
        })
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(net) = &self.net {
            write!(f, "net {net:?}: ")?;
        }
        write!(f, "{}", self.rule)?;
        if let Some(other) = &self.other {
            write!(f, " (net {other:?})")?;
        }
        match self.cell {
            Some([x, y, layer]) => write!(f, " at ({x}, {y}) on layer {layer}"),
            None => Ok(()),
        }
    }
}

/// A fault's cell and the other net.
type Place = (Option<Cell>, Option<u32>);

/// The least place for each net and rule, which is the same however the work was split.
#[derive(Default)]
pub(super) struct Faults(BTreeMap<(u32, Rule), Place>);

impl Faults {
    #[cold]
    pub fn add(&mut self, net: u32, rule: Rule, cell: Option<Cell>, other: Option<u32>) {
        let place = self.0.entry((net, rule)).or_insert((cell, other));
        *place = (cell, other).min(*place);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn merge(&mut self, more: Faults) {
        for ((net, rule), (cell, other)) in more.0 {
            self.add(net, rule, cell, other);
        }
    }

    pub fn into_violations(self, problem: &Problem) -> impl Iterator<Item = Violation> {
        let id = |net: u32| problem.nets[net as usize].id.clone();
        self.0.into_iter().map(move |((net, rule), (cell, other))| Violation {
            rule,
            net: Some(id(net)),
            cell,
            other: other.map(id),
        })
    }
}
