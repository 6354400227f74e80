//! Reads an edit. Serde's own reading of a tagged enum buffers it, which doubles the code that reads shapes
//! and connections, and loses the place of an error.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::edit::Edit;
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Rules;
use crate::model::shape::Shape;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Op {
    AddShape,
    SetShape,
    MoveShape,
    MoveShapes,
    ResizeShape,
    RemoveShape,
    AddConnection,
    SetConnection,
    RemoveConnection,
    SetWaypoints,
    SetLocked,
    SetRules,
    Batch,
}

/// The keys of every kind of edit.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an edit")]
struct Keys {
    op: Op,
    id: Option<String>,
    ids: Option<Vec<String>>,
    x: Option<f64>,
    y: Option<f64>,
    dx: Option<f64>,
    dy: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    children: Option<bool>,
    shape: Option<Shape>,
    connection: Option<Connection>,
    waypoints: Option<Vec<Point>>,
    locked: Option<bool>,
    rules: Option<Rules>,
    edits: Option<Vec<Edit>>,
}

impl<'de> Deserialize<'de> for Edit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut keys = Keys::deserialize(deserializer)?;
        macro_rules! take {
            ($key:ident) => {
                keys.$key.take().ok_or_else(|| D::Error::missing_field(stringify!($key)))?
            };
        }
        macro_rules! first_left {
            ($($key:ident),*) => {
                [$((stringify!($key), keys.$key.is_some())),*].into_iter().find(|&(_, is_left)| is_left)
            };
        }
        let edit = match keys.op {
            Op::AddShape => Self::AddShape { shape: take!(shape) },
            Op::SetShape => Self::SetShape { shape: take!(shape) },
            Op::MoveShape => Self::MoveShape { id: take!(id), x: take!(x), y: take!(y) },
            Op::MoveShapes => Self::MoveShapes {
                ids: take!(ids),
                dx: take!(dx),
                dy: take!(dy),
                children: keys.children.take().unwrap_or(false),
            },
            Op::ResizeShape => {
                Self::ResizeShape { id: take!(id), width: take!(width), height: take!(height) }
            }
            Op::RemoveShape => {
                Self::RemoveShape { id: take!(id), children: keys.children.take().unwrap_or(false) }
            }
            Op::AddConnection => Self::AddConnection { connection: take!(connection) },
            Op::SetConnection => Self::SetConnection { connection: take!(connection) },
            Op::RemoveConnection => Self::RemoveConnection { id: take!(id) },
            Op::SetWaypoints => Self::SetWaypoints { id: take!(id), waypoints: take!(waypoints) },
            Op::SetLocked => Self::SetLocked { id: take!(id), locked: take!(locked) },
            Op::SetRules => Self::SetRules { rules: take!(rules) },
            Op::Batch => Self::Batch { edits: take!(edits) },
        };
        match first_left!(
            id, ids, x, y, dx, dy, width, height, children, shape, connection, waypoints, locked, rules,
            edits
        ) {
            Some((key, _)) => Err(D::Error::custom(format_args!("unknown field `{key}` for this `op`"))),
            None => Ok(edit),
        }
    }
}
