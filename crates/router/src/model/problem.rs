//! A routing problem in the user's words. Nothing here is checked until it is routed or verified.

use blockroute_core::{Crossings, Side};
use serde::{Deserialize, Deserializer, Serialize};

use super::terminal::{Pin, Terminal};
use crate::geometry::Cell;

/// A board, what stands on it, and the nets to connect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Problem {
    /// The format's version, which is 1.
    #[serde(default = "one")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 1)))]
    pub version: u32,
    /// The board's size.
    pub board: Size,
    /// What is legal, and what it costs.
    #[serde(default)]
    pub rules: Rules,
    /// Areas closed to wires.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// Areas that cost extra to cross.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    /// The blocks that nets join.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// The nets to route.
    pub nets: Vec<Net>,
    /// Where a text editor finds the file's JSON Schema. The router does not read it.
    #[serde(default, rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
}

impl Problem {
    /// An empty board of one layer, with the default rules.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            version: 1,
            schema: None,
            board: Size { width, height, layers: 1 },
            rules: Rules::default(),
            obstacles: Vec::new(),
            regions: Vec::new(),
            blocks: Vec::new(),
            nets: Vec::new(),
        }
    }
}

/// A board's size in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Size {
    /// Cells from left to right.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = crate::limits::SIDE)))]
    pub width: u32,
    /// Cells from top to bottom.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = crate::limits::SIDE)))]
    pub height: u32,
    /// The number of layers.
    #[serde(default = "one")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = crate::limits::LAYERS)))]
    pub layers: u32,
}

/// What is legal, and what it costs. A step costs 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Whether two signals may cross within a layer.
    pub crossings: Crossings,
    /// Cells of different signals on one layer are more than this far apart, diagonals included.
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::SPACING)))]
    pub clearance: u32,
    /// The price of a bend.
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::PRICE)))]
    pub bend_cost: u32,
    /// The price of a step to the next layer.
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::PRICE)))]
    pub via_cost: u32,
    /// The price of a crossing.
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::PRICE)))]
    pub crossing_cost: u32,
    /// Within this many cells of a block, a wire may only step straight towards or away from it.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::SPACING)))]
    pub margin: u32,
    /// In this many cells straight out from a port, its signal neither turns nor changes layer.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::SPACING)))]
    pub lead_out: u32,
    /// Each layer's preferred direction, from layer 0. Layers past the end have none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub directions: Vec<Direction>,
    /// The extra price of a step against a layer's preferred direction.
    #[serde(skip_serializing_if = "is_one")]
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::PRICE)))]
    pub wrong_way_cost: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            crossings: Crossings::None,
            clearance: 0,
            bend_cost: 1,
            via_cost: 3,
            crossing_cost: 10,
            margin: 0,
            lead_out: 0,
            directions: Vec::new(),
            wrong_way_cost: 1,
        }
    }
}

/// The way that wires on a layer should run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// No preference.
    #[default]
    Any,
    /// Along x.
    Horizontal,
    /// Along y.
    Vertical,
}

/// A rectangle closed to wires. It may overlap anything but a pin, and is clipped to the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Obstacle {
    /// A name by which to edit it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The width in cells.
    pub width: u32,
    /// The height in cells.
    pub height: u32,
    /// The one layer that it fills; all of them if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
    /// Nets that may pass through it and have pins in it, as through a group's frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open_to: Vec<String>,
}

impl Obstacle {
    /// An obstacle to every net on every layer.
    pub fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { id: None, x, y, width, height, layer: None, open_to: Vec::new() }
    }
}

/// A rectangle whose cells cost extra. It is clipped to the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Region {
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The width in cells.
    pub width: u32,
    /// The height in cells.
    pub height: u32,
    /// The one layer that it covers; all of them if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
    /// The extra price of each cell entered.
    #[cfg_attr(feature = "schema", schemars(range(max = crate::limits::REGION_COST)))]
    pub cost: u32,
}

impl Region {
    /// A region on every layer.
    pub fn new(x: i32, y: i32, width: u32, height: u32, cost: u32) -> Self {
        Self { x, y, width, height, layer: None, cost }
    }
}

/// A rectangle that nets attach to. It fills every layer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Block {
    /// A name that no other block has.
    pub id: String,
    /// What a picture shows in it; its id if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The width in cells.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub width: u32,
    /// The height in cells.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub height: u32,
    /// Named places on its sides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
}

impl Block {
    /// A block without ports.
    pub fn new(id: impl Into<String>, x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { id: id.into(), text: None, x, y, width, height, ports: Vec::new() }
    }

    /// Adds a port.
    #[must_use]
    pub fn with_port(mut self, id: impl Into<String>, side: Side, offset: u32) -> Self {
        self.ports.push(Port::new(id, side, offset));
        self
    }
}

/// The one cell beside a block at which a wire ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Port {
    /// A name that no other port of the block has.
    pub id: String,
    /// The side that it is on.
    pub side: Side,
    /// Cells from the block's top or left.
    pub offset: u32,
    /// Its layer. If absent, the router chooses one for all of the port's nets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
}

impl Port {
    /// A port on any layer.
    pub fn new(id: impl Into<String>, side: Side, offset: u32) -> Self {
        Self { id: id.into(), side, offset, layer: None }
    }
}

/// Terminals to connect. Nets that name the same port or pin are one signal and may share cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Net {
    /// A name that no other net has.
    pub id: String,
    /// What a picture shows beside its wire.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Two or more terminals.
    #[cfg_attr(feature = "schema", schemars(length(min = 2)))]
    #[serde(deserialize_with = "with_no_spare_room")]
    pub terminals: Vec<Terminal>,
    /// When not all nets fit, those of higher priority stay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i32,
    /// The layers that its wire may use; all of them if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<u32>,
    /// Cells that its first path passes, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<Pin>,
    /// Its paths, given in advance as in a routing. They are kept exactly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<Vec<Cell>>,
}

impl Net {
    /// A net with no restrictions.
    pub fn new(id: impl Into<String>, terminals: impl IntoIterator<Item = Terminal>) -> Self {
        Self {
            id: id.into(),
            text: None,
            terminals: terminals.into_iter().collect(),
            priority: 0,
            layers: Vec::new(),
            waypoints: Vec::new(),
            locked: Vec::new(),
        }
    }
}

/// A list that is read makes room for four, which on a board of pairs would be a tenth of all memory.
fn with_no_spare_room<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Terminal>, D::Error> {
    let mut roomy = Vec::deserialize(from)?;
    let mut exact = Vec::with_capacity(roomy.len());
    exact.append(&mut roomy);
    Ok(exact)
}

fn one() -> u32 {
    1
}

fn is_one(value: &u32) -> bool {
    *value == 1
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
