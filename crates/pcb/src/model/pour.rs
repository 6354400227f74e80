//! Planes, and how a CAD tool fills them.

use std::fmt;

use serde::Serialize;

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
    /// The pieces of its fill as the CAD tool last made it. Each joins what it touches, while other nets keep clear of it.
    pub stored: Vec<Shape>,
}

impl Plane {
    /// A plane with the outline given.
    pub fn new(net: usize, layer: usize, shape: Shape) -> Self {
        Self { net, layer, shape, pour: None, stored: Vec::new() }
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

/// The narrowest place that current has to pass between a net's pads and vias in its planes. It lies in a
/// fill, or is a track that joins two parts of one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Neck {
    /// The net.
    pub net: String,
    /// Its width, in millimetres.
    pub width: f64,
    /// Its layer.
    pub layer: String,
    /// Its place.
    pub at: Point,
    /// The pads that lie beyond it, on the side that has fewer.
    pub pads: u64,
}

impl fmt::Display for Neck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { net, width, layer, at, pads } = self;
        let plural = if *pads == 1 { "" } else { "s" };
        write!(f, "{net:?}: {width:.2} mm on {layer:?} at ({:.2}, {:.2}), to {pads} pad{plural}", at.x, at.y)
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
