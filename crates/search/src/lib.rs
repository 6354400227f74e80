//! Fast path search on grids, hex grids and graphs.

mod limits;
mod outcome;
mod queue;
mod searcher;
mod space;

pub use limits::Limits;
pub use outcome::{Outcome, Path, Search};
pub use searcher::Searcher;
pub use space::{Cost, Goal, MAX_COST, Space};
