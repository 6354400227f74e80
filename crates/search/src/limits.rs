//! Bounds on one search.

use std::fmt;

use crate::space::{Cost, MAX_COST};

/// Bounds on one search. The default has none.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub(crate) expansions: u64,
    pub(crate) cost: Cost,
    /// The estimate's weight, in units of `1 / (1 << WEIGHT_BITS)`.
    pub(crate) weight: u64,
    pub(crate) interrupt: Option<&'a dyn Fn() -> bool>,
}

pub(crate) const WEIGHT_BITS: u32 = 6;
const INTERRUPT_EVERY: u64 = 4096;
/// Leaves room for the successors of one more batch of expansions in 32-bit entry numbers.
const MAX_ENTRIES: usize = 1 << 31;

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { expansions: u64::MAX, cost: MAX_COST, weight: 1 << WEIGHT_BITS, interrupt: None }
    }
}

impl fmt::Debug for Limits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("expansions", &self.expansions)
            .field("cost", &self.cost)
            .field("inflation", &(self.weight as f32 / (1 << WEIGHT_BITS) as f32))
            .finish_non_exhaustive()
    }
}

impl<'a> Limits<'a> {
    /// Stops after expanding this many nodes.
    #[must_use]
    pub fn expansions(self, expansions: u64) -> Self {
        Self { expansions, ..self }
    }

    /// Treats paths dearer than `cost` as absent.
    ///
    /// Only Dijkstra and uninflated A* are sure to find a path that lies within the limit.
    #[must_use]
    pub fn cost(self, cost: Cost) -> Self {
        Self { cost: cost.min(MAX_COST), ..self }
    }

    /// Multiplies A*'s estimate by `factor`, from 1 to 16 in steps of 1/64.
    ///
    /// The search is quicker, and its path costs at most `factor` times the least.
    #[must_use]
    pub fn inflation(self, factor: f32) -> Self {
        let unit: u64 = 1 << WEIGHT_BITS;
        Self { weight: ((factor * unit as f32) as u64).clamp(unit, 16 * unit), ..self }
    }

    /// Asks `interrupt` every few thousand expansions, and stops when it answers `true`.
    #[must_use]
    pub fn interrupt(self, interrupt: &'a dyn Fn() -> bool) -> Self {
        Self { interrupt: Some(interrupt), ..self }
    }

    /// The number of expansions at which to ask [`Self::must_stop`] next.
    pub(crate) fn next_check(&self, expanded: u64) -> u64 {
        self.expansions.min(expanded + INTERRUPT_EVERY)
    }

    pub(crate) fn must_stop(&self, expanded: u64, entries: usize) -> bool {
        expanded == self.expansions
            || entries > MAX_ENTRIES
            || self.interrupt.is_some_and(|interrupt| interrupt())
    }
}
