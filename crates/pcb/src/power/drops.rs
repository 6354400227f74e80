//! A via beside each surface pad of a plane's net, and several for a large pad.

use std::ops::Range;

use super::sites::Sites;
use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Piece};
use crate::items::{Item, Source};
use crate::model::Kind;
use crate::search::{Hop, Root, Route};
use crate::tuning;

/// A pad's way down to its plane. The via and tracks are named by their places in the net's route.
pub(crate) struct Dropped {
    pub pad: u32,
    pub via: usize,
    pub tracks: Range<usize>,
}

struct Dropper<'a, 'b> {
    sites: &'a Sites<'a>,
    copper: &'a mut Copper<'b>,
    route: &'a mut Route,
    drops: &'a mut Vec<Dropped>,
    id: u32,
    pad: &'a Item,
    centre: Point,
}

impl Dropper<'_, '_> {
    fn layer(&self) -> usize {
        self.pad.layers.trailing_zeros() as usize
    }

    /// A track from the pad's centre, at its class's width or else at the pad's.
    fn track(&self, bend: Point, end: Point) -> Option<Vec<Piece>> {
        let (own, layer, size) =
            (self.sites.design.rules.rule_set_of(self.pad.net), self.layer(), self.pad.bounds.size());
        let radii =
            [own.radii[layer], (size.x.min(size.y) / 2.0).clamp(own.least_radii[layer], own.radii[layer])];
        let tracks =
            |radius| Hop::tracks(self.pad.net, layer as u8, &[self.centre, bend, end], radius).collect();
        radii
            .into_iter()
            .map(tracks)
            .find(|tracks: &Vec<Piece>| tracks.iter().all(|it| self.sites.fits(self.copper, it)))
    }

    fn via(&self, at: Point, radius: f64) -> Option<Piece> {
        let via = Piece::via(self.pad.net, at, radius);
        (self.sites.fits(self.copper, &via) && self.sites.has_plane(via.net, !self.pad.layers, at))
            .then_some(via)
    }

    fn add(&mut self, via: Piece, tracks: Vec<Piece>) {
        let pieces = &mut self.route.pieces;
        let place = pieces.iter().position(|piece| *piece == via).unwrap_or(pieces.len());
        let new = (place == pieces.len()).then_some(via).into_iter().chain(tracks.iter().copied());
        for piece in new {
            self.copper.insert(&piece);
            pieces.push(piece);
        }
        self.drops.push(Dropped {
            pad: self.id,
            via: place,
            tracks: pieces.len() - tracks.len()..pieces.len(),
        });
        self.route.roots.push(Root { item: self.id, at: self.centre, layer: self.layer() });
    }

    /// The places round the pad, the best first, each with the bend of the track that leads there.
    fn places(&self, radius: f64) -> Vec<(Point, Point)> {
        let (axis, mut found) = (self.pad.shape.axis().octant(), Vec::new());
        for turn in 0..8 {
            let way = Point::heading(axis + turn);
            let first = self.pad.shape.extent(self.centre, way)
                + radius
                + tuning::SOLDER_DAM
                + 2.0 * tuning::ROUNDING;
            for (ahead, aside) in
                (0..tuning::DROP_STEPS).flat_map(|ahead| (-2..=2).map(move |aside| (ahead, aside)))
            {
                let (ahead, aside) =
                    (f64::from(ahead) * tuning::DROP_STEP, f64::from(aside) * 2.0 * tuning::DROP_STEP);
                let bend = self.centre + way * (first + ahead - aside.abs());
                let price = ahead + aside.abs() + tuning::DROP_SLANT * f64::from(turn & 1) + first / 4.0;
                found.extend(
                    (first + ahead > aside.abs())
                        .then(|| (price, bend, bend + way * aside.abs() + way.left() * aside)),
                );
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, bend, at)| (bend, at)).collect()
    }

    /// Vias in rows within an exposed pad. Tells whether any fits.
    fn fill(&mut self, radius: f64) -> bool {
        let (axis, pitch) = (self.pad.shape.axis(), tuning::THERMAL_VIA_PITCH.max(3.0 * radius));
        let row = |way: Point| {
            let reach = self.pad.shape.extent(self.centre, way) - radius - tuning::SOLDER_DAM;
            let gaps = ((2.0 * reach / pitch) as u32).min(tuning::MOST_THERMAL_VIAS_IN_ROW - 1);
            (0..=gaps).map(move |index| way * (pitch * (f64::from(index) - f64::from(gaps) / 2.0)))
        };
        let places: Vec<Point> = row(axis).flat_map(|a| row(axis.left()).map(move |b| a + b)).collect();
        let before = self.drops.len();
        for at in places.into_iter().map(|offset| self.centre + offset).collect::<Vec<_>>() {
            if let Some(via) =
                self.via(at, radius).filter(|_| self.pad.shape.depth(Segment(at, at)) >= radius)
            {
                self.add(via, Vec::new());
            }
        }
        self.drops.len() > before
    }

    /// Leads the pad to the nearest of the net's new vias that is within some distance of its rim.
    fn share(&mut self, reach: f64) -> bool {
        let distance = |via: &Piece| self.pad.shape.distance(via.segment) - via.radius;
        let is_near = |via: &&Piece| {
            via.kind == Kind::Via
                && via.segment.bounds().grown(reach + via.radius).meets(self.pad.bounds)
                && distance(via) <= reach
        };
        let mut vias: Vec<Piece> = self.route.pieces.iter().filter(is_near).copied().collect();
        vias.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let led = |via: Piece| {
            Some((
                via,
                self.centre
                    .doglegs(via.segment.0)
                    .into_iter()
                    .find_map(|bend| self.track(bend, via.segment.0))?,
            ))
        };
        vias.into_iter().find_map(led).map(|(via, tracks)| self.add(via, tracks)).is_some()
    }

    /// Adds up to `count` vias round the pad, each on another side. Tells whether any fits.
    fn surround(&mut self, radius: f64, count: usize) -> bool {
        let (may_pierce, mut taken) = (self.sites.reserves.is_pierced(self.pad.net, self.centre), Vec::new());
        for (bend, at) in self.places(radius) {
            let way = (bend - self.centre).unit();
            if taken.len() < count
                && taken.iter().all(|&other: &Point| other.dot(way) < 0.5)
                && (may_pierce || !self.sites.reserves.is_pierced(self.pad.net, at))
                && let Some(via) = self.via(at, radius)
                && let Some(tracks) = self.track(bend, at)
            {
                self.add(via, tracks);
                taken.push(way);
            }
        }
        !taken.is_empty()
    }

    fn serve(&mut self, takes_vias: bool) {
        let (design, pad) = (self.sites.design, self.pad);
        let (sizes, size) = (&design.rules.rule_set_of(pad.net).vias, pad.bounds.size());
        let is_hole = |&id: &u32| {
            let other = &design.items[id as usize];
            other.net == pad.net
                && matches!(other.kind, Kind::Via | Kind::ThroughPad)
                && other.shape.gap(&pad.shape) < tuning::SHARED_DROP
        };
        let near = design.near(
            Segment(pad.bounds.low, pad.bounds.high),
            size.length() + tuning::SHARED_DROP,
            pad.layers,
        );
        let (Some(&full), Some(&least), false) = (sizes.first(), sizes.last(), near.iter().any(is_hole))
        else {
            return;
        };
        let count = tuning::vias_for_area(size.x * size.y);
        if takes_vias && self.fill(full) {
            return;
        }
        let is_shared = self.share(tuning::SHARED_DROP);
        let wanted = count - usize::from(is_shared);
        let is_served = wanted > 0 && self.surround(full, wanted) || is_shared;
        if !is_served && !self.share(f64::from(tuning::DROP_STEPS) * tuning::DROP_STEP) && least < full {
            self.surround(least, 1);
        }
    }
}

/// Adds the vias and their tracks to the routes, and lists them for each net. Which of them stay is settled
/// once the planes are filled.
pub(crate) fn drop_to_planes(
    sites: &Sites<'_>,
    copper: &mut Copper<'_>,
    routes: &mut [Route],
) -> Vec<Vec<Dropped>> {
    let (design, mut all) = (sites.design, Vec::from_iter(routes.iter().map(|_| Vec::new())));
    let mut nets: Vec<usize> = design.unjoined_nets().filter(|&net| design.planes[net] != 0).collect();
    // Ground, which has the most pads, has the first choice.
    nets.sort_by_key(|&net| std::cmp::Reverse(design.nets[net].len()));
    for net in nets {
        let items = design.terminals[design.nets[net].clone()].iter().flat_map(|terminal| &terminal.items);
        for &id in items.take_while(|_| !design.deadline.monitor.poll()) {
            let item = &design.items[id as usize];
            let Source::Pad(pad) = item.source else { continue };
            let pad = &design.rules.board.pads[pad];
            if item.kind == Kind::SurfacePad
                && !pad.is_drawing
                && design.planes[net] & !item.layers != 0
                && item.shape.covers(pad.at)
            {
                let (route, drops) = (&mut routes[net], &mut all[net]);
                Dropper { sites, copper, route, drops, id, pad: item, centre: pad.at }.serve(pad.takes_vias);
            }
        }
    }
    all
}
