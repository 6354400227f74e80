//! What the check of a drawing finds.

use std::fmt;

use serde::Serialize;

use crate::model::connection::Point;

/// A drawing's faults and its figures. Fallbacks are neither judged nor counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Empty for a legal drawing.
    pub violations: Vec<Violation>,
    /// The length of all wires, with a shared stretch counted once.
    pub length: f64,
    /// The points at which a wire turns.
    pub bends: u64,
    /// The points at which wires cross that are not joined through ports.
    pub crossings: u64,
    /// The length, and each bend and crossing at its price in the rules.
    pub cost: f64,
}

impl Report {
    /// Whether no rule is broken.
    pub fn is_legal(&self) -> bool {
        self.violations.is_empty()
    }

    pub(super) fn add(&mut self, rule: Rule, connection: &str, other: Option<&str>, point: Option<Point>) {
        let (connection, other) = (connection.to_owned(), other.map(str::to_owned));
        self.violations.push(Violation { rule, connection, other, point });
    }
}

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// The id of the connection that breaks it.
    pub connection: String,
    /// The id of the shape or the other connection that is involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    /// Where to look.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
}

/// What must hold of a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// Each connection stands once, as a wire or as unrouted, and nothing else does.
    Listing,
    /// A wire has an orthogonal path for each end after the first.
    Path,
    /// A locked wire is as it was drawn.
    Lock,
    /// A path starts and stops at its ends.
    End,
    /// A path passes its waypoints in order.
    Waypoint,
    /// A wire stays out of the shapes that are closed to it.
    Shape,
    /// Wires lie on each other only where they may share.
    Overlap,
    /// No wire turns on another.
    Touch,
    /// Wires cross only where the rules let them.
    Crossing,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match self.rule {
            Rule::Listing => "is unknown, missing or listed twice",
            Rule::Path => "needs one orthogonal path for each end after the first",
            Rule::Lock => "differs from its locked paths",
            Rule::End => "misses its end",
            Rule::Waypoint => "misses its waypoint",
            Rule::Shape => "enters the shape",
            Rule::Overlap => "lies on",
            Rule::Touch => "touches",
            Rule::Crossing => "crosses",
        };
        write!(f, "connection {:?} {fault}", self.connection)?;
        if let Some(other) = &self.other {
            write!(f, " {other:?}")?;
        }
        self.point.map_or(Ok(()), |[x, y]| write!(f, " at ({x}, {y})"))
    }
}
