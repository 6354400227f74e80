//! Hex grids and their coordinates.

use crate::outcome::Search;
use crate::query::{Observer, Query};
use crate::searcher::Searcher;
use crate::space::{Cost, Goal, Space};
use crate::weights::{GridError, Weights};

/// A hexagon in axial coordinates. Conversions wrap at the ends of `i32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex {
    /// Rises to the right.
    pub q: i32,
    /// Rises downwards.
    pub r: i32,
}

/// A way to number hexagons by column and row, with rows counted downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Offset {
    /// Pointy tops; odd rows are shifted right ("odd-r").
    OddRowsRight,
    /// Pointy tops; odd rows are shifted left ("even-r").
    OddRowsLeft,
    /// Flat tops; odd columns are shifted down ("odd-q").
    OddColumnsDown,
    /// Flat tops; odd columns are shifted up ("even-q").
    OddColumnsUp,
}

impl Offset {
    /// Offset less axial coordinates. It depends only on the coordinate that both systems share.
    #[inline(always)]
    fn skew(self, (x, y): (i32, i32)) -> (i32, i32) {
        match self {
            Self::OddRowsRight => (y >> 1, 0),
            Self::OddRowsLeft => (y - (y >> 1), 0),
            Self::OddColumnsDown => (0, x >> 1),
            Self::OddColumnsUp => (0, x - (x >> 1)),
        }
    }
}

impl Hex {
    /// The hexagon at axial coordinates.
    pub const fn new(q: i32, r: i32) -> Self {
        Self { q, r }
    }

    /// The hexagon at cube coordinates, or `None` unless they sum to zero.
    pub fn from_cube(q: i32, r: i32, s: i32) -> Option<Self> {
        (i64::from(q) + i64::from(r) + i64::from(s) == 0).then_some(Self { q, r })
    }

    /// Its cube coordinates `(q, r, s)`.
    pub fn to_cube(self) -> (i32, i32, i32) {
        (self.q, self.r, self.q.wrapping_add(self.r).wrapping_neg())
    }

    /// The hexagon at a column and row.
    pub fn from_offset(column: i32, row: i32, offset: Offset) -> Self {
        let skew = offset.skew((column, row));
        Self { q: column.wrapping_sub(skew.0), r: row.wrapping_sub(skew.1) }
    }

    /// Its column and row.
    #[inline]
    pub fn to_offset(self, offset: Offset) -> (i32, i32) {
        let skew = offset.skew((self.q, self.r));
        (self.q.wrapping_add(skew.0), self.r.wrapping_add(skew.1))
    }

    /// The six hexagons that share an edge with it.
    #[inline]
    pub fn neighbours(self) -> [Self; 6] {
        [(0, -1), (-1, 0), (-1, 1), (1, -1), (0, 1), (1, 0)]
            .map(|(q, r)| Self { q: self.q.wrapping_add(q), r: self.r.wrapping_add(r) })
    }

    /// The fewest steps to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> u64 {
        let (q, r) = (i64::from(self.q) - i64::from(other.q), i64::from(self.r) - i64::from(other.r));
        q.abs().max(r.abs()).max((q + r).abs()) as u64
    }
}

/// A map of hexagons that each have a weight: 0 is blocked, 1 to 255 open. A step costs the weight of
/// the hexagon entered.
#[derive(Clone, Debug)]
pub struct HexGrid {
    weights: Weights,
    offset: Offset,
    /// The column and row of the first weight.
    corner: (i32, i32),
}

impl HexGrid {
    /// Columns and rows from zero, all of weight 1.
    ///
    /// # Errors
    /// [`GridError::TooLarge`].
    pub fn new(columns: u32, rows: u32, offset: Offset) -> Result<Self, GridError> {
        let mut weights = Weights::new(columns.into(), rows.into())?;
        for row in 0..rows {
            (0..columns).for_each(|column| weights.set((column, row), 1));
        }
        Ok(Self { weights, offset, corner: (0, 0) })
    }

    /// A map of any shape, from its hexagons and their weights. The rest of the rectangle around them
    /// is blocked, and may be opened later.
    ///
    /// # Errors
    /// [`GridError::TooLarge`], if that rectangle is.
    pub fn from_cells(cells: impl IntoIterator<Item = (Hex, u8)>) -> Result<Self, GridError> {
        let offset = Offset::OddRowsRight;
        let cells: Vec<_> = cells.into_iter().collect();
        let span = |axis: fn((i32, i32)) -> i32| {
            let values = cells.iter().map(|(hex, _)| axis(hex.to_offset(offset)));
            let ends = values.clone().min().zip(values.max());
            ends.map_or((0, 0), |(least, greatest)| (least, u64::from(greatest.abs_diff(least)) + 1))
        };
        let ((left, columns), (top, rows)) = (span(|place| place.0), span(|place| place.1));
        let mut grid = Self { weights: Weights::new(columns, rows)?, offset, corner: (left, top) };
        cells.into_iter().try_for_each(|(hex, weight)| grid.set(hex, weight))?;
        Ok(grid)
    }

    /// The hexagon's weight: 0 if it is blocked or off the grid.
    #[inline]
    pub fn weight(&self, hex: Hex) -> u8 {
        self.weights.get(self.place(hex))
    }

    /// Gives a hexagon a weight; 0 blocks it.
    ///
    /// # Errors
    /// [`GridError::OffGrid`], with the axial coordinates.
    pub fn set(&mut self, hex: Hex, weight: u8) -> Result<(), GridError> {
        if !self.weights.contains(self.place(hex)) {
            return Err(GridError::OffGrid(hex.q.into(), hex.r.into()));
        }
        self.weights.set(self.place(hex), weight);
        Ok(())
    }

    /// Finds a cheapest path with A*. An end that is blocked or off the grid is unreachable.
    pub fn find(&self, searcher: &mut Searcher<Hex>, from: Hex, to: Hex) -> Search<Hex> {
        self.search(searcher, from, to, Query::default())
    }

    /// Searches with the query's algorithm, limits and observer. The estimate is the distance times
    /// the least weight.
    pub fn search(
        &self,
        searcher: &mut Searcher<Hex>,
        from: Hex,
        to: Hex,
        query: Query<'_, impl Observer<Hex>>,
    ) -> Search<Hex> {
        if self.weight(from) == 0 || self.weight(to) == 0 {
            return Search::UNREACHABLE;
        }
        let steps = Steps { grid: self, to };
        searcher.search(&steps, [(from, 0)], &steps, query)
    }

    #[inline(always)]
    fn place(&self, hex: Hex) -> (u32, u32) {
        let (column, row) = hex.to_offset(self.offset);
        (column.wrapping_sub(self.corner.0) as u32, row.wrapping_sub(self.corner.1) as u32)
    }
}

/// A grid and its target, as the kernel sees them.
struct Steps<'a> {
    grid: &'a HexGrid,
    to: Hex,
}

impl Space for Steps<'_> {
    type Node = Hex;

    fn size(&self) -> usize {
        self.grid.weights.cells.len()
    }

    #[inline(always)]
    fn index(&self, hex: Hex) -> usize {
        self.grid.weights.index(self.grid.place(hex))
    }

    #[inline(always)]
    fn successors(&self, hex: Hex, mut visit: impl FnMut(Hex, Cost)) {
        for next in hex.neighbours() {
            if let weight @ 1.. = self.grid.weight(next) {
                visit(next, weight.into());
            }
        }
    }
}

impl Goal<Hex> for Steps<'_> {
    #[inline(always)]
    fn estimate(&self, hex: Hex) -> Cost {
        hex.distance(self.to) * Cost::from(self.grid.weights.least())
    }

    #[inline(always)]
    fn arrival(&self, hex: Hex) -> Option<Cost> {
        (hex == self.to).then_some(0)
    }
}
