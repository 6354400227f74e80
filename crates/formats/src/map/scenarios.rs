//! Moving AI scenario files.

use blockroute_search::{Cell, Grid};

use super::file::{File, starts_with_word, words};
use crate::Error;
use crate::text::decode;

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";

/// One query of a scenario file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The length that the file states, usually the least with eight moves.
    pub length: f64,
}

/// Reads a Moving AI scenario file for `grid`.
///
/// # Errors
/// A malformed line, a line for a map of another size, or an end that is blocked or off the map.
pub fn read_scenarios(bytes: &[u8], grid: &Grid) -> Result<Vec<Scenario>, Error> {
    read(bytes, |_| grid)
}

/// Reads scenarios for a map that has a grid for each kind of ground.
pub(super) fn read<'a>(bytes: &[u8], grid_at: impl Fn(Cell) -> &'a Grid) -> Result<Vec<Scenario>, Error> {
    let (file, grid) = (File(decode(bytes)?), grid_at((0, 0)));
    let scenario = |line| {
        // Counted from the end, as a map's name may hold spaces.
        let [_, _, .., width, height, from_x, from_y, to_x, to_y, length] = *words(line).collect::<Vec<_>>()
        else {
            return Err(file.error(line, format_args!("a scenario has nine fields: {FIELDS}")));
        };
        let size: Cell = (file.number(width, "the width")?, file.number(height, "the height")?);
        if size != (grid.width(), grid.height()) {
            let ours = format!("{} x {}", grid.width(), grid.height());
            return Err(
                file.error(width, format_args!("this is for a map of {} x {}, not {ours}", size.0, size.1))
            );
        }
        let end = |x, y, name| {
            let cell = (file.number(x, "x")?, file.number(y, "y")?);
            end_fault(grid_at(cell), cell)
                .map_or(Ok(cell), |fault| Err(file.error(x, format_args!("the {name} {fault}"))))
        };
        let (from, to) = (end(from_x, from_y, "start")?, end(to_x, to_y, "goal")?);
        Ok(Scenario { from, to, length: file.number(length, "the length")? })
    };
    let is_version = |line: &&str| starts_with_word(line, "version");
    // A title or the columns' names; a damaged scenario still has a bucket or several numbers.
    let is_heading = |line: &&str| {
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        !is_number(line) && words(line).filter(|word| is_number(word)).count() < 4
    };
    let lines = file.lines().skip_while(is_heading).filter(|line| !is_version(line));
    let scenarios = lines.map(scenario).collect::<Result<Vec<_>, _>>()?;
    if scenarios.is_empty() && !file.lines().any(|line| is_version(&line)) {
        return Err(file.error_at_end(format_args!("found no scenario, which is a line of {FIELDS}")));
    }
    Ok(scenarios)
}

/// Why no path can start or end at `cell`, such as "3,4 is blocked".
pub fn end_fault(grid: &Grid, cell @ (x, y): Cell) -> Option<String> {
    if x >= grid.width() || y >= grid.height() {
        return Some(format!(
            "{x},{y} is off the map, which is {} x {} from 0,0",
            grid.width(),
            grid.height()
        ));
    }
    (grid.weight(cell) == 0).then(|| format!("{x},{y} is blocked"))
}
