//! A map's header and rows.

use blockroute_search::{Cell, Grid, Moves};

use super::cells::{cell_fault, cells, is_separated, weight};
use super::file::{File, delimiter, starts_with_word, words};
use super::scenarios::{self, Scenario};
use crate::Error;
use crate::text::decode;

const KEYS: [&str; 4] = ["type", "height", "width", "map"];

/// Reads a Moving AI map, or the same rows with no header.
///
/// `.`, `G`, `S` and `E` are open; `#`, `@`, `O`, `T`, `W` and `X` are blocked; 1 to 9 are weights. Cells
/// may be set apart by spaces, tabs, commas or semicolons, and weights then go up to 255; where they are
/// not, a space is open. Letter case and empty lines do not matter. [`Terrain`] also reads the water.
///
/// # Errors
/// A ragged row, an unknown letter, a header that the rows contradict, or a map past the grid limits.
pub fn read_map(bytes: &[u8], moves: Moves) -> Result<Grid, Error> {
    Rows::read(bytes)?.grid(moves, weight)
}

/// A map's land and water. A path stays on the kind of ground that it starts on.
#[derive(Clone, Debug)]
pub struct Terrain {
    land: Grid,
    water: Option<Grid>,
}

impl Terrain {
    /// Reads a map as [`read_map`] does. Under a header with a `type`, `W` is water; elsewhere it is a wall.
    ///
    /// # Errors
    /// As for [`read_map`].
    pub fn read(bytes: &[u8], moves: Moves) -> Result<Self, Error> {
        let rows = Rows::read(bytes)?;
        let is_wet = rows.is_typed && rows.rows.iter().any(|row| row.contains(['W', 'w']));
        let water = is_wet.then(|| rows.grid(moves, |cell| cell.eq_ignore_ascii_case("W").then_some(1)));
        Ok(Self { land: rows.grid(moves, weight)?, water: water.transpose()? })
    }

    /// The grid on which to search from `start`.
    pub fn grid_at(&self, start: Cell) -> &Grid {
        self.water.as_ref().filter(|water| water.weight(start) > 0).unwrap_or(&self.land)
    }

    /// Reads a Moving AI scenario file for this map.
    ///
    /// # Errors
    /// As for [`read_scenarios`](super::read_scenarios).
    pub fn read_scenarios(&self, bytes: &[u8]) -> Result<Vec<Scenario>, Error> {
        scenarios::read(bytes, |cell| self.grid_at(cell))
    }
}

/// At least one row, each of `width` known cells.
struct Rows<'a> {
    file: File<'a>,
    rows: Vec<&'a str>,
    width: usize,
    separated: bool,
    is_typed: bool,
}

impl<'a> Rows<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let file = File(decode(bytes)?);
        let is_key = |line| KEYS.iter().any(|key| starts_with_word(line, key));
        // A title may stand above a header, but a row may not.
        let is_title =
            |line| !is_key(line) && cells(line, is_separated(line)).any(|cell| weight(cell).is_none());
        let has_header = file.lines().find(|line| !is_title(line)).is_some_and(is_key);
        let mut lines = file.lines().skip_while(|line| has_header && !is_key(line)).peekable();
        let (mut stated_width, mut height, mut is_typed) = (None, None, false);
        while let Some(line) = lines.next_if(|line| is_key(line)) {
            let value = words(line).nth(1).unwrap_or(&line[line.len()..]);
            if starts_with_word(line, "width") {
                stated_width = Some(file.number::<u32>(value, "the width")? as usize);
            } else if starts_with_word(line, "height") {
                height = Some((file.number::<u32>(value, "the height")? as usize, line));
            }
            is_typed |= starts_with_word(line, "type");
        }

        let mut rows: Vec<&str> = lines.collect();
        let &first = rows.first().ok_or_else(|| file.error_at_end("the map has no rows"))?;
        let is_maze = is_maze(&rows);
        let separated = !is_maze && is_separated(first);
        if is_maze {
            rows = maze_rows(file.whole_lines_from(first), stated_width);
        }
        let width = stated_width.unwrap_or_else(|| cells(rows[0], separated).count());
        for &row in &rows {
            let mut count = 0;
            for cell in cells(row, separated) {
                weight(cell).ok_or_else(|| file.error(cell, cell_fault(cell)))?;
                count += 1;
            }
            if count != width {
                let basis = if stated_width.is_some() { "the map" } else { "the first row" };
                let hint =
                    if is_maze { "; if an editor dropped the spaces at a row's end, write `.`" } else { "" };
                return Err(
                    file.error(row, format_args!("{basis} is {width} wide, but this row is {count}{hint}"))
                );
            }
        }
        if let Some((height, line)) = height.filter(|&(height, _)| height != rows.len()) {
            let cause = format!("the height is {height}, but the rows number {}", rows.len());
            return Err(file.error(line, cause));
        }
        Ok(Self { file, rows, width, separated, is_typed })
    }

    fn grid(&self, moves: Moves, weight: impl Fn(&str) -> Option<u8>) -> Result<Grid, Error> {
        let mut weights = self.rows.iter().flat_map(|row| cells(row, self.separated)).map(weight);
        let [width, height] =
            [self.width, self.rows.len()].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        Grid::from_fn(width, height, moves, |_| weights.next().flatten().unwrap_or(0))
            .map_err(|error| self.file.error(self.rows[0], error))
    }
}

/// Whether the spaces at the ends of these trimmed rows may be cells.
fn is_maze(rows: &[&str]) -> bool {
    let is_even = rows.iter().all(|row| row.len() == rows[0].len());
    let marks_open_cells = rows.iter().any(|row| row.contains(|c: char| matches!(c, '.' | '1'..='9')));
    let is_plain = |row: &&str| delimiter(row).is_none();
    let is_table = rows.iter().all(|row| is_separated(row)) || marks_open_cells && is_separated(rows[0]);
    rows.iter().all(is_plain) && !is_table && !(is_even && marks_open_cells)
}

/// The rows without the indent that all of them share, and without spaces past the width.
fn maze_rows<'a>(lines: impl Iterator<Item = &'a str> + Clone, stated_width: Option<usize>) -> Vec<&'a str> {
    let lines = lines.map(|line| line.trim_matches(['"', '\t', ',', ';']));
    let drawn = lines.clone().filter(|line| !line.trim().is_empty());
    let right = drawn.clone().map(|line| line.trim_end().len()).max().unwrap_or(0);
    let indent = drawn.map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    let left = stated_width.map_or(indent, |width| indent.min(right.saturating_sub(width)));
    let right = stated_width.map_or(right, |width| right.max(left.saturating_add(width)));
    let rows = lines.filter(|line| line.len() >= right || !line.trim().is_empty());
    rows.map(|line| line.get(left..right.min(line.len())).unwrap_or(line)).collect()
}
