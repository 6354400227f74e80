//! Grid maps and their scenarios: the Moving AI formats, and plain text grids.

use std::fmt::Display;

use blockroute_search::{Cell, Grid, Moves};

use crate::Error;
use crate::text::{decode, printable};

const LETTERS: &str = "`.` is open, `#` is blocked and 1 to 9 are weights";
const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";
/// The most characters of a file that a message quotes.
const MOST_QUOTED: usize = 20;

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

/// Reads a Moving AI map, or the same rows with no header.
///
/// `.`, `G` and `S` are open; `#`, `@`, `O`, `T`, `W` and `X` are blocked; 1 to 9 are weights. Cells may
/// be set apart by spaces, tabs, commas or semicolons. Letter case and blank lines do not matter.
///
/// # Errors
/// A ragged row, an unknown letter, a header that the rows contradict, or a map past the grid limits.
pub fn read_map(bytes: &[u8], moves: Moves) -> Result<Grid, Error> {
    let file = File(decode(bytes)?);
    let mut lines = file.lines().peekable();
    let (mut width, mut height) = (None, None);
    while let Some(line) = lines.peek() {
        let mut words = fields(line);
        let key = words.next().unwrap_or(line);
        match key.to_ascii_lowercase().as_str() {
            "type" | "map" => {}
            "width" => width = Some(file.number(words.next().unwrap_or(key), "the width")?),
            "height" => height = Some((file.number(words.next().unwrap_or(key), "the height")?, key)),
            _ => break,
        }
        lines.next();
    }

    let &first = lines.peek().ok_or_else(|| file.error(&file.0[file.0.len()..], "the map has no rows"))?;
    let width = width.map_or_else(|| cells(first).count(), |width: u32| width as usize);
    let mut rows = 0;
    for line in lines.clone() {
        if let Some(cell) = cells(line).find(|cell| weight(cell).is_none()) {
            let fault = if cell == "0" { "could mean open or blocked" } else { "is not a known cell" };
            return Err(file.error(cell, format_args!("{} {fault}; {LETTERS}", quoted(cell))));
        }
        let count = cells(line).count();
        if count != width {
            return Err(file.error(line, format_args!("the map is {width} wide, but this row is {count}")));
        }
        rows += 1;
    }
    if let Some((height, key)) = height.filter(|&(height, _): &(u32, _)| height as usize != rows) {
        return Err(
            file.error(key, format_args!("the height is {height}, but the rows that follow make {rows}"))
        );
    }
    let mut weights = lines.flat_map(cells).filter_map(weight);
    let [width, height] = [width, rows].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    Grid::from_fn(width, height, moves, |_| weights.next().unwrap_or(0))
        .map_err(|error| file.error(first, error))
}

/// Reads a Moving AI scenario file for `grid`.
///
/// # Errors
/// A malformed line, a line for a map of another size, or an end that is blocked or off the map.
pub fn read_scenarios(bytes: &[u8], grid: &Grid) -> Result<Vec<Scenario>, Error> {
    let file = File(decode(bytes)?);
    let is_version =
        |line: &&str| fields(line).next().is_some_and(|word| word.eq_ignore_ascii_case("version"));
    let scenario = |line| {
        // Counted from the end, as a map's name may hold spaces.
        let [_, _, .., width, height, from_x, from_y, to_x, to_y, length] = *fields(line).collect::<Vec<_>>()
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
            end_fault(grid, cell)
                .map_or(Ok(cell), |fault| Err(file.error(x, format_args!("the {name} {fault}"))))
        };
        let (from, to) = (end(from_x, from_y, "start")?, end(to_x, to_y, "goal")?);
        Ok(Scenario { from, to, length: file.number(length, "the length")? })
    };
    file.lines().filter(|line| !is_version(line)).map(scenario).collect()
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

/// A file's text, which knows where its slices lie.
struct File<'a>(&'a str);

impl<'a> File<'a> {
    fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.0.split(['\n', '\r']).map(|line| line.trim_matches(is_separator)).filter(|line| !line.is_empty())
    }

    fn number<T: std::str::FromStr>(&self, word: &str, name: &str) -> Result<T, Error> {
        word.parse()
            .map_err(|_| self.error(word, format_args!("{} is no valid number for {name}", quoted(word))))
    }

    /// An error at `place`, a slice of the text.
    fn error(&self, place: &str, cause: impl Display) -> Error {
        let before = &self.0[..place.as_ptr().addr() - self.0.as_ptr().addr()];
        let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
        let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |end| end + 1) + 1;
        Error::Syntax { line, column, cause: cause.to_string() }
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|field| !field.is_empty())
}

/// A row's fields if it has separators, and otherwise its characters.
fn cells(row: &str) -> impl Iterator<Item = &str> {
    let is_separated = row.contains(is_separator);
    fields(row).flat_map(move |field| field.split_inclusive(move |_| !is_separated))
}

fn weight(cell: &str) -> Option<u8> {
    let &[letter] = cell.as_bytes() else { return None };
    match letter.to_ascii_uppercase() {
        b'.' | b'G' | b'S' => Some(1),
        b'#' | b'@' | b'O' | b'T' | b'W' | b'X' => Some(0),
        digit @ b'1'..=b'9' => Some(digit - b'0'),
        _ => None,
    }
}

fn quoted(word: &str) -> String {
    format!("`{}`", printable(&word.chars().take(MOST_QUOTED).collect::<String>()))
}
