//! A check from scratch, which shares only the board and its geometry with the router.

mod contacts;
mod flaws;
mod judge;
mod report;
mod spacing;

pub(crate) use judge::{Verdict, judge, open_between};
pub use report::{Report, Rule, Violation};
