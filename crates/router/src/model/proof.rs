//! Why some nets cannot all be routed.

use blockroute_core::Cause;
use serde::{Deserialize, Serialize};

/// Shows that no legal routing has all of some nets, wherever their wires and the others run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Proof {
    /// The kind of argument.
    pub cause: Cause,
    /// The nets that cannot all be routed, the unrouted one first. At most 100 are listed.
    pub nets: Vec<String>,
    /// The number of signals that those nets form, listed or not.
    pub signals: u64,
    /// The most signals that the block or gap has room for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity: Option<u64>,
    /// The id of the crowded block, or of the walled-in terminal's block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    /// The walled-in terminal, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terminal: Option<u32>,
    /// Where to look: the walled-in space, the block's surroundings or the gap's cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub areas: Vec<Area>,
}

/// A rectangle of cells, on any layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Area {
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The width in cells.
    pub width: u32,
    /// The height in cells.
    pub height: u32,
}
