//! Grid maps and their scenarios: the Moving AI formats, and plain text grids.

use std::fmt::Display;

use blockroute_search::{Cell, Grid, Moves};

use crate::Error;
use crate::text::{decode, printable};

const KEYS: [&str; 4] = ["type", "height", "width", "map"];
/// The first of these in a line splits it.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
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
/// `.`, `G`, `S` and `E` are open; `#`, `@`, `O`, `T`, `W` and `X` are blocked; 1 to 9 are weights. Cells
/// may be set apart by spaces, tabs, commas or semicolons, and weights then go up to 255; where they are
/// not, a space within a row is open. Letter case and blank lines do not matter.
///
/// # Errors
/// A ragged row, an unknown letter, a header that the rows contradict, or a map past the grid limits.
pub fn read_map(bytes: &[u8], moves: Moves) -> Result<Grid, Error> {
    let file = File(decode(bytes)?);
    let is_key = |line| KEYS.iter().any(|key| starts_with_word(line, key));
    // A title may stand above a header, but a row may not.
    let is_title = |line| !is_key(line) && cells(line, is_separated(line)).any(|cell| weight(cell).is_none());
    let has_header = file.lines().find(|line| !is_title(line)).is_some_and(is_key);
    let mut lines = file.lines().skip_while(|line| has_header && !is_key(line)).peekable();
    let (mut stated_width, mut height) = (None, None);
    while let Some(line) = lines.next_if(|line| is_key(line)) {
        let value = words(line).nth(1).unwrap_or(&line[line.len()..]);
        if starts_with_word(line, "width") {
            stated_width = Some(file.number::<u32>(value, "the width")? as usize);
        } else if starts_with_word(line, "height") {
            height = Some((file.number::<u32>(value, "the height")? as usize, line));
        }
    }

    let &first = lines.peek().ok_or_else(|| file.error_at_end("the map has no rows"))?;
    let separated = is_separated(first);
    let (width, mut rows) = (stated_width.unwrap_or_else(|| cells(first, separated).count()), 0);
    for line in lines.clone() {
        let mut count = 0;
        for cell in cells(line, separated) {
            weight(cell).ok_or_else(|| file.error(cell, cell_fault(cell)))?;
            count += 1;
        }
        if count != width {
            let basis = if stated_width.is_some() { "the map" } else { "the first row" };
            return Err(file.error(line, format_args!("{basis} is {width} wide, but this row is {count}")));
        }
        rows += 1;
    }
    if let Some((height, line)) = height.filter(|&(height, _)| height != rows) {
        return Err(file.error(line, format_args!("the height is {height}, but the rows number {rows}")));
    }
    let mut weights = lines.flat_map(|line| cells(line, separated)).filter_map(weight);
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
            end_fault(grid, cell)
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

/// A file's text, which knows where its slices lie.
struct File<'a>(&'a str);

impl<'a> File<'a> {
    fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.0.split(['\n', '\r']).map(|line| line.trim_matches(is_padding)).filter(|line| !line.is_empty())
    }

    fn number<T: std::str::FromStr>(&self, word: &str, name: &str) -> Result<T, Error> {
        // A comma that has not split its line is a decimal one.
        word.replace(',', ".")
            .parse()
            .map_err(|_| self.error(word, format_args!("{} is no valid number for {name}", quoted(word))))
    }

    fn error_at_end(&self, cause: impl Display) -> Error {
        self.error(&self.0[self.0.trim_end().len()..], cause)
    }

    /// An error at `place`, a slice of the text.
    fn error(&self, place: &str, cause: impl Display) -> Error {
        let before = &self.0[..place.as_ptr().addr() - self.0.as_ptr().addr()];
        let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
        let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |end| end + 1) + 1;
        Error::Syntax { line, column, cause: cause.to_string() }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '"'
}

fn is_padding(c: char) -> bool {
    is_blank(c) || DELIMITERS.contains(&c)
}

fn delimiter(line: &str) -> Option<char> {
    DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let delimiter = delimiter(line);
    line.split(move |c| is_blank(c) || Some(c) == delimiter).filter(|word| !word.is_empty())
}

fn starts_with_word(line: &str, word: &str) -> bool {
    line.split(|c| is_padding(c) || c == ':').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}

/// Whether a row's cells are set apart. The spaces in `## ###` are cells themselves.
fn is_separated(row: &str) -> bool {
    let is_one_cell = |word: &str| word.chars().count() == 1 || word.parse::<f64>().is_ok();
    delimiter(row).is_some() || (row.contains(char::is_whitespace) && words(row).all(is_one_cell))
}

fn cells(row: &str, separated: bool) -> Box<dyn Iterator<Item = &str> + '_> {
    match delimiter(row) {
        _ if !separated => Box::new(row.split_inclusive(|_| true)),
        Some(delimiter) => Box::new(row.split(delimiter).map(|cell| cell.trim_matches(is_blank))),
        None => Box::new(words(row)),
    }
}

fn weight(cell: &str) -> Option<u8> {
    let &[letter] = cell.as_bytes() else {
        // Spreadsheets write `2.0`.
        let is_weight = |number: &f64| (1.0..=255.0).contains(number) && number.fract() == 0.0;
        return cell.parse().ok().filter(is_weight).map(|number| number as u8);
    };
    match letter.to_ascii_uppercase() {
        b'.' | b' ' | b'G' | b'S' | b'E' => Some(1),
        b'#' | b'@' | b'O' | b'T' | b'W' | b'X' => Some(0),
        digit @ b'1'..=b'9' => Some(digit - b'0'),
        _ => None,
    }
}

fn cell_fault(cell: &str) -> String {
    match cell {
        "" => format!("this cell is empty; {LETTERS}"),
        "0" => format!("`0` could mean open or blocked; {LETTERS}"),
        _ if cell.parse::<f64>().is_ok() => format!("{} is not a whole weight from 1 to 255", quoted(cell)),
        _ => format!("{} is not a known cell; {LETTERS}", quoted(cell)),
    }
}

fn quoted(word: &str) -> String {
    format!("`{}`", printable(&word.chars().take(MOST_QUOTED).collect::<String>()))
}
