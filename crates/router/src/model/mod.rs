//! The user's words: problems, routings, proofs and errors.

mod changes;
mod error;
mod joints;
mod problem;
mod proof;
mod routing;
mod terminal;

pub(crate) use changes::Homes;
pub(crate) use joints::{Joint, join};

pub use changes::Changes;
pub use error::Error;
pub use problem::{Block, Crossings, Direction, Net, Obstacle, Port, Problem, Region, Rules, Size};
pub use proof::{Area, Cause, Proof};
pub use routing::{Reason, Route, Routing, Stats, Summary, Unrouted};
pub use terminal::{Pin, Side, Terminal};
