//! The formats, tested through their public API.

mod csv;
mod elk;
mod graphviz;
mod json;
#[cfg(feature = "pcb")]
mod kicad;
mod plane;
#[cfg(feature = "pcb")]
mod specctra;
mod svg;
mod texts;
mod world;
