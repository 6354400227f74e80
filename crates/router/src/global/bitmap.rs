//! A bit for each cell and axis, read 64 cells at a time, in pages that exist only where a bit is set.

use crate::geometry::{Layers, Point, Rect};
use crate::validated::Board;

/// The cells of a word.
const WORD: i32 = 64;
/// The words of a strip, which are one line of a cache.
pub(super) const STRIP: i32 = 8;
/// Where the pages start that every plane has, and shares among all the places that are like them.
const EMPTY: u32 = 0;
const FULL: u32 = 64;
/// A cell's two bits are mostly set together.
pub(super) const BOTH: [bool; 2] = [true; 2];

/// How a layer's bits are laid out, which decides what is quick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// In squares, so that a line is set for both axes at little cost.
    Squares,
    /// In strips along each axis, so that a long line is read and set for its own axis in a few steps.
    Strips,
    /// In strips along one axis alone. Both bits must be equal, and a line across it is read cell by cell.
    Along(usize),
}

/// The bits of one layer for one axis.
struct Plane {
    /// A page holds these powers of two of lanes and of words. One of them is 0.
    bits: [u32; 2],
    /// In pages: across the lanes, and along them.
    size: [i32; 2],
    /// Where each page starts among the words. It is empty while no bit is set.
    table: Vec<u32>,
    words: Vec<u64>,
}

pub(super) struct Bitmap {
    /// It reaches two words past the board, as claims along the far edges may.
    area: Rect,
    layers: Vec<(Layout, [Plane; 2])>,
    pub is_blank: bool,
}

/// The bits of word number `word` of a line that lie from `from` to `to`.
#[inline(always)]
pub(super) fn bits_between(word: i32, from: i32, to: i32) -> u64 {
    let place = |at: i32| (at - word * WORD).clamp(0, WORD - 1);
    u64::MAX << place(from) & u64::MAX >> (WORD - 1 - place(to))
}

/// The words of a line that hold the cells from `from` to `to`.
pub(super) fn words_between(from: i32, to: i32) -> std::ops::Range<i32> {
    from / WORD..to / WORD + 1
}

impl Plane {
    fn new(layout: Layout, [lanes, cells]: [i32; 2]) -> Self {
        let bits = if layout == Layout::Squares { [6, 0] } else { [0, STRIP.ilog2()] };
        let size = [(lanes >> bits[0]) + 1, ((cells / WORD) >> bits[1]) + 1];
        Self { bits, size, table: Vec::new(), words: Vec::new() }
    }

    /// A word's place in the table, and in its page.
    #[inline(always)]
    fn locate(&self, lane: i32, word: i32) -> [usize; 2] {
        let [lanes, words] = self.bits;
        let page = (lane >> lanes) * self.size[1] + (word >> words);
        [page as usize, (lane & ((1 << lanes) - 1) | word & ((1 << words) - 1)) as usize]
    }

    #[inline(always)]
    fn word(&self, lane: i32, word: i32) -> u64 {
        let [page, offset] = self.locate(lane, word);
        self.table.get(page).map_or(0, |&start| self.words[start as usize + offset])
    }

    fn fill(&mut self, [low, high]: [i32; 2], [from, to]: [i32; 2]) {
        if self.table.is_empty() {
            self.table = vec![EMPTY; (self.size[0] * self.size[1]) as usize];
            self.words = [[0; FULL as usize], [u64::MAX; FULL as usize]].concat();
        }
        let [lane_bits, cell_bits] = [self.bits[0], self.bits[1] + WORD.ilog2()];
        let part = |page: i32, bits: u32, [first, last]: [i32; 2]| {
            let whole = [page << bits, ((page + 1) << bits) - 1];
            let part = [first.max(whole[0]), last.min(whole[1])];
            (part, part == whole)
        };
        for band in low >> lane_bits..(high >> lane_bits) + 1 {
            let ([low, high], has_all_lanes) = part(band, lane_bits, [low, high]);
            for column in from >> cell_bits..(to >> cell_bits) + 1 {
                let ([from, to], has_all_cells) = part(column, cell_bits, [from, to]);
                let [page, offset] = self.locate(low, from / WORD);
                if has_all_lanes && has_all_cells || self.table[page] == FULL {
                    self.table[page] = FULL;
                    continue;
                }
                if self.table[page] == EMPTY {
                    self.table[page] = self.words.len() as u32;
                    self.words.resize(self.words.len() + (1 << (self.bits[0] + self.bits[1])), 0);
                }
                for (start, word) in (self.table[page] as usize + offset..).zip(words_between(from, to)) {
                    let bits = bits_between(word, from, to);
                    self.words[start..=start + (high - low) as usize]
                        .iter_mut()
                        .for_each(|line| *line |= bits);
                }
            }
        }
    }
}

impl Bitmap {
    pub fn new(board: &Board, layout: impl Fn(u8) -> Layout) -> Self {
        let [width, height] = [board.area.width(), board.area.height()].map(|cells| cells + 2 * WORD);
        let planes =
            |layout| (layout, [[height, width], [width, height]].map(|size| Plane::new(layout, size)));
        Self {
            area: Rect::sized(0, 0, width as u32, height as u32),
            layers: board.layers.iter().map(layout).map(planes).collect(),
            is_blank: true,
        }
    }

    /// An axis along which a layer is quickly read.
    #[inline(always)]
    pub fn grain(&self, layer: u8) -> usize {
        usize::from(self.layers[usize::from(layer)].0 == Layout::Along(1))
    }

    /// The `wanted` bits of word number `word` of the line that runs along `axis` at `lane`.
    #[inline(always)]
    pub fn word(&self, layer: u8, axis: usize, lane: i32, word: i32, mut wanted: u64) -> u64 {
        if self.is_blank {
            return 0;
        }
        let (layout, planes) = &self.layers[usize::from(layer)];
        if *layout != Layout::Along(1 - axis) {
            return planes[axis & 1].word(lane, word) & wanted;
        }
        let mut bits = 0;
        while wanted != 0 {
            let at = wanted.trailing_zeros();
            bits |= (planes[!axis & 1].word(word * WORD + at as i32, lane / WORD) >> (lane % WORD) & 1) << at;
            wanted &= wanted - 1;
        }
        bits
    }

    /// Whether the strip that holds a word is known to be empty.
    #[inline(always)]
    pub fn is_void(&self, layer: u8, axis: usize, lane: i32, word: i32) -> bool {
        let (layout, planes) = &self.layers[usize::from(layer)];
        let plane = &planes[axis & 1];
        self.is_blank
            || (*layout == Layout::Strips || *layout == Layout::Along(axis))
                && plane.table.get(plane.locate(lane, word)[0]).is_none_or(|&start| start == EMPTY)
    }

    pub fn has_both(&self, cell: Point) -> bool {
        let at = cell.cell();
        (0..2).all(|axis| self.word(cell.z, axis, at[1 - axis], at[axis] / WORD, 1 << (at[axis] % WORD)) != 0)
    }

    /// Sets the cells of a rectangle, for lines along the chosen axes.
    pub fn fill(&mut self, area: Rect, layers: Layers, axes: [bool; 2]) {
        let area = area.clip(self.area);
        if area.is_empty() {
            return;
        }
        self.is_blank = false;
        for (layout, planes) in &mut self.layers[usize::from(layers.low)..=usize::from(layers.high)] {
            for axis in (0..2).filter(|&axis| axes[axis] && *layout != Layout::Along(1 - axis)) {
                planes[axis].fill(area.range(1 - axis), area.range(axis));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Problem;

    #[test]
    fn every_layout_reads_what_was_filled() {
        let mut problem = Problem::new(1300, 1100);
        problem.board.layers = 4;
        let (board, mut random) = (Board::new(&problem).unwrap(), fastrand::Rng::with_seed(1));
        let layouts = [Layout::Squares, Layout::Strips, Layout::Along(0), Layout::Along(1)];
        let (mut bitmap, mut filled) = (Bitmap::new(&board, |layer| layouts[usize::from(layer)]), Vec::new());
        for _ in 0..60 {
            let [width, height] = [(); 2].map(|()| 1 + (random.u32(..1100) >> random.u32(..10)));
            filled.push(Rect::sized(random.i32(-50..1300), random.i32(-50..1100), width, height));
            bitmap.fill(filled[filled.len() - 1], board.layers, BOTH);
            for _ in 0..40 {
                let (axis, lane, word, wanted) =
                    (random.usize(..2), random.i32(0..1100), random.i32(0..17), random.u64(..));
                let is_set = |at: i32| {
                    let [x, y] = crate::geometry::oriented(axis, at, lane);
                    filled.iter().any(|area| area.holds(Point::new(x, y, 0)))
                };
                let expected = (0..64).fold(0, |bits, bit| bits | u64::from(is_set(64 * word + bit)) << bit);
                for layer in board.layers.iter() {
                    assert_eq!(bitmap.word(layer, axis, lane, word, wanted), expected & wanted);
                    assert!(expected == 0 || !bitmap.is_void(layer, axis, lane, word));
                }
            }
        }
    }
}
