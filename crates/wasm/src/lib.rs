//! The WebAssembly modules, one for each feature: JSON text in and out. The TypeScript in `js/` gives the public API.

mod control;
#[cfg(feature = "diagram")]
pub mod diagram;
mod error;
#[cfg(feature = "grid")]
pub mod grid;
#[cfg(feature = "pcb")]
pub mod pcb;
