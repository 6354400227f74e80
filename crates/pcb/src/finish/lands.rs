//! A pad as the track that starts in it sees it, and how cleanly that track leaves.

use crate::geometry::{Point, Shape};
use crate::tuning;

/// The box round a pad.
#[derive(Clone, Copy)]
pub(super) struct Land {
    /// Where the track starts.
    at: Point,
    axis: Point,
    /// From there to each side, anticlockwise from the axis.
    reaches: [f64; 4],
    /// A round pad has no sides, and no track is square to those of one at an odd angle.
    has_sides: bool,
}

impl Land {
    pub fn new(pad: &Shape, at: Point) -> Self {
        let axis = Point::heading(pad.axis().octant());
        let has_sides = pad.points.len() > 1 && axis.dot(pad.axis()) > tuning::SQUARE_ENOUGH;
        let land = Self { at, axis, reaches: [0.0; 4], has_sides };
        Self { reaches: land.normals().map(|way| pad.extent(at, way)), ..land }
    }

    fn normals(&self) -> [Point; 4] {
        [self.axis, self.axis.left(), self.axis * -1.0, self.axis.left() * -1.0]
    }

    /// How far a point lies beyond each side.
    fn beyond(&self, point: Point) -> [f64; 4] {
        let (along, across) = (self.axis.dot(point - self.at), self.axis.cross(point - self.at));
        let [a, b, c, d] = self.reaches;
        [along - a, across - b, -along - c, -across - d]
    }

    pub fn holds(&self, point: Point) -> bool {
        if self.has_sides {
            self.beyond(point).iter().all(|&distance| distance <= 0.0)
        } else {
            self.reaches.iter().all(|&reach| point.distance(self.at) <= reach)
        }
    }

    /// The first places at which a track that leaves square to a side may turn.
    pub fn bends(&self, radius: f64) -> impl Iterator<Item = Point> {
        let bend = move |(way, reach): (Point, f64)| self.at + way * (reach + radius + tuning::ROUNDING);
        self.normals().into_iter().zip(self.reaches).map(bend).filter(|_| self.has_sides)
    }

    /// How badly a track along some points leaves: 0 if it does so square to a side and turns only clear of
    /// the pad, and about 1 if it leaves wedges in which etchant stays and by which solder pulls the part askew.
    pub fn blemish(&self, mut points: impl Iterator<Item = Point>, radius: f64) -> f64 {
        let mut inside = self.at;
        let outside = loop {
            match points.next() {
                Some(point) if self.holds(point) => inside = point,
                Some(point) => break point,
                None => return 0.0,
            }
        };
        let way = (outside - inside).unit();
        if !self.has_sides {
            return if way.cross(inside - self.at).abs() > self.reaches[0] / 3.0 { 0.5 } else { 0.0 };
        }
        let (from, to) = (self.beyond(inside), self.beyond(outside));
        let share = |side: usize| if to[side] > 0.0 { from[side] / (from[side] - to[side]) } else { 2.0 };
        let side = (1..4).fold(0, |first, side| if share(side) < share(first) { side } else { first });
        let to_corner = |next: usize| -(from[next] + (to[next] - from[next]) * share(side));
        let (left, right, normal) = ((side + 1) & 3, (side + 3) & 3, self.normals()[side]);
        let to_corner = to_corner(left).min(to_corner(right));
        if way.dot(normal) < tuning::SQUARE_ENOUGH {
            // Through a corner, the angles on both sides are blunt.
            return if to_corner < radius { 0.6 } else { 1.0 };
        }
        let overhangs =
            to_corner + tuning::ROUNDING < radius.min(self.reaches[left]).min(self.reaches[right]);
        let turns_early = points.next().is_some_and(|next| {
            to[side] < if (next - outside).unit().dot(normal) > 0.5 { radius } else { 2.0 * radius }
        });
        0.5 * f64::from(u8::from(overhangs) + u8::from(turns_early))
    }
}
