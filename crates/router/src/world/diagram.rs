//! A diagram in the caller's units. Nothing here is checked until it is routed.

use serde::{Deserialize, Serialize};

use crate::{Crossings, Side};

/// A place as `[x, y]`, with x to the right and y down.
pub type Point = [f64; 2];

/// Placed shapes, and the connections to draw between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Diagram {
    /// How wires are spaced, and what they avoid.
    #[serde(default)]
    pub rules: Rules,
    /// The shapes. They may touch or contain each other, but not partly overlap.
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
    /// The distance between a wire and a shape, and so the straight run out of a port. The
    /// spacing if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// Whether wires may cross; they may by default.
    pub crossings: Crossings,
    /// The detour, in spacings, that is worth taking to save a bend.
    pub bend_cost: u32,
    /// The detour, in spacings, that is worth taking to save a crossing.
    pub crossing_cost: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            spacing: 10.0,
            margin: None,
            crossings: Crossings::Perpendicular,
            bend_cost: 4,
            crossing_cost: 10,
        }
    }
}

/// A rectangle that wires avoid and attach to.
///
/// One that contains other shapes is solid only to wires with no end inside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Shape {
    /// A name that no other shape has.
    pub id: String,
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width, 0 or more.
    pub width: f64,
    /// The height, 0 or more.
    pub height: f64,
    /// Named points at which wires end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
}

impl Shape {
    /// A shape without ports.
    pub fn new(id: impl Into<String>, x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { id: id.into(), x, y, width, height, ports: Vec::new() }
    }

    /// Adds a port on a side, `offset` from the shape's top or left.
    #[must_use]
    pub fn with_port(mut self, id: impl Into<String>, side: Side, offset: f64) -> Self {
        let (x, y) = match side {
            Side::North => (self.x + offset, self.y),
            Side::East => (self.x + self.width, self.y + offset),
            Side::South => (self.x + offset, self.y + self.height),
            Side::West => (self.x, self.y + offset),
        };
        self.ports.push(Port { side: Some(side), ..Port::new(id, x, y) });
        self
    }
}

/// The point at which wires end, in the diagram's coordinates. It may stand out from its shape's
/// side, like the tip of a pin, or lie inside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Port {
    /// A name that no other port of the shape has.
    pub id: String,
    /// The point's x.
    pub x: f64,
    /// The point's y.
    pub y: f64,
    /// The side through which wires reach it; the nearest if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

impl Port {
    /// A port that is reached through the nearest side.
    pub fn new(id: impl Into<String>, x: f64, y: f64) -> Self {
        Self { id: id.into(), x, y, side: None }
    }
}

/// Ends to join. Connections that name the same port may share a trunk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Connection {
    /// A name that no other connection has.
    pub id: String,
    /// Two or more ends.
    pub ends: Vec<End>,
    /// When not all connections fit, those of higher priority stay.
    #[serde(default)]
    pub priority: i32,
}

impl Connection {
    /// A connection of priority 0.
    pub fn new(id: impl Into<String>, ends: impl IntoIterator<Item = End>) -> Self {
        Self { id: id.into(), ends: ends.into_iter().collect(), priority: 0 }
    }
}

/// Where a wire may end: on a port, on one side of a shape, or anywhere on its outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct End {
    /// The shape's id.
    pub shape: String,
    /// The id of one of the shape's ports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<String>,
    /// The one side to use, where there is no port.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

impl End {
    /// Anywhere on a shape's outline.
    pub fn shape(shape: impl Into<String>) -> Self {
        Self { shape: shape.into(), port: None, side: None }
    }

    /// Anywhere on one side of a shape.
    pub fn side(shape: impl Into<String>, side: Side) -> Self {
        Self { side: Some(side), ..Self::shape(shape) }
    }

    /// A shape's port.
    pub fn port(shape: impl Into<String>, port: impl Into<String>) -> Self {
        Self { port: Some(port.into()), ..Self::shape(shape) }
    }
}
