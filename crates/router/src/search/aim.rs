//! The targets of a search, and the estimate that leads to them.

use blockroute_search::{Cost, Goal};
use smallvec::SmallVec;

use super::maze::{Maze, Node, kind, way};
use crate::geometry::{Axis, Layers, Point, Rect};
use crate::rules::STEP;
use crate::tuning::search::PATCH_THICKNESS;

/// The most patches that an estimate looks at; as 16-bit words they fill one vector register.
pub(super) const PATCHES: usize = 8;

/// A cell at which a path may start or end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub at: Point,
    /// The axis along which the wire goes on from there, into a block.
    pub stub: Option<Axis>,
    /// Whether it is already wire or pin of the signal, so that a path may touch it only to end.
    pub anchored: bool,
    /// What it is a cell of, for the caller.
    pub origin: u32,
}

impl Spot {
    pub fn loose(at: Point, stub: Option<Axis>) -> Self {
        Self { at, stub, anchored: false, origin: 0 }
    }
}

/// Neighbouring spots as one rectangle.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub area: Rect,
    pub layers: Layers,
    stub: Option<Axis>,
}

pub(super) type Patches = SmallVec<[Patch; PATCHES]>;

pub(super) fn patches_of(spots: &[Spot]) -> Patches {
    let mut patches = Patches::new();
    for spot in spots {
        let (cell, z) = (Rect::at(spot.at), spot.at.z);
        let is_thin =
            |area: Rect| area.width().min(area.height()) <= if spot.anchored { PATCH_THICKNESS } else { 1 };
        match patches.last_mut() {
            Some(patch)
                if patch.stub == spot.stub
                    && patch.area.distance(cell) <= 1
                    && is_thin(patch.area.union(cell)) =>
            {
                patch.area = patch.area.union(cell);
                patch.layers = Layers { low: patch.layers.low.min(z), high: patch.layers.high.max(z) };
            }
            _ => patches.push(Patch { area: cell, layers: Layers::only(z), stub: spot.stub }),
        }
    }
    patches
}

/// The [`PATCHES`] patches of `to` that are nearest to `from`.
pub(super) fn nearest(from: &Patches, to: &Patches) -> Patches {
    let mut nearest = to.clone();
    if to.len() > PATCHES {
        let sample = || from.iter().step_by(from.len().div_ceil(64).max(1));
        nearest.sort_by_cached_key(|patch| sample().map(|from| from.area.distance(patch.area)).min());
        nearest.truncate(PATCHES);
    }
    nearest
}

pub(super) fn layers_of(patches: &[Patch]) -> Layers {
    Layers::hull(patches.iter().map(|patch| patch.layers))
}

/// Estimates the steps, bends and vias to the nearest of `N` patches.
pub(super) struct Aim<'a, const KIND: u8, const N: usize> {
    maze: &'a Maze<'a, KIND>,
    low: [[u16; N]; 2],
    high: [[u16; N]; 2],
    /// For a wire that heads along each axis, the bends, in steps, that it needs when it is
    /// already in line with the patch and when it is not.
    bends_in_line: [[u16; N]; 2],
    bends_otherwise: [[u16; N]; 2],
    layers: Layers,
    pace: Cost,
}

impl<'a, const KIND: u8, const N: usize> Aim<'a, KIND, N> {
    /// `patches` is not empty.
    pub fn new(maze: &'a Maze<'a, KIND>, patches: &[Patch], pace: u32) -> Self {
        let each = |of: &dyn Fn(&Patch) -> u16| {
            std::array::from_fn(|patch| of(&patches[patch.min(patches.len() - 1)]))
        };
        // A via can stand in for any number of bends.
        let most = if maze.lattice.layers > 1 { maze.rules.via } else { Cost::MAX };
        let bends = |count: Cost| ((count * maze.rules.bend).min(most) / Cost::from(STEP)).min(1024) as u16;
        let axes = [Axis::X, Axis::Y];
        Self {
            maze,
            pace: pace.into(),
            low: [each(&|patch| patch.area.x0 as u16), each(&|patch| patch.area.y0 as u16)],
            high: [each(&|patch| patch.area.x1 as u16), each(&|patch| patch.area.y1 as u16)],
            bends_in_line: axes
                .map(|axis| each(&|patch| bends(patch.stub.is_some_and(|stub| stub != axis).into()))),
            bends_otherwise: axes.map(|axis| each(&|patch| bends(1 + Cost::from(patch.stub == Some(axis))))),
            layers: layers_of(patches),
        }
    }
}

impl<const KIND: u8, const N: usize> Goal<Node> for Aim<'_, KIND, N> {
    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        let vias = self.layers.distance(Layers::only(node.z));
        let counts_bends = KIND != kind::PLAIN && node.way <= way::Y && vias == 0;
        let heading = usize::from(node.way & 1);
        let mut steps = [0_u16; N];
        // Written patch by patch with no calls, so that it compiles to vector instructions.
        for (patch, steps) in steps.iter_mut().enumerate() {
            let dx = self.low[0][patch].saturating_sub(node.x) | node.x.saturating_sub(self.high[0][patch]);
            let dy = self.low[1][patch].saturating_sub(node.y) | node.y.saturating_sub(self.high[1][patch]);
            *steps = dx.saturating_add(dy);
            if counts_bends {
                let is_in_line = if heading == 0 { dy == 0 } else { dx == 0 };
                let (in_line, otherwise) =
                    (self.bends_in_line[heading][patch], self.bends_otherwise[heading][patch]);
                *steps = steps.saturating_add(if is_in_line { in_line } else { otherwise });
            }
        }
        let mut least = u16::MAX;
        for patch in steps {
            least = least.min(patch);
        }
        Cost::from(least) * self.pace + Cost::from(vias) * self.maze.rules.via
    }

    #[inline(always)]
    fn arrival(&self, node: Node) -> Option<Cost> {
        self.maze.arrival(node)
    }
}
