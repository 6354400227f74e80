//! A checked connection and its wire.

use blockroute_core::Side;

use crate::geometry::rect::{ANYWHERE, Rect, Span, clamped, greater};
use crate::model::connection::{Connection, LabelSize, Point};
use crate::tuning::{FONT_SIZE, LETTER_WIDTH, LINE_HEIGHT};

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
    /// Where it reads as its side's own, and not as an end by a corner.
    pub clear: Span,
    /// Where in that span it looks best, if anywhere.
    pub ideal: Option<f64>,
    /// The price of ending anywhere else, besides that of the distance.
    pub miss: f64,
    /// Whether that place is a diamond's corner, beside which an end would lie on a slope.
    pub is_corner: bool,
    /// The price of ending on this side.
    pub toll: f64,
}

impl Attachment {
    /// One that cannot move along its side.
    pub fn at(along: f64, joint: Option<Joint>) -> Self {
        Self { joint, span: [along; 2], clear: ANYWHERE, ideal: None, miss: 0.0, is_corner: false, toll: 0.0 }
    }

    /// Whether it may lie anywhere on a side.
    pub fn is_free(&self) -> bool {
        self.clear != ANYWHERE && self.span[0] < self.span[1]
    }

    /// The part of its span that is clear, or else nearest to that.
    pub fn best_span(&self) -> Span {
        self.clear.map(|end| clamped(end, self.span))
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

    /// The labels to place: those given, or else one for its text.
    pub fn labels(&self, spacing: f64) -> Vec<LabelSize> {
        let Connection { labels, text, .. } = &self.connection;
        let Some(text) = text.as_deref().filter(|text| labels.is_empty() && !text.is_empty()) else {
            return labels.clone();
        };
        let (mut widest, mut width, mut lines) = (0.0, 0.0, 1.0);
        for letter in text.chars() {
            // Scripts from here on are mostly as wide as they are high.
            width += if letter > '\u{10ff}' { 1.0 } else { LETTER_WIDTH };
            (width, lines) = if letter == '\n' { (0.0, lines + 1.0) } else { (width, lines) };
            widest = greater(widest, width);
        }
        vec![LabelSize::new(widest * FONT_SIZE * spacing, lines * LINE_HEIGHT * FONT_SIZE * spacing)]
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
