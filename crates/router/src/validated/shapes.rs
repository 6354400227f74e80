//! The blocks, obstacles and regions of a board, found by place.

use blockroute_core::HashSet;
use rayon::prelude::*;

use super::signal::layers_of;
use crate::geometry::{Layers, Rect, RectIndex};
use crate::model::{Error, Problem};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub kind: ShapeKind,
    /// Clipped to the board.
    pub area: Rect,
    pub layers: Layers,
    /// Its place in the problem's list of its kind.
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeKind {
    Block,
    Obstacle,
    /// An obstacle that is open to some nets.
    Fence,
    /// Open, at this price a cell.
    Region(u32),
}

pub(crate) struct Shapes {
    all: Vec<Shape>,
    index: RectIndex,
}

impl Shapes {
    pub(super) fn new(problem: &Problem, board: Rect, layers: Layers) -> Result<Self, Error> {
        let mut all = Vec::with_capacity(problem.blocks.len() + problem.obstacles.len());
        let mut add = |name: &'static str, kind: ShapeKind, index: usize, area: Rect, layer: Option<u32>| {
            let layers = layers_of(layer, layers).map_err(|why| Error::Area { kind: name, index, why })?;
            if area.meets(board) {
                all.push(Shape { kind, area: area.clip(board), layers, index: index as u32 });
            }
            Ok(())
        };
        for (index, it) in problem.blocks.iter().enumerate() {
            add("block", ShapeKind::Block, index, Rect::sized(it.x, it.y, it.width, it.height), None)?;
        }
        let mut ids = HashSet::default();
        for (index, it) in problem.obstacles.iter().enumerate() {
            if let Some(id) = it.id.as_ref().filter(|&id| !ids.insert(id)) {
                return Err(Error::RepeatedId { kind: "obstacle", id: id.clone() });
            }
            let kind = if it.open_to.is_empty() { ShapeKind::Obstacle } else { ShapeKind::Fence };
            add("obstacle", kind, index, Rect::sized(it.x, it.y, it.width, it.height), it.layer)?;
        }
        for (index, it) in problem.regions.iter().enumerate() {
            add(
                "region",
                ShapeKind::Region(it.cost),
                index,
                Rect::sized(it.x, it.y, it.width, it.height),
                it.layer,
            )?;
        }
        let shapes = Self { index: RectIndex::new(all.iter().map(|shape| shape.area)), all };
        shapes.overlap(problem).map_or(Ok(shapes), Err)
    }

    fn overlap(&self, problem: &Problem) -> Option<Error> {
        self.all[..problem.blocks.len()].par_iter().with_min_len(2048).find_map_first(|block| {
            let other =
                self.find(block.area, |other| other.kind == ShapeKind::Block && other.index != block.index)?;
            let id = |shape: &Shape| problem.blocks[shape.index as usize].id.clone();
            let shared = block.area.clip(other.area);
            Some(Error::Overlap { id: id(block), other: id(other), cell: [shared.x0, shared.y0, 0] })
        })
    }

    pub fn without_regions(&self) -> Self {
        let all = Vec::from_iter(
            self.all.iter().copied().filter(|shape| !matches!(shape.kind, ShapeKind::Region(_))),
        );
        Self { index: RectIndex::new(all.iter().map(|shape| shape.area)), all }
    }

    /// Whether a region meets an area.
    pub fn is_tolled(&self, area: Rect) -> bool {
        self.has_regions() && self.find(area, |shape| matches!(shape.kind, ShapeKind::Region(_))).is_some()
    }

    pub fn has_blocks(&self) -> bool {
        self.all.first().is_some_and(|shape| shape.kind == ShapeKind::Block)
    }

    pub fn has_regions(&self) -> bool {
        self.all.last().is_some_and(|shape| matches!(shape.kind, ShapeKind::Region(_)))
    }

    pub fn meeting(&self, area: Rect) -> impl Iterator<Item = &Shape> {
        self.index.meeting(area).into_iter().map(|at| &self.all[at])
    }

    pub fn for_each(&self, area: Rect, mut visit: impl FnMut(&Shape)) {
        self.find(area, |shape| {
            visit(shape);
            false
        });
    }

    pub fn find(&self, area: Rect, mut test: impl FnMut(&Shape) -> bool) -> Option<&Shape> {
        self.index.find(area, |at| test(&self.all[at])).map(|at| &self.all[at])
    }
}
