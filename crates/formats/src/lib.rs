//! File formats and pictures for the blockroute router.

pub mod elk;
mod error;
pub mod json;
pub mod map;
pub mod svg;
mod text;

pub use error::Error;
