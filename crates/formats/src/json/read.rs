//! Reading problems and routings.

use std::collections::BTreeMap;

use blockroute::{Problem, Routing};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::numbers::parse;
use crate::Error;
use crate::text::decode;

const PROBLEM: &str = "a problem";
const ROUTING: &str = "a routing";
/// The kinds of file that get mixed up, each with the keys that give it away.
const KINDS: [(&str, &[&str]); 4] = [
    (PROBLEM, &["board"]),
    (ROUTING, &["routes"]),
    ("an ELK graph", &["children", "edges"]),
    ("a diagram in world coordinates", &["shapes"]),
];

/// Reads a problem. Its ids and geometry are checked when it is routed or verified.
///
/// # Errors
///
/// If the bytes are not JSON in UTF-8, or a key is unknown, missing or of the wrong type.
pub fn read_problem(bytes: &[u8]) -> Result<Problem, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // Another version's keys are no typing errors.
    read(bytes).map_err(|error| match read(bytes) {
        Ok(Versioned { version: version @ 2.. }) => Error::Version { version },
        _ => other_kind(bytes, PROBLEM).unwrap_or(error),
    })
}

/// Reads a problem that may leave out `nets`, because they come from elsewhere.
///
/// # Errors
///
/// As for [`read_problem`].
pub fn read_board(bytes: &[u8]) -> Result<Problem, Error> {
    // Only the direct reading can name a line, and it finds any other fault before a missing key.
    read_problem(bytes).or_else(|error| {
        let mut keys: Map<String, Value> = read(bytes).map_err(|_| error.clone())?;
        keys.entry("nets").or_insert(Value::Array(Vec::new()));
        parse(&Value::from(keys).to_string()).map_err(|_| error)
    })
}

/// Reads a routing. Keys that other tools have added are ignored.
///
/// # Errors
///
/// If the bytes are not JSON in UTF-8, or a key is missing or of the wrong type.
pub fn read_routing(bytes: &[u8]) -> Result<Routing, Error> {
    read(bytes).map_err(|error| other_kind(bytes, ROUTING).unwrap_or(error))
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let text = decode(bytes)?;
    let refuse = |cause: &str| Err(Error::Syntax { line: 1, column: 1, cause: cause.into() });
    match text.trim_start().chars().next() {
        None => refuse("the file is empty"),
        Some('[') => parse(text).or_else(|_| refuse("expected an object, but the file holds a list")),
        Some(_) => parse(text).map_err(|(error, _)| error.into()),
    }
}

fn other_kind(bytes: &[u8], expected: &'static str) -> Option<Error> {
    let keys: BTreeMap<String, IgnoredAny> = read(bytes).ok()?;
    let kinds = KINDS.iter().filter(|(_, marks)| marks.iter().any(|mark| keys.contains_key(*mark)));
    let mut kinds = kinds.map(|&(kind, _)| kind);
    let found = kinds.clone().next().filter(|_| kinds.all(|kind| kind != expected))?;
    Some(Error::Kind { expected, found })
}
