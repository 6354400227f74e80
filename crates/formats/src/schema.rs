//! JSON Schemas of the files, generated from the types that read them.
//!
//! A schema checks keys and types. Ids and geometry are checked by [`Problem::validate`].

use blockroute::world::{Diagram, Drawing};
use blockroute::{Problem, Routing};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The schema of a problem.
pub fn problem() -> String {
    written(&with_keys(
        of::<Problem>(),
        &[("routing", "object", "A routing that was saved with the problem.")],
    ))
}

/// The schema of a routing.
pub fn routing() -> String {
    written(&of::<Routing>())
}

/// The schema of a diagram.
pub fn diagram() -> String {
    let skipped = [
        ("$schema", "string", "Where editors find this schema."),
        ("drawing", "object", "A drawing that was saved with the diagram."),
    ];
    written(&with_keys(of::<Diagram>(), &skipped))
}

/// The schema of a drawing.
pub fn drawing() -> String {
    written(&of::<Drawing>())
}

/// Adds keys that the reader skips, each with its type and description.
fn with_keys(mut schema: Schema, skipped: &[(&str, &str, &str)]) -> Schema {
    if let Some(Value::Object(keys)) = schema.get_mut("properties") {
        for &(key, kind, description) in skipped {
            keys.insert(key.into(), json!({"description": description, "type": kind}));
        }
    }
    schema
}

fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::default().with_transform(RecursiveTransform(state_range));
    settings.into_generator().into_root_schema_for::<T>()
}

fn written(schema: &Schema) -> String {
    serde_json::to_string_pretty(schema).expect("a schema is JSON") + "\n"
}

/// Strict validators refuse formats such as `uint32`, which are Rust's and not the standard's.
fn state_range(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    let (least, most): (i64, i64) = match keys.remove("format").as_ref().and_then(|format| format.as_str()) {
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint32") => (0, u32::MAX.into()),
        _ => return,
    };
    keys.entry("minimum").or_insert(least.into());
    keys.entry("maximum").or_insert(most.into());
}
