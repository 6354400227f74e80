//! A bucket queue whose entries also form the search tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::space::Cost;

/// Keys from here up go to a heap, so that huge costs need no huge table.
const BUCKETS: usize = 1 << 20;
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Entry<Node> {
    pub node: Node,
    parent: u32,
    /// The entry below this one in its bucket, plus one.
    below: u32,
}

/// Pops the least key, last in first out. Keys may fall, as an inflated estimate makes them.
pub(crate) struct Queue<Node> {
    /// Everything pushed since the last clear; popped entries stay for the paths through them.
    pub entries: Vec<Entry<Node>>,
    /// Each bucket's top entry plus one, so that fresh zeroed memory is an empty table.
    tops: Vec<u32>,
    /// One bit a bucket that holds an entry.
    filled: Vec<u64>,
    lowest: usize,
    highest: usize,
    overflow: BinaryHeap<(Reverse<Cost>, u32)>,
    popped: usize,
    peak: usize,
}

impl<Node: Copy> Default for Queue<Node> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Node: Copy> Queue<Node> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            tops: Vec::new(),
            filled: Vec::new(),
            lowest: BUCKETS,
            highest: 0,
            overflow: BinaryHeap::new(),
            popped: 0,
            peak: 0,
        }
    }

    pub fn clear(&mut self) {
        while let Some(bucket) = self.first_filled() {
            self.tops[bucket] = 0;
            self.filled[bucket >> 6] &= !(1 << (bucket & 63));
        }
        (self.lowest, self.highest) = (BUCKETS, 0);
        self.entries.clear();
        self.overflow.clear();
        (self.popped, self.peak) = (0, 0);
    }

    /// The most entries that waited at any pop.
    pub fn peak(&self) -> u64 {
        self.peak as u64
    }

    /// The nodes from an entry back to its source.
    pub fn ancestors(&self, entry: u32) -> impl Iterator<Item = &Node> + Clone {
        let entries = self.entries.as_slice();
        std::iter::successors(entries.get(entry as usize), |entry| entries.get(entry.parent as usize))
            .map(|entry| &entry.node)
    }

    #[inline(always)]
    pub fn push(&mut self, key: Cost, node: Node, parent: u32) {
        if key >= self.tops.len() as Cost && !self.grow(key) {
            self.overflow.push((Reverse(key), self.entries.len() as u32));
            self.entries.push(Entry { node, parent, below: 0 });
            return;
        }
        let bucket = key as usize;
        let below = std::mem::replace(&mut self.tops[bucket], self.entries.len() as u32 + 1);
        self.entries.push(Entry { node, parent, below });
        self.filled[bucket >> 6] |= 1 << (bucket & 63);
        self.lowest = self.lowest.min(bucket);
        self.highest = self.highest.max(bucket);
    }

    /// The least key and its entry's number.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Cost, u32)> {
        self.peak = self.peak.max(self.entries.len() - self.popped);
        self.popped += 1;
        let Some(bucket) = self.first_filled() else {
            return self.overflow.pop().map(|(Reverse(key), entry)| (key, entry));
        };
        let entry = self.tops[bucket] - 1;
        let below = self.entries[entry as usize].below;
        self.tops[bucket] = below;
        self.filled[bucket >> 6] &= !(u64::from(below == 0) << (bucket & 63));
        Some((bucket as Cost, entry))
    }

    #[inline(always)]
    fn first_filled(&mut self) -> Option<usize> {
        let mut word = self.lowest >> 6;
        while word <= self.highest >> 6 {
            let bits = self.filled[word];
            if bits != 0 {
                self.lowest = word << 6;
                return Some(self.lowest | bits.trailing_zeros() as usize);
            }
            word += 1;
        }
        self.lowest = BUCKETS;
        None
    }

    #[cold]
    fn grow(&mut self, key: Cost) -> bool {
        let fits = key < BUCKETS as Cost;
        if fits {
            let buckets = (key as usize + 1).next_power_of_two().max(1024);
            self.tops.resize(buckets, 0);
            self.filled.resize(buckets >> 6, 0);
        }
        fits
    }
}
