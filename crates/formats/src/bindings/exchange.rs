//! Arguments and results as JSON text.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::refusal::Refusal;
use crate::json::numbers::parse;

/// JSON or SVG text, or why the input was refused.
pub type Reply = Result<String, Refusal>;

pub(super) fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Refusal> {
    parse(json).map_err(|(error, json)| Refusal::within(name, &json, error.into()))
}

pub(super) fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serializes into memory")
}
