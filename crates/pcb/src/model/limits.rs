//! The largest board that is accepted.

/// Copper layers.
pub const LAYERS: usize = 32;
/// Nets.
pub const NETS: usize = 60_000;
/// Pads.
pub const PADS: usize = 200_000;
/// Different sets of width, clearances and via among the classes in use.
pub const RULE_SETS: usize = 64;
/// The board's width and height, in millimetres.
pub const SIDE: f64 = 2_000.0;
/// Any coordinate, in millimetres from the origin.
pub const COORDINATE: f64 = 20_000.0;
/// Any width, clearance or via, in millimetres.
pub const RULE: f64 = 100.0;
