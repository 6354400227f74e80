//! Finds pads that may get some spokes from a plane, but fewer than a rule asks for.
//!
//! As in KiCad, a track counts as a spoke if it runs from the pad to a vertex in the fill, and a spoke does not
//! if it leads to an island that nothing else touches.

use rayon::prelude::*;

use super::survey::Survey;
use crate::fill::{Fill, Link};
use crate::geometry::{Point, Segment};
use crate::items::{Item, Source};
use crate::model::Kind;

/// A track that ends this near to a spoke's middle line ends on it, however its sides are trimmed.
const BACKING_MISS: f64 = 0.002;
/// How far past its gap a track may run to give a pad one more way into its plane.
const LONGEST_LEAD: f64 = 1.0;
/// Between the points at which such a track may end.
const LEAD_STEP: f64 = 0.1;
/// Bounds those points on a long track.
const MOST_LEAD_STEPS: f64 = 100.0;

/// A pad that may be short of spokes on one layer, and what would give it more.
pub(crate) struct Starved {
    pub net: u32,
    pub layer: usize,
    pub at: Point,
    /// The spokes that it is sure of, and those that it needs.
    pub found: usize,
    pub needed: usize,
    /// Whether it is short however the close calls go.
    pub is_certain: bool,
    /// Segments of its tracks, each with a point at which it passes over the fill.
    pub crossings: Vec<(Source, Point)>,
    /// Lines from the pad into the fill, away from its spokes and tracks.
    pub leads: Vec<Segment>,
    /// Lines from the pad onto its spokes. A track along one counts, and so then does that spoke.
    pub backings: Vec<Segment>,
    /// The width of its spokes.
    pub width: f64,
}

struct Inspector<'a> {
    survey: &'a Survey<'a>,
    fill: &'a Fill<'a>,
    /// For each island, the pads, tracks and vias that touch it.
    contacts: Vec<u32>,
}

impl Inspector<'_> {
    /// The first point of a line, between two distances from its start, that lies well in the fill.
    fn entry(&self, line: Segment, from: f64, to: f64) -> Option<Point> {
        let count = ((to - from) / LEAD_STEP).clamp(-1.0, MOST_LEAD_STEPS) as i32;
        let at = |step: i32| line.0 + (line.1 - line.0).unit() * (from + f64::from(step) * LEAD_STEP);
        let is_filled =
            |&at: &Point| self.fill.island_round(at).is_some_and(|island| self.contacts[island as usize] > 0);
        (0..=count).map(at).find(is_filled).filter(|_| !self.fill.pour.is_hatched)
    }

    fn inspect(
        &self,
        (pad, shapes, gap, needed): (usize, &[&Item], f64, usize),
        is_taken: &dyn Fn(Point) -> bool,
    ) -> Option<Starved> {
        let (fill, sure) = (self.fill, self.fill.sure_spokes(pad));
        let leads_on = |link: &&Link| {
            link.partner.is_some() || link.island.is_some_and(|it| self.contacts[it as usize] > 1)
        };
        if sure.iter().filter(leads_on).count() >= needed {
            return None;
        }
        let [own, passing] = fill.possible_spokes(pad, is_taken);
        let centre = sure.iter().chain(&own).map(|link| link.line.0).next();
        let centre = centre.or(passing.first().map(|_| self.survey.rules.board.pads[pad].at))?;

        // Each track that leaves the pad, from the end that counts as its start.
        let is_near = |end: Point| {
            shapes.iter().any(|it| it.shape.distance(Segment(end, end)) < gap / 2.0 - fill.pour.tolerance)
        };
        let mut tracks: Vec<(Source, Segment)> = Vec::new();
        for (shape, track) in
            shapes.iter().flat_map(|shape| self.survey.now.beside(shape, 0.0).map(move |it| (shape, it)))
        {
            if let (Kind::Track, &[a, b]) = (track.kind, &track.shape.points[..])
                && track.layers >> fill.layer & 1 != 0
                && shape.shape.gap(&track.shape) < 0.0
                && tracks.iter().all(|other| other.0 != track.source)
            {
                tracks.extend(
                    [Segment(a, b), Segment(b, a)]
                        .into_iter()
                        .find(|it| is_near(it.0))
                        .map(|it| (track.source, it)),
                );
            }
        }
        let backs = |link: &Link, end: Point| {
            let middle_line = Segment(link.rim, link.rim + link.way() * link.rim.distance(link.line.1));
            middle_line.nearest(end).distance(end) < BACKING_MISS
        };
        let is_backed = |link: &Link| tracks.iter().any(|(_, track)| backs(link, track.1));
        let counts = |track: &Segment| {
            sure.iter().any(|link| backs(link, track.1))
                || !fill.pour.is_hatched && fill.island_near(track.1, 0.0).is_some()
        };
        let found = sure.iter().filter(|link| leads_on(link) || is_backed(link)).count()
            + tracks.iter().filter(|(_, track)| counts(track)).count();
        let doubtful =
            if sure.is_empty() { own.iter().chain(&passing).collect() } else { Vec::from_iter(&sure) };
        if found >= needed || sure.is_empty() && doubtful.iter().all(|link| is_backed(link)) {
            return None;
        }

        let idle = tracks.iter().filter(|(_, track)| !counts(track));
        let crossings = idle.filter_map(|&(source, track)| {
            Some((source, self.entry(track, gap, track.length() - LEAD_STEP)?))
        });
        let taken =
            sure.iter().map(Link::way).chain(tracks.iter().map(|(_, track)| (track.1 - track.0).unit()));
        let taken: Vec<Point> = taken.collect();
        let lead = |way: Point| {
            let rim = shapes
                .iter()
                .filter(|it| it.shape.covers(centre))
                .map(|it| it.shape.extent(centre, way))
                .reduce(f64::max)?;
            Some(Segment(
                centre,
                self.entry(Segment(centre, centre + way), rim + gap, rim + gap + LONGEST_LEAD)?,
            ))
        };
        let ways = (0..8).map(Point::heading).filter(|way| taken.iter().all(|other| other.dot(*way) < 0.5));
        let mut leads: Vec<Segment> = ways.filter_map(lead).collect();
        leads.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let backing = |link: &&Link| Segment(centre, link.rim);
        Some(Starved {
            net: fill.net,
            layer: fill.layer,
            at: centre,
            found,
            needed,
            is_certain: !sure.is_empty() && own.len() + passing.len() + tracks.len() < needed,
            crossings: crossings.collect(),
            leads,
            backings: doubtful.iter().filter(|link| !is_backed(link)).map(backing).collect(),
            width: doubtful[0].width,
        })
    }
}

/// The starved pads of some fills, each of which comes with the items and islands that are joined.
pub(super) fn starved(survey: &Survey<'_>, fills: &[(Fill<'_>, Vec<(usize, u32)>)]) -> Vec<Starved> {
    let count = |(fill, joins): &(Fill<'_>, Vec<(usize, u32)>)| {
        let mut contacts = vec![0; fill.island_count];
        joins.iter().for_each(|&(_, island)| contacts[island as usize] += 1);
        contacts
    };
    let all: Vec<Inspector<'_>> =
        fills.iter().map(|it| Inspector { survey, fill: &it.0, contacts: count(it) }).collect();
    let of_fill = |own: &Inspector<'_>| {
        let fill = own.fill;
        let precedes = |other: &Fill<'_>| {
            other.layer == fill.layer && other.net != fill.net && other.pour.priority > fill.pour.priority
        };
        let rivals: Vec<_> =
            all.iter().filter(|other| precedes(other.fill) && other.fill.bounds.meets(fill.bounds)).collect();
        let is_taken = |at: Point| {
            rivals.iter().any(|other| {
                let island = other.fill.island_near(at, other.fill.pour.clearance.max(fill.pour.clearance));
                island.is_some_and(|island| other.contacts[island as usize] > 0)
            })
        };
        let pads = fill.thermal_pads().into_iter().filter(|&(.., needed)| needed > 1);
        pads.filter_map(|pad| own.inspect(pad, &is_taken)).collect::<Vec<_>>()
    };
    all.par_iter().flat_map_iter(of_fill).collect()
}
