//! What can be wrong with a file.

/// A file that cannot be read. Messages have the file's control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A table has no header, or a bad row or cell.
    #[error("row {row}{}: {cause}", column.map(|name| format!(", column `{name}`")).unwrap_or_default())]
    #[non_exhaustive]
    Table {
        /// The row, from 1, as a spreadsheet numbers it.
        row: usize,
        /// The column's name, if one cell is at fault.
        column: Option<&'static str>,
        /// What is wrong there.
        cause: String,
    },
    /// The text is malformed, or has a key or value that does not belong.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The byte within the line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A problem is in a later format, with keys that this release does not know.
    #[error("format version {version} is unknown; this release reads version 1")]
    #[non_exhaustive]
    Version {
        /// The version given.
        version: u32,
    },
    /// A part of an ELK graph lacks a key, has a bad layout option, or names nothing.
    #[error("{kind} {id:?}: {cause}")]
    #[non_exhaustive]
    Element {
        /// `"node"`, `"port"` or `"edge"`.
        kind: &'static str,
        /// Its id.
        id: String,
        /// What is wrong with it.
        cause: String,
    },
    /// An ELK graph's geometry cannot be routed.
    #[error(transparent)]
    World(blockroute::world::Error),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let cause = message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
        Self::Syntax { line, column: column.max(1), cause: crate::text::printable(&in_plain_words(cause)) }
    }
}

/// Serde speaks of Rust's types, which the author of a file has never seen.
fn in_plain_words(cause: &str) -> String {
    const WORDS: [(&str, &str); 13] = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("duplicate field", "repeated key"),
        ("unknown variant", "unknown value"),
        ("EOF while parsing", "the file ends within"),
        ("expected value", "expected a JSON value; comments, NaN and unquoted text are not JSON"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u64", "expected a whole number that is not negative"),
        ("expected i32", "expected a whole number from -2147483648 to 2147483647"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
        ("expected struct ", "expected an object: "),
        ("invalid type: sequence", "invalid type: list"),
    ];
    WORDS.iter().fold(cause.to_owned(), |text, (jargon, plain)| text.replacen(jargon, plain, 1))
}
