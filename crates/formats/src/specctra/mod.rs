//! Specctra designs (`.dsn`), which CAD tools export, and the sessions (`.ses`) that they import.
//!
//! ```
//! use blockroute::Options;
//! use blockroute_formats::specctra;
//! use blockroute_pcb::Settings;
//!
//! let design = specctra::read_design(br#"(pcb demo (resolution um 10) (unit mm)
//!   (structure (layer top) (boundary (rect pcb 0 0 20 10)) (rule (width 0.25) (clearance 0.2)))
//!   (placement (component TP (place TP1 3 3 front 0) (place TP2 17 6 front 0)))
//!   (library (image TP (pin round 1 0 0)) (padstack round (shape (circle top 1.5))))
//!   (network (net A (pins TP1-1 TP2-1))))"#)?;
//! let routing = blockroute_pcb::route(&design.board, &Settings::default(), &Options::default())?;
//! assert!(design.write_session(&routing.wiring).contains("(net A"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod conditional;
mod design;
mod dialects;
mod parts;
mod read;
mod rules_file;
mod session;
mod shapes;
mod syntax;
mod unit;
mod warnings;
mod wiring;

pub use design::Design;
pub use read::read_design;
pub use syntax::{MOST_BYTES, MOST_DEPTH};
