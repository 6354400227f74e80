//! Faults in the bracketed files of circuit boards.

use crate::Error;
use crate::text::printable;

/// What is wrong, at a byte of the text.
pub(crate) struct Fault {
    pub at: usize,
    pub cause: String,
}

pub(crate) type Read<T> = Result<T, Fault>;

impl Fault {
    pub fn locate(self, text: &str) -> Error {
        let before = &text.as_bytes()[..self.at.min(text.len())];
        let (line, column) =
            before.split(|&byte| byte == b'\n').fold((0, 0), |(count, _), line| (count + 1, line.len() + 1));
        Error::Syntax { line, column, cause: printable(&self.cause) }
    }
}

/// The start of a word that may be as long as the file.
pub(crate) fn brief(word: &str) -> &str {
    &word[..word.char_indices().nth(80).map_or(word.len(), |(at, _)| at)]
}
