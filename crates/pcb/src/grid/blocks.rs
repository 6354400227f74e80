//! The lattice at half its resolution, for planning. A *block* is two nodes by two.
//!
//! An edge between blocks is as good as the best step that crosses it. So every channel stays open, however narrow,
//! and a track, which bars four steps in a row, stays a wall.

use std::ops::Range;

use crate::geometry::{Lattice, Spot};

/// The blocks of a row that are read together. As many closed ones follow each row.
pub(crate) const LANES: usize = 16;

/// How good a step or a place for a via is: twice the pieces in its way, and one more in a margin.
pub(crate) type Grade = u8;
/// This and every grade above it.
pub(crate) const CLOSED: Grade = 128;

#[inline(always)]
pub(super) fn grade(is_open: bool, count: u8, is_in_margin: bool) -> Grade {
    count << 1 | u8::from(is_in_margin) | (u8::from(!is_open) * CLOSED)
}

#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    pub columns: usize,
    pub rows: usize,
}

impl Blocks {
    pub fn of(lattice: &Lattice) -> Self {
        Self { columns: (lattice.width - 1) / 2, rows: lattice.height / 2 }
    }

    #[inline]
    pub fn stride(self) -> usize {
        self.columns + LANES
    }

    #[inline]
    pub fn index(self, layer: usize, row: usize, column: usize) -> usize {
        (layer * self.rows + row) * self.stride() + column
    }

    pub fn size(self, layers: usize) -> usize {
        self.index(layers, 0, 0)
    }

    /// The row and the column of a node's block, unless it is on the far rim.
    pub fn holding(self, spot: Spot) -> Option<(usize, usize)> {
        let (row, column) = (usize::from(spot.y / 2), usize::from(spot.x / 2));
        (row < self.rows && column < self.columns).then_some((row, column))
    }

    /// The columns whose edges depend on a run of nodes.
    #[inline]
    pub fn touched_by(self, run: Range<usize>) -> Range<usize> {
        run.start.saturating_sub(1) / 2..run.end.div_ceil(2).min(self.columns)
    }
}

/// The grades of a block's edges to the east, north-east, north and north-west. `steps` gives those of the four
/// steps of a node, and `first` is the block's lowest node.
#[inline(always)]
pub(super) fn edges(first: usize, width: usize, steps: impl Fn(usize) -> [Grade; 4]) -> [Grade; 4] {
    let (right, beyond) = (steps(first + 1), steps(first + 2));
    let (above, corner) = (steps(first + width), steps(first + width + 1));
    [
        right[0].min(corner[0]).min(right[1]).min(beyond[3]),
        corner[1],
        above[2].min(corner[2]).min(above[1]).min(corner[3]),
        above[3],
    ]
}

/// The nodes of the block whose lowest is `first`.
#[inline(always)]
pub(super) fn nodes(first: usize, width: usize) -> [usize; 4] {
    [first, first + 1, first + width, first + width + 1]
}

/// `N` grades of each block, as they are for a net that has no copper near. They follow the nodes' when asked to.
pub(crate) struct Grades<const N: usize> {
    pub planes: [Vec<Grade>; N],
    blocks: Blocks,
    /// A bit for each block whose nodes have changed, and the words that have any.
    stale: Vec<u64>,
    stale_words: Vec<u32>,
}

impl<const N: usize> Grades<N> {
    /// All open.
    pub fn new(blocks: Blocks, layers: usize) -> Self {
        let mut plane = vec![0; blocks.size(layers)];
        plane.chunks_mut(blocks.stride()).for_each(|row| row[blocks.columns..].fill(CLOSED));
        let stale = vec![0; plane.len().div_ceil(64)];
        Self { planes: std::array::from_fn(|_| plane.clone()), blocks, stale, stale_words: Vec::new() }
    }

    /// Notes that a run of the nodes in row `y` has changed.
    #[inline]
    pub fn touch(&mut self, layer: usize, y: usize, run: Range<usize>) {
        let (columns, start) = (self.blocks.touched_by(run), self.blocks.index(layer, y / 2, 0));
        let (mut from, to) = (start + columns.start, start + columns.end);
        while from < to && y / 2 < self.blocks.rows {
            let (word, count) = (from / 64, (to - from).min(64 - from % 64));
            if self.stale[word] == 0 {
                self.stale_words.push(word as u32);
            }
            self.stale[word] |= u64::MAX >> (64 - count) << (from % 64);
            from += count;
        }
    }

    /// Grades the blocks that have changed. `grades` is given the index of a block's lowest node.
    #[inline]
    pub fn refresh(&mut self, lattice: &Lattice, grades: impl Fn(usize) -> [Grade; N]) {
        let (stride, rows) = (self.blocks.stride(), self.blocks.rows);
        for word in self.stale_words.drain(..).map(|word| word as usize) {
            let (mut bits, mut row_end, mut row_node) = (std::mem::take(&mut self.stale[word]), 0, 0);
            while bits != 0 {
                let index = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                if index >= row_end {
                    let row = index / stride;
                    row_end = (row + 1) * stride;
                    row_node = row / rows * lattice.area() + 2 * (row % rows) * lattice.width;
                }
                let found = grades(row_node + 2 * (index + stride - row_end));
                self.planes.iter_mut().zip(found).for_each(|(plane, grade)| plane[index] = grade);
            }
        }
    }
}
