//! Routes a netlist between blocks on a grid, with wires that never overlap.

mod error;
pub mod limits;
mod options;
mod problem;
mod route;
mod routing;
mod verify;

pub use error::Error;
pub use options::{Cancel, Effort, Options, Order, Progress, Stage};
pub use problem::{
    Block, Cell, Crossings, Direction, Net, Obstacle, Pin, Port, Problem, Region, Rules, Side, Size, Terminal,
};
pub use route::{reroute, route};
pub use routing::{Reason, Route, Routing, Stats, Summary, Unrouted};
pub use verify::{Report, Rule, Violation, verify};

/// The one place that names the hasher, so that another can replace it.
type HashMap<K, V> = fxhash::FxHashMap<K, V>;
