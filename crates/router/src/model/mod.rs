//! The user's words: problems, routings, proofs and errors.

mod error;
mod joints;
mod problem;
mod proof;
mod routing;
mod terminal;

pub(crate) use joints::{Joint, join};

pub use error::Error;
pub use problem::{Block, Direction, Net, Obstacle, Port, Problem, Region, Rules, Size};
pub use proof::{Area, Proof};
pub use routing::{Route, Routing, Summary, Unrouted};
pub use terminal::{Pin, Terminal};
