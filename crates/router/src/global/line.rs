//! The straight lines that planned wires are made of, and what regions charge for them.

use blockroute_search::Cost;

use super::bitmap::{bits_between, words_between};
use crate::geometry::{Cell, Layers, Point, Rect, oriented};
use crate::wire::Leg;

/// A straight line of cells.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub layer: u8,
    pub axis: usize,
    /// Its place on the other axis.
    pub lane: i32,
    /// Its ends, in either order.
    pub ends: [i32; 2],
}

/// A region, with its price for a cell.
#[derive(Clone, Copy)]
pub(super) struct Toll {
    pub area: Rect,
    pub layers: Layers,
    pub price: Cost,
}

impl Line {
    pub fn at(cell: Point, axis: usize) -> Self {
        let place = cell.cell();
        Self { layer: cell.z, axis, lane: place[1 - axis], ends: [place[axis]; 2] }
    }

    /// On the first cell's layer.
    fn between(from: Cell, to: Cell) -> Self {
        let axis = usize::from(from[0] == to[0]);
        Self { layer: from[2] as u8, axis, lane: from[1 - axis], ends: [from[axis], to[axis]] }
    }

    pub fn area(self) -> Rect {
        let [from, to] =
            self.ends.map(|end| oriented(self.axis, end, self.lane)).map(|[x, y]| Rect::sized(x, y, 1, 1));
        from.union(to)
    }

    /// Each word's number, and the line's bits in it.
    pub fn words(self) -> impl DoubleEndedIterator<Item = (i32, u64)> {
        let (from, to) = (self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]));
        words_between(from, to).map(move |word| (word, bits_between(word, from, to)))
    }

    pub fn toll(self, tolls: &[Toll]) -> Cost {
        let on_layer = tolls.iter().filter(|toll| toll.layers.holds(self.layer));
        on_layer.map(|toll| toll.area.clip(self.area()).area() * toll.price).sum()
    }
}

pub(super) fn lines(corners: &[Cell]) -> impl Iterator<Item = Line> {
    corners.windows(2).map(|ends| Line::between(ends[0], ends[1]))
}

pub(super) fn path_toll(tolls: &[Toll], corners: &[Cell]) -> Cost {
    lines(corners).map(|line| line.toll(tolls)).sum()
}

/// A leg within a layer as a line.
pub(super) fn flat_line(leg: Leg) -> Option<Line> {
    leg.is_flat().then(|| Line::between(leg.from.cell(), leg.to.cell()))
}
