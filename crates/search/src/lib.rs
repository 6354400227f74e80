#![doc = include_str!("../README.md")]
#![warn(missing_debug_implementations)]

mod cells;
mod field;
mod graph;
mod grid;
mod hex;
mod limits;
mod marks;
mod nodes;
mod outcome;
mod query;
mod queue;
mod searcher;
mod space;
mod weights;

pub use field::Field;
pub use graph::{Distance, GraphSearcher};
pub use grid::{Grid, Moves};
pub use hex::{Hex, HexGrid, Offset};
pub use limits::Limits;
pub use nodes::{NodesError, astar_path, try_astar_path};
pub use outcome::{Outcome, Path, Search};
pub use query::{Algorithm, Event, Observer, Query};
pub use searcher::Searcher;
pub use space::{Cost, Goal, MAX_COST, Space};
pub use weights::{Cell, GridError, MAX_CELLS, MAX_SIDE};
