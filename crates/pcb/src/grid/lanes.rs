//! Exact centre lines through gaps that hold a track but miss the lattice.

use super::maps::{Lane, MOST_LANES, SHARED, TrackMap};
use super::rays::{Landing, Surroundings, landings};
use crate::design::{Design, SLACK};
use crate::geometry::{Lattice, Point, Segment};
use crate::items::{Item, NO_NET, layers_in};
use crate::model::Kind;

/// How far a lane may run on from the middle of its gap.
const MOST_RUN: f64 = 3.0;

/// The middle of the gap between two items and the direction through it, if the lattice has no line there.
fn tight_gap(
    design: &Design<'_>,
    lattice: &Lattice,
    map: &TrackMap,
    a: &Item,
    b: &Item,
) -> Option<(Point, u8)> {
    let needs = |item: &Item| Some(design.rules.clearance_to(map.profile, Kind::Track, item)? + map.radius);
    let (from_a, from_b) = (needs(a)?, needs(b)?);
    if !a.bounds.grown(from_a + from_b + 1.1 * lattice.step).meets(b.bounds) {
        return None;
    }
    let spare = a.shape.gap(&b.shape) - from_a - from_b;
    if spare < -2.0 * SLACK || spare > 1.1 * lattice.step {
        return None;
    }
    let bridge = a.shape.bridge(&b.shape);
    let across = (bridge.1 - bridge.0).unit();
    let (middle, way) =
        (bridge.0 + across * (a.shape.radius + from_a + spare / 2.0), across.left().octant() & 3);
    let at = lattice.in_steps(middle);
    let (line, spacing) = match way {
        0 => (at.y, 1.0),
        2 => (at.x, 1.0),
        _ => (if way == 1 { at.x - at.y } else { at.x + at.y }, std::f64::consts::FRAC_1_SQRT_2),
    };
    let missed_by = (line - line.round()).abs() * spacing * lattice.step;
    (missed_by + 0.002 > spare / 2.0).then_some((middle, way))
}

/// The lanes through a gap, each from one node to another.
fn lanes_through(
    design: &Design<'_>,
    lattice: &Lattice,
    map: &TrackMap,
    layer: usize,
    (middle, way): (Point, u8),
) -> Vec<(Landing, Landing)> {
    let near = Surroundings::new(
        design,
        NO_NET,
        map.profile,
        layer,
        middle,
        MOST_RUN + map.radius + 2.0 * lattice.step,
    );
    if near.room(Segment(middle, middle), map.radius) < map.radius {
        return Vec::new();
    }
    let [ahead, behind] = [way, way + 4].map(|way| {
        let leads_on = |landing: &Landing| {
            (landing.heading + 7..landing.heading + 10)
                .any(|on| map.is_open(lattice, landing.spot, on, SHARED - 1))
        };
        let open = landings(lattice, layer, middle, way, (0.0, MOST_RUN)).filter(leads_on).take(6);
        let fits = |landing: &Landing| {
            near.safe_room(Segment(landing.bend, landing.end), map.radius) >= map.radius
                && near.room(Segment(middle, landing.bend), map.radius) >= map.radius
        };
        let mut found: Vec<Landing> = Vec::new();
        for landing in open {
            if found.len() < 2
                && found.first().is_none_or(|first| {
                    first.heading != landing.heading && landing.run < first.run + 2.0 * lattice.step
                })
                && fits(&landing)
            {
                found.push(landing);
            }
        }
        found
    });
    ahead.iter().flat_map(|&a| behind.iter().flat_map(move |&b| [(a, b), (b, a)])).collect()
}

pub(super) fn add_lanes(design: &Design<'_>, lattice: &Lattice, map: &mut TrackMap) {
    use rayon::prelude::*;
    let reach = 2.0 * (map.radius + design.rules.reach) + 1.1 * lattice.step;
    let from_item = |(index, a): (usize, &Item)| {
        let centre = a.bounds.centre();
        let mut lanes = Vec::new();
        for other in design.near(
            Segment(centre, centre),
            a.bounds.size().x.max(a.bounds.size().y) / 2.0 + reach,
            a.layers,
        ) {
            if design.deadline.is_due() {
                break;
            }
            let b = &design.items[other as usize];
            if let Some(gap) =
                (other as usize > index).then(|| tight_gap(design, lattice, map, a, b)).flatten()
            {
                lanes.extend(
                    layers_in(a.layers & b.layers)
                        .flat_map(|layer| lanes_through(design, lattice, map, layer, gap)),
                );
            }
        }
        lanes
    };
    let pads = design.items.par_iter().enumerate().with_min_len(64).filter(|(_, item)| {
        !matches!(item.kind, Kind::Edge | Kind::Track) && !design.deadline.monitor.poll()
    });
    let found: Vec<(Landing, Landing)> = pads.flat_map_iter(from_item).collect();
    for (from, to) in found.into_iter().take(MOST_LANES) {
        let (cell, points) =
            (&mut map.cells[lattice.index(from.spot)], [from.end, from.bend, to.bend, to.end]);
        let intrusion = |ends: &[Point]| {
            design.margins.intrusion(1 << to.spot.layer, Segment(ends[0], ends[1]), map.radius)
        };
        let intrusion = points.windows(2).map(intrusion).sum::<f64>() as f32;
        map.lanes.push(Lane { to: to.spot, points, intrusion, next: cell.lane() });
        cell.set_lane(map.lanes.len() as u32);
    }
}
