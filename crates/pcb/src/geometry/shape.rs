//! The one shape that pads, tracks, keepouts and planes all have.

use super::point::{Point, Rect, Segment};

/// Everything within `radius` of a core: a point, a chain of segments or a filled polygon.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// The core's corners. There is at least one.
    pub points: Vec<Point>,
    /// How far the shape reaches beyond its core.
    pub radius: f64,
    /// Whether the core is a polygon.
    pub is_filled: bool,
    /// Polygons that are left out of a filled core.
    pub windows: Vec<Vec<Point>>,
}

impl Shape {
    /// A disc.
    pub fn circle(centre: impl Into<Point>, diameter: f64) -> Self {
        Self::path([centre], diameter)
    }

    /// A line with round ends. With two points it is an oval.
    pub fn path(points: impl IntoIterator<Item = impl Into<Point>>, width: f64) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), radius: width / 2.0, ..Self::default() }
    }

    /// A filled polygon.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        let mut shape = Self::path(points, 0.0);
        shape.points.dedup();
        if shape.points.len() > 1 && shape.points.first() == shape.points.last() {
            shape.points.pop();
        }
        Self { is_filled: shape.points.len() > 2, ..shape }
    }

    /// An upright rectangle between two opposite corners.
    pub fn rect(a: impl Into<Point>, b: impl Into<Point>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self::polygon([a, Point::new(b.x, a.y), b, Point::new(a.x, b.y)])
    }

    /// The shape mirrored in x if `is_mirrored`, then turned anticlockwise about the origin, then moved by `to`.
    #[must_use]
    pub fn placed(&self, to: impl Into<Point>, degrees: f64, is_mirrored: bool) -> Self {
        let quarters = degrees / 90.0;
        let across = if quarters == quarters.trunc() {
            Point::heading(2 * quarters.rem_euclid(4.0) as u8)
        } else {
            // The system's sine differs between platforms, and the result must not.
            let (sin, cos) = libm::sincos(degrees.to_radians());
            Point::new(cos, sin)
        };
        let (to, up, across) = (to.into(), across.left(), if is_mirrored { across * -1.0 } else { across });
        let place = |ring: &Vec<Point>| ring.iter().map(|p| to + (across * p.x + up * p.y)).collect();
        Self { points: place(&self.points), windows: self.windows.iter().map(place).collect(), ..*self }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.points.iter().copied()).grown(self.radius)
    }

    /// The core's segments. A point is one segment of no length.
    pub(crate) fn edges(&self) -> impl Iterator<Item = Segment> + Clone {
        let is_closed = self.is_filled || self.points.len() == 1;
        std::iter::once(&self.points).chain(&self.windows).flat_map(move |ring| {
            let closing = ring.last().zip(ring.first()).filter(|_| is_closed).map(|(&a, &b)| Segment(a, b));
            ring.windows(2).map(|pair| Segment(pair[0], pair[1])).chain(closing)
        })
    }

    /// Folds over [`edges`](Self::edges), in plain loops since most of the time in geometry goes here.
    #[inline]
    fn fold_edges<T>(&self, mut sum: T, add: impl Fn(T, Segment) -> T) -> T {
        let is_closed = self.is_filled || self.points.len() == 1;
        for ring in std::iter::once(&self.points).chain(&self.windows) {
            let (Some(&first), Some(&last)) = (ring.first(), ring.last()) else { continue };
            let mut from = if is_closed { last } else { first };
            for &to in &ring[usize::from(!is_closed)..] {
                sum = add(sum, Segment(std::mem::replace(&mut from, to), to));
            }
        }
        sum
    }

    /// Whether the point is inside a filled core.
    pub(crate) fn encloses(&self, point: Point) -> bool {
        self.is_filled && self.fold_edges(false, |inside, edge| inside ^ edge.passes_right_of(point))
    }

    /// From the shape's rim to a segment; not above zero where they meet.
    pub(crate) fn distance(&self, segment: Segment) -> f64 {
        if self.encloses(segment.0) {
            return -self.radius;
        }
        let bounds = segment.bounds();
        let nearer = |least: f64, edge: Segment| {
            let is_far = edge.bounds().distance_squared(bounds) >= least;
            if is_far { least } else { least.min(edge.distance_squared(segment)) }
        };
        self.fold_edges(f64::MAX, nearer).sqrt() - self.radius
    }

    /// The radius of the widest track along a segment that lies wholly within the shape.
    pub(crate) fn depth(&self, segment: Segment) -> f64 {
        if self.encloses(segment.0) {
            let rim = self.fold_edges(f64::MAX, |least, edge| least.min(edge.distance_squared(segment)));
            return if rim > 0.0 { rim.sqrt() + self.radius } else { 0.0 };
        }
        let farther_end = |edge: Segment| {
            edge.nearest(segment.0).distance(segment.0).max(edge.nearest(segment.1).distance(segment.1))
        };
        self.radius - self.fold_edges(f64::MAX, |least, edge| least.min(farther_end(edge)))
    }

    /// Whether a point lies in the shape.
    pub fn covers(&self, point: Point) -> bool {
        if self.is_filled && self.radius == 0.0 {
            self.encloses(point)
        } else {
            self.distance(Segment(point, point)) <= 0.0
        }
    }

    /// From rim to rim; not above zero where the shapes meet.
    pub fn gap(&self, other: &Self) -> f64 {
        if other.encloses(self.points[0]) {
            return -self.radius - other.radius;
        }
        other.edges().map(|edge| self.distance(edge)).fold(f64::MAX, f64::min) - other.radius
    }

    /// Whether all within `margin` of another shape lies in this one's filled core.
    pub(crate) fn holds(&self, other: &Self, margin: f64) -> bool {
        self.encloses(other.points[0]) && other.edges().all(|edge| self.depth(edge) > other.radius + margin)
    }

    /// The shortest line from this core to the other's.
    pub(crate) fn bridge(&self, other: &Self) -> Segment {
        let inner = [(self, other), (other, self)].into_iter().find(|(a, b)| b.encloses(a.points[0]));
        let first = inner
            .map_or(Segment(self.points[0], other.points[0]), |(a, _)| Segment(a.points[0], a.points[0]));
        self.edges().flat_map(|a| other.edges().map(move |b| a.bridge(b))).fold(first, Segment::shorter)
    }

    pub(crate) fn is_convex(&self) -> bool {
        if !self.is_filled {
            return self.points.len() <= 2;
        }
        let ways = || self.edges().map(|edge| edge.1 - edge.0);
        let turns = || ways().zip(ways().cycle().skip(1)).map(|(a, b)| a.cross(b));
        self.windows.is_empty() && (turns().all(|turn| turn >= -1e-9) || turns().all(|turn| turn <= 1e-9))
    }

    /// The area of a filled core, with its windows.
    pub(crate) fn area(&self) -> f64 {
        self.edges().take(self.points.len()).map(|edge| edge.0.cross(edge.1)).sum::<f64>().abs() / 2.0
    }

    /// The direction of the core's longest segment.
    pub(crate) fn axis(&self) -> Point {
        let longer = |a: Point, b: Point| if b.dot(b) > a.dot(a) + 1e-9 { b } else { a };
        self.edges().map(|edge| edge.1 - edge.0).fold(Point::default(), longer).unit()
    }

    /// How far the shape reaches from a point in it, along a direction of length 1.
    pub(crate) fn extent(&self, from: Point, way: Point) -> f64 {
        let most = self.points.iter().map(|&point| (point - from).dot(way)).fold(0.0, f64::max) + self.radius;
        if self.covers(from + way * (most - 1e-4)) {
            return most;
        }
        let halve = |(inside, outside): (f64, f64), _| {
            let middle = (inside + outside) / 2.0;
            if self.covers(from + way * middle) { (middle, outside) } else { (inside, middle) }
        };
        (0..7).fold((0.0, most), halve).0
    }
}
