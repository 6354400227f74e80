//! Nodes at even distances over the board.

use std::ops::Range;

use super::point::{Point, Rect};
use crate::tuning;

/// The eight steps, anticlockwise from east. A node stores the first four, and its neighbours the rest.
pub(crate) const STEPS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
/// Nodes beyond the board on each side, so that no step leaves the lattice.
const RIM: f64 = 2.0;
/// A node has 16 bits for each axis, and a tile may reach past the last.
const MOST_ON_SIDE: u16 = 65_000;

/// A node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub x: u16,
    pub y: u16,
    pub layer: u8,
}

impl Spot {
    /// The length of the shortest way at 45 degrees, where a straight step is 10.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        let (across, up) = (u32::from(self.x.abs_diff(other.x)), u32::from(self.y.abs_diff(other.y)));
        10 * across.max(up) + 4 * across.min(up)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    origin: Point,
    /// The distance between nodes.
    pub step: f64,
    pub width: usize,
    pub height: usize,
    pub layers: usize,
    /// What copper on it keeps on top of a clearance.
    pub spare: f64,
    /// The first row on which shapes fall, and the one after the last.
    pub(super) band: [usize; 2],
}

impl Lattice {
    /// A lattice with the step given, or a longer one if that would make more than `most` nodes.
    pub fn new(bounds: Rect, mut step: f64, layers: usize, most: usize) -> Self {
        let finest = step;
        loop {
            let count = |length: f64| length / step + 2.0 * RIM + 2.0;
            let (width, height) = (count(bounds.size().x), count(bounds.size().y));
            if width.max(height) < f64::from(MOST_ON_SIDE) && width * height * layers as f64 <= most as f64 {
                let origin = bounds.grown(RIM * step).low;
                let (width, height) = (width as usize, height as usize);
                return Self {
                    origin,
                    step,
                    width,
                    height,
                    layers,
                    spare: tuning::ROUNDING,
                    band: [0, height],
                };
            }
            // Multiples of the step keep neighbouring tracks as close as they may be.
            step += finest * (step / finest / 8.0).ceil();
        }
    }

    /// The lattice with a node between each two, if it has at most `most`.
    pub fn halved(self, most: usize) -> Option<Self> {
        let [width, height] = [self.width, self.height].map(|count| 2 * count - 1);
        let finer = Self { step: self.step / 2.0, width, height, band: [0, height], ..self };
        (width.max(height) < MOST_ON_SIDE.into() && finer.size() <= most).then_some(finer)
    }

    /// The same lattice, on which copper may lie at exactly its clearance.
    pub fn snug(self) -> Self {
        Self { spare: -tuning::SLACK / 2.0, ..self }
    }

    /// The same lattice, on which shapes fall only in some rows.
    pub fn band(self, rows: Range<usize>) -> Self {
        Self { band: [rows.start.min(self.height), rows.end.min(self.height)], ..self }
    }

    /// The nodes of one layer.
    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn size(&self) -> usize {
        self.area() * self.layers
    }

    #[inline]
    pub fn flat_index(&self, spot: Spot) -> usize {
        usize::from(spot.y) * self.width + usize::from(spot.x)
    }

    #[inline]
    pub fn index(&self, spot: Spot) -> usize {
        usize::from(spot.layer) * self.area() + self.flat_index(spot)
    }

    /// What a step adds to an index.
    #[inline]
    pub fn offset(&self, way: usize) -> isize {
        STEPS[way].1 as isize * self.width as isize + STEPS[way].0 as isize
    }

    pub fn offsets(&self) -> [isize; 8] {
        std::array::from_fn(|way| self.offset(way))
    }

    #[inline]
    pub fn point(&self, spot: Spot) -> Point {
        self.origin + Point::new(f64::from(spot.x), f64::from(spot.y)) * self.step
    }

    /// A point counted in steps from the first node.
    #[inline]
    pub fn in_steps(&self, point: Point) -> Point {
        (point - self.origin) * (1.0 / self.step)
    }

    /// The node at `x`, `y`, if it has all its neighbours.
    #[inline]
    pub fn spot(&self, x: i32, y: i32, layer: usize) -> Option<Spot> {
        let is_inner = x > 0 && y > 0 && x < self.width as i32 - 1 && y < self.height as i32 - 1;
        is_inner.then_some(Spot { x: x as u16, y: y as u16, layer: layer as u8 })
    }

    pub fn nearest(&self, point: Point, layer: usize) -> Spot {
        let at = self.in_steps(point);
        let round = |value: f64, count: usize| ((value + 0.5) as i32).clamp(1, count as i32 - 2) as u16;
        Spot { x: round(at.x, self.width), y: round(at.y, self.height), layer: layer as u8 }
    }

    /// The corners of the square that holds a point.
    pub fn around(&self, point: Point, layer: usize) -> impl Iterator<Item = Spot> {
        let at = self.in_steps(point);
        let corner = move |(x, y): (i32, i32)| {
            self.spot((at.x as i32).checked_add(x)?, (at.y as i32).checked_add(y)?, layer)
        };
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().filter_map(corner)
    }
}

/// As `0..count`, for the innermost loops. A `Range` is not inlined in the build for tests, which doubles their time.
#[inline(always)]
pub(crate) fn below(count: usize) -> impl Iterator<Item = usize> {
    struct Below(usize, usize);
    impl Iterator for Below {
        type Item = usize;

        #[inline(always)]
        fn next(&mut self) -> Option<usize> {
            self.0 += 1;
            if self.0 <= self.1 { Some(self.0 - 1) } else { None }
        }
    }
    Below(0, count)
}
