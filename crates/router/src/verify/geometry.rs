//! The boxes of cells that the checks work on.

use std::array::from_fn;

use crate::geometry::Cell;
use crate::model::Size;

/// How a signal uses a cell, as bits.
pub(super) mod ways {
    pub const WEST: u16 = 1;
    pub const EAST: u16 = 1 << 1;
    pub const NORTH: u16 = 1 << 2;
    pub const SOUTH: u16 = 1 << 3;
    /// A stub into a block is its direction shifted by this much.
    pub const STUB: u16 = 4;
    pub const LOWER: u16 = 1 << 8;
    pub const HIGHER: u16 = 1 << 9;
    /// A path's end, or a pin.
    pub const END: u16 = 1 << 10;
    pub const THROUGH_PIN: u16 = 1 << 11;
    /// For each axis, the steps back and forward.
    pub const ALONG: [(u16, u16); 3] = [(WEST, EAST), (NORTH, SOUTH), (LOWER, HIGHER)];
}

/// A box of cells on the board, bounds included. The limits keep coordinates within 16 bits.
#[derive(Clone, Copy)]
pub(super) struct Cuboid {
    pub min: [u16; 3],
    pub max: [u16; 3],
}

impl Cuboid {
    /// The box with two cells of the board as opposite corners.
    pub fn between(a: Cell, b: Cell) -> Self {
        Self { min: from_fn(|i| a[i].min(b[i]) as u16), max: from_fn(|i| a[i].max(b[i]) as u16) }
    }

    /// The part of a rectangle that is on the board, on one layer or on all.
    pub fn clipped(board: Size, [x, y, width, height]: [i64; 4], layer: Option<u32>) -> Option<Self> {
        let (lowest, highest) = layer.map_or((0, i64::MAX), |only| (only.into(), only.into()));
        let size = [board.width, board.height, board.layers].map(i64::from);
        let min = [x.max(0), y.max(0), lowest];
        let max: [i64; 3] = from_fn(|i| [x + width - 1, y + height - 1, highest][i].min(size[i] - 1));
        (0..3)
            .all(|i| min[i] <= max[i])
            .then(|| Self { min: min.map(|v| v as u16), max: max.map(|v| v as u16) })
    }

    #[inline]
    pub fn meet(self, other: Self) -> Option<Self> {
        let min: [u16; 3] = from_fn(|i| self.min[i].max(other.min[i]));
        let max: [u16; 3] = from_fn(|i| self.max[i].min(other.max[i]));
        (0..3).all(|i| min[i] <= max[i]).then_some(Self { min, max })
    }

    /// Wider by `by` cells on each side, on the same layers.
    pub fn grown(mut self, by: u16) -> Self {
        for axis in 0..2 {
            self.min[axis] = self.min[axis].saturating_sub(by);
            self.max[axis] = self.max[axis].saturating_add(by);
        }
        self
    }

    /// The axis that a straight leg lies along; none for a single cell.
    pub fn axis(self) -> Option<usize> {
        (0..3).find(|&i| self.min[i] != self.max[i])
    }

    pub fn corner(self) -> Cell {
        self.min.map(i32::from)
    }
}

/// A straight piece of a path, or a pin.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub cells: Cuboid,
    pub net: u32,
    /// The path's place in its net, or [`Leg::PIN`].
    pub path: u32,
    /// The [`ways`] that the least and the greatest cell have besides the leg's own steps.
    pub extra: [u16; 2],
    /// Whether the path comes in at the greatest cell.
    pub reversed: bool,
    pub entry: Entry,
}

impl Leg {
    pub const PIN: u32 = u32::MAX;
}

/// What a leg must find in the cell where it starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    /// Anything: it starts at a terminal.
    Terminal,
    /// An earlier path of its net.
    Branch,
    /// Its own path.
    Corner,
}

/// A box in which some legs may not be.
#[derive(Clone, Copy)]
pub(super) struct Zone {
    pub cells: Cuboid,
    pub bars: Bars,
}

#[derive(Clone, Copy)]
pub(super) enum Bars {
    All,
    /// Nets that this obstacle is not open to.
    Strangers {
        obstacle: u32,
    },
    /// Legs of unlocked nets along an axis.
    Along {
        axis: u8,
    },
    /// One net's legs along any other axis.
    Turns {
        net: u32,
        axis: u8,
    },
}
