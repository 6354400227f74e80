//! Rectangles and sides, indexed by axis: 0 is x and 1 is y.

use tiny_sort::stable::sort_by;

use super::Point;
use crate::Side;

/// A closed rectangle, in the caller's units or in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect<T> {
    pub lo: [T; 2],
    pub hi: [T; 2],
}

impl<T: Copy + PartialOrd> Rect<T> {
    pub fn at(point: [T; 2]) -> Self {
        Self { lo: point, hi: point }
    }

    pub fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.lo[axis] <= other.hi[axis] && other.lo[axis] <= self.hi[axis])
    }

    pub fn holds(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.lo[axis] <= other.lo[axis] && other.hi[axis] <= self.hi[axis])
    }

    pub fn joined(mut self, other: &Self) -> Self {
        for axis in 0..2 {
            if other.lo[axis] < self.lo[axis] {
                self.lo[axis] = other.lo[axis];
            }
            if other.hi[axis] > self.hi[axis] {
                self.hi[axis] = other.hi[axis];
            }
        }
        self
    }

    /// The coordinate of a side.
    pub fn edge(&self, side: Side) -> T {
        if outward(side) > 0 { self.hi[normal(side)] } else { self.lo[normal(side)] }
    }

    pub fn span(&self, axis: usize) -> [T; 2] {
        [self.lo[axis], self.hi[axis]]
    }
}

impl Rect<f64> {
    /// Grown on every side. Shrinking stops at the centre.
    pub fn grown(&self, by: f64) -> Self {
        let centre = |axis: usize| self.lo[axis].midpoint(self.hi[axis]);
        Self {
            lo: [0, 1].map(|axis| (self.lo[axis] - by).min(centre(axis))),
            hi: [0, 1].map(|axis| (self.hi[axis] + by).max(centre(axis))),
        }
    }

    /// How far `point` stands out from a side.
    pub fn beyond(&self, side: Side, point: Point) -> f64 {
        (point[normal(side)] - self.edge(side)) * f64::from(outward(side))
    }
}

impl Rect<i32> {
    pub fn grown(&self, by: i32) -> Self {
        Self { lo: self.lo.map(|v| v - by), hi: self.hi.map(|v| v + by) }
    }

    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.hi[axis].abs_diff(self.lo[axis]) + 1)
    }
}

/// The axis along which a wire leaves a side.
pub fn normal(side: Side) -> usize {
    usize::from(matches!(side, Side::North | Side::South))
}

/// The direction in which a wire leaves a side.
pub fn outward(side: Side) -> i32 {
    if matches!(side, Side::East | Side::South) { 1 } else { -1 }
}

pub fn opposite(side: Side) -> Side {
    sides(normal(side))[usize::from(outward(side) < 0)]
}

/// The sides that face down and up an axis.
pub fn sides(axis: usize) -> [Side; 2] {
    [[Side::West, Side::East], [Side::North, Side::South]][axis]
}

/// The pair with `on_axis` at index `axis`.
pub fn oriented<T>(axis: usize, on_axis: T, across: T) -> [T; 2] {
    if axis == 0 { [on_axis, across] } else { [across, on_axis] }
}

/// Calls `visit` once for each two rectangles that meet, the lower index first, until it fails.
pub fn for_meeting_pairs<T: Copy + PartialOrd, E>(
    rects: &[Rect<T>],
    mut visit: impl FnMut(usize, usize) -> Result<(), E>,
) -> Result<(), E> {
    // Sweeping along the axis with fewer overlaps keeps one long column from being quadratic.
    let sweeps = [0, 1].map(|axis| {
        let mut order: Vec<usize> = (0..rects.len()).collect();
        sort_by(&mut order, |&a, &b| {
            rects[a].lo[axis].partial_cmp(&rects[b].lo[axis]).unwrap_or(std::cmp::Ordering::Equal)
        });
        let reach = |&a: &usize| order.partition_point(|&b| rects[b].lo[axis] <= rects[a].hi[axis]);
        let ends: Vec<usize> = order.iter().map(reach).collect();
        (ends.iter().map(|&end| end as u64).sum::<u64>(), order, ends)
    });
    let (_, order, ends) = &sweeps[usize::from(sweeps[1].0 < sweeps[0].0)];
    for (rank, (&a, &end)) in order.iter().zip(ends).enumerate() {
        for &b in order[rank + 1..end].iter().filter(|&&b| rects[a].meets(&rects[b])) {
            visit(a.min(b), a.max(b))?;
        }
    }
    Ok(())
}

/// Every two rectangles that meet, the lower index first.
pub fn meeting_pairs<T: Copy + PartialOrd>(rects: &[Rect<T>]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let Ok(()) = for_meeting_pairs::<T, std::convert::Infallible>(rects, |a, b| {
        pairs.push((a, b));
        Ok(())
    });
    pairs
}
