//! Routes a netlist between blocks on a grid, with wires that never overlap.

mod board;
mod editor;
mod error;
mod explain;
mod generate;
mod geometry;
mod hash;
pub mod limits;
mod monitor;
mod options;
mod problem;
mod proof;
mod resume;
mod route;
mod routing;
mod schedule;
mod shuffle;
mod stages;
mod start;
mod track;
mod verify;
mod window;
mod wiring;
pub mod world;

pub use editor::{Changes, Edit, Editor, ObstacleKey};
pub use error::Error;
pub use generate::{Recipe, Style, generate};
pub use options::{Cancel, Effort, Options, Order, Progress, Stage};
pub use problem::{
    Block, Cell, Crossings, Direction, Net, Obstacle, Pin, Port, Problem, Region, Rules, Side, Size, Terminal,
};
pub use proof::{Area, Cause, Proof};
pub use route::{reroute, route};
pub use routing::{Reason, Route, Routing, Stats, Summary, Unrouted};
pub use verify::{Report, Rule, Violation, verify};

use hash::HashMap;
