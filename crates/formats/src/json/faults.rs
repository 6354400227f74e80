//! The JSON parser's errors in plain words.

use crate::Error;
use crate::text::printable;

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let cause = message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
        Self::Syntax { line, column: column.max(1), cause: printable(&in_plain_words(cause)) }
    }
}

/// Serde speaks of Rust's types, which the author of a file has never seen.
fn in_plain_words(cause: &str) -> String {
    const WORDS: [(&str, &str); 15] = [
        ("floating point", "number"),
        ("invalid type: map", "invalid type: object"),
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
