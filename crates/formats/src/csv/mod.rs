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

mod nets;
mod table;

use std::collections::HashSet;

use blockroute::{Block, Problem, limits};

use crate::Error;
pub use nets::add_nets;
use table::Table;

/// Free cells to the right of and below the blocks.
const MARGIN: u32 = 8;

/// Reads the columns `id`, `x`, `y`, `width` and `height` into a problem with no nets.
///
/// The board has one layer, and reaches 8 cells past the blocks to the right and below.
///
/// # Errors
///
/// If a column is missing or a cell is bad, which is then named by row and column.
pub fn read_blocks(bytes: &[u8]) -> Result<Problem, Error> {
    let table = Table::read(bytes, &["id", "x", "y", "width", "height"], &[])?;
    let mut problem = Problem::new(MARGIN, MARGIN);
    let mut ids = HashSet::new();
    for row in table.rows() {
        let id = row.required("id")?;
        if !ids.insert(id) {
            return Err(row.error("id", format!("{id:?} is the id of an earlier block")));
        }
        let cells =
            |column, least| row.number(column, least..=limits::SIDE)?.ok_or_else(|| row.empty(column));
        let (x, y, width, height) = (cells("x", 0)?, cells("y", 0)?, cells("width", 1)?, cells("height", 1)?);
        problem.board.width = problem.board.width.max(x + width + MARGIN);
        problem.board.height = problem.board.height.max(y + height + MARGIN);
        problem.blocks.push(Block::new(id, x as i32, y as i32, width, height));
    }
    Ok(problem)
}
