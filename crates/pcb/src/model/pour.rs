//! Planes, and how a CAD tool fills them.

use crate::geometry::{Point, Shape};

/// An area of one layer that is filled with a net's copper wherever other nets leave room.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// Its net.
    pub net: usize,
    /// Its layer.
    pub layer: usize,
    /// Its outline.
    pub shape: Shape,
    /// How it is filled. If that is not known, it is relied on only where a cautious fill reaches.
    pub pour: Option<Pour>,
}

impl Plane {
    /// A plane with the outline given.
    pub fn new(net: usize, layer: usize, shape: Shape) -> Self {
        Self { net, layer, shape, pour: None }
    }
}

/// How a plane is filled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pour {
    /// Where planes overlap, the higher is filled first.
    pub priority: u32,
    /// What it keeps from other nets, where that is more than the classes ask.
    pub clearance: f64,
    /// Its narrowest neck.
    pub neck: f64,
    /// How it joins its net's pads.
    pub joint: Joint,
    /// The gap of a thermal relief.
    pub gap: f64,
    /// The width of its spokes.
    pub spoke: f64,
    /// Whether it is a mesh, in whose holes a via or the end of a track may lie.
    pub is_hatched: bool,
    /// The width of that mesh's lines, to whose middle the spokes reach.
    pub hatch_width: f64,
    /// How far the tool's fill may stray from the exact one.
    pub tolerance: f64,
}

impl Pour {
    /// A solid fill with thermal reliefs, whose gap is its clearance and whose spokes are as wide as its neck.
    pub fn new(clearance: f64, neck: f64) -> Self {
        let (joint, gap, spoke) = (Joint::Thermal, clearance, neck);
        Self {
            priority: 0,
            clearance,
            neck,
            joint,
            gap,
            spoke,
            is_hatched: false,
            hatch_width: neck,
            tolerance: 0.0,
        }
    }
}

/// How a plane joins a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Joint {
    /// Not at all.
    None,
    /// By the spokes of a thermal relief.
    Thermal,
    /// All round.
    Solid,
    /// By spokes if the pad has a hole, and else all round.
    ThermalIfDrilled,
}

/// Where a pad's thermal relief may have a spoke.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spoke {
    /// Where it starts.
    pub from: Point,
    /// Where it would end if the relief had no gap.
    pub to: Point,
    /// How much longer it gets for each millimetre of gap.
    pub stretch: f64,
    /// The widest that it can be.
    pub widest: f64,
    /// The layers on which the pad has it, one bit each.
    pub layers: u32,
}

impl Spoke {
    /// A spoke that crosses the gap squarely.
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to, stretch: 1.0, widest: f64::MAX, layers: u32::MAX }
    }
}
