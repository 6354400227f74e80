//! A check from scratch. It shares the board's shapes and the filling of planes with the router, and reads
//! the rules for itself.

mod contacts;
mod earlier;
mod flaws;
mod inspection;
mod missing;
mod report;
mod rulebook;
mod spacing;
mod survey;
mod tracks;

pub(crate) use inspection::Inspection;
pub(crate) use missing::Missing;
pub use report::{Report, Rule, Violation};
pub(crate) use rulebook::Rulebook;
