//! File formats and pictures for the blockroute router.

#[cfg(feature = "pcb")]
mod crystals;
#[cfg(feature = "csv")]
pub mod csv;
pub mod elk;
mod error;
#[cfg(feature = "pcb")]
mod fault;
pub mod graphviz;
pub mod json;
#[cfg(feature = "pcb")]
pub mod kicad;
pub mod map;
#[cfg(feature = "pcb")]
mod pcb_report;
#[cfg(feature = "schema")]
pub mod schema;
#[cfg(feature = "pcb")]
pub mod specctra;
pub mod svg;
mod text;

pub use error::Error;
