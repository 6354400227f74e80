//! Ways from a point off the lattice onto it: straight, then one jog at 45 degrees.

use crate::geometry::{Lattice, Point, STEPS, Segment, Spot};
use crate::items::Item;
use crate::tuning;
use crate::validated::Design;

/// A node beside a ray.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub spot: Spot,
    /// How far along the ray the jog starts.
    pub run: f64,
    pub bend: Point,
    pub end: Point,
    /// The direction in which the node is reached.
    pub heading: u8,
}

/// The nodes on both sides of a ray, in order, whose jogs start between `near` and `far`.
pub(super) fn landings(
    lattice: &Lattice,
    layer: usize,
    origin: Point,
    way: u8,
    (near, far): (f64, f64),
) -> impl Iterator<Item = Landing> {
    let (unit, (across, up)) = (Point::heading(way), STEPS[usize::from(way)]);
    let start = lattice.in_steps(origin + unit * near);
    let count = ((far - near) / lattice.step).min(tuning::MOST_RAY_STEPS) as i32 + 3;
    let pair = move |index: i32| {
        if across == 0 {
            let (x, y) = (start.x as i32, start.y as i32 + index * up);
            return [(x, y), (x + 1, y)];
        }
        let x = start.x as i32 + index * across;
        let y = (start.y + (f64::from(x) - start.x) * f64::from(across * up)) as i32;
        [(x, y), (x, y + 1)]
    };
    (0..count).flat_map(pair).filter_map(move |(x, y)| {
        let spot = lattice.spot(x, y, layer)?;
        let end = lattice.point(spot);
        let side = unit.cross(end - origin);
        let run = unit.dot(end - origin) - side.abs();
        let heading = if side.abs() < 1e-7 { way } else { (way + if side > 0.0 { 1 } else { 7 }) & 7 };
        (near <= run && run <= far).then_some(Landing { spot, run, bend: origin + unit * run, end, heading })
    })
}

/// The fixed things round one place, each with the distance that a track keeps from it.
pub(super) struct Surroundings<'a>(Vec<(&'a Item, f64)>);

impl<'a> Surroundings<'a> {
    pub fn new(
        design: &'a Design<'_>,
        net: u32,
        rule_set: usize,
        layer: usize,
        at: Point,
        reach: f64,
    ) -> Self {
        let form = design.rules.track_form(&design.rules.rule_sets[rule_set], layer);
        let near = design.near(Segment(at, at), reach + design.rules.reach, 1 << layer);
        let items = near.into_iter().map(|id| &design.items[id as usize]);
        Self(items.filter_map(|item| Some((item, design.distance_to(net, form, item)?))).collect())
    }

    /// The largest radius, up to `most`, of a track along a line that the board's own geometry chose.
    pub fn room(&self, segment: Segment, most: f64) -> f64 {
        let bounds = segment.bounds();
        self.0.iter().fold(most, |room, (item, distance)| {
            if !item.bounds.meets(bounds.grown(room + distance)) {
                return room;
            }
            room.min(item.shape.distance(segment) - (distance - tuning::SLACK).max(tuning::SLACK))
        })
    }

    /// Each thing with the width of the widest track that it leaves room for along a line.
    pub fn widths(&self, segment: Segment) -> impl Iterator<Item = (&'a Item, f64)> {
        self.0.iter().map(move |&(item, distance)| {
            (item, 2.0 * (item.shape.distance(segment) - distance - tuning::ROUNDING))
        })
    }

    /// The [`room`](Self::room) along a line that the lattice chose, which has no reason to fit exactly.
    pub fn safe_room(&self, segment: Segment, most: f64) -> f64 {
        const SPARE: f64 = tuning::ROUNDING + tuning::SLACK;
        let room = self.room(segment, most + SPARE);
        if room == most + SPARE { most } else { room - SPARE }
    }
}
