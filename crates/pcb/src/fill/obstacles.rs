//! What a plane's fill keeps away from.

use std::borrow::Cow;

use crate::geometry::{Point, Rect, Segment, Shape};
use crate::items::{Item, Source};
use crate::model::{Plane, Pour};
use crate::resolver::{Query, Relation, Relief, Resolver, Subject};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It cuts the fill and its spokes.
    Barrier,
    /// A pad of the plane's net, whose gap spokes cross.
    Relief,
    /// The outline of another net's plane that may be filled first. That fill may leave room in it.
    Rival,
    /// The outline of a higher plane of the same net, which is in charge within it.
    Ceded,
}

pub(super) struct Obstacle<'a> {
    pub shape: Cow<'a, Shape>,
    pub distance: f64,
    pub role: Role,
    /// With that distance.
    pub bounds: Rect,
    /// The pad, if it is a relief.
    pub pad: Option<usize>,
}

impl<'a> Obstacle<'a> {
    fn new(shape: Cow<'a, Shape>, distance: f64, role: Role) -> Self {
        Self { bounds: shape.bounds().grown(distance), shape, distance, role, pad: None }
    }
}

/// The radius, up to `most`, of the widest fill along a line that some obstacles leave room for.
pub(super) fn room<'a>(obstacles: impl Iterator<Item = &'a Obstacle<'a>>, line: Segment, most: f64) -> f64 {
    let bounds = line.bounds();
    obstacles.fold(most, |room, it| {
        if it.bounds.meets(bounds.grown(room.max(0.0))) {
            room.min(it.shape.distance(line) - it.distance)
        } else {
            room
        }
    })
}

/// A point of a disc at which `room` is at least `needed`. No point is missed that has `grain` more.
pub(super) fn find_room(
    room: impl Fn(Point) -> f64,
    disc: (Point, f64),
    needed: f64,
    grain: f64,
) -> Option<Point> {
    let mut squares = std::collections::VecDeque::from([disc]);
    while let Some((centre, half)) = squares.pop_front() {
        let (corner, out) = (half * std::f64::consts::SQRT_2, centre.distance(disc.0));
        if out > disc.1 + corner {
            continue;
        }
        let found = room(centre);
        if found >= needed && out <= disc.1 {
            return Some(centre);
        }
        if found + corner >= needed && corner > grain {
            let quarter = |(x, y): (f64, f64)| (centre + Point::new(x, y) * (half / 2.0), half / 2.0);
            squares.extend([(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(quarter));
        }
    }
    None
}

/// Whether a plane may be filled before another. Where the tool does not say, the smaller is.
fn may_precede(plane: &Plane, other: &Plane) -> bool {
    match plane.pour.zip(other.pour) {
        Some((own, theirs)) => own.priority >= theirs.priority,
        None => plane.shape.area() <= other.shape.area(),
    }
}

/// The obstacles of a plane within a box, with some edges of its outline, and how it joins each pad of its net.
pub(super) fn obstacles_of<'a>(
    rules: &Resolver<'a>,
    (index, pour): (usize, &Pour),
    (bounds, edges): (Rect, &[Segment]),
    items: impl Iterator<Item = &'a Item>,
) -> (Vec<Obstacle<'a>>, Vec<(&'a Item, Relief)>) {
    let (board, plane, own) = (rules.board, &rules.board.planes[index], Subject::plane(rules.board, index));
    // A pour that is only assumed keeps its clearance from everything.
    let least = if plane.pour.is_some() { 0.0 } else { pour.clearance };
    let distance =
        |other: &Subject<'_>, relation| rules.distance(Query::between(&own, other, plane.layer, relation));
    let rim =
        |edge: Segment| Obstacle::new(Cow::Owned(Shape::path([edge.0, edge.1], 0.0)), 0.0, Role::Barrier);
    let (mut found, mut pads): (Vec<_>, _) = (edges.iter().copied().map(rim).collect(), Vec::new());
    let near = bounds.grown(rules.reach);
    for item in items.filter(|item| item.layers & own.layers != 0 && item.bounds.meets(near)) {
        let (other, relation) = (Subject::of(item), Relation::between(board, &own, item));
        let mut add = |distance, role| {
            let pad =
                if let (Source::Pad(pad), Role::Relief) = (item.source, role) { Some(pad) } else { None };
            found.push(Obstacle { pad, ..Obstacle::new(Cow::Borrowed(&item.shape), distance, role) });
        };
        distance(&other, relation).into_iter().for_each(|distance| add(distance.max(least), Role::Barrier));
        if item.is_pad() && item.net == own.net {
            let relief = rules.relief(&own, pour, &other);
            match relief {
                Relief::Apart(distance) => add(distance, Role::Barrier),
                Relief::Thermal { gap, .. } => add(gap, Role::Relief),
                Relief::Solid => {}
            }
            pads.push((item, relief));
        }
    }
    for (place, other) in board.planes.iter().enumerate().filter(|(_, other)| other.layer == plane.layer) {
        if !may_precede(other, plane) || !other.shape.bounds().meets(near) {
            continue;
        }
        let shape = Cow::Borrowed(&other.shape);
        if other.net != plane.net {
            let apart =
                distance(&Subject::plane(board, place), Relation::Strangers).filter(|_| other.pour.is_some());
            found.push(Obstacle::new(shape, apart.unwrap_or(0.0).max(least), Role::Rival));
        } else if other.pour.is_some_and(|theirs| theirs.priority > pour.priority) {
            found.push(Obstacle::new(shape, 0.0, Role::Ceded));
        }
    }
    (found, pads)
}
