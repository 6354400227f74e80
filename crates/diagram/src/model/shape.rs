//! Shapes, with their ports and labels.

use blockroute_core::Side;
use serde::{Deserialize, Serialize};

/// A rectangle that wires avoid and attach to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Shape {
    /// A name that no other shape has.
    pub id: String,
    /// What a picture shows in it. If absent, its id, unless one of its labels has a text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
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
    /// The figure within the rectangle on which wires without a port end.
    #[serde(default, skip_serializing_if = "Outline::is_rectangle")]
    pub outline: Outline,
    /// Whether wires with no end inside it may cross it. If absent, the rules decide for a shape
    /// that holds another and for an empty cell, and any other is closed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// Its own and its ports' labels, which wires avoid where there is room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
}

impl Shape {
    /// A shape without ports.
    pub fn new(id: impl Into<String>, x: f64, y: f64, width: f64, height: f64) -> Self {
        let (ports, labels) = (Vec::new(), Vec::new());
        Self {
            id: id.into(),
            text: None,
            x,
            y,
            width,
            height,
            ports,
            outline: Outline::Rectangle,
            access: None,
            labels,
        }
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

/// The figure that fills a shape's rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outline {
    /// The rectangle itself.
    #[default]
    Rectangle,
    /// The ellipse that touches the middle of each side.
    Ellipse,
    /// The diamond with a corner in the middle of each side.
    Diamond,
}

impl Outline {
    fn is_rectangle(&self) -> bool {
        *self == Self::Rectangle
    }
}

/// Whether wires with no end inside a shape may cross it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Access {
    /// They may, at a price and at right angles.
    Open,
    /// They go round it.
    Closed,
}

impl Access {
    pub(crate) fn is_open(&self) -> bool {
        *self == Self::Open
    }
}

/// The box of a text, in the diagram's coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Label {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width, 0 or more.
    pub width: f64,
    /// The height, 0 or more.
    pub height: f64,
    /// What a picture shows in it. A drawing leaves that to the connection's labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Label {
    /// A box by its top left corner and its size.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height, text: None }
    }
}

/// The point at which wires end, in the diagram's coordinates. It may stand out from its shape's
/// side, like the tip of a pin, or lie inside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "WrittenPort", into = "WrittenPort")]
#[non_exhaustive]
pub struct Port {
    /// A name that no other port of the shape has.
    pub id: String,
    /// The point's x.
    pub x: f64,
    /// The point's y.
    pub y: f64,
    /// The side through which wires reach it; the nearest if absent.
    pub side: Option<Side>,
    /// Whether the router chooses its place on its side. Then `x` and `y` are not read, and JSON
    /// leaves them out.
    pub is_floating: bool,
}

impl Port {
    /// A port that is reached through the nearest side.
    pub fn new(id: impl Into<String>, x: f64, y: f64) -> Self {
        Self { id: id.into(), x, y, side: None, is_floating: false }
    }

    /// A port that the router places somewhere on a side.
    pub fn floating(id: impl Into<String>, side: Side) -> Self {
        Self { side: Some(side), is_floating: true, ..Self::new(id, 0.0, 0.0) }
    }
}

/// The point at which wires end. With a side and no place, the router places it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Port"))]
#[serde(deny_unknown_fields, expecting = "a port")]
struct WrittenPort {
    /// A name that no other port of the shape has.
    id: String,
    /// The point's x.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    x: Option<f64>,
    /// The point's y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
    /// The side through which wires reach it; the nearest if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
}

impl TryFrom<WrittenPort> for Port {
    type Error = String;

    fn try_from(WrittenPort { id, x, y, side }: WrittenPort) -> Result<Self, String> {
        match (x, y, side) {
            (Some(x), Some(y), _) => Ok(Self { side, ..Self::new(id, x, y) }),
            (None, None, Some(side)) => Ok(Self::floating(id, side)),
            _ => Err(format!("the port {id:?} needs both `x` and `y`, or a `side` alone")),
        }
    }
}

impl From<Port> for WrittenPort {
    fn from(Port { id, x, y, side, is_floating }: Port) -> Self {
        Self { id, x: (!is_floating).then_some(x), y: (!is_floating).then_some(y), side }
    }
}
