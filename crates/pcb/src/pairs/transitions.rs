//! The ways in which a pair changes layer together.

use super::course::{Both, Course};
use super::runs::{Frame, Pose};
use crate::geometry::Point;
use crate::grid::Piece;
use crate::tuning;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transition {
    /// Two vias side by side.
    Onward,
    /// The same, and back under the way it came.
    Back,
    /// Two vias in line, on the left or else the right, between which the tracks change sides.
    Twist(bool),
}

impl Transition {
    pub const ALL: [Self; 4] = [Self::Onward, Self::Back, Self::Twist(true), Self::Twist(false)];
}

/// What vias need, from centre to centre.
#[derive(Clone, Copy)]
pub(super) struct ViaRoom {
    pub radii: [f64; 2],
    pub to_via: f64,
    to_track: f64,
}

impl ViaRoom {
    pub fn new(course: &Course<'_>) -> Option<Self> {
        let (rules, radii, [a, b]) = (course.grid.design.rules, course.via_radii()?, course.pair.nets);
        let (radius, via) = (radii[0].max(radii[1]), Piece::via(a, Point::default(), radii[0]));
        let keep = |form| via.keep_for(rules, form).foreign.unwrap_or(0.0) + 2.0 * tuning::ROUNDING;
        let other = rules.rule_set_of(b);
        let tracks = course.pair.radii.iter().enumerate();
        let to_track =
            tracks.map(|(layer, own)| own + keep(rules.track_form(other, layer))).fold(0.0, f64::max);
        Some(Self {
            radii,
            to_via: 2.0 * radius + keep(rules.via_form(other, 0)),
            to_track: radius + to_track,
        })
    }
}

/// A transition at its place.
pub(super) struct Crossing {
    pub to: Pose,
    /// For each net, the corners from the old layer to the via, and from there on.
    paths: [[[Point; 3]; 2]; 2],
}

impl Crossing {
    pub fn new(
        course: &Course<'_>,
        frame: Frame,
        room: ViaRoom,
        from: Pose,
        (kind, layer): (Transition, u8),
    ) -> Self {
        let [old, new] = [from.layer, layer].map(|layer| course.pair.offsets[usize::from(layer)]);
        let (origin, ahead) = (frame.point(from), Point::heading(from.heading));
        let at = |along: f64, aside: f64| origin + ahead * along + ahead.left() * aside;
        let (near, far) = (old.min(new), old.max(new));
        let wide = match kind {
            Transition::Twist(_) => room.to_track - near,
            _ => (room.to_via / 2.0).max(room.to_track - near),
        }
        .max(far);
        // Where the first via stands, and the second of a twist.
        let first = far / 2.0 + wide - near;
        let second = first + room.to_via.max(std::f64::consts::SQRT_2 * room.to_track).max(2.0 * far);
        let length = match kind {
            Transition::Onward => 2.0 * first,
            Transition::Back => 0.0,
            Transition::Twist(_) => first + second,
        };
        let steps = (length / frame.stride(from.heading)).ceil();
        let (end, to) = (steps * frame.stride(from.heading), Pose { layer, ..from.ahead(steps as i16) });
        let paths = [0, 1].map(|member| {
            let side = from.side(member);
            let (via, via_side, exit_side) = match kind {
                Transition::Twist(is_left) if is_left == (side > 0.0) => (first, side, -side),
                Transition::Twist(_) => (second, -side, -side),
                _ => (first, side, side),
            };
            let (lateral, onward) = (via_side * wide, if kind == Transition::Back { -1.0 } else { 1.0 });
            let (entry, exit) = (side * old, exit_side * new);
            [
                [at(old / 2.0, entry), at(via - (lateral - entry).abs(), entry), at(via, lateral)],
                [
                    at(via, lateral),
                    at(via + onward * (lateral - exit).abs(), exit),
                    at(end - onward * new / 2.0, exit),
                ],
            ]
        });
        let to = match kind {
            Transition::Onward => to,
            Transition::Back => to.reversed(),
            Transition::Twist(_) => Pose { is_left: !to.is_left, ..to },
        };
        Self { to, paths }
    }

    pub fn vias(&self, course: &Course<'_>, room: ViaRoom) -> [Piece; 2] {
        [0, 1]
            .map(|member| Piece::via(course.pair.nets[member], self.paths[member][0][2], room.radii[member]))
    }

    pub fn pieces(&self, course: &Course<'_>, room: ViaRoom, from: Pose) -> Both {
        [0, 1].map(|member| {
            let mut pieces = vec![self.vias(course, room)[member]];
            for (path, layer) in self.paths[member].iter().zip([from.layer, self.to.layer]) {
                pieces.extend(course.tracks(member, layer.into(), path));
            }
            pieces
        })
    }
}
