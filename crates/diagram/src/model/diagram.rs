//! A diagram in the caller's units. Nothing here is checked until it is routed.

use blockroute_core::{Crossings, Side};
use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::shape::{Access, Shape};

/// Placed shapes, and the connections to draw between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Diagram {
    /// How wires are spaced, and what they avoid.
    #[serde(default)]
    pub rules: Rules,
    /// The shapes. They may touch, overlap and contain each other.
    pub shapes: Vec<Shape>,
    /// The connections to route.
    pub connections: Vec<Connection>,
}

impl Diagram {
    /// An empty diagram whose wires keep `spacing` apart.
    pub fn new(spacing: f64) -> Self {
        Self { rules: Rules { spacing, ..Rules::default() }, ..Self::default() }
    }
}

/// How wires are spaced, and what they avoid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The distance between parallel wires; 10 by default.
    pub spacing: f64,
    /// How close wires move in a narrow channel before one takes a long way round; 0.4 spacings if
    /// absent. The margin shrinks in proportion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_spacing: Option<f64>,
    /// The distance between a wire and a shape, and so the straight run out of a port. The
    /// spacing if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// Whether wires may cross; they may by default.
    pub crossings: Crossings,
    /// Which wires may lie on each other.
    pub sharing: Sharing,
    /// Whether wires may cross a shape that holds others and has no `access` of its own.
    pub containers: Access,
    /// Whether they may cross an empty lane or cell: a shape that holds none, but is lined up wall to wall with
    /// one that does. They may by default.
    #[serde(skip_serializing_if = "Access::is_open")]
    pub empty_cells: Access,
    /// Facing ports that are out of level by at most this get one straight line; 0 by default.
    pub straighten: f64,
    /// The detour, in spacings, that is worth taking to save a bend.
    pub bend_cost: u32,
    /// The detour, in spacings, that is worth taking to save a crossing.
    pub crossing_cost: u32,
    /// The same for each border of an open shape that holds neither of the wire's ends.
    pub container_cost: u32,
    /// The way in which the diagram flows, if it does. A wire to a shape further on then leaves and
    /// enters along it, unless its ends name ports or sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            spacing: 10.0,
            min_spacing: None,
            margin: None,
            crossings: Crossings::Perpendicular,
            sharing: Sharing::Port,
            containers: Access::Open,
            empty_cells: Access::Open,
            straighten: 0.0,
            bend_cost: 4,
            crossing_cost: 10,
            container_cost: 3,
            direction: None,
        }
    }
}

/// The way in which a diagram flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From left to right.
    Right,
    /// From top to bottom.
    Down,
    /// From right to left.
    Left,
    /// From bottom to top.
    Up,
}

impl Direction {
    /// The side by which a wire leaves along it.
    pub(crate) fn side(self) -> Side {
        match self {
            Self::Right => Side::East,
            Self::Down => Side::South,
            Self::Left => Side::West,
            Self::Up => Side::North,
        }
    }
}

/// Which wires may lie on each other. The paths of one connection always may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sharing {
    /// Two connections, on their way from a port that both name. Right for flow diagrams.
    #[default]
    Port,
    /// All that are joined through ports, which then form one tree. Right for schematics.
    Signal,
    /// None. Connections that name one port end side by side around it.
    None,
}
