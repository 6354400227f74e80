//! Cells and rectangles of a validated board.

use static_aabb2d_index::{Control, StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// A cell as `[x, y, layer]`, from 0, with x to the right and y down.
pub type Cell = [i32; 3];

/// A cell on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub x: u16,
    pub y: u16,
    pub z: u8,
}

impl Point {
    #[inline]
    pub fn new(x: i32, y: i32, z: u8) -> Self {
        Self { x: x as u16, y: y as u16, z }
    }

    #[inline]
    pub fn cell(self) -> Cell {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    /// The axis of the step to a neighbour.
    #[inline]
    pub fn axis_to(self, next: Self) -> Axis {
        if self.x != next.x {
            Axis::X
        } else if self.y != next.y {
            Axis::Y
        } else {
            Axis::Z
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

/// An x and a y, given the one along `axis` and the other.
#[inline]
pub(crate) fn oriented(axis: usize, along: i32, across: i32) -> [i32; 2] {
    if axis == 0 { [along, across] } else { [across, along] }
}

/// A rectangle of cells, both corners included. It may be empty or reach off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Rect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl Rect {
    /// Far enough off every board, and near enough that no arithmetic here overflows.
    const FAR: i32 = 1 << 24;
    pub const EMPTY: Self = Self { x0: Self::FAR, y0: Self::FAR, x1: -Self::FAR, y1: -Self::FAR };
    pub const EVERYWHERE: Self = Self { x0: -Self::FAR, y0: -Self::FAR, x1: Self::FAR, y1: Self::FAR };

    pub fn sized(x: i32, y: i32, width: u32, height: u32) -> Self {
        let near =
            |at: i32, add: i64| (i64::from(at) + add).clamp((-Self::FAR).into(), Self::FAR.into()) as i32;
        Self {
            x0: near(x, 0),
            y0: near(y, 0),
            x1: near(x, i64::from(width) - 1),
            y1: near(y, i64::from(height) - 1),
        }
    }

    #[inline]
    pub fn at(point: Point) -> Self {
        let (x, y) = (point.x.into(), point.y.into());
        Self { x0: x, y0: y, x1: x, y1: y }
    }

    pub fn hull(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.x0 > self.x1 || self.y0 > self.y1
    }

    #[inline]
    pub fn width(self) -> i32 {
        (self.x1 - self.x0 + 1).max(0)
    }

    #[inline]
    pub fn height(self) -> i32 {
        (self.y1 - self.y0 + 1).max(0)
    }

    #[inline]
    pub fn area(self) -> u64 {
        self.width() as u64 * self.height() as u64
    }

    /// Its first and last cell along x (0) or y (1).
    #[inline]
    pub fn range(self, axis: usize) -> [i32; 2] {
        if axis == 0 { [self.x0, self.x1] } else { [self.y0, self.y1] }
    }

    /// The steps from one corner to the opposite one.
    #[inline]
    pub fn span(self) -> u32 {
        (self.width() + self.height() - 2).max(0) as u32
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            x0: self.x0.min(other.x0),
            y0: self.y0.min(other.y0),
            x1: self.x1.max(other.x1),
            y1: self.y1.max(other.y1),
        }
    }

    #[inline]
    pub fn clip(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    #[inline]
    pub fn grown(self, by: u32) -> Self {
        let by = by.min(Self::FAR as u32 / 2) as i32;
        Self { x0: self.x0 - by, y0: self.y0 - by, x1: self.x1 + by, y1: self.y1 + by }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !self.clip(other).is_empty()
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn holds(self, point: Point) -> bool {
        (self.x0..=self.x1).contains(&point.x.into()) && (self.y0..=self.y1).contains(&point.y.into())
    }

    /// The fewest steps from a cell of one to a cell of the other.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        let gap = self.clip(other);
        ((gap.x0 - gap.x1).max(0) + (gap.y0 - gap.y1).max(0)) as u32
    }

    /// Its cells on `layers`. The rectangle must lie on the board.
    pub fn points(self, layers: Layers) -> impl Iterator<Item = Point> {
        (self.y0..self.y1 + 1).flat_map(move |y| {
            (self.x0..self.x1 + 1).flat_map(move |x| layers.iter().map(move |z| Point::new(x, y, z)))
        })
    }

    /// The same as plain loops, for where it matters.
    #[inline(always)]
    pub fn for_each_point(self, layers: Layers, mut visit: impl FnMut(Point)) {
        for z in layers.iter() {
            for y in self.y0..self.y1 + 1 {
                (self.x0..self.x1 + 1).for_each(|x| visit(Point::new(x, y, z)));
            }
        }
    }

    /// Its outermost rows and columns.
    pub fn outline(self) -> [Self; 4] {
        [
            Self { y1: self.y0, ..self },
            Self { y0: self.y1, ..self },
            Self { x1: self.x0, ..self },
            Self { x0: self.x1, ..self },
        ]
    }
}

/// A run of layers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layers {
    pub low: u8,
    pub high: u8,
}

impl Layers {
    pub const ALL: Self = Self { low: 0, high: u8::MAX - 1 };

    #[inline]
    pub fn only(z: u8) -> Self {
        Self { low: z, high: z }
    }

    #[inline]
    pub fn iter(self) -> std::ops::Range<u8> {
        self.low..self.high + 1
    }

    #[inline]
    pub fn holds(self, z: u8) -> bool {
        self.iter().contains(&z)
    }

    /// From the lowest of them all to the highest. There must be one.
    pub fn hull(runs: impl Iterator<Item = Self>) -> Self {
        runs.fold(Self { low: u8::MAX, high: 0 }, |all, run| Self {
            low: all.low.min(run.low),
            high: all.high.max(run.high),
        })
    }

    /// The fewest vias from one run to the other.
    #[inline]
    pub fn distance(self, other: Self) -> u8 {
        self.low.saturating_sub(other.high) + other.low.saturating_sub(self.high)
    }
}

/// Finds the rectangles that meet a given one.
pub(crate) struct RectIndex(StaticAABB2DIndex<i32>);

impl RectIndex {
    /// No rectangle may be empty.
    pub fn new(rects: impl ExactSizeIterator<Item = Rect>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(rects.len());
        for rect in rects {
            builder.add(rect.x0, rect.y0, rect.x1, rect.y1);
        }
        Self(builder.build().expect("the count is exact and every i32 casts to f64"))
    }

    pub fn meeting(&self, rect: Rect) -> Vec<usize> {
        self.0.query(rect.x0, rect.y0, rect.x1, rect.y1)
    }

    /// Some rectangle that meets `rect` and passes `test`.
    pub fn find(&self, rect: Rect, mut test: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut visit = |index: usize| if test(index) { Control::Break(index) } else { Control::Continue };
        match self.0.visit_query(rect.x0, rect.y0, rect.x1, rect.y1, &mut visit) {
            Control::Break(index) => Some(index),
            Control::Continue => None,
        }
    }
}
