//! Numbers the slots of a rectangle of cells, and finds those that a path claims.

use super::rule_set::Footprint;
use crate::geometry::{Layers, Point, Rect, oriented};
use crate::wire::{Leg, Path};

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

    /// How far apart the cells of a leg are.
    #[inline(always)]
    pub fn stride(&self, leg: Leg) -> isize {
        let stride = [self.layers, self.row, 1][leg.axis() as usize] as isize;
        if leg.rises() { stride } else { -stride }
    }

    /// The cells of a leg in the window, but for its first.
    #[inline(always)]
    pub fn along(&self, leg: Leg) -> impl Iterator<Item = usize> + use<> {
        let (first, stride) = (self.cell(leg.from), self.stride(leg));
        (1..leg.steps() as isize + 1).map(move |steps| first.wrapping_add_signed(steps * stride))
    }

    /// Calls `visit` with each slot in the window that a path claims, and the claiming cell's leg and number.
    #[inline(always)]
    pub fn claims(&self, path: &Path, visit: impl FnMut(usize, Leg, usize)) {
        self.cover(path, 0, visit);
    }

    /// Calls `visit` with each slot in the window that a wire claims where it ends or turns.
    #[inline(always)]
    pub fn claims_at(&self, cell: Point, visit: impl FnMut(usize)) {
        self.square(cell, 0, [0, self.slot_bits as usize], visit);
    }

    /// Like [`claims`](Self::claims), with squares that also reach `back` cells left and up.
    #[inline(always)]
    pub fn cover(&self, path: &Path, back: i32, mut visit: impl FnMut(usize, Leg, usize)) {
        if self.reach + back == 0 && self.slot_bits == 0 {
            return self.cells(path, visit);
        }
        let both = [0, self.slot_bits as usize];
        for leg in path.legs() {
            // The cells that claim a whole square: the path's first, and those of a via.
            let last = if leg.is_flat() { leg.first } else { leg.last };
            for number in leg.first + usize::from(leg.first > 0)..last + 1 {
                self.square(leg.cell(number), back, both, |slot| visit(slot, leg, number));
            }
            if leg.is_flat() {
                self.leading_edges(leg, back, |slot, number| visit(slot, leg, number));
                if self.slot_bits > 0 {
                    self.square(leg.to, back, [1 - leg.axis() as usize; 2], |slot| {
                        visit(slot, leg, leg.last)
                    });
                }
            }
        }
    }

    /// The same where a cell claims only itself, which is most of the time spent on drawing windows.
    #[inline(always)]
    fn cells(&self, path: &Path, mut visit: impl FnMut(usize, Leg, usize)) {
        for leg in path.legs() {
            let (first, last, cell) = if self.extent.holds(leg.from) && self.extent.holds(leg.to) {
                (leg.first, leg.last, leg.from)
            } else {
                let Some([first, last]) = leg.within(self.extent, Layers::ALL) else { continue };
                (first, last, leg.cell(first))
            };
            let (start, stride) = (self.cell(cell), self.stride(leg));
            for number in first.max(leg.first + usize::from(leg.first > 0))..last + 1 {
                visit(start.wrapping_add_signed((number - first) as isize * stride), leg, number);
            }
        }
    }

    /// The slots of a cell's square, for the first to the last axis.
    #[inline(always)]
    fn square(&self, cell: Point, back: i32, [first, last]: [usize; 2], mut visit: impl FnMut(usize)) {
        let Rect { x0: x, y0: y, .. } = Rect::at(cell);
        let square =
            Rect { x0: x - back, y0: y - back, x1: x + self.reach, y1: y + self.reach }.clip(self.extent);
        for y in square.y0..square.y1 + 1 {
            for x in square.x0..square.x1 + 1 {
                let slots = self.cell(Point::new(x, y, cell.z)) << self.slot_bits;
                (first..last + 1).for_each(|axis| visit(slots | axis));
            }
        }
    }

    /// What each step of a flat leg claims beyond the square before it, for the leg's own axis.
    #[inline(always)]
    fn leading_edges(&self, leg: Leg, back: i32, mut visit: impl FnMut(usize, usize)) {
        let (axis, from) = (leg.axis() as usize, leg.from.cell());
        let ([low, high], [left, right]) = (self.extent.range(axis), self.extent.range(1 - axis));
        let (left, right) = (left.max(from[1 - axis] - back), right.min(from[1 - axis] + self.reach));
        let (edge, sign) = if leg.rises() { (from[axis] + self.reach, 1) } else { (from[axis] - back, -1) };
        let [near, far] = if leg.rises() { [low - edge, high - edge] } else { [edge - high, edge - low] };
        let (near, far) = (near.max(1), far.min(leg.steps() as i32));
        if near > far || left > right {
            return;
        }
        let [x, y] = oriented(axis, edge + sign * near, left);
        let mut slot =
            self.cell(Point::new(x, y, leg.from.z)) << self.slot_bits | axis & self.slot_bits as usize;
        let (along, across) =
            (self.stride(leg) << self.slot_bits, [self.row, self.layers][axis] << self.slot_bits);
        for number in leg.first + near as usize..leg.first + far as usize + 1 {
            visit(slot, number);
            (1..(right - left) as usize + 1).for_each(|aside| visit(slot + aside * across, number));
            slot = slot.wrapping_add_signed(along);
        }
    }
}
