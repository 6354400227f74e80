//! All that runs along one axis in an area, in order across it.

use std::ops::Range;

use crate::geometry::order::sorted;
use crate::geometry::polyline::axis_of;
use crate::geometry::rect::{Rect, Span, greater, lesser, normal, outward, widened, within};
use crate::scene::body::{Body, Tip};
use crate::scene::link::Link;
use crate::scene::state::Scene;

/// An edge that stays where it is, or legs of wires that lie on each other and move as one.
#[derive(Clone, Copy, Debug)]
pub struct Bar {
    /// Its coordinate across the axis.
    pub at: f64,
    /// The stretch of the axis along which it bears on others.
    pub span: Span,
    /// Where `at` may go.
    pub range: Span,
    /// How far wires keep from it, below and above. The inner side of an edge has 0.
    pub clearance: [f64; 2],
    pub kind: Kind,
    /// Its legs, as a range of [`Bars::legs`].
    legs: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Wire,
    /// A port's stem, which counts as a wire that cannot move.
    Stem,
    Edge,
}

/// A straight piece of a line.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub link: usize,
    pub line: usize,
    /// The index of its first point.
    pub start: usize,
    pub span: Span,
    /// Whether the line ends at the lower and the upper end of the span.
    pub is_tip: [bool; 2],
}

pub struct Bars {
    /// Ascending by `at`.
    pub bars: Vec<Bar>,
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
        Self { area, bodies: scene.body_atlas.find(&area), links: scene.link_atlas.find(&area) }
    }
}

impl Bar {
    fn fixed(at: f64, span: Span, clearance: [f64; 2], kind: Kind) -> Self {
        Self { at, span, range: [at; 2], clearance, kind, legs: [0; 2] }
    }

    pub fn legs(&self) -> Range<usize> {
        self.legs[0]..self.legs[1]
    }

    pub fn is_fixed(&self) -> bool {
        self.range[0] >= self.range[1]
    }

    pub fn fix(&mut self) {
        self.range = [self.at; 2];
    }
}

impl Bars {
    /// `is_through` tells the bodies whose borders face both ways.
    pub fn new(scene: &Scene, excerpt: &Excerpt, axis: usize, is_through: &dyn Fn(usize) -> bool) -> Self {
        let mut gather = Gather { scene, area: excerpt.area, axis, bars: Vec::new(), legs: Vec::new() };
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
    !tip.is_floating && (tip.lead > scene.gauge.noise || tip.uses > 0 && !scene.is_fanned(tip))
}

/// The labels of a body that a wire could come near.
pub fn exposed_labels(body: &Body) -> impl Iterator<Item = Rect> {
    body.labels().filter(|label| body.is_open || body.is_container || !body.rect.holds(label))
}

struct Gather<'a> {
    scene: &'a Scene,
    area: Rect,
    axis: usize,
    bars: Vec<Bar>,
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
            self.bars.push(Bar::fixed(at, widened(span, self.scene.gauge.noise), clearance, kind));
        }
    }

    fn edges(&mut self, rect: &Rect, outer: f64, inner: f64) {
        let span = rect.span(self.axis);
        self.fixed(rect.lo[1 - self.axis], span, [outer, inner], Kind::Edge);
        self.fixed(rect.hi[1 - self.axis], span, [inner, outer], Kind::Edge);
    }

    fn body(&mut self, body: &Body, is_through: bool) {
        let (gauge, axis) = (self.scene.gauge, self.axis);
        self.edges(&body.rect, gauge.margin, if is_through { gauge.margin } else { 0.0 });
        for label in exposed_labels(body) {
            self.edges(&label, gauge.label_margin, 0.0);
        }
        for tip in body.tips.iter().filter(|tip| has_stem(self.scene, tip)) {
            let at = tip.point[1 - axis];
            if normal(tip.side) == axis {
                self.fixed(at, body.stem(tip).span(axis), [gauge.spacing; 2], Kind::Stem);
            } else if tip.lead.abs() > gauge.noise {
                let inner = if is_through && tip.lead < 0.0 { gauge.margin } else { 0.0 };
                let clearance =
                    if outward(tip.side) > 0.0 { [inner, gauge.margin] } else { [gauge.margin, inner] };
                self.fixed(at, [tip.point[axis]; 2], clearance, Kind::Edge);
            }
        }
    }

    fn link(&mut self, index: usize, link: &Link) {
        let (gauge, axis) = (self.scene.gauge, self.axis);
        let waypoints = &link.connection.waypoints;
        let is_held = link.is_locked() || !self.scene.link_atlas.rect(index).meets(&self.scene.loose_area);
        for point in waypoints {
            self.fixed(point[1 - axis], [point[axis]; 2], [0.0; 2], Kind::Edge);
        }
        for (number, line) in link.lines.iter().enumerate() {
            let last = line.points.len() - 2;
            // A leg of a locked line can stop anywhere, with no corner to keep others off.
            for (place, point) in line.points.iter().enumerate().filter(|_| link.is_locked()) {
                let legs = line.points[place.saturating_sub(1)..=(place + 1).min(last + 1)].windows(2);
                if !legs.clone().any(|leg| axis_of(leg[0], leg[1]) == Some(axis)) {
                    self.fixed(point[1 - axis], [point[axis]; 2], [gauge.margin; 2], Kind::Edge);
                }
            }
            for (start, pair) in line.points.windows(2).enumerate() {
                let (a, b) = (pair[0], pair[1]);
                let (at, span) = (a[1 - axis], [lesser(a[axis], b[axis]), greater(a[axis], b[axis])]);
                if axis_of(a, b) != Some(axis) || !self.is_near(at, span) {
                    continue;
                }
                let mut is_tip = [start == 0, start == last];
                let mut range = [f64::NEG_INFINITY, f64::INFINITY];
                for end in (0..2).filter(|&end| is_tip[end]) {
                    range = common(range, line.docks[end].span);
                }
                if is_held || waypoints.iter().any(|point| point[1 - axis] == at && within(point[axis], span))
                {
                    range = [at; 2];
                }
                if a[axis] > b[axis] {
                    is_tip.reverse();
                }
                let legs = [self.legs.len(), self.legs.len() + 1];
                self.legs.push(Leg { link: index, line: number, start, span, is_tip });
                self.bars.push(Bar {
                    at,
                    span,
                    range,
                    clearance: [gauge.spacing; 2],
                    kind: Kind::Wire,
                    legs,
                });
            }
            for end in (0..2).filter(|&end| !link.is_locked() && link.bodies[end * line.end].is_none()) {
                let (tip, next) = (line.tip(end), line.points[if end == 0 { 1 } else { last }]);
                if axis_of(tip, next) == Some(1 - axis) {
                    self.fixed(tip[1 - axis], [tip[axis]; 2], [gauge.margin; 2], Kind::Edge);
                }
            }
        }
    }

    /// Sorts the bars, and makes one of legs that lie on each other.
    fn merged(self) -> Bars {
        let gauge = self.scene.gauge;
        let mut merged =
            Bars { bars: Vec::with_capacity(self.bars.len()), legs: Vec::with_capacity(self.legs.len()) };
        // The last wire, and where its legs end.
        let mut open: Option<(usize, f64)> = None;
        for mut bar in sorted(&self.bars, |bar| [bar.at, bar.span[0]]) {
            if bar.kind != Kind::Wire {
                merged.bars.push(bar);
                continue;
            }
            let leg = self.legs[bar.legs[0]];
            // Corners keep apart too, but what lies beyond a wire's end is not its concern.
            let reach = leg.is_tip.map(|is_tip| if is_tip { gauge.noise } else { 0.499 * gauge.spacing });
            bar.span = [leg.span[0] - reach[0], leg.span[1] + reach[1]];
            bar.legs = [merged.legs.len(), merged.legs.len() + 1];
            merged.legs.push(leg);
            match open {
                Some((index, end)) if merged.bars[index].at == bar.at && leg.span[0] <= end => {
                    let known = &mut merged.bars[index];
                    known.span = [lesser(known.span[0], bar.span[0]), greater(known.span[1], bar.span[1])];
                    known.range = common(known.range, bar.range);
                    known.legs[1] = bar.legs[1];
                    open = Some((index, greater(end, leg.span[1])));
                }
                _ => {
                    open = Some((merged.bars.len(), leg.span[1]));
                    merged.bars.push(bar);
                }
            }
        }
        merged.bars.iter_mut().filter(|bar| bar.is_fixed() || !within(bar.at, bar.range)).for_each(Bar::fix);
        merged
    }
}

fn common(a: Span, b: Span) -> Span {
    [greater(a[0], b[0]), lesser(a[1], b[1])]
}
