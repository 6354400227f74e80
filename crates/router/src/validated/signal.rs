//! Signals, their nets, and the sites at which those end.

use blockroute_core::Side;
use smallvec::SmallVec;

use crate::geometry::{Axis, Layers, Point, Rect};

/// Nets that share ports or pins, and so may share wire.
#[derive(Clone)]
pub(crate) struct Signal {
    pub sites: SmallVec<[Site; 2]>,
    pub nets: SmallVec<[SignalNet; 1]>,
    /// Covers every cell of every site, and every waypoint.
    pub bounds: Rect,
    /// Whether its nets must be routed one by one, because some have rules of their own.
    pub by_net: bool,
    /// Whether that is only because it is one net with waypoints.
    pub is_chain: bool,
}

impl Signal {
    /// Whether it can be planned, and worked on in stretches.
    pub fn can_be_tree(&self) -> bool {
        !self.by_net || self.is_chain
    }

    /// Whether a tree on one layer can at least be drawn for it, to be taken whole or not at all.
    pub fn can_be_drawn(&self) -> bool {
        self.can_be_tree()
            || matches!(&self.nets[..], [net] if !net.is_locked() && net.sites.len() == self.sites.len())
    }

    pub fn has_waypoints(&self) -> bool {
        !self.nets[0].waypoints().is_empty()
    }

    /// Where it [can be a tree](Self::can_be_tree), one bit for each layer that it may use.
    pub fn layers(&self) -> u64 {
        self.nets[0].layers()
    }

    /// There, the obstacles that are open to it.
    pub fn fences(&self) -> &[u32] {
        self.nets[0].fences()
    }

    /// A measure of its size: for a pair, the least length of its wire.
    pub fn length(&self) -> u32 {
        match self.sites.as_slice() {
            [a, b] if !self.is_chain => a.bounds().distance(b.bounds()),
            _ => self.bounds.span(),
        }
    }

    /// About the length of its wire if nothing is in the way.
    pub fn estimate(&self) -> u64 {
        // Points that are spread evenly need about this much.
        let spread = (self.bounds.area() * self.sites.len() as u64 / 2).isqrt();
        u64::from(self.length()).max(if self.sites.len() > 3 { spread } else { 0 })
    }

    /// About how many branches its tree needs.
    pub fn branches(&self) -> u32 {
        (self.sites.len() as u32 - 1).max(1)
    }

    /// The axes of the stubs into blocks at the ends of a net's path `number`.
    pub fn stubs(&self, net: usize, number: usize, tips: [Point; 2]) -> [Option<Axis>; 2] {
        let stub = |terminal: usize, at: Point| self.sites[self.nets[net].sites[terminal] as usize].stub(at);
        [stub(0, tips[0]).filter(|_| number == 0), stub(number + 1, tips[1])]
    }

    /// The rank of its most important net.
    pub fn rank(&self) -> u32 {
        self.nets.iter().map(|net| net.rank).min().unwrap_or(0)
    }
}

/// One net of a signal.
#[derive(Clone)]
pub(crate) struct SignalNet {
    /// The net's place in the problem.
    pub index: u32,
    /// 0 for the highest priority.
    pub rank: u32,
    /// Each terminal's place among the signal's sites.
    pub sites: SmallVec<[u32; 4]>,
    pub controls: Option<Box<Controls>>,
}

impl SignalNet {
    /// One bit for each layer that it may use.
    pub fn layers(&self) -> u64 {
        self.controls.as_ref().map_or(u64::MAX, |controls| controls.layers)
    }

    pub fn waypoints(&self) -> &[Site] {
        self.controls.as_ref().map_or(&[], |controls| &controls.waypoints)
    }

    /// The obstacles that are open to it.
    pub fn fences(&self) -> &[u32] {
        self.controls.as_ref().map_or(&[], |controls| &controls.fences)
    }

    pub fn is_locked(&self) -> bool {
        self.controls.as_ref().is_some_and(|controls| controls.locked)
    }
}

/// One net's own rules.
#[derive(Clone)]
pub(crate) struct Controls {
    /// One bit for each layer that it may use.
    pub layers: u64,
    pub waypoints: Vec<Site>,
    /// The obstacles that are open to it, by their places in the problem.
    pub fences: Vec<u32>,
    pub locked: bool,
}

/// A terminal as the cells at which a wire may end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub kind: SiteKind,
    /// The cell of a pin or port; the block for the others.
    pub area: Rect,
    pub layers: Layers,
    /// The block's place in the problem. A pin has none.
    pub block: Option<u32>,
    /// For the pin at which a stretch leaves its window, the axis along which the wire goes on.
    pub onward: Option<Axis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    /// Owns its cells on all its layers, and joins them.
    Pin,
    /// One cell on one of its layers.
    Port(Side),
    /// One cell beside the block, on the given side or on any.
    Beside(Option<Side>),
}

impl Site {
    pub fn pin(cell: Point, onward: Option<Axis>) -> Self {
        Self { kind: SiteKind::Pin, area: Rect::at(cell), layers: Layers::only(cell.z), block: None, onward }
    }

    /// Whether it leaves no choice of cell, so that other wires should keep off it.
    pub fn is_fixed(&self) -> bool {
        self.kind == SiteKind::Pin
            || matches!(self.kind, SiteKind::Port(_)) && self.layers.low == self.layers.high
    }

    /// The rows and columns of its cells, each with the axis of the stub into the block.
    pub fn strips(&self) -> SmallVec<[(Rect, Option<Axis>); 4]> {
        match self.kind {
            SiteKind::Pin => smallvec::smallvec![(self.area, self.onward.filter(|&axis| axis != Axis::Z))],
            SiteKind::Port(side) => smallvec::smallvec![(self.area, Some(normal(side)))],
            SiteKind::Beside(only) => (Side::ALL.into_iter())
                .filter(|&side| only.is_none_or(|only| only == side))
                .map(|side| (beside(self.area, side, 1), Some(normal(side))))
                .collect(),
        }
    }

    pub fn bounds(&self) -> Rect {
        match self.kind {
            SiteKind::Pin | SiteKind::Port(_) => self.area,
            SiteKind::Beside(Some(side)) => beside(self.area, side, 1),
            SiteKind::Beside(None) => self.area.grown(1),
        }
    }

    /// The axis of the stub from one of its cells into its block.
    pub fn stub(&self, point: Point) -> Option<Axis> {
        self.strips().into_iter().find(|(strip, _)| strip.holds(point))?.1
    }
}

/// The axis that leads away from a side.
pub(crate) fn normal(side: Side) -> Axis {
    if matches!(side, Side::East | Side::West) { Axis::X } else { Axis::Y }
}

/// The `depth` rows or columns next to one side of `area`.
pub(crate) fn beside(area: Rect, side: Side, depth: u32) -> Rect {
    let outer = area.grown(depth);
    match side {
        Side::North => Rect { y0: outer.y0, y1: area.y0 - 1, ..area },
        Side::South => Rect { y0: area.y1 + 1, y1: outer.y1, ..area },
        Side::West => Rect { x0: outer.x0, x1: area.x0 - 1, ..area },
        Side::East => Rect { x0: area.x1 + 1, x1: outer.x1, ..area },
    }
}

/// The layers that an optional `layer` key stands for, or what is wrong with it.
pub(super) fn layers_of(layer: Option<u32>, all: Layers) -> Result<Layers, String> {
    match layer {
        None => Ok(all),
        Some(z) if z <= all.high.into() => Ok(Layers::only(z as u8)),
        Some(z) => Err(format!("layer {z} does not exist; the board's layers are 0 to {}", all.high)),
    }
}
