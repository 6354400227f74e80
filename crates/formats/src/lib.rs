//! File formats and pictures for the blockroute router.

#[cfg(feature = "csv")]
pub mod csv;
pub mod elk;
mod error;
pub mod json;
pub mod map;
#[cfg(feature = "schema")]
pub mod schema;
#[cfg(feature = "pcb")]
pub mod specctra;
pub mod svg;
mod text;

pub use error::Error;
