//! How a plane joins a pad.

use super::lookup::Resolver;
use super::subject::{Query, Relation, Subject};
use crate::model::{Constraint, Joint, Kind, Pour, Thing};

#[derive(Clone, Copy)]
pub(crate) enum Relief {
    /// The plane keeps away by this much.
    Apart(f64),
    Solid,
    Thermal {
        gap: f64,
        spoke: f64,
        /// The spokes that the pad needs, if it has any.
        needed: usize,
    },
}

impl Resolver<'_> {
    /// How a plane with some pour joins a pad of its net.
    pub(crate) fn relief(&self, plane: &Subject<'_>, pour: &Pour, pad: &Subject<'_>) -> Relief {
        if matches!(pad.thing, Thing::Pad(pad) if self.board.pads[pad].is_drawing) {
            return Relief::Solid;
        }
        let query = Query::between(plane, pad, plane.layers.trailing_zeros() as usize, Relation::Same);
        match self
            .find(Constraint::Joint, query, |rule| rule.joint, None, |first, _| first)
            .unwrap_or(pour.joint)
        {
            Joint::None => Relief::Apart(pour.clearance),
            Joint::Solid => Relief::Solid,
            Joint::ThermalIfDrilled if pad.kind != Kind::ThroughPad => Relief::Solid,
            Joint::Thermal | Joint::ThermalIfDrilled => {
                let spoke = self.range_of(Constraint::SpokeWidth, query);
                Relief::Thermal {
                    gap: self.least(Constraint::ReliefGap, query, Some(pour.gap)).unwrap_or(0.0).max(0.0),
                    spoke: spoke.best.or(spoke.least).map_or(pour.spoke, |width| width.max(pour.neck)),
                    needed: self.least(Constraint::Spokes, query, None).unwrap_or(0.0) as usize,
                }
            }
        }
    }
}
