//! The cells that are taken, stored only where there are some.

use crate::geometry::Cell;
use crate::model::Size;

/// A patch's width and height: a row of it is one word.
const SIDE: usize = 32;

pub(super) struct Taken {
    columns: usize,
    rows: usize,
    /// For each patch of the board its place in `patches`, where 0 is the shared empty one.
    places: Vec<u32>,
    patches: Vec<[u32; SIDE]>,
}

impl Taken {
    pub fn new(board: Size) -> Self {
        let [columns, rows] = [board.width, board.height].map(|cells| (cells as usize).div_ceil(SIDE));
        Self {
            columns,
            rows,
            places: vec![0; columns * rows * board.layers as usize],
            patches: vec![[0; SIDE]],
        }
    }

    /// A cell's patch, its row in that, and its bit in the row.
    #[inline]
    fn locate(&self, cell: Cell) -> (usize, usize, u32) {
        let [x, y, z] = cell.map(|at| at as usize);
        ((z * self.rows + y / SIDE) * self.columns + x / SIDE, y % SIDE, 1 << (x % SIDE))
    }

    #[inline]
    pub fn has(&self, cell: Cell) -> bool {
        let (patch, row, bit) = self.locate(cell);
        self.patches[self.places[patch] as usize][row] & bit != 0
    }

    pub fn take(&mut self, cell: Cell) {
        let (patch, row, bit) = self.locate(cell);
        if self.places[patch] == 0 {
            self.places[patch] = self.patches.len() as u32;
            self.patches.push([0; SIDE]);
        }
        self.patches[self.places[patch] as usize][row] |= bit;
    }
}
