//! The best cost of each node, forgotten in constant time.

/// A mark holds a generation above these bits and an inverted cost in them, so one comparison
/// tells whether a node is new to this search or reached more cheaply.
const COST_BITS: u32 = 52;
pub(crate) const COST_MASK: u64 = (1 << COST_BITS) - 1;
const GENERATIONS: u64 = 1 << (u64::BITS - COST_BITS);
const MARKS_PER_PAGE: usize = 512;

#[derive(Default)]
pub(crate) struct Marks {
    marks: Vec<u64>,
    generation: u64,
    /// The largest size asked for since every mark was zero.
    used: usize,
}

impl Marks {
    /// Forgets the last search. Returns the marks and `closed`, the mark of a node closed in the new
    /// one; a node reached at `cost` has the mark `closed - 1 - cost`.
    pub fn begin(&mut self, size: usize) -> (&mut [u64], u64) {
        self.generation += 1;
        if self.marks.len() < size {
            // Fresh zeroed memory costs nothing until it is touched.
            self.marks = vec![0; size];
            (self.generation, self.used) = (1, 0);
        } else if self.generation == GENERATIONS {
            self.wipe();
        }
        self.used = self.used.max(size);
        (&mut self.marks, self.generation << COST_BITS | COST_MASK)
    }

    /// Takes the memory for `size` nodes now. Tells whether it could be had.
    pub fn try_reserve(&mut self, size: usize) -> bool {
        if self.marks.len() < size {
            *self = Self::default();
            self.marks = bytemuck::try_zeroed_vec(size).unwrap_or_default();
        }
        self.marks.len() >= size
    }

    /// Writes only where a search wrote, so that the other pages stay unbacked.
    #[cold]
    fn wipe(&mut self) {
        for page in self.marks[..self.used].chunks_mut(MARKS_PER_PAGE) {
            if page.iter().fold(0, |any, mark| any | mark) != 0 {
                page.iter_mut().filter(|mark| **mark != 0).for_each(|mark| *mark = 0);
            }
        }
        (self.generation, self.used) = (1, 0);
    }
}
