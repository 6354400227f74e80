//! Passages: exact centre lines through gaps that hold a track but miss the lattice.

use super::maps::{MOST_PASSAGES, Passage, SHARED, TrackMap};
use super::rays::{Landing, Surroundings, landings};
use crate::geometry::{Lattice, Point, Segment};
use crate::items::{Item, NO_NET, layers_in};
use crate::model::Kind;
use crate::tuning;
use crate::validated::Design;

/// The middle of the gap between two items and the direction through it, if the lattice has no line there.
fn tight_gap(
    design: &Design<'_>,
    lattice: &Lattice,
    map: &TrackMap,
    a: &Item,
    b: &Item,
) -> Option<(Point, u8)> {
    let needs = |item: &Item| Some(design.rules.clearance_to(map.rule_set, Kind::Track, item)? + map.radius);
    let (from_a, from_b) = (needs(a)?, needs(b)?);
    if !a.bounds.grown(from_a + from_b + tuning::TIGHT_GAP * lattice.step).meets(b.bounds) {
        return None;
    }
    let spare = a.shape.gap(&b.shape) - from_a - from_b;
    if spare < -2.0 * tuning::SLACK || spare > tuning::TIGHT_GAP * lattice.step {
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
    (missed_by + 2.0 * tuning::ROUNDING > spare / 2.0).then_some((middle, way))
}

/// The passages through a gap, each from one node to another.
fn passages_through(
    design: &Design<'_>,
    lattice: &Lattice,
    map: &TrackMap,
    layer: usize,
    (middle, way): (Point, u8),
) -> Vec<(Landing, Landing)> {
    let near = Surroundings::new(
        design,
        NO_NET,
        map.rule_set,
        layer,
        middle,
        tuning::PASSAGE_RUN + map.radius + 2.0 * lattice.step,
    );
    if near.room(Segment(middle, middle), map.radius) < map.radius {
        return Vec::new();
    }
    let [ahead, behind] = [way, way + 4].map(|way| {
        let leads_on = |landing: &Landing| {
            (landing.heading + 7..landing.heading + 10)
                .any(|on| map.is_open(lattice, landing.spot, on, SHARED - 1))
        };
        let open = landings(lattice, layer, middle, way, (0.0, tuning::PASSAGE_RUN))
            .filter(leads_on)
            .take(tuning::NEAR_LANDINGS);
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

pub(super) fn add_passages(design: &Design<'_>, lattice: &Lattice, map: &mut TrackMap) {
    use rayon::prelude::*;
    let reach = 2.0 * (map.radius + design.rules.reach) + tuning::TIGHT_GAP * lattice.step;
    let from_item = |(index, a): (usize, &Item)| {
        let centre = a.bounds.centre();
        let mut passages = Vec::new();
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
                passages.extend(
                    layers_in(a.layers & b.layers)
                        .flat_map(|layer| passages_through(design, lattice, map, layer, gap)),
                );
            }
        }
        passages
    };
    let pads = design.items.par_iter().enumerate().with_min_len(64).filter(|(_, item)| {
        !matches!(item.kind, Kind::Edge | Kind::Track) && !design.deadline.monitor.poll()
    });
    let found: Vec<(Landing, Landing)> = pads.flat_map_iter(from_item).collect();
    for (from, to) in found.into_iter().take(MOST_PASSAGES) {
        let (cell, points) =
            (&mut map.cells[lattice.index(from.spot)], [from.end, from.bend, to.bend, to.end]);
        let intrusion = |ends: &[Point]| {
            design.margins.intrusion(1 << to.spot.layer, Segment(ends[0], ends[1]), map.radius)
        };
        let intrusion = points.windows(2).map(intrusion).sum::<f64>() as f32;
        map.passages.push(Passage { to: to.spot, points, intrusion, next: cell.passage() });
        cell.set_passage(map.passages.len() as u32);
    }
}
