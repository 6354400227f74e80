//! A spatial index that takes insertions and removals at the rate of rip-up.

use std::ops::RangeInclusive;

use super::point::{Point, Rect, Segment};
use super::shape::Shape;
use crate::tuning;

/// Squares over the board, each listing what comes near it. A value may be met more than once.
pub(crate) struct Buckets<T> {
    squares: Squares,
    lists: Vec<Vec<T>>,
}

#[derive(Clone, Copy)]
struct Squares {
    origin: Point,
    side: f64,
    per_side: f64,
    columns: usize,
    rows: usize,
}

impl Squares {
    #[inline]
    fn range(&self, low: f64, high: f64, count: usize) -> (usize, usize) {
        let square = |value: f64| ((value * self.per_side) as i32).clamp(0, count as i32 - 1) as usize;
        (square(low), square(high))
    }

    /// The squares that meet a box, row by row.
    fn over(self, Rect { low, high }: Rect) -> impl Iterator<Item = RangeInclusive<usize>> {
        let (first, last) = self.range(low.y - self.origin.y, high.y - self.origin.y, self.rows);
        let (from, to) = self.range(low.x - self.origin.x, high.x - self.origin.x, self.columns);
        (first..=last).map(move |row| row * self.columns + from..=row * self.columns + to)
    }

    /// The squares within `reach` of a segment, row by row.
    #[inline]
    fn along(self, segment: Segment, reach: f64) -> impl Iterator<Item = RangeInclusive<usize>> {
        let (a, b) = (segment.0 - self.origin, segment.1 - self.origin);
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        let (first, last) = self.range(a.y - reach, b.y + reach, self.rows);
        let slope = (last > first + 1 && b.y - a.y > self.side).then(|| (b.x - a.x) / (b.y - a.y));
        (first..last + 1).map(move |row| {
            let (from, to) = slope.map_or((a.x, b.x), |slope| {
                let low = if row == first { a.y } else { (row as f64 * self.side - reach).max(a.y) };
                let high = if row == last { b.y } else { ((row + 1) as f64 * self.side + reach).min(b.y) };
                (a.x + (low - a.y) * slope, a.x + (high - a.y) * slope)
            });
            let (from, to) = if from < to { (from, to) } else { (to, from) };
            let (from, to) = self.range(from - reach, to + reach, self.columns);
            row * self.columns + from..=row * self.columns + to
        })
    }
}

impl Buckets<u32> {
    /// The values that may meet a box and pass a test, in order and each once.
    pub fn within(&self, bounds: Rect, test: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        let mut found: Vec<u32> =
            self.over(bounds).flatten().copied().filter(|&id| test(id as usize)).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|id| id as usize)
    }
}

impl<T: Copy + PartialEq> Buckets<T> {
    /// Values beyond `bounds` go to the squares at the rim.
    pub fn new(bounds: Rect, side: f64) -> Self {
        let size = bounds.size();
        let side = side
            .max((bounds.area() / tuning::MOST_BUCKETS).sqrt())
            .max(size.x.max(size.y) / tuning::MOST_BUCKETS);
        let (columns, rows) = ((size.x / side) as usize + 1, (size.y / side) as usize + 1);
        let squares = Squares { origin: bounds.low, side, per_side: 1.0 / side, columns, rows };
        Self { squares, lists: vec![Vec::new(); columns * rows] }
    }

    pub fn insert(&mut self, segment: Segment, reach: f64, value: T) {
        for row in self.squares.along(segment, reach) {
            self.lists[row].iter_mut().for_each(|list| list.push(value));
        }
    }

    pub fn insert_shape(&mut self, shape: &Shape, reach: f64, value: T) {
        if let [a, b] = shape.points[..] {
            return self.insert(Segment(a, b), shape.radius + reach, value);
        }
        for row in self.squares.over(shape.bounds().grown(reach)) {
            self.lists[row].iter_mut().for_each(|list| list.push(value));
        }
    }

    /// The lists of the squares that meet a box.
    pub fn over(&self, bounds: Rect) -> impl Iterator<Item = &[T]> {
        self.squares.over(bounds).flat_map(|row| self.lists[row].iter().map(Vec::as_slice))
    }

    pub fn remove(&mut self, segment: Segment, reach: f64, value: T) {
        for row in self.squares.along(segment, reach) {
            for list in &mut self.lists[row] {
                if let Some(place) = list.iter().position(|other| *other == value) {
                    list.swap_remove(place);
                }
            }
        }
    }

    /// Whether `test` holds for any value that may be within `reach` of the segment. With iterators, `test` is not inlined.
    #[inline(always)]
    pub fn any(&self, segment: Segment, reach: f64, mut test: impl FnMut(&T) -> bool) -> bool {
        for row in self.squares.along(segment, reach) {
            for list in &self.lists[row] {
                for value in list {
                    if test(value) {
                        return true;
                    }
                }
            }
        }
        false
    }

    #[inline]
    pub fn for_each(&self, segment: Segment, reach: f64, mut visit: impl FnMut(&T)) {
        self.any(segment, reach, |value| {
            visit(value);
            false
        });
    }
}
