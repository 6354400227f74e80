//! The words that grids and diagrams have in common.

use serde::{Deserialize, Serialize};

/// A side of a block or a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The top, towards lesser y.
    North,
    /// The right.
    East,
    /// The bottom.
    South,
    /// The left, towards lesser x.
    West,
}

impl Side {
    /// The four sides, clockwise from the top.
    pub const ALL: [Side; 4] = [Side::North, Side::East, Side::South, Side::West];
}

/// Whether two signals may cross within a layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Crossings {
    /// No cell holds two signals.
    #[default]
    None,
    /// Two may share a cell where one runs straight across and the other straight down.
    Perpendicular,
}

/// Why a net has no wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// No path exists even with no other wire on the board.
    Unreachable,
    /// Other wires are in the way.
    Congested,
    /// A time limit or a cancel came first. Only a drawing gives this reason.
    Stopped,
}

/// The kind of argument in a proof that some nets cannot all be routed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// Solids, other signals' pins or the rules cut a terminal off from the rest of its net.
    WalledIn,
    /// More signals end on a block, or on one side of it, than the free cells there can take.
    CrowdedBlock,
    /// More signals must pass a gap, or a set of gaps, than fit through.
    NarrowGap,
    /// The nets cannot be drawn on one layer without crossing, however much room they have.
    MustCross,
    /// The SAT solver has ruled out every way to route the nets together.
    Conflict,
}
