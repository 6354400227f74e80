//! All that runs along one axis in an area, in order across it.

use std::ops::Range;

use crate::geometry::order::sorted;
use crate::geometry::polyline::axis_of;
use crate::geometry::rect::{
    ANYWHERE, Rect, Span, common, greater, lesser, normal, outward, widened, within,
};
use crate::tuning::{CORNER_REACH, DIAMOND_REACH};
use crate::validated::body::{Body, Tip};
use crate::validated::link::{Attachment, Link};
use crate::validated::scene::Scene;

/// An edge that stays where it is, or legs of wires that lie on each other and move as one.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Its coordinate across the axis.
    pub at: f64,
    /// The stretch of the axis along which it bears on others.
    pub span: Span,
    /// Where `at` may go.
    pub range: Span,
    /// How far wires keep from it, below and above. The inner side of an edge has 0.
    pub clearance: [f64; 2],
    pub kind: Kind,
    /// Its legs, as a range of [`Segments::legs`].
    legs: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Wire,
    /// A port's stem, which counts as a wire that cannot move.
    Stem,
    Edge,
}

/// A straight piece of a branch.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub link: usize,
    pub branch: usize,
    /// The index of its first point.
    pub start: usize,
    pub span: Span,
    /// Whether the branch ends at the lower and the upper end of the span.
    pub is_tip: [bool; 2],
    /// How far past a corner it bears on others.
    reach: f64,
}

pub struct Segments {
    /// Ascending by `at`.
    pub segments: Vec<Segment>,
    pub legs: Vec<Leg>,
}

/// The bodies and links that meet an area.
pub struct Excerpt {
    pub area: Rect,
    pub bodies: Vec<usize>,
    pub links: Vec<usize>,
}

impl Excerpt {
    pub fn new(scene: &Scene, area: Rect) -> Self {
        Self { area, bodies: scene.body_index.find(&area), links: scene.link_index.find(&area) }
    }
}

impl Segment {
    fn fixed(at: f64, span: Span, clearance: [f64; 2], kind: Kind) -> Self {
        Self { at, span, range: [at; 2], clearance, kind, legs: [0; 2] }
    }

    pub fn legs(&self) -> Range<usize> {
        self.legs[0]..self.legs[1]
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.range[0] >= self.range[1]
    }

    pub fn fix(&mut self) {
        self.range = [self.at; 2];
    }
}

impl Segments {
    /// `is_through` tells the bodies whose borders face both ways.
    pub fn new(scene: &Scene, excerpt: &Excerpt, axis: usize, is_through: &dyn Fn(usize) -> bool) -> Self {
        let mut gather = Gather { scene, area: excerpt.area, axis, segments: Vec::new(), legs: Vec::new() };
        for &body in &excerpt.bodies {
            gather.body(&scene.bodies[body], is_through(body));
        }
        for &link in &excerpt.links {
            gather.link(link, &scene.links[link]);
        }
        gather.merged()
    }
}

/// Whether a port takes up room: it stands out, or a wire must reach it.
pub fn has_stem(scene: &Scene, tip: &Tip) -> bool {
    !tip.is_floating && (tip.lead > scene.metrics.noise || tip.uses > 0 && !scene.is_fanned(tip))
}

/// The labels of a body that a wire could come near.
pub fn exposed_labels(scene: &Scene, body: &Body) -> impl Iterator<Item = Rect> {
    // A text's box is a little larger than its letters.
    let cover = body.rect.grown(scene.metrics.label_margin);
    body.labels().filter(move |label| body.is_open || body.is_container || !cover.holds(label))
}

struct Gather<'a> {
    scene: &'a Scene,
    area: Rect,
    axis: usize,
    segments: Vec<Segment>,
    legs: Vec<Leg>,
}

impl Gather<'_> {
    fn is_near(&self, at: f64, span: Span) -> bool {
        within(at, self.area.span(1 - self.axis))
            && span[0] <= self.area.hi[self.axis]
            && self.area.lo[self.axis] <= span[1]
    }

    fn fixed(&mut self, at: f64, span: Span, clearance: [f64; 2], kind: Kind) {
        if self.is_near(at, span) {
            self.segments.push(Segment::fixed(at, widened(span, self.scene.metrics.noise), clearance, kind));
        }
    }

    fn edges(&mut self, rect: &Rect, outer: f64, inner: f64) {
        let span = rect.span(self.axis);
        self.fixed(rect.lo[1 - self.axis], span, [outer, inner], Kind::Edge);
        self.fixed(rect.hi[1 - self.axis], span, [inner, outer], Kind::Edge);
    }

    fn body(&mut self, body: &Body, is_through: bool) {
        let (metrics, axis) = (self.scene.metrics, self.axis);
        self.edges(&body.rect, metrics.margin, if is_through { metrics.margin } else { 0.0 });
        for label in exposed_labels(self.scene, body) {
            self.edges(&label, metrics.label_margin, 0.0);
        }
        for tip in body.tips.iter().filter(|tip| has_stem(self.scene, tip)) {
            let at = tip.point[1 - axis];
            if normal(tip.side) == axis {
                self.fixed(at, body.stem(tip).span(axis), [metrics.spacing; 2], Kind::Stem);
            } else if tip.lead.abs() > metrics.noise {
                let inner = if is_through && tip.lead < 0.0 { metrics.margin } else { 0.0 };
                let clearance =
                    if outward(tip.side) > 0.0 { [inner, metrics.margin] } else { [metrics.margin, inner] };
                self.fixed(at, [tip.point[axis]; 2], clearance, Kind::Edge);
            }
        }
    }

    fn link(&mut self, index: usize, link: &Link) {
        let (metrics, axis) = (self.scene.metrics, self.axis);
        let waypoints = &link.connection.waypoints;
        let bounds = self.scene.link_index.rect(index);
        let is_held =
            link.is_locked() || !bounds.meets(&self.scene.loose_area) || !self.scene.district.holds(&bounds);
        for point in waypoints {
            self.fixed(point[1 - axis], [point[axis]; 2], [0.0; 2], Kind::Edge);
        }
        for (number, branch) in link.branches.iter().enumerate() {
            let last = branch.points.len() - 2;
            // A leg of a locked branch can stop anywhere, with no corner to keep others off.
            for (place, point) in branch.points.iter().enumerate().filter(|_| link.is_locked()) {
                let legs = branch.points[place.saturating_sub(1)..=(place + 1).min(last + 1)].windows(2);
                if !legs.clone().any(|leg| axis_of(leg[0], leg[1]) == Some(axis)) {
                    self.fixed(point[1 - axis], [point[axis]; 2], [metrics.margin; 2], Kind::Edge);
                }
            }
            for (start, pair) in branch.points.windows(2).enumerate() {
                let (a, b) = (pair[0], pair[1]);
                let (at, span) = (a[1 - axis], [lesser(a[axis], b[axis]), greater(a[axis], b[axis])]);
                if axis_of(a, b) != Some(axis) || !self.is_near(at, span) {
                    continue;
                }
                let mut is_tip = [start == 0, start == last];
                let (mut range, mut reach) = (ANYWHERE, CORNER_REACH);
                for end in (0..2).filter(|&end| is_tip[end]) {
                    // No end is pushed towards a corner.
                    let Attachment { span, clear, is_corner, .. } = branch.attachments[end];
                    reach = if is_corner { DIAMOND_REACH } else { reach };
                    range = common(common(range, span), [lesser(clear[0], at), greater(clear[1], at)]);
                }
                if is_held || waypoints.iter().any(|point| point[1 - axis] == at && within(point[axis], span))
                {
                    range = [at; 2];
                }
                if a[axis] > b[axis] {
                    is_tip.reverse();
                }
                let legs = [self.legs.len(), self.legs.len() + 1];
                self.legs.push(Leg {
                    link: index,
                    branch: number,
                    start,
                    span,
                    is_tip,
                    reach: reach * metrics.spacing,
                });
                self.segments.push(Segment {
                    at,
                    span,
                    range,
                    clearance: [metrics.spacing; 2],
                    kind: Kind::Wire,
                    legs,
                });
            }
            for end in (0..2).filter(|&end| !link.is_locked() && link.bodies[end * branch.end].is_none()) {
                let (tip, next) = (branch.tip(end), branch.points[if end == 0 { 1 } else { last }]);
                if axis_of(tip, next) == Some(1 - axis) {
                    self.fixed(tip[1 - axis], [tip[axis]; 2], [metrics.margin; 2], Kind::Edge);
                }
            }
        }
    }

    /// Sorts the segments, and makes one of legs that lie on each other.
    fn merged(self) -> Segments {
        let metrics = self.scene.metrics;
        let mut merged = Segments {
            segments: Vec::with_capacity(self.segments.len()),
            legs: Vec::with_capacity(self.legs.len()),
        };
        // The last wire, and where its legs end.
        let mut open: Option<(usize, f64)> = None;
        for mut segment in sorted(&self.segments, |segment| [segment.at, segment.span[0]]) {
            if segment.kind != Kind::Wire {
                merged.segments.push(segment);
                continue;
            }
            let leg = self.legs[segment.legs[0]];
            // Corners keep apart too, but what lies beyond a wire's end is not its concern.
            let reach = leg.is_tip.map(|is_tip| if is_tip { metrics.noise } else { leg.reach });
            segment.span = [leg.span[0] - reach[0], leg.span[1] + reach[1]];
            segment.legs = [merged.legs.len(), merged.legs.len() + 1];
            merged.legs.push(leg);
            match open {
                Some((index, end)) if merged.segments[index].at == segment.at && leg.span[0] <= end => {
                    let known = &mut merged.segments[index];
                    known.span =
                        [lesser(known.span[0], segment.span[0]), greater(known.span[1], segment.span[1])];
                    known.range = common(known.range, segment.range);
                    known.legs[1] = segment.legs[1];
                    open = Some((index, greater(end, leg.span[1])));
                }
                _ => {
                    open = Some((merged.segments.len(), leg.span[1]));
                    merged.segments.push(segment);
                }
            }
        }
        merged
            .segments
            .iter_mut()
            .filter(|segment| segment.is_fixed() || !within(segment.at, segment.range))
            .for_each(Segment::fix);
        merged
    }
}
