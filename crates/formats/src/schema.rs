//! JSON Schemas of the files, generated from the types that read them.
//!
//! A schema checks keys and types. Ids and geometry are checked by [`Problem::validate`].

use blockroute::{Problem, Routing};
use schemars::{JsonSchema, schema_for};

/// The schema of a problem.
pub fn problem() -> String {
    of::<Problem>()
}

/// The schema of a routing.
pub fn routing() -> String {
    of::<Routing>()
}

fn of<T: JsonSchema>() -> String {
    serde_json::to_string_pretty(&schema_for!(T)).expect("a schema is JSON") + "\n"
}
