//! A window's cells as a search space for one signal.

use std::cell::Cell;

use blockroute_search::{Cost, Space};

use crate::geometry::{Axis, Point, Rect};
use crate::rules::{Lattice, RuleSet};
use crate::window::{Slot, flag};

/// The fee of a wire that may not be ripped up.
pub(crate) const FROZEN: u32 = u32::MAX;

/// The rule sets that get a search loop of their own.
pub(super) mod kind {
    /// Bends are free, so a cell is one state.
    pub const PLAIN: u8 = 0;
    pub const BENDS: u8 = 1;
    pub const CROSSINGS: u8 = 2;
    pub const CLEARANCE: u8 = 4;
    pub const SPACED_CROSSINGS: u8 = CROSSINGS | CLEARANCE;
}

/// How a node was entered.
pub(super) mod way {
    pub const X: u8 = 0;
    pub const Y: u8 = 1;
    pub const UP: u8 = 2;
    pub const DOWN: u8 = 3;
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub cell: u32,
    pub x: u16,
    pub y: u16,
    pub z: u8,
    pub way: u8,
}

impl Node {
    pub fn point(self) -> Point {
        Point { x: self.x, y: self.y, z: self.z }
    }
}

pub(super) struct Maze<'a, const KIND: u8> {
    pub lattice: Lattice,
    pub slots: &'a [Slot],
    pub rules: &'a RuleSet,
    /// By owner. Empty where nothing may be ripped up.
    pub fees: &'a [u32],
    /// What is added to each of those.
    pub surcharge: Cost,
    pub me: u32,
    /// The box that the search stays in.
    pub area: Rect,
    /// One bit for each layer that may be used.
    pub layers: u64,
    /// The number of bits of a node's way that tell its states apart.
    pub way_bits: u32,
    /// The box's first cell, and the cells between its rows. States are numbered within the box, so that each
    /// search finds their memory in the cache.
    pub first_cell: usize,
    pub skip: usize,
    /// One bit for each side of the box that the search has run into: west, east, north, south.
    pub touched: Cell<u8>,
}

impl<const KIND: u8> Maze<'_, KIND> {
    const CROSSES: bool = KIND & kind::CROSSINGS != 0;
    const IS_SPACED: bool = KIND & kind::CLEARANCE != 0;
    const SLOT_BITS: u32 = Self::CROSSES as u32;

    #[inline(always)]
    pub fn slot(&self, cell: u32, axis: u8) -> Slot {
        self.slots[(cell as usize) << Self::SLOT_BITS | usize::from(axis) & Self::SLOT_BITS as usize]
    }

    /// The fee for taking a slot, which is paid once on entering a wire from `previous` owner's.
    #[inline(always)]
    fn fee(&self, slot: Slot, previous: u32) -> Option<Cost> {
        if slot.owner == 0 || slot.owner == self.me {
            return Some(0);
        }
        let fee = *self.fees.get(slot.owner as usize)?;
        if fee == FROZEN || slot.flags & flag::HARD != 0 {
            return None;
        }
        Some(if slot.owner == previous { 0 } else { Cost::from(fee) + self.surcharge })
    }

    /// The fee for taking a cell whole, as an end or a via does.
    #[inline(always)]
    pub fn whole_fee(&self, cell: u32, previous: u32) -> Option<Cost> {
        let first = self.half_fee(cell, 0, previous)?;
        Some(if Self::CROSSES { first + self.half_fee(cell, 1, self.slot(cell, 0).owner)? } else { first })
    }

    /// The fee for all that a wire in a cell claims for one axis.
    #[inline(always)]
    fn half_fee(&self, cell: u32, axis: u8, previous: u32) -> Option<Cost> {
        if !Self::IS_SPACED {
            return self.fee(self.slot(cell, axis), previous);
        }
        let Lattice { reach, row, layers, .. } = self.lattice;
        (0..=reach as u32).try_fold(0, |most: Cost, down| {
            Some(most.max(self.edge_fee(cell + down * row as u32, axis, layers, None)?))
        })
    }

    /// The dearest fee along one edge of a claimed square, whose cells are entered from `behind` them.
    #[inline(always)]
    fn edge_fee(&self, first: u32, axis: u8, stride: usize, behind: Option<isize>) -> Option<Cost> {
        let mut most = 0;
        for along in 0..self.lattice.reach as u32 + 1 {
            let cell = first + along * stride as u32;
            let slot = self.slot(cell, axis);
            if slot.is_foreign(self.me) {
                let previous =
                    behind.map_or(0, |behind| self.slot(cell.wrapping_add_signed(behind as i32), axis).owner);
                most = most.max(self.fee(slot, previous)?);
            }
        }
        Some(most)
    }

    /// The fee for the other half of a cell that a wire entered along an axis.
    #[inline(always)]
    pub fn turn_fee(&self, node: Node) -> Option<Cost> {
        if !Self::CROSSES || node.way > way::Y {
            return Some(0);
        }
        self.half_fee(node.cell, node.way ^ 1, self.slot(node.cell, node.way).owner)
    }

    /// The extra cost of ending at a node, if the search may.
    #[inline(always)]
    pub fn arrival(&self, node: Node) -> Option<Cost> {
        let flags = self.slot(node.cell, 0).flags;
        if flags & flag::GOAL == 0 {
            return None;
        }
        let bends = node.way <= way::Y && flags & flag::GOAL_X << node.way == 0;
        Some(self.turn_fee(node)? + if bends { self.rules.bend } else { 0 })
    }

    /// The cost of stepping to `next`, `stride` cells on, where `base` is the bare step's.
    #[inline(always)]
    fn step(&self, here: Slot, next: Node, stride: isize, base: Cost) -> Option<Cost> {
        let slot = self.slot(next.cell, next.way);
        if slot.flags & (flag::SOLID | flag::FENCE | flag::HOME | (flag::BAR_X | flag::LEAD_X) << next.way)
            != 0
        {
            return None;
        }
        let mut cost = base + Cost::from(slot.toll);
        if Self::IS_SPACED {
            let ahead = stride.max(0) as usize * self.lattice.reach as usize;
            let along = if next.way == way::X { self.lattice.row } else { self.lattice.layers };
            cost += self.edge_fee(next.cell + ahead as u32, next.way, along, Some(-stride))?;
        } else {
            cost += self.fee(slot, here.owner)?;
        }
        if Self::CROSSES {
            let other = self.slot(next.cell, next.way ^ 1).owner;
            let is_paid = || {
                Self::IS_SPACED
                    && self.slot(next.cell.wrapping_add_signed(-stride as i32), next.way ^ 1).owner == other
            };
            if other != 0 && other != self.me && other != slot.owner && !is_paid() {
                cost += self.rules.crossing;
            }
        }
        Some(if here.flags & slot.flags & flag::TRUNK != 0 { cost - base } else { cost })
    }

    #[inline(always)]
    fn along(&self, node: Node, axis: Axis, visit: &mut impl FnMut(Node, Cost)) {
        let way = axis as u8;
        let here = self.slot(node.cell, way);
        if here.flags & ((flag::BAR_X | flag::LEAD_X) << way) != 0 {
            return;
        }
        let mut base = self.rules.steps[usize::from(node.z)][usize::from(way)];
        if KIND != kind::PLAIN && node.way == way ^ 1 {
            let Some(fee) = self.turn_fee(node) else { return };
            base += self.rules.bend + fee;
        }
        self.go(node, here, way, -1, base, visit);
        self.go(node, here, way, 1, base, visit);
    }

    #[inline(always)]
    fn go(&self, node: Node, here: Slot, way: u8, sign: i16, base: Cost, visit: &mut impl FnMut(Node, Cost)) {
        let (at, edges, stride) = match way {
            way::X => (node.x, [self.area.x0, self.area.x1], self.lattice.layers as isize),
            _ => (node.y, [self.area.y0, self.area.y1], self.lattice.row as isize),
        };
        if i32::from(at) == edges[usize::from(sign > 0)] {
            return self.touched.set(self.touched.get() | 1 << (2 * way + u8::from(sign > 0)));
        }
        let (stride, to) = (stride * isize::from(sign), at.wrapping_add_signed(sign));
        let cell = node.cell.wrapping_add_signed(stride as i32);
        let next =
            if way == way::X { Node { cell, x: to, way, ..node } } else { Node { cell, y: to, way, ..node } };
        if let Some(cost) = self.step(here, next, stride, base) {
            visit(next, cost);
        }
    }

    #[inline(always)]
    fn via(&self, node: Node, next: Node, visit: &mut impl FnMut(Node, Cost)) {
        let (here, slot) = (self.slot(node.cell, 0), self.slot(next.cell, 0));
        let closed = flag::SOLID | flag::FENCE | flag::HOME;
        if self.layers >> next.z & 1 == 0
            || slot.flags & closed != 0
            || (here.flags | slot.flags) & flag::LEAD_X << 2 != 0
        {
            return;
        }
        if let (Some(leaving), Some(entering)) = (self.turn_fee(node), self.whole_fee(next.cell, here.owner))
        {
            let via = if here.flags & slot.flags & flag::TRUNK != 0 { 0 } else { self.rules.via };
            visit(next, via + leaving + entering + Cost::from(slot.toll));
        }
    }
}

impl<const KIND: u8> Space for Maze<'_, KIND> {
    type Node = Node;

    fn size(&self) -> usize {
        (self.area.area() as usize * self.lattice.layers) << self.way_bits
    }

    #[inline(always)]
    fn index(&self, node: Node) -> usize {
        let cell =
            node.cell as usize - self.first_cell - (usize::from(node.y) - self.area.y0 as usize) * self.skip;
        if KIND == kind::PLAIN {
            return cell;
        }
        cell << self.way_bits | usize::from(node.way) & ((1 << self.way_bits) - 1)
    }

    #[inline(always)]
    fn successors(&self, node: Node, mut visit: impl FnMut(Node, Cost)) {
        if self.slot(node.cell, 0).flags & flag::STOP != 0 {
            return;
        }
        if node.z > 0 && node.way != way::UP {
            self.via(node, Node { cell: node.cell - 1, z: node.z - 1, way: way::DOWN, ..node }, &mut visit);
        }
        if usize::from(node.z) + 1 < self.lattice.layers && node.way != way::DOWN {
            self.via(node, Node { cell: node.cell + 1, z: node.z + 1, way: way::UP, ..node }, &mut visit);
        }
        // Straight on comes last, so that it is tried first.
        if node.way == way::X {
            self.along(node, Axis::Y, &mut visit);
            self.along(node, Axis::X, &mut visit);
        } else {
            self.along(node, Axis::X, &mut visit);
            self.along(node, Axis::Y, &mut visit);
        }
    }
}
