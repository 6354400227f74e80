//! Says why each open connection is open, and what would help.

mod advice;
mod causes;
mod reach;
mod walls;

pub(crate) use causes::{Blame, explain};
