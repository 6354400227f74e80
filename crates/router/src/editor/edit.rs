//! What a caller asks of an editor, and what it hears back.

use serde::{Deserialize, Serialize};

use crate::model::{Block, Net, Obstacle, Port, Rules};

/// One change to a problem. In JSON, `op` names the variant:
/// `{"op": "move_block", "id": "cpu", "x": 3, "y": 4}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a block.
    AddBlock {
        /// The block.
        block: Block,
    },
    /// Moves a block, with its ports.
    MoveBlock {
        /// The block's id.
        id: String,
        /// Its new left column.
        x: i32,
        /// Its new top row.
        y: i32,
    },
    /// Resizes a block from its top left corner. Its ports keep their sides and offsets.
    ResizeBlock {
        /// The block's id.
        id: String,
        /// Its new width.
        width: u32,
        /// Its new height.
        height: u32,
    },
    /// Replaces a block's ports. Those that nets name must stay.
    SetPorts {
        /// The block's id.
        id: String,
        /// All its ports.
        ports: Vec<Port>,
    },
    /// Removes a block, and the terminals on it from their nets. A net that is left with fewer
    /// than two terminals goes too; one with more stays, and is no longer locked.
    RemoveBlock {
        /// The block's id.
        id: String,
    },
    /// Adds an obstacle, after the others.
    AddObstacle {
        /// The obstacle.
        obstacle: Obstacle,
    },
    /// Moves an obstacle.
    MoveObstacle {
        /// The obstacle's id or place.
        id: ObstacleKey,
        /// Its new left column.
        x: i32,
        /// Its new top row.
        y: i32,
    },
    /// Resizes an obstacle from its top left corner.
    ResizeObstacle {
        /// The obstacle's id or place.
        id: ObstacleKey,
        /// Its new width.
        width: u32,
        /// Its new height.
        height: u32,
    },
    /// Removes an obstacle. The later ones move up by one place.
    RemoveObstacle {
        /// The obstacle's id or place.
        id: ObstacleKey,
    },
    /// Adds a net, after the others.
    AddNet {
        /// The net.
        net: Net,
    },
    /// Replaces the net that has the same id, to move its ends or change its controls.
    SetNet {
        /// The net as it should be.
        net: Net,
    },
    /// Removes a net, also from the obstacles that are open to it.
    RemoveNet {
        /// The net's id.
        id: String,
    },
    /// Replaces the rules. Wires that are legal under the new ones stay, whatever they now cost.
    SetRules {
        /// The new rules.
        rules: Rules,
    },
    /// Applies edits in order, all or none. Only the end result has to be a valid problem, so two
    /// blocks can swap places.
    Batch {
        /// The edits.
        edits: Vec<Edit>,
    },
}

/// Names an obstacle: a string or a number in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "an obstacle's id, or its place counted from 0")]
#[non_exhaustive]
pub enum ObstacleKey {
    /// Its `id`.
    Id(String),
    /// Its present place among the problem's obstacles, counted from 0.
    Index(usize),
}

impl From<&str> for ObstacleKey {
    fn from(id: &str) -> Self {
        Self::Id(id.to_owned())
    }
}

impl From<String> for ObstacleKey {
    fn from(id: String) -> Self {
        Self::Id(id)
    }
}

impl From<usize> for ObstacleKey {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}
