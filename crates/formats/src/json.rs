//! Problems and routings as JSON.
//!
//! ```
//! use blockroute_formats::json;
//!
//! let problem = json::read_problem(br#"{"board": {"width": 8, "height": 4}, "nets": []}"#)?;
//! assert_eq!(json::read_problem(json::write_problem(&problem).as_bytes())?, problem);
//! # Ok::<(), blockroute_formats::Error>(())
//! ```

use std::io::{self, Write};

use blockroute::{Problem, Routing};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};
use serde_json::{Map, Value};

use crate::Error;
use crate::text::decode;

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
        _ => error,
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
        serde_json::from_value(keys.into()).map_err(|_| error)
    })
}

/// Reads a routing. Keys that other tools have added are ignored.
///
/// # Errors
///
/// If the bytes are not JSON in UTF-8, or a key is missing or of the wrong type.
pub fn read_routing(bytes: &[u8]) -> Result<Routing, Error> {
    read(bytes)
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let text = decode(bytes)?;
    if text.trim_start().is_empty() {
        return Err(Error::Syntax { line: 1, column: 1, cause: "the file is empty".into() });
    }
    Ok(serde_json::from_str(text)?)
}

/// Writes a problem, with one block, obstacle or net a line.
pub fn write_problem(problem: &Problem) -> String {
    write(problem)
}

/// Writes a routing, with one net a line so that two routings diff well.
pub fn write_routing(routing: &Routing) -> String {
    write(routing)
}

fn write(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, ItemPerLine::default());
    value.serialize(&mut serializer).expect("plain data always serializes into memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Gives a line to each key of the outermost object, and to each item of the lists directly in it.
#[derive(Default)]
struct ItemPerLine {
    depth: usize,
    list_has_items: bool,
}

impl Formatter for ItemPerLine {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.depth == 1 { out.write_all(b"\n  ") } else { Ok(()) }
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}\n" } else { b"}" })
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.depth == 2 {
            self.list_has_items = true;
            out.write_all(b"\n    ")?;
        }
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if self.depth == 1 && std::mem::take(&mut self.list_has_items) {
            out.write_all(b"\n  ")?;
        }
        out.write_all(b"]")
    }
}
