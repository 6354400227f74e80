//! A* for four moves and mixed weights, with no branch that depends on a neighbour.
//!
//! A cell's key is its cost plus its estimate, less the start's estimate. A step raises the key by at
//! most twice the greatest weight, so a small ring of buckets holds the whole frontier.

use std::hint::select_unpredictable;

use super::Cell;
use super::steps::{manhattan, shifted};
use crate::outcome::{Outcome, Path, Search};
use crate::weights::Weights;

const RING: usize = 512;
const STEPS: [(i32, i32); 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

/// Whether every key fits in 32 bits.
pub(super) fn fits(weights: &Weights) -> bool {
    weights.cells.len() as u64 * 2 * u64::from(weights.greatest()) < u32::MAX.into()
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The cell's x in the low half, and its y in the high half.
    place: u32,
    /// The entry below this one in its bucket; entry zero stands for none.
    below: u32,
}

impl Entry {
    #[inline(always)]
    fn cell(self) -> Cell {
        (self.place & 0xffff, self.place >> 16)
    }
}

#[derive(Default)]
pub(super) struct BucketSearch {
    /// Each cell's best key with its bits inverted; all zero between searches.
    marks: Vec<u32>,
    entries: Vec<Entry>,
    way_back: Vec<Cell>,
}

/// How much a step from `cell` into a cell of `weight` raises the key.
#[inline(always)]
fn rise(cell: Cell, (dx, dy): (i32, i32), to: Cell, weight: u8, least: u32) -> u32 {
    let towards = dx * (to.0 as i32 - cell.0 as i32) + dy * (to.1 as i32 - cell.1 as i32) > 0;
    u32::from(weight).wrapping_add(select_unpredictable(towards, least.wrapping_neg(), least))
}

impl BucketSearch {
    /// Both ends must be open, and the grid must [fit](fits).
    pub fn find(&mut self, weights: &Weights, from: Cell, to: Cell) -> Search<Cell> {
        let (cells, stride, least) =
            (weights.cells.as_slice(), weights.stride() as isize, weights.least().into());
        if self.marks.len() < cells.len() {
            self.marks = vec![0; cells.len()];
            self.entries.resize(self.entries.len().max(256), Entry::default());
        }
        let marks = &mut self.marks[..cells.len()];
        let mut tops = [0; RING];
        self.entries[1] = Entry { place: from.1 << 16 | from.0, below: 0 };
        (tops[RING - 1], marks[weights.index(from)]) = (1, !0);

        let (mut key, mut len, mut popped, mut expanded, mut peak) = (0u32, 2, 1, 0, 1);
        let found = loop {
            let top = &mut tops[!key as usize % RING];
            if *top == 0 {
                if popped == len {
                    break false;
                }
                key += 1;
                continue;
            }
            let entry = self.entries[*top as usize];
            *top = entry.below;
            peak = peak.max(len - popped);
            popped += 1;
            let (cell, here) = (entry.cell(), weights.index(entry.cell()));
            if marks[here] != !key {
                continue;
            }
            if cell == to {
                break true;
            }
            expanded += 1;
            if self.entries.len() < len + STEPS.len() {
                self.entries.resize(2 * len, Entry::default());
            }
            let fresh = &mut self.entries[len..len + STEPS.len()];
            let mut count = 0;
            for (dx, dy) in STEPS {
                let there = here.wrapping_add_signed(dy as isize * stride + dx as isize);
                let mark = (!key).wrapping_sub(rise(cell, (dx, dy), to, cells[there], least));
                let is_better = select_unpredictable(cells[there] == 0, 0, mark) > marks[there];
                marks[there] = select_unpredictable(is_better, mark, marks[there]);
                let top = &mut tops[mark as usize % RING];
                fresh[count] = Entry { place: entry.place.wrapping_add_signed((dy << 16) + dx), below: *top };
                *top = select_unpredictable(is_better, (len + count) as u32, *top);
                count += usize::from(is_better);
            }
            len += count;
        };

        let outcome = if found {
            let cost = u64::from(key) + u64::from(manhattan(from, to) * least);
            Outcome::Found(Path { nodes: self.trace(weights, from, to), cost })
        } else {
            Outcome::Unreachable
        };
        // A plain sweep is the quicker way to clear once a search has touched most cache lines.
        if len > cells.len() / 16 {
            self.marks[..cells.len()].fill(0);
        } else {
            self.entries[1..len].iter().for_each(|entry| self.marks[weights.index(entry.cell())] = 0);
        }
        Search { outcome, expanded, peak_frontier: peak as u64 }
    }

    /// Walks back over the neighbours whose keys explain each cell's key.
    fn trace(&mut self, weights: &Weights, from: Cell, to: Cell) -> Vec<Cell> {
        let stride = weights.stride() as isize;
        self.way_back.clear();
        self.way_back.push(to);
        let mut cell = to;
        while cell != from {
            let (here, mut parent) = (weights.index(cell), cell);
            for (dx, dy) in STEPS {
                let before = shifted(cell, -dx, -dy);
                let mark = self.marks[here.wrapping_add_signed(-(dy as isize * stride + dx as isize))];
                let rise = rise(before, (dx, dy), to, weights.cells[here], weights.least().into());
                parent =
                    select_unpredictable(mark.checked_sub(rise) == Some(self.marks[here]), before, parent);
            }
            cell = parent;
            self.way_back.push(cell);
        }
        self.way_back.iter().rev().copied().collect()
    }
}
