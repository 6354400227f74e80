//! What a caller asks of a diagram's editor.

use serde::Serialize;

use crate::model::connection::{Connection, Point};
use crate::model::diagram::Rules;
use crate::model::shape::Shape;

/// One change to a diagram. In JSON, `op` names the variant:
/// `{"op": "move_shape", "id": "pump", "x": 120.5, "y": -40}`.
///
/// Moving or resizing a shape unlocks its connections, unless all their ends move together: then
/// their wires and waypoints go along.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a shape.
    AddShape {
        /// The shape.
        shape: Shape,
    },
    /// Replaces the shape that has the same id. The ports that connections name must stay.
    SetShape {
        /// The shape as it should be.
        shape: Shape,
    },
    /// Moves a shape, with its ports and labels. It may land on another.
    MoveShape {
        /// The shape's id.
        id: String,
        /// Its new left edge.
        x: f64,
        /// Its new top edge.
        y: f64,
    },
    /// Moves several shapes by the same distance.
    MoveShapes {
        /// Their ids.
        ids: Vec<String>,
        /// The distance to the right.
        dx: f64,
        /// The distance down.
        dy: f64,
        /// Whether the shapes within them go along. A drag takes those that were there at its start.
        #[serde(default)]
        children: bool,
    },
    /// Resizes a shape from its top left corner. Its ports keep their sides and proportions.
    ResizeShape {
        /// The shape's id.
        id: String,
        /// Its new width.
        width: f64,
        /// Its new height.
        height: f64,
    },
    /// Removes a shape, and the connections that end on it.
    RemoveShape {
        /// The shape's id.
        id: String,
        /// Whether the shapes within it go too.
        #[serde(default)]
        children: bool,
    },
    /// Adds a connection.
    AddConnection {
        /// The connection.
        connection: Connection,
    },
    /// Replaces the connection that has the same id.
    SetConnection {
        /// The connection as it should be.
        connection: Connection,
    },
    /// Removes a connection.
    RemoveConnection {
        /// The connection's id.
        id: String,
    },
    /// Replaces a connection's waypoints, and unlocks it.
    SetWaypoints {
        /// The connection's id.
        id: String,
        /// The points that its wire passes in order.
        waypoints: Vec<Point>,
    },
    /// Locks a connection's wire as it was last drawn, or unlocks it.
    SetLocked {
        /// The connection's id.
        id: String,
        /// Whether it is to be locked.
        locked: bool,
    },
    /// Replaces the rules. Wires that are legal under the new ones stay until the next tidy.
    SetRules {
        /// The new rules.
        rules: Rules,
    },
    /// Applies edits in order, all or none, as one step to undo.
    Batch {
        /// The edits.
        edits: Vec<Edit>,
    },
}
