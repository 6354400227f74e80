//! Reading problems and routings, diagrams and drawings.

use std::borrow::Cow;
use std::collections::BTreeMap;

use blockroute::world::{Diagram, Drawing};
use blockroute::{Problem, Routing};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::kind::Kind;
use super::lists;
use super::numbers::read_value;
use crate::Error;
use crate::text::decode;

type Keys<'a> = BTreeMap<String, &'a RawValue>;

/// Reads a problem. Its ids and geometry are checked when it is routed or verified.
///
/// A routing that was saved with it, under the key `routing`, is left to [`read_routing`].
///
/// # Errors
///
/// If the bytes are not JSON in UTF-8, or a key is unknown, missing or of the wrong type.
pub fn read_problem(bytes: &[u8]) -> Result<Problem, Error> {
    read_problem_with(bytes, |_| {})
}

/// Reads a problem that may leave out `nets`, because they come from elsewhere.
///
/// # Errors
///
/// As for [`read_problem`].
pub fn read_board(bytes: &[u8]) -> Result<Problem, Error> {
    read_problem_with(bytes, |object| {
        if !object.keys.contains_key("nets") && !object.keys.is_empty() {
            object.append(r#","nets":[]"#);
        }
    })
}

/// Reads a routing, alone or saved with its problem. Keys that other tools have added are ignored.
///
/// # Errors
///
/// If the bytes are not JSON in UTF-8, or a key is missing or of the wrong type.
pub fn read_routing(bytes: &[u8]) -> Result<Routing, Error> {
    #[derive(Deserialize)]
    struct Saved {
        routing: Routing,
    }
    if let Some(routing) = lists::routing(decode(bytes)?) {
        return Ok(routing);
    }
    read(bytes).or_else(|error| {
        read(bytes).map(|Saved { routing }| routing).map_err(|_| blame(bytes, Kind::Routing, error))
    })
}

/// Reads a diagram. Its ids and geometry are checked when it is routed or verified.
///
/// A drawing that was saved with it, under the key `drawing`, is left to [`read_drawing`]. `$schema` is skipped.
///
/// # Errors
///
/// As for [`read_problem`].
pub fn read_diagram(bytes: &[u8]) -> Result<Diagram, Error> {
    read_altered(bytes, |object| ["drawing", "$schema"].into_iter().for_each(|key| object.blank(key)))
        .map_err(|error| blame(bytes, Kind::Diagram, error))
}

/// Reads a drawing, alone or saved with its diagram. Keys that other tools have added are ignored.
///
/// # Errors
///
/// As for [`read_routing`].
pub fn read_drawing(bytes: &[u8]) -> Result<Drawing, Error> {
    #[derive(Deserialize)]
    struct Saved {
        drawing: Drawing,
    }
    read(bytes).or_else(|error| {
        read(bytes).map(|Saved { drawing }| drawing).map_err(|_| blame(bytes, Kind::Drawing, error))
    })
}

fn read_problem_with(bytes: &[u8], alter: impl FnOnce(&mut Object)) -> Result<Problem, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    if let Some(problem) = lists::problem(decode(bytes)?) {
        return Ok(problem);
    }
    let problem = read_altered(bytes, |object| {
        alter(object);
        object.blank("routing");
    });
    // Another version's keys are no typing errors.
    problem.map_err(|error| match read(bytes) {
        Ok(Versioned { version: version @ 2.. }) => Error::Version { version },
        _ => blame(bytes, Kind::Problem, error),
    })
}

/// A file's outermost object, altered so that all else keeps its line and column.
struct Object<'a> {
    text: &'a str,
    keys: Keys<'a>,
    altered: Cow<'a, [u8]>,
}

impl Object<'_> {
    /// Writes spaces over a key, its value and one comma.
    fn blank(&mut self, key: &str) {
        let Some(value) = self.keys.get(key).map(|value| value.get()) else { return };
        let at = value.as_ptr().addr() - self.text.as_ptr().addr();
        let bytes = self.altered.to_mut();
        let start = bytes[..at].iter().rposition(|byte| b",{".contains(byte)).unwrap_or(0);
        let mut end = at + value.len();
        let is_first = bytes[start] == b'{';
        if is_first {
            end += bytes[end..].iter().position(|byte| b",}".contains(byte)).unwrap_or(0);
            end += usize::from(bytes[end] == b',');
        }
        let gone = bytes[start + usize::from(is_first)..end].iter_mut();
        gone.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    /// Puts text before the closing brace.
    fn append(&mut self, members: &str) {
        let brace = self.text.trim_end().len() - 1;
        self.altered.to_mut().splice(brace..brace, members.bytes());
    }
}

/// Reads a file, and if that fails reads it again as `alter` leaves it.
fn read_altered<T: DeserializeOwned>(bytes: &[u8], alter: impl FnOnce(&mut Object)) -> Result<T, Error> {
    read(bytes).or_else(|error| {
        let text = decode(bytes)?;
        // A fault of syntax is the one to name: the first reading may have stopped at a key that belongs.
        let keys = match serde_json::from_str(text) {
            Ok(keys) => keys,
            Err(syntax) if text.trim_start().starts_with('{') => return Err(syntax.into()),
            Err(_) => return Err(error),
        };
        let mut object = Object { text, keys, altered: text.as_bytes().into() };
        alter(&mut object);
        match object.altered {
            Cow::Owned(altered) => read(&altered),
            Cow::Borrowed(_) => Err(error),
        }
    })
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let text = decode(bytes)?;
    let refuse = |cause: &str| Err(Error::Syntax { line: 1, column: 1, cause: cause.into() });
    match text.trim_start().chars().next() {
        None => refuse("the file is empty"),
        Some('[') => read_value(text).or_else(|_| refuse("expected an object, but the file holds a list")),
        Some(_) => read_value(text),
    }
}

/// The error, unless the file is of another kind, which then is the cause.
fn blame(bytes: &[u8], expected: Kind, error: Error) -> Error {
    let key = expected.marks()[0];
    let lacks_key = || read::<BTreeMap<String, IgnoredAny>>(bytes).is_ok_and(|keys| !keys.contains_key(key));
    match decode(bytes).ok().and_then(Kind::of) {
        Some(found) if found != expected && lacks_key() => {
            Error::Kind { key, expected: expected.name(), found: found.name() }
        }
        _ => error,
    }
}
