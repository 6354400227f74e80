//! A checked connection and its wire.

use blockroute_core::Side;

use crate::geometry::rect::{Rect, Span};
use crate::model::connection::{Connection, Point};

#[derive(Clone, Debug)]
pub struct Link {
    pub connection: Connection,
    /// The body of each end, unless that is a free point.
    pub bodies: Vec<Option<usize>>,
    /// Its wire: a line to each end after the first, in the order in which they were laid.
    pub lines: Vec<Line>,
}

/// A path from a link's first end to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The end that it leads to.
    pub end: usize,
    /// They stop at a shape's rectangle, whatever its outline, unless they are or share a locked wire's.
    pub points: Vec<Point>,
    pub docks: [Dock; 2],
}

/// How a line is attached at one of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dock {
    pub joint: Option<Joint>,
    /// Where along its side the end may lie.
    pub span: Span,
    /// Where in that span it looks best, if anywhere.
    pub ideal: Option<f64>,
}

/// Lines with the same joint may run together from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    /// A port's point and the way in which wires leave it, or a free point.
    Place(Point, Option<Side>),
    /// A port that the router places, by body and tip, and the way in which wires leave it.
    Floating(usize, usize, Side),
    /// The first end of a link with several lines, where that is no shared port.
    Hub(usize),
}

impl Link {
    pub fn is_locked(&self) -> bool {
        !self.connection.locked.is_empty()
    }

    pub fn is_routed(&self) -> bool {
        self.lines.len() + 1 == self.bodies.len()
    }

    pub fn bounds(&self) -> Rect {
        self.lines.iter().fold(Rect::NOWHERE, |hull, line| hull.joined(&Rect::around(&line.points)))
    }
}

impl Line {
    pub fn has_joint(&self, joint: Joint) -> bool {
        self.docks.iter().any(|dock| dock.joint == Some(joint))
    }

    /// Its first point (0) or its last (1).
    pub fn tip(&self, end: usize) -> Point {
        self.points[end * (self.points.len() - 1)]
    }
}
