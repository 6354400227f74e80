//! One bit a cell, in pages that exist only where a bit is set.

use crate::geometry::{Layers, Point, Rect, oriented};
use crate::validated::Board;

/// A page's width and height: a line of it is one word.
const SIDE: i32 = 64;
/// The pages that every bitmap has, and shares among all the places that are like them.
const EMPTY: u32 = 0;
const FULL: u32 = 1;

/// A cell has a bit for each axis, which are mostly set together.
pub(super) const BOTH: [bool; 2] = [true; 2];

/// The bits as rows and as columns, so that a line along either axis is read 64 cells at a time.
type Page = [[u64; SIDE as usize]; 2];

pub(super) struct Bitmap {
    /// In pages.
    size: [i32; 2],
    table: Vec<u32>,
    pages: Vec<Page>,
    pub is_blank: bool,
}

/// The bits of word number `word` of a line that lie from `from` to `to`.
#[inline(always)]
pub(super) fn bits_between(word: i32, from: i32, to: i32) -> u64 {
    let place = |at: i32| (at - word * SIDE).clamp(0, SIDE - 1);
    u64::MAX << place(from) & u64::MAX >> (SIDE - 1 - place(to))
}

/// The words of a line that hold the cells from `from` to `to`.
pub(super) fn words_between(from: i32, to: i32) -> std::ops::Range<i32> {
    from / SIDE..to / SIDE + 1
}

impl Bitmap {
    /// It reaches two pages past the board, as claims along the far edges may.
    pub fn new(board: &Board) -> Self {
        let size = [board.area.width(), board.area.height()].map(|cells| cells / SIDE + 3);
        let table = vec![EMPTY; (size[0] * size[1]) as usize * board.layer_count()];
        Self {
            size,
            table,
            pages: vec![[[0; SIDE as usize]; 2], [[u64::MAX; SIDE as usize]; 2]],
            is_blank: true,
        }
    }

    fn place(&self, layer: u8, [column, row]: [i32; 2]) -> usize {
        ((i32::from(layer) * self.size[1] + row) * self.size[0] + column) as usize
    }

    /// Word number `word` of the line that runs along `axis` at `lane`.
    #[inline(always)]
    pub fn word(&self, layer: u8, axis: usize, lane: i32, word: i32) -> u64 {
        if self.is_blank {
            return 0;
        }
        let page = self.table[self.place(layer, oriented(axis, word, lane >> SIDE.ilog2()))];
        self.pages[page as usize][axis & 1][lane as usize % SIDE as usize]
    }

    pub fn has_both(&self, cell: Point) -> bool {
        let at = cell.cell();
        (0..2)
            .all(|axis| self.word(cell.z, axis, at[1 - axis], at[axis] / SIDE) >> (at[axis] % SIDE) & 1 == 1)
    }

    /// Sets or clears the cells of a rectangle, for lines along the chosen axes.
    pub fn fill(&mut self, area: Rect, layers: Layers, axes: [bool; 2], value: bool) {
        layers.iter().for_each(|layer| self.fill_layer(area, layer, axes, value));
    }

    fn fill_layer(&mut self, area: Rect, layer: u8, axes: [bool; 2], value: bool) {
        let area = area.clip(Rect { x0: 0, y0: 0, x1: self.size[0] * SIDE - 1, y1: self.size[1] * SIDE - 1 });
        if area.is_empty() {
            return;
        }
        self.is_blank &= !value;
        let uniform = if value { FULL } else { EMPTY };
        for row in words_between(area.y0, area.y1) {
            for column in words_between(area.x0, area.x1) {
                let bits = [bits_between(column, area.x0, area.x1), bits_between(row, area.y0, area.y1)];
                let place = self.place(layer, [column, row]);
                if bits == [u64::MAX; 2] && axes == BOTH || self.table[place] == uniform {
                    self.table[place] = uniform;
                    continue;
                }
                if self.table[place] <= FULL {
                    self.pages.push(self.pages[self.table[place] as usize]);
                    self.table[place] = self.pages.len() as u32 - 1;
                }
                for (axis, lines) in
                    self.pages[self.table[place] as usize].iter_mut().enumerate().filter(|it| axes[it.0])
                {
                    let lanes = bits[1 - axis];
                    for line in
                        &mut lines[lanes.trailing_zeros() as usize..(64 - lanes.leading_zeros()) as usize]
                    {
                        *line = if value { *line | bits[axis] } else { *line & !bits[axis] };
                    }
                }
            }
        }
    }
}
