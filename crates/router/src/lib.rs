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
#[doc(hidden)]
pub mod base;

mod model;

mod board;

mod verify;

mod wire;

mod rules;

mod window;

mod connect;

mod strategy;

mod explain;

mod global;

mod engine;

mod grid;

mod generate;

pub mod world;

#[doc(inline)]
pub use base::{Cancel, Cell, Effort, Options, Order, Progress, Stage, limits};
pub use generate::{Kind, Recipe, Style, generate};
pub use grid::{Edit, Editor, ObstacleKey, reroute, route, verify};
pub use model::{
    Area, Block, Cause, Changes, Crossings, Direction, Error, Net, Obstacle, Pin, Port, Problem, Proof,
    Reason, Region, Route, Routing, Rules, Side, Size, Stats, Summary, Terminal, Unrouted,
};
pub use verify::{Report, Rule, Violation};
