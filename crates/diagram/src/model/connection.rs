//! Connections and their ends.

use blockroute_core::Side;
use serde::{Deserialize, Serialize};

/// A place as `[x, y]`, with x to the right and y down.
pub type Point = [f64; 2];

/// Ends to join.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Connection {
    /// A name that no other connection has.
    pub id: String,
    /// What a picture shows beside the wire. Without `labels`, it gets one whose size is estimated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Which ends a picture gives an arrowhead. If absent, all but the first, and none where whole signals
    /// share wire.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrow: Option<Arrow>,
    /// Two or more ends.
    pub ends: Vec<End>,
    /// When not all connections fit, those of higher priority stay.
    #[serde(default)]
    pub priority: i32,
    /// Points that the wire passes in order. Only for a connection of two ends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<Point>,
    /// The wire as the user drew it, one path for each end after the first. It is kept as it is,
    /// and the others avoid it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<Vec<Point>>,
    /// Whether a wire from a shape to the same shape runs inside it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inside: bool,
    /// The sizes of the labels to place beside the wire.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<LabelSize>,
}

/// A valid connection holds no NaN.
impl Eq for Connection {}

impl Connection {
    /// A connection of priority 0.
    pub fn new(id: impl Into<String>, ends: impl IntoIterator<Item = End>) -> Self {
        Self {
            id: id.into(),
            text: None,
            arrow: None,
            ends: ends.into_iter().collect(),
            priority: 0,
            waypoints: Vec::new(),
            locked: Vec::new(),
            inside: false,
            labels: Vec::new(),
        }
    }
}

/// The ends of a connection that have an arrowhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Arrow {
    /// None.
    None,
    /// The first.
    Start,
    /// All but the first.
    End,
    /// All.
    Both,
}

/// The size of a connection's label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LabelSize {
    /// The width, 0 or more.
    pub width: f64,
    /// The height, 0 or more.
    pub height: f64,
    /// Where along the wire it belongs, from 0 at the first end to 1 at the last; the middle if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub along: Option<f64>,
    /// Whether it lies on its wire, and not beside it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inline: bool,
    /// What a picture shows in it. If absent, the connection's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl LabelSize {
    /// A label of this size.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, along: None, inline: false, text: None }
    }
}

/// Where a wire may end: on a port, on one of several, on one side of a shape, anywhere on its
/// outline, or at a free point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct End {
    /// The shape's id; empty for a free point.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub shape: String,
    /// The id of one of the shape's ports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<String>,
    /// The ids of several of the shape's ports, from which the router picks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<String>,
    /// A free point, in place of a shape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
    /// The one side to use, where there is no port; or the way in which the wire leaves a free point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

/// A valid end holds no NaN.
impl Eq for End {}

impl End {
    /// Anywhere on a shape's outline.
    pub fn shape(shape: impl Into<String>) -> Self {
        Self { shape: shape.into(), port: None, ports: Vec::new(), point: None, side: None }
    }

    /// Anywhere on one side of a shape.
    pub fn side(shape: impl Into<String>, side: Side) -> Self {
        Self { side: Some(side), ..Self::shape(shape) }
    }

    /// A shape's port.
    pub fn port(shape: impl Into<String>, port: impl Into<String>) -> Self {
        Self { port: Some(port.into()), ..Self::shape(shape) }
    }

    /// Whichever of these ports of a shape suits best.
    pub fn any_port(shape: impl Into<String>, ports: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { ports: ports.into_iter().map(Into::into).collect(), ..Self::shape(shape) }
    }

    /// A free point, such as the mouse's while a connection is being drawn.
    pub fn point(x: f64, y: f64) -> Self {
        Self { point: Some([x, y]), ..Self::shape("") }
    }

    /// The ids of the ports that it names.
    pub(crate) fn port_ids(&self) -> impl Iterator<Item = &String> {
        self.port.iter().chain(&self.ports)
    }
}
