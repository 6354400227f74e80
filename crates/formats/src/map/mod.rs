//! Grid maps and their scenarios: the Moving AI formats, and plain text grids.

mod cells;
mod file;
mod scenarios;
mod terrain;

pub use scenarios::{Scenario, end_fault, read_scenarios};
pub use terrain::{Terrain, read_map};
