//! Blocks and nets as tables, the way that spreadsheets save them.
//!
//! Commas, semicolons, tabs and bars all separate cells. Rows above the header, empty rows and unknown
//! columns are skipped, and headings may have any case and spacing.
//!
//! ```
//! use blockroute_formats::csv;
//!
//! let mut problem = csv::read_blocks(b"id,x,y,width,height\ncpu,2,2,6,4\nram,20,4,5,5")?;
//! csv::add_nets(&mut problem, b"From;To;To side\ncpu;ram;south")?;
//! assert_eq!(problem.nets[0].id, "cpu-ram.south");
//! # Ok::<(), blockroute_formats::Error>(())
//! ```

mod blocks;
mod ends;
mod nets;
mod note;
mod table;

pub use blocks::{read_blocks, read_blocks_with_notes};
pub use nets::{add_nets, add_nets_with_notes};
pub use note::Note;
