//! Changes some members of a JSON object's text, and keeps all else as it was written.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::json;

/// A key, and its value as JSON text.
pub type Member = (&'static str, String);

/// The object with the `fresh` members set, and any others of the `stale` keys removed.
pub fn with_members(object: &str, mut fresh: Vec<Member>, stale: &[&str]) -> serde_json::Result<String> {
    let Members(members) = json::from_str(object)?;
    // A member's lead is the text before its value, without the brace or comma that it starts with.
    let (mut out, mut read, mut opener, mut indent) = (String::new(), 0, '{', "");
    for (key, value) in &members {
        let start = offset(object, value.get());
        let lead = object[read..start].split_once(['{', ',']).map_or("", |(_, lead)| lead);
        read = start + value.get().len();
        indent = &lead[..lead.len() - lead.trim_start().len()];
        let replacement = fresh.iter().position(|(name, _)| name == key).map(|index| fresh.remove(index).1);
        if replacement.is_some() || !stale.contains(&key.as_str()) {
            out.push(std::mem::replace(&mut opener, ','));
            out += lead;
            out += replacement.as_deref().unwrap_or(value.get());
        }
    }
    let colon = if indent.is_empty() { ":" } else { ": " };
    out.extend(fresh.iter().map(|(key, value)| format!(",{indent}\"{key}\"{colon}{value}")));
    Ok(out + &object[read..])
}

/// The text with some of its slices, given in their order, replaced.
pub fn with_parts(text: &str, parts: &[(&str, String)]) -> String {
    let (mut out, mut copied) = (String::with_capacity(2 * text.len()), 0);
    for (old, new) in parts {
        let start = offset(text, old);
        out += &text[copied..start];
        out += new;
        copied = start + old.len();
    }
    out + &text[copied..]
}

/// An object's keys in their order, each with its value's text.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// Where a slice of `text` starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
