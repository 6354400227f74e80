//! Numbers the slots of a rectangle of cells, and finds those that a path claims.

use super::rule_set::Footprint;
use crate::geometry::{Axis, Point, Rect};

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

    /// Like [`claims`](Self::claims), with squares that also reach `back` cells left and up.
    pub fn cover(&self, path: &[Point], back: i32, mut visit: impl FnMut(usize, Point)) {
        let mut held = [false; 2];
        for (at, &point) in path.iter().enumerate() {
            let Rect { x0: x, y0: y, .. } = Rect::at(point);
            let square = Rect { x0: x - back, y0: y - back, x1: x + self.reach, y1: y + self.reach };
            // The previous cell's square covers all but the leading edge.
            let edge = match path[..at].last().filter(|last| last.z == point.z) {
                Some(last) if last.x < point.x => Rect { x0: square.x1, ..square },
                Some(last) if last.x > point.x => Rect { x1: square.x0, ..square },
                Some(last) if last.y < point.y => Rect { y0: square.y1, ..square },
                Some(_) => Rect { y1: square.y0, ..square },
                None => square,
            };
            let only = if self.slot_bits > 0 { straight_axis(path, at) } else { None };
            for (axis, held) in held.iter_mut().enumerate().take(1 << self.slot_bits) {
                let holds = only.is_none_or(|only| only as usize == axis);
                let new = if std::mem::replace(held, holds) { edge } else { square }.clip(self.extent);
                for y in (new.y0..new.y1 + 1).take_while(|_| holds) {
                    (new.x0..new.x1 + 1).for_each(|x| {
                        visit(self.cell(Point::new(x, y, point.z)) << self.slot_bits | axis, point)
                    });
                }
            }
        }
    }

    /// Calls `visit` with each slot in the window that a path claims, and the claiming cell.
    #[inline(always)]
    pub fn claims(&self, path: &[Point], mut visit: impl FnMut(usize, Point)) {
        if self.reach > 0 {
            self.cover(path, 0, visit);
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
