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
//! | Make a routable test board | [`Recipe`], [`generate()`], [`Kind`] |
//!
//! The `blockroute-formats` crate reads and writes files, and draws SVG.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `exact` | on | A SAT solver as the last resort on small boards and windows |
//! | `schema` | off | `schemars::JsonSchema` for problems, routings and edits |

// Each module imports only from those before it.
mod geometry;

pub mod limits;

mod tuning;

mod model;

mod validated;

mod verify;

mod wire;

mod rules;

mod window;

mod search;

mod strategy;

mod explain;

mod topology;

mod global;

mod engine;

mod solve;

mod route;

mod check;

mod editor;

mod generate;

#[doc(inline)]
pub use blockroute_diagram as world;

pub use blockroute_core::{
    Cancel, Cause, Changes, Crossings, Effort, Options, Order, Progress, Reason, Side, Stage, Stats,
};
pub use check::verify;
pub use editor::{Edit, Editor, ObstacleKey};
pub use generate::{Kind, Recipe, Style, generate};
pub use geometry::Cell;
pub use model::{
    Area, Block, Direction, Error, Net, Obstacle, Pin, Port, Problem, Proof, Region, Route, Routing, Rules,
    Size, Summary, Terminal, Unrouted,
};
pub use route::{reroute, route};
pub use verify::{Report, Rule, Violation};
