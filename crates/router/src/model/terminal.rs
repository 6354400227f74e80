//! The ends of a net.

use blockroute_core::Side;
use serde::{Deserialize, Serialize};

/// A place on the board, on one layer or on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pin {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
    /// The layer. Without one, a terminal goes through every layer, and a waypoint is met on any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
}

impl Pin {
    /// A place on no particular layer.
    pub fn new(x: i32, y: i32) -> Self {
        Self { x, y, layer: None }
    }
}

/// Where a wire may end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Keys", into = "Keys")]
#[non_exhaustive]
pub enum Terminal {
    /// Any open cell that shares an edge with a block.
    #[non_exhaustive]
    Block {
        /// The block's id.
        block: String,
        /// The one side to use; any if absent.
        side: Option<Side>,
        /// The one layer to use; any if absent.
        layer: Option<u32>,
    },
    /// A block's port.
    #[non_exhaustive]
    Port {
        /// The block's id.
        block: String,
        /// The port's id.
        port: String,
    },
    /// A cell that belongs to the net even when the net is unrouted.
    Pin(Pin),
}

impl Terminal {
    /// Any cell beside a block.
    pub fn block(block: impl Into<String>) -> Self {
        Self::Block { block: block.into(), side: None, layer: None }
    }

    /// Any cell beside one side of a block.
    pub fn side(block: impl Into<String>, side: Side) -> Self {
        Self::Block { block: block.into(), side: Some(side), layer: None }
    }

    /// A block's port.
    pub fn port(block: impl Into<String>, port: impl Into<String>) -> Self {
        Self::Port { block: block.into(), port: port.into() }
    }

    /// A pin through every layer.
    pub fn pin(x: i32, y: i32) -> Self {
        Self::Pin(Pin::new(x, y))
    }

    /// Keeps a pin or a block terminal to one layer. A port's layer is set on the port instead.
    #[must_use]
    pub fn on_layer(mut self, only: u32) -> Self {
        if let Self::Block { layer, .. } | Self::Pin(Pin { layer, .. }) = &mut self {
            *layer = Some(only);
        }
        self
    }
}

/// A terminal: `block` alone or with `side` or `port`, or else `x` and `y`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Terminal"))]
#[cfg_attr(feature = "schema", schemars(extend("anyOf" = [
    {"required": ["block"], "propertyNames": {"enum": ["block", "side", "layer"]}},
    {"required": ["block", "port"], "propertyNames": {"enum": ["block", "port"]}},
    {"required": ["x", "y"], "propertyNames": {"enum": ["x", "y", "layer"]}}
])))]
#[serde(default, deny_unknown_fields, expecting = "a terminal")]
struct Keys {
    /// The block's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<String>,
    /// The side of the block.
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
    /// The id of one of the block's ports.
    #[serde(skip_serializing_if = "Option::is_none")]
    port: Option<String>,
    /// A pin's column.
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i32>,
    /// A pin's row.
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i32>,
    /// The one layer to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<u32>,
}

impl TryFrom<Keys> for Terminal {
    type Error = &'static str;

    fn try_from(Keys { block, side, port, x, y, layer }: Keys) -> Result<Self, Self::Error> {
        match (block, port, x, y) {
            (Some(block), None, None, None) => Ok(Self::Block { block, side, layer }),
            (Some(_), Some(_), None, None) if side.is_some() || layer.is_some() => {
                Err("a terminal with a `port` takes its `side` and `layer` from that port")
            }
            (Some(block), Some(port), None, None) => Ok(Self::Port { block, port }),
            (None, None, Some(x), Some(y)) if side.is_none() => Ok(Self::Pin(Pin { x, y, layer })),
            _ => Err("a terminal has either `block` (with an optional `side` or `port`) or `x` and `y`"),
        }
    }
}

impl From<Terminal> for Keys {
    fn from(terminal: Terminal) -> Self {
        let none = Self::default();
        match terminal {
            Terminal::Block { block, side, layer } => Self { block: Some(block), side, layer, ..none },
            Terminal::Port { block, port } => Self { block: Some(block), port: Some(port), ..none },
            Terminal::Pin(Pin { x, y, layer }) => Self { x: Some(x), y: Some(y), layer, ..none },
        }
    }
}
