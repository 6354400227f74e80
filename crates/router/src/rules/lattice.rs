//! Numbers the slots of a rectangle of cells, and finds those that a path claims.

use super::rule_set::Footprint;
use crate::base::{Axis, Layers, Point, Rect};

/// Where wires may cross, a cell has two slots, one for each axis; otherwise one.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    /// The window's area, and room for the squares along its far edges.
    pub extent: Rect,
    pub layers: usize,
    pub row: usize,
    pub reach: i32,
    /// 1 where a cell has two slots.
    pub slot_bits: u32,
}

impl Lattice {
    pub fn new(area: Rect, layers: usize, footprint: Footprint) -> Self {
        let reach = footprint.reach as i32;
        let extent = Rect { x1: area.x1 + reach, y1: area.y1 + reach, ..area };
        Self {
            extent,
            layers,
            row: extent.width() as usize * layers,
            reach,
            slot_bits: footprint.is_crossable.into(),
        }
    }

    pub fn slot_count(&self) -> usize {
        (self.row * self.extent.height() as usize) << self.slot_bits
    }

    #[inline(always)]
    pub fn cell(&self, point: Point) -> usize {
        let (x, y) = (i32::from(point.x) - self.extent.x0, i32::from(point.y) - self.extent.y0);
        y as usize * self.row + x as usize * self.layers + usize::from(point.z)
    }

    /// A cell's slots.
    #[inline(always)]
    pub fn slots(&self, point: Point) -> std::ops::Range<usize> {
        let cell = self.cell(point);
        cell << self.slot_bits..(cell + 1) << self.slot_bits
    }

    /// Calls `visit` with each slot in the window that a path claims, and the claiming cell.
    #[inline(always)]
    pub fn claims(&self, path: &[Point], mut visit: impl FnMut(usize, Point)) {
        if self.reach > 0 {
            for (at, &point) in path.iter().enumerate() {
                let corner = Rect::at(point);
                let mut square = Rect { x1: corner.x1 + self.reach, y1: corner.y1 + self.reach, ..corner };
                // The previous cell's square covers all but the leading edge.
                match path[..at].last().filter(|last| last.z == point.z) {
                    Some(last) if last.x < point.x => square.x0 = square.x1,
                    Some(last) if last.x > point.x => square.x1 = square.x0,
                    Some(last) if last.y < point.y => square.y0 = square.y1,
                    Some(_) => square.y1 = square.y0,
                    None => {}
                }
                square
                    .clip(self.extent)
                    .points(Layers::only(point.z))
                    .for_each(|cell| visit(self.cell(cell), point));
            }
        } else if self.slot_bits == 0 {
            path.iter()
                .filter(|&&point| self.extent.holds(point))
                .for_each(|&point| visit(self.cell(point), point));
        } else {
            for (at, &point) in path.iter().enumerate().filter(|(_, point)| self.extent.holds(**point)) {
                match straight_axis(path, at) {
                    Some(axis) => visit(self.cell(point) << 1 | axis as usize, point),
                    None => self.slots(point).for_each(|slot| visit(slot, point)),
                }
            }
        }
    }
}

/// The axis along which a path runs straight through its cell `at`, within a layer.
pub(crate) fn straight_axis(path: &[Point], at: usize) -> Option<Axis> {
    let axis = path[..at].last()?.axis_to(path[at]);
    (axis != Axis::Z && axis == path[at].axis_to(*path.get(at + 1)?)).then_some(axis)
}
