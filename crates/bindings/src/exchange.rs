//! Arguments and results as JSON text.

use blockroute::Stats;
use blockroute_formats::json::read_value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::refusal::Refusal;

/// JSON or SVG text, or why the input was refused.
pub type Reply = Result<String, Refusal>;

pub(super) fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Refusal> {
    read_value(json).map_err(|error| Refusal::within(name, json, error))
}

pub(super) fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serializes into memory")
}

/// How a run went.
#[derive(Serialize)]
pub(super) struct Work {
    expansions: u64,
    evictions: u64,
    stopped: bool,
    elapsed: f64,
}

impl From<Stats> for Work {
    fn from(Stats { expansions, evictions, stopped, elapsed, .. }: Stats) -> Self {
        Self { expansions, evictions, stopped, elapsed: elapsed.as_secs_f64() }
    }
}
