//! The formats, tested through their public API.

mod csv;
mod elk;
mod json;
mod plane;
#[cfg(feature = "pcb")]
mod specctra;
mod svg;
mod world;
