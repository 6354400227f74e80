//! A rectangle of cell weights, shared by square and hex grids.

/// A cell of a [`Grid`](crate::Grid): `(x, y)` from zero, x to the right and y down.
pub type Cell = (u32, u32);

/// The longest side of a grid.
pub const MAX_SIDE: u32 = 65_000;

/// The most cells in a grid: 16,384 x 16,384.
pub const MAX_CELLS: u64 = 1 << 28;

/// Why a grid could not be made or edited.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would pass [`MAX_SIDE`] or [`MAX_CELLS`].
    #[error(
        "a grid of {width} x {height} is too large: the limits are {MAX_SIDE} a side and {MAX_CELLS} cells"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The width asked for.
        width: u64,
        /// The height asked for.
        height: u64,
    },
    /// The cell lies off the grid.
    #[error("cell ({0}, {1}) is off the grid")]
    OffGrid(i64, i64),
}

#[derive(Clone, Debug)]
pub(crate) struct Weights {
    pub width: u32,
    pub height: u32,
    /// Row by row, inside a blocked border one cell wide, so that no step needs a range check.
    pub cells: Vec<u8>,
    /// The number of cells of each weight, which keeps `range` right under edits.
    counts: Box<[u32; 256]>,
    range: (u8, u8),
}

impl Weights {
    /// Every cell starts blocked.
    pub fn new(width: u64, height: u64) -> Result<Self, GridError> {
        if width.max(height) > MAX_SIDE.into() || width * height > MAX_CELLS {
            return Err(GridError::TooLarge { width, height });
        }
        let mut counts = Box::new([0; 256]);
        counts[0] = (width * height) as u32;
        let cells = vec![0; ((width + 2) * (height + 2)) as usize];
        Ok(Self { width: width as u32, height: height as u32, cells, counts, range: (1, 1) })
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.width as usize + 2
    }

    #[inline(always)]
    pub fn index(&self, (x, y): (u32, u32)) -> usize {
        (y as usize + 1) * self.stride() + x as usize + 1
    }

    #[inline(always)]
    pub fn contains(&self, (x, y): (u32, u32)) -> bool {
        x < self.width && y < self.height
    }

    /// Zero off the grid.
    #[inline(always)]
    pub fn get(&self, cell: (u32, u32)) -> u8 {
        if self.contains(cell) { self.cells[self.index(cell)] } else { 0 }
    }

    /// `cell` must be on the grid.
    #[inline]
    pub fn set(&mut self, cell: (u32, u32), weight: u8) {
        let index = self.index(cell);
        let old = usize::from(std::mem::replace(&mut self.cells[index], weight));
        let new = usize::from(weight);
        self.counts[old] -= 1;
        self.counts[new] += 1;
        if (old != 0 && self.counts[old] == 0) || (new != 0 && self.counts[new] == 1) {
            let mut present = (1..=u8::MAX).filter(|&weight| self.counts[usize::from(weight)] > 0);
            let least = present.next().unwrap_or(1);
            self.range = (least, present.next_back().unwrap_or(least));
        }
    }

    /// The least weight of an open cell.
    pub fn least(&self) -> u8 {
        self.range.0
    }

    /// The greatest weight of an open cell.
    pub fn greatest(&self) -> u8 {
        self.range.1
    }
}
