//! The lattice at half its resolution, for planning. A *block* is two nodes by two.
//!
//! An edge between blocks is as good as the best step that crosses it. So every channel stays open, however narrow,
//! and a track, which bars four steps in a row, stays a wall.

use std::ops::Range;

use super::tiles::{HEIGHT, STRIDE, WIDTH};
use crate::geometry::below;
use crate::items::layers_in;

/// The blocks of a row that are read together, as a *chunk*.
pub(crate) const LANES: usize = WIDTH / 4;
/// The chunks of a tile, row by row.
pub(crate) const CHUNKS: usize = HEIGHT;

/// How good a step or a place for a via is: twice the pieces in its way, and one more in a margin.
pub(crate) type Grade = u8;
/// This and every grade above it.
pub(crate) const CLOSED: Grade = 128;

#[inline(always)]
pub(super) fn grade(is_open: bool, count: u8, is_in_margin: bool) -> Grade {
    count << 1 | u8::from(is_in_margin) | (u8::from(!is_open) * CLOSED)
}

/// The cell of a block's lowest node.
#[inline(always)]
pub(crate) fn first_cell(chunk: usize, lane: usize) -> usize {
    ((chunk % CHUNKS) | 1) * STRIDE + chunk % 2 * 2 * LANES + 2 * (lane % LANES) + 1
}

/// The grades of a block's edges to the east, north-east, north and north-west. `steps` gives those of the four
/// steps of a cell, and `first` is the block's lowest.
#[inline(always)]
pub(super) fn edges(first: usize, steps: impl Fn(usize) -> [Grade; 4]) -> [Grade; 4] {
    let (right, beyond) = (steps(first + 1), steps(first + 2));
    let (above, corner) = (steps(first + STRIDE), steps(first + STRIDE + 1));
    [
        right[0].min(corner[0]).min(right[1]).min(beyond[3]),
        corner[1],
        above[2].min(corner[2]).min(above[1]).min(corner[3]),
        above[3],
    ]
}

/// The cells of the block whose lowest is `first`.
#[inline(always)]
pub(super) fn cells(first: usize) -> [usize; 4] {
    [first, first + 1, first + STRIDE, first + STRIDE + 1]
}

/// A bit for each block of a tile, row by row.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlockSet([u32; HEIGHT / 2]);

impl BlockSet {
    /// Adds the blocks whose edges depend on a run of the cells in one row.
    #[inline(always)]
    pub fn add(&mut self, cells: Range<usize>) {
        let line = cells.start / STRIDE;
        if let Some(row) = self.0.get_mut(line.wrapping_sub(1) / 2) {
            let (from, to) = (
                (cells.start - line * STRIDE).saturating_sub(2) / 2,
                ((cells.end - line * STRIDE) / 2).max(1),
            );
            *row |= if cells.is_empty() { 0 } else { ((1u64 << to) - (1 << from)) as u32 };
        }
    }

    /// A bit for each of a chunk's blocks.
    #[inline(always)]
    pub fn chunk(&self, chunk: usize) -> u16 {
        (self.0[chunk % CHUNKS / 2] >> (chunk % 2 * LANES)) as u16
    }

    /// The rows of cells on which its blocks lie.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let rows = self.0.iter().enumerate().filter(|(_, row)| **row != 0);
        rows.map(|(row, _)| (2 * row + 1) * STRIDE..(2 * row + 3) * STRIDE)
    }
}

/// `N` grades of each block of a tile, as they are for a net that has no copper near.
pub(crate) struct Grades<const N: usize> {
    pub chunks: [[[Grade; LANES]; N]; CHUNKS],
    /// The blocks whose cells have changed.
    pub(super) stale: BlockSet,
}

impl<const N: usize> Grades<N> {
    pub const OPEN: Self = Self { chunks: [[[0; LANES]; N]; CHUNKS], stale: BlockSet([0; HEIGHT / 2]) };

    /// Grades the blocks that have changed. `grades` is given a block's lowest cell.
    #[inline(always)]
    pub fn refresh(&mut self, grades: impl Fn(usize) -> [Grade; N]) {
        for (row, &bits) in std::mem::take(&mut self.stale).0.iter().enumerate() {
            for column in layers_in(bits) {
                let (chunk, lane) = (2 * row + column / LANES, column % LANES);
                let found = grades(first_cell(chunk, lane));
                below(N).for_each(|way| self.chunks[chunk % CHUNKS][way][lane] = found[way]);
            }
        }
    }
}
