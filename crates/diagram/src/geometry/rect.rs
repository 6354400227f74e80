//! Rectangles, spans and sides.

use blockroute_core::Side;

use crate::model::connection::Point;

/// A closed stretch of one axis, the lower end first.
pub type Span = [f64; 2];

pub const ANYWHERE: Span = [f64::NEG_INFINITY, f64::INFINITY];

/// A closed rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub lo: Point,
    pub hi: Point,
}

impl Rect {
    pub const NOWHERE: Self = Self { lo: [f64::INFINITY; 2], hi: [f64::NEG_INFINITY; 2] };
    pub const EVERYWHERE: Self = Self { lo: [f64::NEG_INFINITY; 2], hi: [f64::INFINITY; 2] };

    pub fn at(point: Point) -> Self {
        Self { lo: point, hi: point }
    }

    pub fn sized(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { lo: [x, y], hi: [x + width, y + height] }
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self::at(a).joined(&Self::at(b))
    }

    pub fn around(points: &[Point]) -> Self {
        points.iter().fold(Self::NOWHERE, |hull, &point| hull.joined(&Self::at(point)))
    }

    pub fn is_empty(&self) -> bool {
        self.lo[0] > self.hi[0] || self.lo[1] > self.hi[1]
    }

    pub fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.lo[axis] <= other.hi[axis] && other.lo[axis] <= self.hi[axis])
    }

    pub fn holds(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.lo[axis] <= other.lo[axis] && other.hi[axis] <= self.hi[axis])
    }

    pub fn has(&self, point: Point) -> bool {
        self.holds(&Self::at(point))
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self {
            lo: [lesser(self.lo[0], other.lo[0]), lesser(self.lo[1], other.lo[1])],
            hi: [greater(self.hi[0], other.hi[0]), greater(self.hi[1], other.hi[1])],
        }
    }

    /// Empty if they do not meet.
    pub fn clipped(&self, other: &Self) -> Self {
        Self {
            lo: [greater(self.lo[0], other.lo[0]), greater(self.lo[1], other.lo[1])],
            hi: [lesser(self.hi[0], other.hi[0]), lesser(self.hi[1], other.hi[1])],
        }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { lo: [self.lo[0] - by, self.lo[1] - by], hi: [self.hi[0] + by, self.hi[1] + by] }
    }

    pub fn span(&self, axis: usize) -> Span {
        [self.lo[axis], self.hi[axis]]
    }

    pub fn size(&self, axis: usize) -> f64 {
        self.hi[axis] - self.lo[axis]
    }

    pub fn longer_side(&self) -> f64 {
        greater(self.size(0), self.size(1))
    }

    /// The coordinate of a side.
    pub fn edge(&self, side: Side) -> f64 {
        if outward(side) > 0.0 { self.hi[normal(side)] } else { self.lo[normal(side)] }
    }

    /// How far they overlap along an axis; negative for a gap.
    pub fn overlap(&self, other: &Self, axis: usize) -> f64 {
        lesser(self.hi[axis], other.hi[axis]) - greater(self.lo[axis], other.lo[axis])
    }

    /// The length of the shortest orthogonal path between them.
    pub fn distance(&self, other: &Self) -> f64 {
        greater(-self.overlap(other, 0), 0.0) + greater(-self.overlap(other, 1), 0.0)
    }
}

/// Unlike `f64::min`, one instruction everywhere, since no NaN gets this far.
#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline]
pub fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The nearest value in a span; its upper end if the span is empty.
#[inline]
pub fn clamped(value: f64, [from, to]: Span) -> f64 {
    lesser(greater(value, from), to)
}

#[inline]
pub fn within(value: f64, [from, to]: Span) -> bool {
    from <= value && value <= to
}

#[inline]
pub fn widened([from, to]: Span, by: f64) -> Span {
    [from - by, to + by]
}

pub fn common(a: Span, b: Span) -> Span {
    [greater(a[0], b[0]), lesser(a[1], b[1])]
}

pub fn middle([from, to]: Span) -> f64 {
    (from + to) / 2.0
}

/// The axis along which a wire leaves a side.
pub fn normal(side: Side) -> usize {
    usize::from(matches!(side, Side::North | Side::South))
}

/// The direction in which a wire leaves a side: 1 or -1.
pub fn outward(side: Side) -> f64 {
    if matches!(side, Side::East | Side::South) { 1.0 } else { -1.0 }
}

pub fn opposite(side: Side) -> Side {
    sides(normal(side))[usize::from(outward(side) < 0.0)]
}

/// The sides that face down and up an axis.
pub fn sides(axis: usize) -> [Side; 2] {
    if axis == 0 { [Side::West, Side::East] } else { [Side::North, Side::South] }
}

/// The pair with `on_axis` at index `axis`.
pub fn oriented<T>(axis: usize, on_axis: T, across: T) -> [T; 2] {
    if axis == 0 { [on_axis, across] } else { [across, on_axis] }
}
