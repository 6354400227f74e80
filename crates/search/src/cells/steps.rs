//! A grid and its target, as the general kernel sees them.

use crate::space::{Cost, Goal, Space};
use crate::weights::{Cell, Weights};

/// `DIAGONAL / STRAIGHT` is a convergent of the root of two, so that sums of them compare as the true
/// lengths do unless they differ by millions of diagonals.
pub(crate) const STRAIGHT: Cost = 2_744_210;
pub(crate) const DIAGONAL: Cost = 3_880_899;

/// The cost of crossing an empty grid with eight moves.
#[inline(always)]
pub(crate) fn octile(from: Cell, to: Cell) -> Cost {
    let (across, down) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    Cost::from(across.max(down)) * STRAIGHT + Cost::from(across.min(down)) * (DIAGONAL - STRAIGHT)
}

#[inline(always)]
pub(crate) fn manhattan(from: Cell, to: Cell) -> u32 {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

#[inline(always)]
pub(crate) fn shifted((x, y): Cell, dx: i32, dy: i32) -> Cell {
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}

pub(crate) struct Steps<'a, const DIAGONALS: bool> {
    pub weights: &'a Weights,
    pub to: Cell,
}

impl<const DIAGONALS: bool> Space for Steps<'_, DIAGONALS> {
    type Node = Cell;

    fn size(&self) -> usize {
        self.weights.cells.len()
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        self.weights.index(cell)
    }

    #[inline(always)]
    fn successors(&self, cell: Cell, mut visit: impl FnMut(Cell, Cost)) {
        let (here, stride) = (self.index(cell), self.weights.stride() as isize);
        let weight = |dx: i32, dy: i32| {
            Cost::from(self.weights.cells[here.wrapping_add_signed(dy as isize * stride + dx as isize)])
        };
        for (dx, dy) in [(0, -1), (-1, 0), (0, 1), (1, 0)] {
            if weight(dx, dy) != 0 {
                visit(shifted(cell, dx, dy), weight(dx, dy) * if DIAGONALS { STRAIGHT } else { 1 });
            }
        }
        if DIAGONALS {
            for (dx, dy) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
                if weight(dx, dy) != 0 && weight(dx, 0) != 0 && weight(0, dy) != 0 {
                    visit(shifted(cell, dx, dy), weight(dx, dy) * DIAGONAL);
                }
            }
        }
    }
}

impl<const DIAGONALS: bool> Goal<Cell> for Steps<'_, DIAGONALS> {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Cost {
        let distance = if DIAGONALS { octile(cell, self.to) } else { manhattan(cell, self.to).into() };
        distance * Cost::from(self.weights.least())
    }

    #[inline(always)]
    fn arrival(&self, cell: Cell) -> Option<Cost> {
        (cell == self.to).then_some(0)
    }
}
