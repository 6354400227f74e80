//! Passages: exact centre lines through gaps that hold a track but miss the lattice.

use rayon::prelude::*;

use super::rays::{Landing, Surroundings, landings};
use super::tracks::Passage;
use crate::geometry::{Lattice, Point, STEPS, Segment, Spot};
use crate::items::{Item, NO_NET, layers_in};
use crate::model::Kind;
use crate::tuning;
use crate::validated::{Design, Form};

/// The middle of a gap, the direction through it, and the radius of the track that it holds.
type Gap = (Point, u8, f64);

/// The gap between two items, if the lattice has no line there or if it holds only a neck of at least `least`.
fn tight_gap(
    design: &Design<'_>,
    lattice: &Lattice,
    (form, full, least): (Form, f64, f64),
    a: &Item,
    b: &Item,
) -> Option<Gap> {
    let needs = |item: &Item| Some(design.keep(form, item).foreign? + full);
    let (from_a, from_b) = (needs(a)?, needs(b)?);
    if !a.bounds.grown(from_a + from_b + tuning::TIGHT_GAP * lattice.step).meets(b.bounds) {
        return None;
    }
    let spare = a.shape.gap(&b.shape) - from_a - from_b;
    if spare < 2.0 * (least - full - tuning::SLACK) || spare > tuning::TIGHT_GAP * lattice.step {
        return None;
    }
    let bridge = a.shape.bridge(&b.shape);
    let across = (bridge.1 - bridge.0).unit();
    let (middle, way) =
        (bridge.0 + across * (a.shape.radius + from_a + spare / 2.0), across.left().octant() & 3);
    if spare < -2.0 * tuning::SLACK {
        return Some((middle, way, least));
    }
    let at = lattice.in_steps(middle);
    let (line, spacing) = match way {
        0 => (at.y, 1.0),
        2 => (at.x, 1.0),
        _ => (if way == 1 { at.x - at.y } else { at.x + at.y }, std::f64::consts::FRAC_1_SQRT_2),
    };
    let missed_by = (line - line.round()).abs() * spacing * lattice.step;
    (missed_by + 2.0 * lattice.spare > spare / 2.0).then_some((middle, way, full))
}

/// The passages through a gap, each from one node to another.
fn passages_through(
    design: &Design<'_>,
    lattice: &Lattice,
    rule_set: usize,
    layer: usize,
    (middle, way, radius): Gap,
) -> Vec<(Landing, Landing, f64)> {
    let full = design.rules.rule_sets[rule_set].radii[layer];
    let near = Surroundings::new(
        design,
        NO_NET,
        rule_set,
        layer,
        middle,
        tuning::PASSAGE_RUN + full + 3.0 * lattice.step,
    );
    if near.room(Segment(middle, middle), radius) < radius {
        return Vec::new();
    }
    let [ahead, behind] = [way, way + 4].map(|way| {
        let leads_on = |landing: &Landing| {
            let is_free = |to: Point| near.safe_room(Segment(landing.end, to), full) >= full;
            let steps = [0, 1, 7].into_iter().map(|turn| STEPS[usize::from((landing.heading + turn) & 7)]);
            is_free(landing.end)
                && steps
                    .map(|(x, y)| landing.end + Point::new(x.into(), y.into()) * lattice.step)
                    .any(is_free)
        };
        let open = landings(lattice, layer, middle, way, (0.0, tuning::PASSAGE_RUN))
            .filter(leads_on)
            .take(tuning::NEAR_LANDINGS);
        let fits = |landing: &Landing| {
            near.safe_room(Segment(landing.bend, landing.end), radius) >= radius
                && near.room(Segment(middle, landing.bend), radius) >= radius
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
    ahead.iter().flat_map(|&a| behind.iter().flat_map(move |&b| [(a, b, radius), (b, a, radius)])).collect()
}

/// The passages through the gaps that hold a full track, or else `only_necks`, each with the node at which it starts.
pub(super) fn find_passages(
    design: &Design<'_>,
    lattice: &Lattice,
    rule_set: usize,
    only_necks: bool,
) -> Vec<(Spot, Passage)> {
    let (rules, own) = (design.rules, &design.rules.rule_sets[rule_set]);
    let reach = 2.0 * (own.radii.iter().copied().fold(0.0, f64::max) + rules.reach)
        + tuning::TIGHT_GAP * lattice.step;
    let from_item = |(index, a): (usize, &Item)| {
        let centre = a.bounds.centre();
        let mut passages = Vec::new();
        let near = design.near(
            Segment(centre, centre),
            a.bounds.size().x.max(a.bounds.size().y) / 2.0 + reach,
            a.layers,
        );
        for other in
            near.into_iter().filter(|&other| other as usize > index).take_while(|_| !design.deadline.is_due())
        {
            let b = &design.items[other as usize];
            for layers in rules.resolver.layer_groups.iter().map(|group| group & a.layers & b.layers) {
                let Some(first) = layers_in(layers).next() else { continue };
                let (form, full) = (rules.track_form(own, first), own.radii[first]);
                let least = if only_necks { own.least_radii[first] } else { full };
                let Some(gap) = tight_gap(design, lattice, (form, full, least), a, b)
                    .filter(|gap| !only_necks || gap.2 < full)
                else {
                    continue;
                };
                let is_allowed = |(from, to, radius): &(Landing, Landing, f64)| {
                    let points = [from.end, from.bend, to.bend, to.end];
                    points.windows(2).all(|ends| rules.permits_line(form, Segment(ends[0], ends[1]), *radius))
                };
                let found = layers_in(layers)
                    .flat_map(|layer| passages_through(design, lattice, rule_set, layer, gap));
                passages.extend(found.filter(is_allowed));
            }
        }
        passages
    };
    let pads = design.items.par_iter().enumerate().with_min_len(64).filter(|(_, item)| {
        !matches!(item.kind, Kind::Edge | Kind::Track) && !design.deadline.monitor.poll()
    });
    let passage = |(from, to, radius): (Landing, Landing, f64)| {
        let points = [from.end, from.bend, to.bend, to.end];
        let intrusion =
            |ends: &[Point]| design.margins.intrusion(1 << to.spot.layer, Segment(ends[0], ends[1]), radius);
        let intrusion = points.windows(2).map(intrusion).sum::<f64>() as f32;
        (from.spot, Passage { to: to.spot, points, radius, intrusion })
    };
    pads.flat_map_iter(from_item).map(passage).collect()
}
