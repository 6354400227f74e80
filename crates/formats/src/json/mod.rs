//! Problems and routings, diagrams and drawings, as JSON.
//!
//! ```
//! use blockroute_formats::json;
//!
//! let problem = json::read_problem(br#"{"board": {"width": 8, "height": 4}, "nets": []}"#)?;
//! assert_eq!(json::read_problem(json::write_problem(&problem).as_bytes())?, problem);
//! # Ok::<(), blockroute_formats::Error>(())
//! ```

mod faults;
mod kind;
mod lists;
mod numbers;
mod objects;
mod read;
mod write;

pub use kind::Kind;
pub use numbers::read_value;
pub(crate) use objects::from_str;
pub use read::{read_board, read_diagram, read_drawing, read_problem, read_routing};
pub use write::{stream_routing, write_drawing, write_problem, write_routing};
