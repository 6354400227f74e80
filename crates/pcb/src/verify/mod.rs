//! A check from scratch. It shares the board's shapes, the resolver and the filling of planes with the router,
//! and none of its working state.

mod contacts;
mod earlier;
mod flaws;
mod inspection;
mod missing;
mod necks;
mod report;
mod spacing;
mod stored;
mod survey;
mod thermals;
mod tracks;

pub(crate) use inspection::Inspection;
pub(crate) use missing::Missing;
pub use report::{Report, Violation};
pub(crate) use survey::Survey;
pub(crate) use thermals::Starved;
