//! One thread's search memory, and the meter on its work.

use blockroute_core::{Monitor, Record};
use blockroute_search::{Field, Searcher};

use super::maze::Node;
use crate::window::Slot;

/// What was done in a window.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub expansions: u64,
    pub evictions: u64,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.expansions += other.expansions;
        self.evictions += other.evictions;
    }
}

/// What is kept from one window to the next, only to save allocating it.
#[derive(Default)]
pub(crate) struct Memory {
    pub searcher: Searcher<Node>,
    pub field: Field,
    pub slots: Vec<Slot>,
}

pub(crate) struct Worker<'a> {
    pub work: Work,
    pub monitor: &'a Monitor<'a>,
    pub searcher: Searcher<Node>,
    pub field: Field,
    /// How much the latest searches have flooded, as [`FLOODS`](crate::tuning::lookahead::FLOODS) counts it.
    pub floods: u8,
    /// Searches stop at this many expansions.
    budget: u64,
    /// A second budget, which another candidate lowers when it finishes.
    record: Option<&'a Record>,
}

impl<'a> Worker<'a> {
    pub fn new(
        Memory { searcher, field, .. }: Memory,
        monitor: &'a Monitor<'a>,
        record: Option<&'a Record>,
    ) -> Self {
        Self { work: Work::default(), monitor, searcher, field, floods: 0, budget: u64::MAX, record }
    }

    /// Runs `action` with at most `expansions` more to spend.
    pub fn within<T>(&mut self, expansions: u64, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget;
        self.budget = outer.min(self.work.expansions.saturating_add(expansions));
        let result = action(self);
        self.budget = outer;
        result
    }

    /// Counts work that is not searching, as the expansions that take as long.
    pub fn charge(&mut self, expansions: u64) {
        self.work.expansions += expansions;
    }

    pub fn left(&self) -> u64 {
        self.budget.min(self.record.map_or(u64::MAX, Record::limit)).saturating_sub(self.work.expansions)
    }

    pub fn should_stop(&self) -> bool {
        self.left() == 0 || self.monitor.poll()
    }
}
