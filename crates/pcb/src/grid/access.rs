//! Access points: exact ways from a terminal onto the lattice.
//!
//! They come in levels, and a terminal gets the next only when it has trouble: first along a pad's axis,
//! then in every direction and further out, then narrower than they need be for the fixed things alone.

use super::claims::owner_of;
use super::ledger::Ledger;
use super::rays::{Surroundings, landings};
use super::tracks::TrackMap;
use super::vias::ViaMap;
use crate::geometry::{Lattice, Point, Segment, Spot};
use crate::items::{Item, layers_in};
use crate::tuning;
use crate::validated::{Design, Terminal};

pub(crate) const ACCESS_LEVELS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AccessId {
    pub terminal: u32,
    pub level: u8,
    pub index: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct AccessPoint {
    pub spot: Spot,
    /// The start, the bend and the node.
    pub points: [Point; 3],
    pub radius: f64,
    /// The direction in which the node is reached, or 8 if a track may go on in any.
    pub heading: u8,
    /// Whether it stays within its terminal's copper, where no other net comes.
    pub is_inside: bool,
    /// The pad, segment or via that it starts on.
    pub item: u32,
    /// How much of it lies in margins.
    pub intrusion: f32,
}

impl AccessPoint {
    fn new(spot: Spot, points: [Point; 3], radius: f64, heading: u8) -> Self {
        Self { spot, points, radius, heading, is_inside: false, item: 0, intrusion: 0.0 }
    }

    fn segments(&self) -> impl Iterator<Item = Segment> {
        self.points.windows(2).map(|ends| Segment(ends[0], ends[1]))
    }
}

/// A pad's shape, measured.
struct Outline<'a> {
    item: &'a Item,
    centre: Point,
    axis: Point,
    half_length: f64,
    half_width: f64,
}

impl<'a> Outline<'a> {
    fn new(design: &Design<'_>, item: &'a Item) -> Self {
        let shape = &item.shape;
        let given = item.anchors(design.rules.board, design.wiring)[0];
        let inward = |edge: Segment| {
            [1.0, -1.0].map(|side| edge.at(0.5) + (edge.1 - edge.0).unit().left() * (tuning::INTO_PAD * side))
        };
        let mut places = [given, item.bounds.centre()].into_iter().chain(shape.edges().flat_map(inward));
        let centre = places.find(|&point| shape.covers(point)).unwrap_or(shape.points[0]);
        let half = |way: Point| shape.extent(centre, way).min(shape.extent(centre, way * -1.0));
        let (axis, along, across) = (shape.axis(), half(shape.axis()), half(shape.axis().left()));
        let axis = if across > along { axis.left() } else { axis };
        Self { item, centre, axis, half_length: along.max(across), half_width: along.min(across) }
    }

    /// The centre, and the two ends of a long pad.
    fn origins(&self) -> Vec<Point> {
        let out = self.axis * (self.half_length - self.half_width);
        let is_long = self.half_length > tuning::LONG_PAD * self.half_width;
        let ends = [self.centre + out, self.centre - out]
            .into_iter()
            .filter(|&end| is_long && self.item.shape.covers(end));
        std::iter::once(self.centre).chain(ends).collect()
    }

    /// The last point along a ray at which a track can start and still lie well in the pad.
    fn tip(&self, origin: Point, way: u8, radius: f64) -> f64 {
        (self.item.shape.extent(origin, Point::heading(way))
            - self.half_width.min(radius).min(tuning::INTO_PAD))
        .max(0.0)
    }
}

pub(super) struct AccessFinder<'a> {
    pub design: &'a Design<'a>,
    pub lattice: &'a Lattice,
    pub ledger: &'a Ledger<'a>,
    pub map: &'a TrackMap<'a>,
    pub thin: Option<&'a TrackMap<'a>>,
    pub vias: &'a [ViaMap<'a>],
    pub terminal: &'a Terminal,
    pub level: u8,
}

impl AccessFinder<'_> {
    pub fn access_points(&self) -> Vec<AccessPoint> {
        let (design, mut accesses) = (self.design, Vec::new());
        for &id in self.terminal.items.iter().take_while(|_| !design.deadline.is_due()) {
            let (item, first) = (&design.items[id as usize], accesses.len());
            if self.level == 0 && !self.terminal.stubs.is_empty() {
                for &(_, end) in self.terminal.stubs.iter().filter(|stub| stub.0 == id) {
                    layers_in(item.layers)
                        .for_each(|layer| self.leave_wiring(item, Segment(end, end), layer, &mut accesses));
                }
            } else if item.is_pad() {
                let pad = Outline::new(design, item);
                layers_in(item.layers).for_each(|layer| self.leave_pad(&pad, layer, &mut accesses));
            } else if self.level == u8::from(!self.terminal.stubs.is_empty()) {
                let ends = item.anchors(design.rules.board, design.wiring);
                let line = Segment(ends[0], ends[ends.len() - 1]);
                layers_in(item.layers).for_each(|layer| self.leave_wiring(item, line, layer, &mut accesses));
            }
            for access in &mut accesses[first..] {
                let intrusion =
                    |segment| design.margins.intrusion(1 << access.spot.layer, segment, access.radius);
                let lines = access.segments().filter(|segment| segment.0 != segment.1);
                (access.item, access.intrusion) = (id, lines.map(intrusion).sum::<f64>() as f32);
            }
        }
        accesses.retain(|access| {
            let (net, layer) = (self.terminal.net, usize::from(access.spot.layer));
            let form = design.rules.track_form(design.rules.rule_set_of(net), layer);
            access.segments().all(|line| {
                design.allows_track(net, layer, line) && design.rules.permits_line(form, line, access.radius)
            })
        });
        accesses
    }

    fn ways_on(&self, map: &TrackMap<'_>, spot: Spot, ways: impl Iterator<Item = u8>) -> usize {
        ways.filter(|&way| map.is_open(self.ledger, spot, way, owner_of(self.terminal.net))).count()
    }

    fn leads_on(&self, spot: Spot, heading: u8) -> bool {
        let map = self.thin.filter(|_| self.level == 2).unwrap_or(self.map);
        self.ways_on(map, spot, heading + 7..heading + 10) > 0
            || self
                .vias
                .iter()
                .take(if self.level == 0 { 1 } else { 2 })
                .any(|vias| vias.cell(self.ledger, spot).allows(owner_of(self.terminal.net)))
    }

    /// The short way from a point to a node beside it, if a track fits.
    fn hop_on(&self, from: Point, spot: Spot, item: &Item) -> Option<AccessPoint> {
        let (end, radius) = (self.lattice.point(spot), self.map.gauge.radii[usize::from(spot.layer)]);
        let points = [from, from.doglegs(end)[0], end];
        let is_inside = item.shape.is_convex()
            && !item.shape.is_filled
            && points.iter().all(|&p| item.shape.distance(Segment(p, p)) <= -radius);
        let fits = |ends: &[Point]| {
            let segment = Segment(ends[0], ends[1]);
            self.design.has_room(
                self.terminal.net,
                crate::model::Kind::Track,
                1 << spot.layer,
                segment,
                radius,
            )
        };
        (self.design.is_on_board(from) && points.windows(2).all(fits))
            .then_some(AccessPoint { is_inside, ..AccessPoint::new(spot, points, radius, 8) })
    }

    fn leave_wiring(&self, item: &Item, line: Segment, layer: usize, accesses: &mut Vec<AccessPoint>) {
        let count = (line.length() / (tuning::STEPS_ALONG_WIRING * self.lattice.step))
            .min(tuning::MOST_ALONG_WIRING)
            .ceil();
        for point in (0..=count as u32).map(|index| line.at(f64::from(index) / count.max(1.0))) {
            let open =
                self.lattice.around(point, layer).filter(|&spot| self.ways_on(self.map, spot, 0..8) > 0);
            let mut hops =
                open.filter_map(|spot| self.hop_on(line.nearest(self.lattice.point(spot)), spot, item));
            accesses.extend(hops.next().into_iter().chain(hops.last()));
        }
    }

    fn leave_pad(&self, pad: &Outline<'_>, layer: usize, accesses: &mut Vec<AccessPoint>) {
        let (full, step) = (self.map.gauge.radii[layer], self.lattice.step);
        let least = self.design.rules.rule_sets[self.map.gauge.rule_set].least_radii[layer];
        let is_roomy = self
            .lattice
            .around(pad.centre, layer)
            .filter(|&spot| self.ways_on(self.map, spot, 0..8) == 8)
            .count()
            == 4;
        if self.level == 0 && is_roomy {
            let access = self.hop_on(pad.centre, self.lattice.nearest(pad.centre, layer), pad.item);
            return accesses.extend(access);
        }
        let beyond = full
            + self.design.rules.rule_sets[self.map.gauge.rule_set].pitch
                * tuning::ACCESS_PITCHES[usize::from(self.level > 0)];
        let reach = 1.5 * pad.item.bounds.size().length() / 2.0 + beyond + full + 2.0 * step;
        let near = Surroundings::new(
            self.design,
            self.terminal.net,
            self.map.gauge.rule_set,
            layer,
            pad.centre,
            reach.max(pad.item.bounds.size().length() + beyond + full + 2.0 * step),
        );
        let axis = pad.axis.octant();
        let is_long = pad.half_length > tuning::LONG_PAD * pad.half_width;
        let widths = [full, pad.half_width.clamp(least, full), least];
        let origins = if self.level == 0 { vec![pad.centre] } else { pad.origins() };
        let first = accesses.len();
        for (index, origin) in origins
            .into_iter()
            .enumerate()
            .filter(|(_, origin)| self.design.is_on_board(*origin) || self.level > 0)
        {
            for way in (0..8).map(|turn| (axis + turn) & 7) {
                let is_outward = index == 0 || Point::heading(way).dot(origin - pad.centre) > -1e-6;
                let is_plain = (way + 8 - axis).is_multiple_of(if is_long { 4 } else { 2 });
                if is_outward && (is_plain || self.level > 0) {
                    self.follow(pad, &near, layer, (origin, way), beyond, widths, accesses);
                }
            }
        }
        if self.level == 0 {
            let beside =
                self.lattice.around(pad.centre, layer).filter(|&spot| self.ways_on(self.map, spot, 0..8) > 0);
            accesses.extend(beside.filter_map(|spot| self.hop_on(pad.centre, spot, pad.item)));
            if accesses[first..].iter().any(|access| access.radius == full && access.heading < 8) {
                let found = accesses.split_off(first);
                accesses.extend(found.into_iter().filter(|access| access.radius == full));
            }
        }
    }

    /// The access points along one ray.
    #[expect(clippy::too_many_arguments)]
    fn follow(
        &self,
        pad: &Outline<'_>,
        near: &Surroundings<'_>,
        layer: usize,
        (origin, way): (Point, u8),
        beyond: f64,
        [full, neck, least]: [f64; 3],
        accesses: &mut Vec<AccessPoint>,
    ) {
        let tip_run = pad.tip(origin, way, full);
        let tip = origin + Point::heading(way) * tip_run;
        if !self.design.is_on_board(tip) {
            return;
        }
        let inner_room = near.room(Segment(origin, tip), full);
        let (mut reached, mut room) = (tip, near.room(Segment(tip, tip), full));
        let mut taken: usize = 0;
        for landing in landings(self.lattice, layer, origin, way, (tip_run, tip_run + beyond)) {
            if room < least {
                return;
            }
            if !self.leads_on(landing.spot, landing.heading) {
                continue;
            }
            // Landings come in pairs whose jogs may start in either order.
            let run_room = room.min(near.room(Segment(reached, landing.bend), room));
            if (landing.bend - reached).dot(Point::heading(way)) > self.lattice.step {
                reached = landing.bend - Point::heading(way) * self.lattice.step;
                room = near.room(Segment(tip, reached), room);
            }
            let fits = near.safe_room(Segment(landing.bend, landing.end), run_room);
            let rounded = (fits / tuning::NECK_GRAIN).floor() * tuning::NECK_GRAIN;
            let radius = match self.level {
                2 if least < full => least,
                2 => return,
                _ if fits >= full => full,
                _ => rounded.min(neck).max(least),
            };
            taken += 1;
            if fits >= radius
                && (taken <= tuning::NEAR_LANDINGS || taken.is_multiple_of(tuning::FAR_LANDING_EVERY))
            {
                let start = if radius == full && inner_room >= full { origin } else { tip };
                let points = [start, landing.bend, landing.end];
                accesses.push(AccessPoint::new(landing.spot, points, radius, landing.heading));
            }
        }
    }
}

/// For each straight way out of a pad, some track pitches long, what narrows it and to which width.
pub(crate) fn ways_out<'a>(design: &'a Design<'_>, item: &Item, pitches: f64) -> Vec<Vec<(&'a Item, f64)>> {
    let (pad, rule_set) = (Outline::new(design, item), design.rules.rule_set(item.net));
    let own = &design.rules.rule_sets[rule_set];
    let reach = item.bounds.size().length() + (pitches + 1.0) * own.pitch;
    let mut ways = Vec::new();
    for layer in layers_in(item.layers) {
        let near = Surroundings::new(design, item.net, rule_set, layer, pad.centre, reach);
        for (origin, way) in pad.origins().into_iter().flat_map(|origin| (0..8).map(move |way| (origin, way)))
        {
            let tip = origin + Point::heading(way) * pad.tip(origin, way, own.radii[layer]);
            let widths = near.widths(Segment(tip, tip + Point::heading(way) * (pitches * own.pitch)));
            ways.extend(
                design
                    .is_on_board(tip)
                    .then(|| widths.filter(|(_, width)| *width < 2.0 * own.radii[layer]).collect()),
            );
        }
    }
    ways
}
