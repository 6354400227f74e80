//! The cells of a map's row.

use super::file::{delimiter, is_blank, quoted, words};

const LETTERS: &str = "`.` is open, `#` is blocked and 1 to 9 are weights";

/// Whether a row's cells are set apart. The spaces in `## ###` are cells themselves.
pub(super) fn is_separated(row: &str) -> bool {
    let is_one_cell = |word: &str| word.chars().count() == 1 || word.parse::<f64>().is_ok();
    delimiter(row).is_some() || (row.contains(char::is_whitespace) && words(row).all(is_one_cell))
}

pub(super) fn cells(row: &str, separated: bool) -> Box<dyn Iterator<Item = &str> + '_> {
    match delimiter(row) {
        _ if !separated => Box::new(row.split_inclusive(|_| true)),
        Some(delimiter) => Box::new(row.split(delimiter).map(|cell| cell.trim_matches(is_blank))),
        None => Box::new(words(row)),
    }
}

pub(super) fn weight(cell: &str) -> Option<u8> {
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

pub(super) fn cell_fault(cell: &str) -> String {
    match cell {
        "" => format!("this cell is empty; {LETTERS}"),
        "0" => format!("`0` could mean open or blocked; {LETTERS}"),
        _ if cell.parse::<f64>().is_ok() => format!("{} is not a whole weight from 1 to 255", quoted(cell)),
        _ => format!("{} is not a known cell; {LETTERS}", quoted(cell)),
    }
}
