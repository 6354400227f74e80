//! The spokes of thermal reliefs.
//!
//! A CAD tool draws a spoke if its tip, just past the gap, lies in the fill or in a spoke that faces it. It then
//! trims the spoke as it does all the fill. Close calls can go either way, so a spoke is *sure* or only *possible*.

use super::obstacles::{Obstacle, Role, find_room, room};
use super::sheet::Fill;
use crate::geometry::{Point, Rect, Segment, Shape};
use crate::items::Item;
use crate::model::Spoke;
use crate::resolver::Relief;
use crate::tuning;

/// A spoke as it would be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// From within the pad to the tip.
    pub line: Segment,
    /// Where it leaves the pad's copper.
    pub rim: Point,
    /// Its middle in the gap.
    pub middle: Point,
    pub width: f64,
    /// The island that it is known to reach.
    pub island: Option<u32>,
    /// The other pad whose spoke it meets, if it reaches no fill.
    pub partner: Option<usize>,
}

impl Link {
    pub fn way(&self) -> Point {
        (self.line.1 - self.line.0).unit()
    }

    /// Whether a point lies in it by a margin, which may be negative.
    pub fn covers(&self, point: Point, margin: f64) -> bool {
        let (along, across) = (self.way().dot(point - self.line.0), self.way().cross(point - self.line.0));
        across.abs() <= self.width / 2.0 - margin && margin <= along && along <= self.line.length() - margin
    }

    fn faces(&self, other: &Self, margin: f64) -> bool {
        self.covers(other.line.1, margin) && other.covers(self.line.1, margin)
    }
}

/// Four spokes square to a shape's sides.
fn usual_spokes(shape: &Shape, centre: Point) -> [Spoke; 4] {
    let first = if shape.points.len() == 1 { Point::heading(1) } else { shape.axis() };
    [first, first.left(), first * -1.0, first.left() * -1.0]
        .map(|way| Spoke::new(centre, centre + way * shape.extent(centre, way)))
}

impl<'a> Fill<'a> {
    /// The pads with a thermal relief, in order, each with its shapes, its gap and the spokes that it needs.
    pub fn thermal_pads(&self) -> Vec<(usize, &[&'a Item], f64, usize)> {
        let thermal = self.pads.iter().filter_map(|(&pad, (shapes, relief))| match *relief {
            Relief::Thermal { gap, needed, .. } => Some((pad, &shapes[..], gap, needed)),
            _ => None,
        });
        let mut found: Vec<_> = thermal.collect();
        found.sort_unstable_by_key(|pad| pad.0);
        found
    }

    /// Every spoke that the tool tries for a pad.
    fn tried_spokes(&self, pad: usize) -> Vec<Link> {
        let Some(&(ref shapes, Relief::Thermal { gap, spoke: width, .. })) = self.pads.get(&pad) else {
            return Vec::new();
        };
        let (pad, pour) = (&self.board.pads[pad], self.pour);
        let depth = if pour.is_hatched { pour.hatch_width } else { pour.neck } / 2.0;
        let link = |&Spoke { from, to, stretch, widest, layers }: &Spoke| {
            let (way, width) = ((to - from).unit(), width.min(widest));
            let inside = shapes.iter().filter(|item| item.shape.covers(from));
            let extent = inside.map(|item| item.shape.extent(from, way)).fold(0.0, f64::max);
            let tip = to + way * (stretch * (gap + depth + tuning::SPOKE_OVERSHOOT));
            let (rim, middle) = (from + way * extent, from + way * (extent + gap / 2.0));
            let link = Link { line: Segment(from, tip), rim, middle, width, island: None, partner: None };
            (width >= pour.neck - 1e-9 && layers >> self.layer & 1 != 0).then_some(link)
        };
        match &pad.spokes {
            Some(spokes) => spokes.iter().filter_map(link).collect(),
            None => usual_spokes(&shapes[0].shape, pad.at).iter().filter_map(link).collect(),
        }
    }

    /// Those of the net's other pads that come within a distance of a box.
    fn spokes_beside(&self, pad: usize, bounds: Rect) -> Vec<(usize, Link)> {
        let mut near = Vec::new();
        self.index.meeting(bounds.grown(self.pour.neck), |place| near.extend(self.obstacles[place].pad));
        near.sort_unstable();
        near.dedup();
        near.retain(|&other| other != pad);
        near.into_iter()
            .flat_map(|other| self.tried_spokes(other).into_iter().map(move |link| (other, link)))
            .collect()
    }

    pub(super) fn obstacles_near(&self, bounds: Rect) -> Vec<&Obstacle<'a>> {
        let mut near = Vec::new();
        self.index.meeting(bounds, |place| near.push(&self.obstacles[place]));
        near
    }

    /// The room at a point, which is negative beyond the outline, among the obstacles that `counts`.
    fn room_at(&self, near: &[&Obstacle<'_>], at: Point, counts: impl Fn(Role) -> bool) -> f64 {
        let most = 2.0 * self.pour.neck + 4.0 * self.pour.tolerance;
        let found = room(near.iter().copied().filter(|it| counts(it.role)), Segment(at, at), most);
        if found > 0.0 && !self.outline.encloses(at) { -found } else { found }
    }

    /// The island on which a point lies with room to spare.
    pub fn island_round(&self, at: Point) -> Option<u32> {
        let radius = self.pour.neck / 2.0 + self.pour.tolerance;
        self.island_from(
            &self.obstacles_near(Segment(at, at).bounds().grown(radius + 3.0 * self.lattice.step)),
            at,
        )
    }

    /// The island of a node to which a neck leads from a point.
    fn island_from(&self, near: &[&Obstacle<'_>], at: Point) -> Option<u32> {
        let (radius, step) = (self.pour.neck / 2.0 + self.pour.tolerance / 2.0, self.lattice.step);
        let ring = (0..8)
            .map(|way| at + Point::heading(way) * (1.5 * step))
            .map(|point| self.lattice.nearest(point, 0));
        self.lattice.around(at, 0).chain(ring).find_map(|spot| {
            let is_clear =
                || room(near.iter().copied(), Segment(at, self.lattice.point(spot)), radius) >= radius;
            self.island(spot).filter(|_| is_clear())
        })
    }

    /// The spoke, moved aside where it is trimmed, if a neck fits along it.
    fn passable(&self, near: &[&Obstacle<'_>], link: Link) -> Option<Link> {
        let radius = self.pour.neck / 2.0 + self.pour.tolerance;
        let spare = link.way().left() * ((link.width - self.pour.neck) / 2.0).max(0.0);
        let is_clear = |&aside: &Point| {
            let cutting = near.iter().copied().filter(|it| it.role != Role::Relief);
            room(cutting, Segment(link.rim + aside, link.line.1 + aside), radius) >= radius
        };
        let aside = [0.0, 0.5, -0.5, 1.0, -1.0].map(|share| spare * share).into_iter().find(is_clear)?;
        let is_rooted = link.rim != link.line.0 && self.outline.encloses(link.rim + aside);
        is_rooted.then_some(Link { rim: link.rim + aside, middle: link.middle + aside, ..link })
    }

    /// The spokes that a pad is sure to get.
    pub fn sure_spokes(&self, pad: usize) -> Vec<Link> {
        let (half, tolerance) = (self.pour.neck / 2.0, self.pour.tolerance);
        let sure = |tried: Link| {
            let around = tried.width + 2.0 * self.pour.neck + 3.0 * self.lattice.step;
            let near = self.obstacles_near(tried.line.bounds().grown(around));
            let (link, tip) = (self.passable(&near, tried)?, tried.line.1);
            let aside = link.rim - tried.rim;
            let (room_at, ahead) = (|at| self.room_at(&near, at, |_| true), tip + link.way() * (half / 2.0));
            let is_reached = |&core: &Point| {
                room(
                    near.iter().copied().filter(|it| it.role != Role::Relief),
                    Segment(tip + aside, core),
                    half,
                ) >= half
            };
            let core = Some(ahead).filter(|&at| room_at(at) >= half + tolerance).or_else(|| {
                find_room(
                    room_at,
                    (tip, (half - tolerance).max(0.0)),
                    half + tolerance,
                    half * tuning::SPOKE_GRAIN,
                )
            });
            if let Some(core) = core.filter(is_reached) {
                return Some(Link { island: self.island_from(&near, core), ..link });
            }
            let meets = |(_, other): &(usize, Link)| {
                tried.faces(other, tolerance + tuning::SPOKE_OVERSHOOT)
                    && self.passable(&near, *other).is_some()
            };
            let (partner, _) = self.spokes_beside(pad, tried.line.bounds()).into_iter().find(meets)?;
            Some(Link { partner: Some(partner), ..link })
        };
        self.tried_spokes(pad).into_iter().filter_map(sure).collect()
    }

    /// The pairs of pads whose spokes meet, with no fill between them.
    pub fn linked_pads(&self) -> Vec<[usize; 2]> {
        let links =
            |pad| self.sure_spokes(pad).into_iter().filter_map(move |link| Some([pad, link.partner?]));
        self.thermal_pads().into_iter().flat_map(|(pad, ..)| links(pad)).collect()
    }

    fn is_possible(&self, pad: usize, link: &Link, is_taken: &dyn Fn(Point) -> bool) -> bool {
        let (half, grain) = (self.pour.neck / 2.0, self.pour.neck / 2.0 * tuning::SPOKE_GRAIN);
        let (needed, tip) = (half - self.pour.tolerance - grain, link.line.1);
        let near = self.obstacles_near(link.line.bounds().grown(link.width + 4.0 * self.pour.neck));
        let has_room = |disc, counts: fn(Role) -> bool| {
            find_room(|at| self.room_at(&near, at, counts), disc, needed, grain).is_some()
        };
        let is_ceded = near.iter().any(|it| it.role == Role::Ceded && it.shape.covers(link.middle));
        // A corner of the fill is cut square, and so reaches further than a round one.
        let reach = half * std::f64::consts::SQRT_2 + self.pour.tolerance;
        let is_met = |(_, other): &(usize, Link)| link.faces(other, -self.pour.tolerance);
        !is_ceded
            && !is_taken(link.middle)
            && has_room((link.middle, link.width / 2.0 + self.pour.tolerance), |role| role == Role::Barrier)
            && (!is_taken(tip) && has_room((tip, reach), |role| matches!(role, Role::Barrier | Role::Relief))
                || self.spokes_beside(pad, link.line.bounds()).iter().any(is_met))
    }

    /// The spokes that a pad may get, then those of its neighbours that may pass through its gap, which count as
    /// its own. `is_taken` tells where another net's plane leaves no room.
    pub fn possible_spokes(&self, pad: usize, is_taken: &dyn Fn(Point) -> bool) -> [Vec<Link>; 2] {
        let Some(&(ref shapes, Relief::Thermal { gap, .. })) = self.pads.get(&pad) else {
            return Default::default();
        };
        let bounds = Rect::around(shapes.iter().flat_map(|item| [item.bounds.low, item.bounds.high]));
        let passes = |link: &Link| {
            let side = link.way().left() * (link.width / 2.0);
            let strip = Shape::polygon([
                link.line.0 - side,
                link.line.1 - side,
                link.line.1 + side,
                link.line.0 + side,
            ]);
            shapes.iter().any(|item| item.shape.gap(&strip) < gap / 2.0 + self.pour.tolerance)
        };
        let beside = self.spokes_beside(pad, bounds.grown(gap)).into_iter();
        [
            self.tried_spokes(pad).into_iter().filter(|link| self.is_possible(pad, link, is_taken)).collect(),
            beside
                .filter(|(other, link)| passes(link) && self.is_possible(*other, link, is_taken))
                .map(|it| it.1)
                .collect(),
        ]
    }
}
