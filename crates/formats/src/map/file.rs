//! The lines and words of a map or scenario file, and errors that point at them.

use std::fmt::Display;

use crate::Error;
use crate::text::printable;

/// The first of these in a line splits it.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// The most characters of a file that a message quotes.
const MOST_QUOTED: usize = 20;

/// A file's text, which knows where its slices lie.
pub(super) struct File<'a>(pub &'a str);

impl<'a> File<'a> {
    pub fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.0.split(['\n', '\r']).map(|line| line.trim_matches(is_padding)).filter(|line| !line.is_empty())
    }

    /// The lines from that of `first`, a slice of the text, to the last that is not blank, with their spaces.
    pub fn whole_lines_from(&self, first: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let start = self.before(first).rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let content = self.0.trim_end().len();
        let end = self.0[content..].find(['\n', '\r']).map_or(self.0.len(), |spaces| content + spaces);
        self.0[start..end].split(['\n', '\r']).filter(|line| !line.is_empty())
    }

    fn before(&self, place: &str) -> &'a str {
        &self.0[..place.as_ptr().addr() - self.0.as_ptr().addr()]
    }

    pub fn number<T: std::str::FromStr>(&self, word: &str, name: &str) -> Result<T, Error> {
        // A comma that has not split its line is a decimal one.
        word.replace(',', ".")
            .parse()
            .map_err(|_| self.error(word, format_args!("{} is no valid number for {name}", quoted(word))))
    }

    pub fn error_at_end(&self, cause: impl Display) -> Error {
        self.error(&self.0[self.0.trim_end().len()..], cause)
    }

    /// An error at `place`, a slice of the text.
    pub fn error(&self, place: &str, cause: impl Display) -> Error {
        let before = self.before(place);
        let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
        let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |end| end + 1) + 1;
        Error::Syntax { line, column, cause: cause.to_string() }
    }
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '"'
}

fn is_padding(c: char) -> bool {
    is_blank(c) || DELIMITERS.contains(&c)
}

pub(super) fn delimiter(line: &str) -> Option<char> {
    DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let delimiter = delimiter(line);
    line.split(move |c| is_blank(c) || Some(c) == delimiter).filter(|word| !word.is_empty())
}

pub(super) fn starts_with_word(line: &str, word: &str) -> bool {
    line.split(|c| is_padding(c) || c == ':').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}

pub(super) fn quoted(word: &str) -> String {
    format!("`{}`", printable(&word.chars().take(MOST_QUOTED).collect::<String>()))
}
