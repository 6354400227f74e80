//! The parts of an old branch that stay while the rest of it is found anew.

use blockroute_core::Side;

use crate::geometry::polyline::heading;
use crate::geometry::rect::{Rect, clamped};
use crate::model::connection::Point;
use crate::validated::link::Attachment;

/// A branch from one of its ends as far as the border of a window.
pub struct Lead {
    pub points: Vec<Point>,
    /// The way into the window.
    pub heading: Side,
    pub attachment: Attachment,
}

impl Lead {
    /// None if the path starts in the window, or never comes to it.
    pub fn new(path: &[Point], attachment: Attachment, window: &Rect) -> Option<Self> {
        let index = path.windows(2).position(|leg| window.meets(&Rect::between(leg[0], leg[1])))?;
        let stop = [0, 1].map(|axis| clamped(path[index][axis], window.span(axis)));
        let heading = heading(path[index], stop)?;
        Some(Self { points: [&path[..=index], &[stop]].concat(), heading, attachment })
    }

    pub fn stop(&self) -> Point {
        self.points[self.points.len() - 1]
    }
}
