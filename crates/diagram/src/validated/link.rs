//! A checked connection and its wire.

use blockroute_core::Side;

use crate::geometry::rect::{Rect, Span};
use crate::model::connection::{Connection, Point};

#[derive(Clone, Debug)]
pub struct Link {
    pub connection: Connection,
    /// The body of each end, unless that is a free point.
    pub bodies: Vec<Option<usize>>,
    /// Its wire: a branch to each end after the first, in the order in which they were laid.
    pub branches: Vec<Branch>,
}

/// A path from a link's first end to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// The end that it leads to.
    pub end: usize,
    /// They stop at a shape's rectangle, whatever its outline, unless they are or share a locked wire's.
    pub points: Vec<Point>,
    pub attachments: [Attachment; 2],
}

/// How a branch is attached at one of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub joint: Option<Joint>,
    /// Where along its side the end may lie.
    pub span: Span,
    /// Where in that span it looks best, if anywhere.
    pub ideal: Option<f64>,
    /// Whether that place is a diamond's corner, beside which an end would lie on a slope.
    pub is_corner: bool,
    /// The price of ending on this side.
    pub toll: f64,
}

impl Attachment {
    /// One that cannot move along its side.
    pub fn at(along: f64, joint: Option<Joint>) -> Self {
        Self { joint, span: [along; 2], ideal: None, is_corner: false, toll: 0.0 }
    }
}

/// Branches with the same joint may run together from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    /// A port's point and the way in which wires leave it, or a free point.
    Place(Point, Option<Side>),
    /// A port that the router places, by body and tip, and the way in which wires leave it.
    Floating(usize, usize, Side),
    /// The first end of a link with several branches, where that is no shared port.
    Hub(usize),
}

impl Link {
    pub fn is_locked(&self) -> bool {
        !self.connection.locked.is_empty()
    }

    pub fn is_routed(&self) -> bool {
        self.branches.len() + 1 == self.bodies.len()
    }

    pub fn bounds(&self) -> Rect {
        self.branches.iter().fold(Rect::NOWHERE, |hull, branch| hull.joined(&Rect::around(&branch.points)))
    }
}

impl Branch {
    pub fn has_joint(&self, joint: Joint) -> bool {
        self.attachments.iter().any(|attachment| attachment.joint == Some(joint))
    }

    /// Its first point (0) or its last (1).
    pub fn tip(&self, end: usize) -> Point {
        self.points[end * (self.points.len() - 1)]
    }
}
