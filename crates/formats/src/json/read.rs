//! Reading problems and routings.

use std::collections::BTreeMap;

use blockroute::{Problem, Routing};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::numbers::parse;
use crate::Error;
use crate::text::decode;

type Keys<'a> = BTreeMap<String, &'a RawValue>;

/// A kind of file that gets mixed up with others, and the key that gives it away.
type Kind = (&'static str, &'static str);
const PROBLEM: Kind = ("a problem", "board");
const ROUTING: Kind = ("a routing", "routes");
const GRAPH: &str = "an ELK graph";
const KINDS: [Kind; 5] =
    [PROBLEM, ROUTING, (GRAPH, "children"), (GRAPH, "edges"), ("a diagram in world coordinates", "shapes")];

/// Reads a problem. Its ids and geometry are checked when it is routed or verified.
///
/// A routing that was saved with it, under the key `routing`, is left to [`read_routing`].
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
    read(bytes).or_else(|error| match read(bytes) {
        Ok(Versioned { version: version @ 2.. }) => Err(Error::Version { version }),
        _ => read_altered(bytes, |keys| keys.remove("routing").is_some())
            .ok_or_else(|| other_kind(bytes, PROBLEM).unwrap_or(error)),
    })
}

/// Reads a problem that may leave out `nets`, because they come from elsewhere.
///
/// # Errors
///
/// As for [`read_problem`].
pub fn read_board(bytes: &[u8]) -> Result<Problem, Error> {
    let add_nets = |keys: &mut Keys| {
        keys.remove("routing");
        serde_json::from_str("[]").map(|none| keys.entry("nets".into()).or_insert(none)).is_ok()
    };
    // The direct reading finds any other fault before a missing key.
    read_problem(bytes).or_else(|error| read_altered(bytes, add_nets).ok_or(error))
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
    read(bytes).or_else(|error| {
        read(bytes).map(|Saved { routing }| routing).map_err(|_| other_kind(bytes, ROUTING).unwrap_or(error))
    })
}

/// Reads a problem again if `alter` changes its outermost keys. Only the direct reading can name a line.
fn read_altered(bytes: &[u8], alter: impl FnOnce(&mut Keys) -> bool) -> Option<Problem> {
    let mut keys: Keys = serde_json::from_str(decode(bytes).ok()?).ok()?;
    alter(&mut keys).then(|| parse(&serde_json::to_string(&keys).ok()?).ok())?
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

fn other_kind(bytes: &[u8], (expected, key): Kind) -> Option<Error> {
    let keys: BTreeMap<String, IgnoredAny> = read(bytes).ok()?;
    let (found, _) = KINDS.into_iter().find(|(_, mark)| keys.contains_key(*mark))?;
    (!keys.contains_key(key)).then_some(Error::Kind { key, expected, found })
}
