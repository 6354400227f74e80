//! The largest problems that are accepted. Anything past them is refused before allocating.

pub use blockroute_core::limits::{PRICE, THREADS};

/// Cells along one side of the board.
pub const SIDE: u32 = 65_000;
/// Layers.
pub const LAYERS: u32 = 64;
/// Width times height times layers: four layers of 16,384 x 16,384.
pub const CELLS: u64 = 1 << 30;
/// Nets; also blocks, obstacles and regions, each counted alone.
pub const ITEMS: usize = 4_000_000;
/// A region's price for a cell, and the most that overlapping regions add up to.
pub const REGION_COST: u32 = 4_000;
/// The clearance, the margin and the lead-out, in cells.
pub const SPACING: u32 = 64;
