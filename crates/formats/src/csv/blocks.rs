//! The table of blocks.

use std::collections::HashSet;

use blockroute::{Block, Problem, limits};

use super::note::{Note, is_total};
use super::table::{Layout, Row, Table};
use crate::Error;

/// Free cells to the right of and below the blocks.
const MARGIN: u32 = 8;

const BLOCKS: Layout = Layout {
    required: &[
        &[
            "id",
            "block_id",
            "block",
            "block_name",
            "ref",
            "refdes",
            "reference",
            "designator",
            "name",
            "component",
            "part",
            "node",
            "label",
        ],
        &["x", "left"],
        &["y", "top"],
        &["width", "w"],
        &["height", "h"],
    ],
    optional: &[],
};

/// Reads the columns `id`, `x`, `y`, `width` and `height` into a problem with no nets. `name`, `w`, `h`
/// and the like do as well.
///
/// The board has one layer, and reaches 8 cells past the blocks to the right and below.
///
/// # Errors
///
/// If a column is missing or a cell is bad, which is then named by row and column.
pub fn read_blocks(bytes: &[u8]) -> Result<Problem, Error> {
    read_blocks_with_notes(bytes).map(|(problem, _)| problem)
}

/// As [`read_blocks`], and tells of a row of sums.
///
/// # Errors
///
/// As for [`read_blocks`].
pub fn read_blocks_with_notes(bytes: &[u8]) -> Result<(Problem, Vec<Note>), Error> {
    let mut table = Table::read(bytes, &[BLOCKS])?;
    let note = row_of_sums(&table);
    if matches!(note, Some(Note::SkippedSums { .. })) {
        table.drop_last_row();
    }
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
    Ok((problem, Vec::from_iter(note)))
}

/// A last row whose numbers are the sums of their columns. Only its name can rule out a real block.
fn row_of_sums(table: &Table) -> Option<Note> {
    let rows: Vec<Row> = table.rows().collect();
    let (last, above) = rows.split_last().filter(|(_, above)| !above.is_empty())?;
    let number = |row: &Row, column| row.number(column, 0..=i64::from(u32::MAX)).ok().flatten();
    let is_sum = |column| number(last, column) == above.iter().map(|row| number(row, column)).sum();
    let filled: Vec<_> =
        ["x", "y", "width", "height"].into_iter().filter(|it| last.text(it).is_some()).collect();
    let has_sums = filled.iter().all(|column| is_sum(column));
    match last.text("id") {
        Some(id) if is_total(id) && (has_sums || filled.len() < 4) => {
            Some(Note::SkippedSums { row: last.place() })
        }
        None if has_sums && !filled.is_empty() => Some(Note::SkippedSums { row: last.place() }),
        Some(id) if has_sums && above.len() > 1 || is_total(id) => Some(Note::KeptSums { row: last.place() }),
        _ => None,
    }
}
