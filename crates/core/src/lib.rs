//! What the routers of grids, diagrams and circuit boards share.
//!
//! Callers meet [`Options`], [`Cancel`], [`Progress`] and [`Stats`], which each router re-exports. The rest is
//! for writing a router: the clock, threads and races that leave results alone, and a hasher and a shuffle
//! that are the same on every platform.
//!
//! ```
//! use blockroute_core::{Cancel, Monitor, Options};
//!
//! let cancel = Cancel::new();
//! let options = Options::default().with_cancel(&cancel);
//! let monitor = Monitor::new(&options, 10);
//! assert!(!monitor.poll());
//! cancel.cancel();
//! assert!(monitor.poll());
//! ```

mod changes;
mod hash;
pub mod limits;
mod monitor;
mod options;
mod planar;
mod race;
mod shortfall;
mod shuffle;
mod stats;
mod threads;
mod words;

pub use changes::{Changes, Homes};
pub use hash::{HashMap, HashSet, Mixed};
pub use monitor::Monitor;
pub use options::{Cancel, Effort, Options, Order, Progress, Stage};
pub use planar::is_planar;
pub use race::{Record, race};
pub use shortfall::Shortfall;
pub use shuffle::shuffle;
pub use stats::Stats;
pub use threads::{Threads, heaviest_first};
pub use words::{Cause, Crossings, Reason, Side};
