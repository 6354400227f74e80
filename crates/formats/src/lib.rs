//! File formats and pictures for the blockroute router.

mod error;
pub mod json;
mod text;

pub use error::Error;
