//! A validated problem with dense indexes. It holds no cells, so its size follows the input's.

mod checks;
mod shapes;
mod signals;

use smallvec::SmallVec;

use crate::error::Error;
use crate::geometry::{Axis, Layers, Point, Rect};
use crate::problem::{Crossings, Problem, Rules, Side};

pub(crate) use shapes::{Shape, ShapeKind, Shapes};

pub(crate) struct Board {
    pub area: Rect,
    pub layers: Layers,
    pub rules: Rules,
    pub shapes: Shapes,
    /// In an order that does not depend on the input's.
    pub signals: Vec<Signal>,
    /// The number of different priorities.
    pub ranks: usize,
    pub nets: usize,
}

impl Board {
    pub fn new(problem: &Problem) -> Result<Self, Error> {
        checks::limits(problem)?;
        let area = Rect::sized(0, 0, problem.board.width, problem.board.height);
        let layers = Layers { low: 0, high: (problem.board.layers - 1) as u8 };
        checks::blocks(problem, area)?;
        let (shapes, signals) =
            rayon::join(|| Shapes::new(problem, area, layers), || signals::gather(problem, area, layers));
        let (shapes, (signals, ranks)) = (shapes?, signals?);
        let board = Self {
            area,
            layers,
            rules: problem.rules.clone(),
            shapes,
            signals,
            ranks,
            nets: problem.nets.len(),
        };
        checks::pins(problem, &board)?;
        Ok(board)
    }

    pub fn layer_count(&self) -> usize {
        usize::from(self.layers.high) + 1
    }

    pub fn allows_crossings(&self) -> bool {
        self.rules.crossings == Crossings::Perpendicular
    }
}

/// Nets that share ports or pins, and so may share wire.
pub(crate) struct Signal {
    pub pads: SmallVec<[Pad; 2]>,
    pub links: SmallVec<[Link; 1]>,
    /// Covers every cell of every pad, and every waypoint.
    pub bounds: Rect,
    /// Whether its links must be routed one by one, because some have rules of their own.
    pub by_link: bool,
}

impl Signal {
    /// A measure of its size: for a pair, the least length of its wire.
    pub fn length(&self) -> u32 {
        match self.pads.as_slice() {
            [a, b] => a.bounds().distance(b.bounds()),
            _ => self.bounds.span(),
        }
    }

    /// About how many branches its tree needs.
    pub fn branches(&self) -> u32 {
        (self.pads.len() as u32 - 1).max(1)
    }

    /// The rank of its most important link.
    pub fn rank(&self) -> u32 {
        self.links.iter().map(|link| link.rank).min().unwrap_or(0)
    }
}

/// One net of a signal.
pub(crate) struct Link {
    /// The net's place in the problem.
    pub net: u32,
    /// 0 for the highest priority.
    pub rank: u32,
    /// Each terminal's place among the signal's pads.
    pub pads: SmallVec<[u32; 4]>,
    pub guide: Option<Box<Guide>>,
}

impl Link {
    pub fn is_locked(&self) -> bool {
        self.guide.as_ref().is_some_and(|guide| guide.locked)
    }
}

/// One net's own rules.
pub(crate) struct Guide {
    /// One bit for each layer that it may use.
    pub layers: u64,
    pub waypoints: Vec<Pad>,
    /// The obstacles that are open to it, by their places in the problem.
    pub fences: Vec<u32>,
    pub locked: bool,
}

/// A terminal as the cells at which a wire may end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pad {
    pub kind: PadKind,
    /// The cell of a pin or port; the block for the others.
    pub area: Rect,
    pub layers: Layers,
    /// The block's place in the problem. A pin has none.
    pub block: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PadKind {
    /// Owns its cells on all its layers, and joins them.
    Pin,
    /// One cell on one of its layers.
    Port(Side),
    /// One cell beside the block, on the given side or on any.
    Beside(Option<Side>),
}

impl Pad {
    /// The rows and columns of its cells, each with the axis of the stub into the block.
    pub fn strips(&self) -> SmallVec<[(Rect, Option<Axis>); 4]> {
        let axis = |side: Side| Some(if matches!(side, Side::East | Side::West) { Axis::X } else { Axis::Y });
        match self.kind {
            PadKind::Pin => smallvec::smallvec![(self.area, None)],
            PadKind::Port(side) => smallvec::smallvec![(self.area, axis(side))],
            PadKind::Beside(only) => (Side::ALL.into_iter())
                .filter(|&side| only.is_none_or(|only| only == side))
                .map(|side| (beside(self.area, side, 1), axis(side)))
                .collect(),
        }
    }

    pub fn bounds(&self) -> Rect {
        match self.kind {
            PadKind::Pin | PadKind::Port(_) => self.area,
            PadKind::Beside(Some(side)) => beside(self.area, side, 1),
            PadKind::Beside(None) => self.area.grown(1),
        }
    }

    /// The axis of the stub from one of its cells into its block.
    pub fn stub(&self, point: Point) -> Option<Axis> {
        self.strips().into_iter().find(|(strip, _)| strip.holds(point))?.1
    }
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
fn layers_of(layer: Option<u32>, all: Layers) -> Result<Layers, String> {
    match layer {
        None => Ok(all),
        Some(z) if z <= all.high.into() => Ok(Layers::only(z as u8)),
        Some(z) => Err(format!("layer {z} does not exist; the board's layers are 0 to {}", all.high)),
    }
}
