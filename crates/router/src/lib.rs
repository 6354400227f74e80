//! Routes a netlist between blocks on a grid, with wires that never overlap.
//!
//! ```
//! use blockroute::{Block, Effort, Net, Options, Problem, Terminal};
//!
//! let mut problem = Problem::new(20, 10);
//! problem.blocks = vec![Block::new("cpu", 1, 1, 4, 4), Block::new("ram", 12, 2, 4, 4)];
//! problem.nets = vec![Net::new("data", [Terminal::block("cpu"), Terminal::block("ram")])];
//!
//! let routing = blockroute::route(&problem, &Options::default().with_effort(Effort::Best))?;
//! assert!(routing.is_complete());
//! assert!(blockroute::verify(&problem, &routing)?.is_legal());
//! # Ok::<(), blockroute::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Route a board once | [`Problem`], [`Options`], [`route()`], [`Routing`] |
//! | Learn why a net has no wire | [`Unrouted`], [`Proof`] |
//! | Follow edits, moving few wires | [`Editor`], or [`reroute`] for a single change |
//! | Route a diagram in your own units | [`world`] |
//! | Check anyone's routing | [`verify()`] |
//! | Make a routable test board | [`Recipe`], [`generate()`] |
//!
//! The `blockroute-formats` crate reads and writes files, and draws SVG.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `exact` | on | A SAT solver as the last resort on small boards and windows |
//! | `schema` | off | `schemars::JsonSchema` for problems, routings and edits |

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
