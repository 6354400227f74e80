//! The part of the scene that one frame of a drag works on, so that its time does not grow with the diagram.

use super::scene::Scene;
use crate::geometry::rect::Rect;
use crate::tuning::{FOCUS_REACH, MOST_IN_FRAME};

impl Scene {
    /// The surroundings of the edit that is being followed.
    pub fn focus(&self) -> Rect {
        self.loose_area.grown(FOCUS_REACH * self.metrics.influence())
    }

    /// Whether an area holds too much to work through in one frame of a drag.
    pub fn is_vast(&self, area: &Rect) -> bool {
        let mut count = 0;
        let mut is_one_too_many = |_| {
            count += 1;
            count > MOST_IN_FRAME
        };
        self.body_index.any(area, &mut is_one_too_many) || self.link_index.any(area, &mut is_one_too_many)
    }

    /// Whether the work on an area keeps to the focus.
    pub fn is_out_of_focus(&self, area: &Rect) -> bool {
        !self.focus().holds(area) && self.focus().meets(area) && self.is_vast(area)
    }

    /// The part of an area that is worked on.
    pub fn in_focus(&self, area: Rect) -> Rect {
        if self.is_out_of_focus(&area) { area.clipped(&self.focus()) } else { area }
    }
}
