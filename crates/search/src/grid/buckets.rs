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
    x: u16,
    y: u16,
    /// The entry below this one in its bucket; entry zero stands for none.
    below: u32,
}

impl Entry {
    #[inline(always)]
    fn cell(self) -> Cell {
        (self.x.into(), self.y.into())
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
        self.entries[1] = Entry { x: from.0 as u16, y: from.1 as u16, below: 0 };
        (tops[0], marks[weights.index(from)]) = (1, !0);

        let (mut key, mut len, mut popped, mut expanded, mut peak) = (0u32, 2, 1, 0, 1);
        let found = loop {
            let top = &mut tops[key as usize % RING];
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
            let entries = self.entries.as_mut_slice();
            for (dx, dy) in STEPS {
                let there = here.wrapping_add_signed(dy as isize * stride + dx as isize);
                let next_key = key.wrapping_add(rise(cell, (dx, dy), to, cells[there], least));
                let mark = select_unpredictable(cells[there] == 0, 0, !next_key);
                let is_better = mark > marks[there];
                marks[there] = marks[there].max(mark);
                let (top, (x, y)) = (&mut tops[next_key as usize % RING], shifted(cell, dx, dy));
                entries[len] = Entry { x: x as u16, y: y as u16, below: *top };
                *top = select_unpredictable(is_better, len as u32, *top);
                len += usize::from(is_better);
            }
        };

        let outcome = if found {
            let cost = u64::from(key) + u64::from(manhattan(from, to) * least);
            Outcome::Found(Path { nodes: self.trace(weights, from, to), cost })
        } else {
            Outcome::Unreachable
        };
        self.entries[1..len].iter().for_each(|entry| self.marks[weights.index(entry.cell())] = 0);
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
