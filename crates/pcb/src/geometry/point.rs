//! Points, segments and boxes.

use std::ops::{Add, Mul, Sub};

use serde::Serialize;

/// A place on the board in millimetres, with y upward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Upward.
    pub y: f64,
}

impl Point {
    /// The point at `x`, `y`.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The straight distance to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The length of the shortest way along it at 45 degrees.
    #[inline]
    pub(crate) fn octile(self) -> f64 {
        let (x, y) = (self.x.abs(), self.y.abs());
        x.max(y) + (std::f64::consts::SQRT_2 - 1.0) * x.min(y)
    }

    /// This direction at length 1, or along x if it has no length.
    #[inline]
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { Self::new(1.0, 0.0) }
    }

    /// Turned a quarter anticlockwise.
    #[inline]
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The nearest of the eight directions, counted anticlockwise from east.
    #[inline]
    pub(crate) fn octant(self) -> u8 {
        const TAN_SIXTEENTH: f64 = std::f64::consts::SQRT_2 - 1.0;
        let (east, north) = (self.x > 0.0, self.y > 0.0);
        if self.y.abs() <= self.x.abs() * TAN_SIXTEENTH {
            if east { 0 } else { 4 }
        } else if self.x.abs() <= self.y.abs() * TAN_SIXTEENTH {
            if north { 2 } else { 6 }
        } else {
            [[5, 3], [7, 1]][usize::from(east)][usize::from(north)]
        }
    }

    /// The direction of length 1 that [`octant`](Self::octant) names.
    #[inline]
    pub(crate) fn heading(octant: u8) -> Self {
        const D: f64 = std::f64::consts::FRAC_1_SQRT_2;
        const X: [f64; 8] = [1.0, D, 0.0, -D, -1.0, -D, 0.0, D];
        Self::new(X[usize::from(octant & 7)], X[usize::from((octant + 6) & 7)])
    }

    /// The corners of the two shortest ways to `end` at 45 degrees: straight first, and diagonal first.
    #[inline]
    pub(crate) fn doglegs(self, end: Self) -> [Self; 2] {
        let way = end - self;
        let side = way.x.abs().min(way.y.abs());
        let diagonal = Self::new(side.copysign(way.x), side.copysign(way.y));
        [end - diagonal, self + diagonal]
    }

    /// Equal for points that are the same but for rounding.
    #[inline]
    pub(crate) fn key(self) -> (i64, i64) {
        // The odd offset keeps the round numbers of real boards away from the steps.
        let step = |value: f64| (value * 1e5 + 1e10 + 0.371_3) as i64;
        (step(self.x), step(self.y))
    }
}

impl From<(f64, f64)> for Point {
    #[inline]
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A straight line between two points, which may be the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment(pub Point, pub Point);

impl Segment {
    #[inline]
    pub fn length(self) -> f64 {
        self.0.distance(self.1)
    }

    #[inline]
    pub fn at(self, share: f64) -> Point {
        self.0 + (self.1 - self.0) * share
    }

    #[inline]
    pub fn bounds(self) -> Rect {
        Rect { low: self.0, high: self.0 }.with(self.1)
    }

    #[inline]
    pub fn nearest(self, point: Point) -> Point {
        let way = self.1 - self.0;
        let (along, whole) = ((point - self.0).dot(way), way.dot(way));
        if along <= 0.0 {
            self.0
        } else if along >= whole {
            self.1
        } else {
            self.0 + way * (along / whole)
        }
    }

    /// Whether a ray from the point along x crosses this segment. Of two that meet on the ray, one counts.
    #[inline]
    pub fn passes_right_of(self, point: Point) -> bool {
        let Self(a, b) = self;
        (a.y > point.y) != (b.y > point.y) && ((b - a).cross(point - a) > 0.0) == (b.y > a.y)
    }

    #[inline]
    fn crosses(self, other: Self) -> bool {
        let parts = |a: Self, b: Self| (a.1 - a.0).cross(b.0 - a.0) * (a.1 - a.0).cross(b.1 - a.0) < -1e-18;
        parts(self, other) && parts(other, self)
    }

    #[inline]
    pub fn distance_squared(self, other: Self) -> f64 {
        if self.crosses(other) {
            return 0.0;
        }
        let to = |segment: Self, point: Point| {
            let way = segment.nearest(point) - point;
            way.dot(way)
        };
        least(least(to(self, other.0), to(self, other.1)), least(to(other, self.0), to(other, self.1)))
    }

    /// The length for which another runs parallel to this one, and how far apart they are.
    pub fn beside(self, other: Self) -> (f64, f64) {
        let (way, ends) = ((self.1 - self.0).unit(), [other.0 - self.0, other.1 - self.0]);
        let ([from, to], [near, far]) = (ends.map(|end| way.dot(end)), ends.map(|end| way.cross(end)));
        let length = (from.max(to).min(self.length()) - from.min(to).max(0.0)).max(0.0);
        (if (near - far).abs() < 1e-3 { length } else { 0.0 }, near.abs())
    }

    /// The shortest line from this segment to `other`.
    pub fn bridge(self, other: Self) -> Self {
        if self.crosses(other) {
            let way = other.1 - other.0;
            let point = self.at((other.0 - self.0).cross(way) / (self.1 - self.0).cross(way));
            return Self(point, point);
        }
        let from_mine = [self.0, self.1].map(|end| Self(end, other.nearest(end)));
        let from_theirs = [other.0, other.1].map(|end| Self(self.nearest(end), end));
        from_mine.into_iter().chain(from_theirs).fold(from_mine[0], Self::shorter)
    }

    pub fn shorter(self, other: Self) -> Self {
        if other.length() < self.length() { other } else { self }
    }
}

/// The lesser number, without the cost of `f64::min`'s care for NaN.
#[inline]
fn least(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// A box with upright sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub low: Point,
    pub high: Point,
}

impl Rect {
    pub const EMPTY: Self =
        Self { low: Point::new(f64::MAX, f64::MAX), high: Point::new(f64::MIN, f64::MIN) };

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }

    #[inline]
    pub fn with(self, point: Point) -> Self {
        Self {
            low: Point::new(least(self.low.x, point.x), least(self.low.y, point.y)),
            high: Point::new(-least(-self.high.x, -point.x), -least(-self.high.y, -point.y)),
        }
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }

    #[inline]
    pub fn distance_squared(self, other: Self) -> f64 {
        let (ahead, behind) = (self.high - other.low, other.high - self.low);
        let apart = Point::new(least(least(ahead.x, behind.x), 0.0), least(least(ahead.y, behind.y), 0.0));
        apart.dot(apart)
    }

    pub fn size(self) -> Point {
        self.high - self.low
    }

    pub fn area(self) -> f64 {
        self.size().x * self.size().y
    }

    pub fn centre(self) -> Point {
        (self.low + self.high) * 0.5
    }
}
