//! KiCad projects, from KiCad 6 to 10: a board (`.kicad_pcb`), its settings (`.kicad_pro`) and its custom rules
//! (`.kicad_dru`).
//!
//! ```
//! use blockroute::Options;
//! use blockroute_formats::kicad;
//! use blockroute_pcb::Settings;
//!
//! let board = br#"(kicad_pcb (version 20260206) (layers (0 "F.Cu" signal) (2 "B.Cu" signal))
//!   (gr_rect (start 0 0) (end 20 10) (layer "Edge.Cuts"))
//!   (footprint "pair" (at 3 3)
//!     (pad "1" smd rect (at 0 0) (size 1 1) (layers "F.Cu") (net "A"))
//!     (pad "2" smd rect (at 14 3) (size 1 1) (layers "F.Cu") (net "A"))))"#;
//! let project = kicad::read_project(kicad::Files::new(board, None, None))?;
//! let routing = blockroute_pcb::route(&project.board, &Settings::default(), &Options::default())?;
//! assert!(project.write(&routing.wiring).text.contains("(segment"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod curves;
mod draft;
mod drawings;
mod graphics;
mod layers;
mod outline;
mod pads;
mod parts;
mod patterns;
mod project;
mod read;
mod rules;
mod settings;
mod syntax;
mod text;
mod variables;
mod vias;
mod wiring;
mod write;
mod zones;

pub use project::{Files, Project, ProjectError};
pub use read::read_project;
pub use syntax::{MOST_BYTES, MOST_DEPTH};
pub use write::Written;
