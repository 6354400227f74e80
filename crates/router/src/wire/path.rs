//! A path as its corners, which is the one form that wire has between a search and the routing.

use std::sync::Arc;

use blockroute_core::HashMap;
use smallvec::SmallVec;

use crate::geometry::{Axis, Cell, Layers, Point, Rect};

/// Up to this many pairs of legs for each cell, comparing them all is quicker than hashing the cells.
const PAIRS_A_CELL: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner {
    at: Point,
    number: u32,
}

/// At least one cell. The cells are numbered from 0. A clone shares the corners, so a snapshot costs none.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path(Arc<[Corner]>);

/// A straight part of a path. It starts at the cell where the last one ends.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub from: Point,
    pub to: Point,
    /// The numbers of those cells.
    pub first: usize,
    pub last: usize,
}

#[inline]
fn heading(from: Point, to: Point) -> [i32; 3] {
    let (from, to) = (from.cell(), to.cell());
    [(to[0] - from[0]).signum(), (to[1] - from[1]).signum(), (to[2] - from[2]).signum()]
}

impl Leg {
    /// That of a lone cell is `Z`.
    #[inline]
    pub fn axis(self) -> Axis {
        self.from.axis_to(self.to)
    }

    #[inline]
    pub fn is_flat(self) -> bool {
        self.axis() != Axis::Z
    }

    /// Whether it leads to a higher x, y or layer.
    #[inline]
    pub fn rises(self) -> bool {
        self.from < self.to
    }

    #[inline]
    pub fn steps(self) -> usize {
        self.last - self.first
    }

    #[inline]
    pub fn area(self) -> Rect {
        Rect::at(self.from).union(Rect::at(self.to))
    }

    #[inline]
    pub fn layers(self) -> Layers {
        Layers { low: self.from.z.min(self.to.z), high: self.from.z.max(self.to.z) }
    }

    #[inline]
    pub fn cell(self, number: usize) -> Point {
        let ([x, y, z], [dx, dy, dz]) = (self.from.cell(), heading(self.from, self.to));
        let steps = (number - self.first) as i32;
        Point::new(x + steps * dx, y + steps * dy, (z + steps * dz) as u8)
    }

    /// The first and last number of its cells in a box.
    #[inline]
    pub fn within(self, area: Rect, layers: Layers) -> Option<[usize; 2]> {
        let (part, own) = (self.area().clip(area), self.layers());
        let (low, high) = (own.low.max(layers.low), own.high.min(layers.high));
        let number = |x: i32, y: i32, z: u8| {
            let [from_x, from_y, _] = self.from.cell();
            self.first
                + (x.abs_diff(from_x) + y.abs_diff(from_y) + u32::from(z.abs_diff(self.from.z))) as usize
        };
        (!part.is_empty() && low <= high).then(|| {
            let [a, b] = [number(part.x0, part.y0, low), number(part.x1, part.y1, high)];
            [a.min(b), a.max(b)]
        })
    }
}

impl Path {
    /// The path through some cells, each in line with the last. There must be one.
    pub fn through(cells: impl IntoIterator<Item = Point>) -> Self {
        let (mut corners, mut last_heading) = (SmallVec::<[Corner; 32]>::new(), [0; 3]);
        for at in cells {
            let Some(last) = corners.last_mut() else {
                corners.push(Corner { at, number: 0 });
                continue;
            };
            let steps =
                last.at.x.abs_diff(at.x) + last.at.y.abs_diff(at.y) + u16::from(last.at.z.abs_diff(at.z));
            let (corner, onward) =
                (Corner { at, number: last.number + u32::from(steps) }, heading(last.at, at));
            if onward == last_heading {
                *last = corner;
            } else if steps > 0 {
                corners.push(corner);
                last_heading = onward;
            }
        }
        Self(corners[..].into())
    }

    /// The corners must be those of a legal path, as a routing lists them.
    pub fn from_listed(corners: &[Cell]) -> Self {
        Self::through(corners.iter().map(|&[x, y, z]| Point::new(x, y, z as u8)))
    }

    pub fn listed(&self) -> Vec<Cell> {
        self.corners().map(Point::cell).collect()
    }

    #[inline]
    pub fn corners(&self) -> impl DoubleEndedIterator<Item = Point> + ExactSizeIterator {
        self.0.iter().map(|corner| corner.at)
    }

    /// The number of its cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.0[self.0.len() - 1].number as usize + 1
    }

    /// Its first (0) or last (1) cell.
    #[inline]
    pub fn tip(&self, end: usize) -> Point {
        self.0[end * (self.0.len() - 1)].at
    }

    pub fn tips(&self) -> [Point; 2] {
        [self.tip(0), self.tip(1)]
    }

    /// What tells it and its clones from every other path that exists.
    pub fn identity(&self) -> usize {
        self.0.as_ptr().addr()
    }

    pub fn bounds(&self) -> Rect {
        Rect::hull(self.corners().map(Rect::at))
    }

    /// A path of one cell has one leg, with no steps.
    #[inline]
    pub fn legs(&self) -> impl DoubleEndedIterator<Item = Leg> + ExactSizeIterator + Clone {
        let starts = &self.0[..(self.0.len() - 1).max(1)];
        let ends = &self.0[self.0.len() - starts.len()..];
        starts.iter().zip(ends).map(|(from, to)| Leg {
            from: from.at,
            to: to.at,
            first: from.number as usize,
            last: to.number as usize,
        })
    }

    /// The leg by which a cell is left, or the last.
    pub fn leg_at(&self, number: usize) -> Leg {
        let next = self.0.partition_point(|corner| corner.number as usize <= number).min(self.0.len() - 1);
        let (from, to) = (self.0[next.saturating_sub(1)], self.0[next]);
        Leg { from: from.at, to: to.at, first: from.number as usize, last: to.number as usize }
    }

    pub fn cell(&self, number: usize) -> Point {
        self.leg_at(number).cell(number)
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        let later = self.legs().flat_map(|leg| (leg.first + 1..leg.last + 1).map(move |at| leg.cell(at)));
        [self.tip(0)].into_iter().chain(later)
    }

    /// The number of the first cell in a box.
    pub fn find(&self, area: Rect, layers: Layers) -> Option<usize> {
        self.legs().find_map(|leg| Some(leg.within(area, layers)?[0]))
    }

    pub fn position(&self, cell: Point) -> Option<usize> {
        self.find(Rect::at(cell), Layers::only(cell.z))
    }

    /// The axis along which it runs straight through a cell, within a layer.
    pub fn straight_axis(&self, number: usize) -> Option<Axis> {
        let leg = self.leg_at(number);
        (leg.is_flat() && leg.first < number && number < leg.last).then(|| leg.axis())
    }

    /// The first and last number of each stretch that lies in `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = [usize; 2]> {
        let mut parts = self.legs().filter_map(move |leg| leg.within(area, Layers::ALL)).peekable();
        std::iter::from_fn(move || {
            let [first, mut last] = parts.next()?;
            while let Some([_, onward]) = parts.next_if(|part| part[0] == last) {
                last = onward;
            }
            Some([first, last])
        })
    }

    /// From one cell to another that is not before it.
    pub fn part(&self, first: usize, last: usize) -> Self {
        if first == 0 && last + 1 == self.len() {
            return self.clone();
        }
        let later = &self.0[self.0.partition_point(|corner| corner.number as usize <= first)..];
        let inner = later.iter().take_while(|corner| (corner.number as usize) < last).map(|corner| corner.at);
        Self::through([self.cell(first)].into_iter().chain(inner).chain([self.cell(last)]))
    }

    pub fn reversed(&self) -> Self {
        let last = self.len() as u32 - 1;
        Self(self.0.iter().rev().map(|it| Corner { at: it.at, number: last - it.number }).collect())
    }

    /// Where a cell has several states, a path can pass it twice, say to dodge a dear bend by vias.
    pub fn without_loops(self) -> Self {
        if !self.may_loop() {
            return self;
        }
        let cells = Vec::from_iter(self.cells());
        let last_visit: HashMap<Point, usize> = cells.iter().copied().zip(0..).collect();
        let next = |&at: &usize| cells.get(at + 1).map(|cell| last_visit[cell]);
        Self::through(std::iter::successors(Some(last_visit[&cells[0]]), next).map(|at| cells[at]))
    }

    fn may_loop(&self) -> bool {
        let headings =
            self.legs().fold(0, |all, leg| all | 1 << (2 * leg.axis() as u8 + u8::from(leg.rises())));
        if headings & headings >> 1 & 0b01_0101 == 0 {
            return false;
        }
        let meets_later = |(at, leg): (usize, Leg)| {
            let (area, layers) = (leg.area(), leg.layers());
            self.legs()
                .skip(at + 1)
                .any(|later| later.within(area, layers).is_some_and(|it| it[1] > leg.last))
        };
        self.0.len().pow(2) > 2 * PAIRS_A_CELL * self.len() || self.legs().enumerate().any(meets_later)
    }
}

/// Continues listed corners in a straight line, and drops the last one if it then does not turn.
pub(crate) fn add_corner(corners: &mut Vec<Cell>, corner: Cell) {
    match corners[..] {
        [.., last] if last == corner => {}
        [.., before, ref mut last] if (0..3).filter(|&axis| before[axis] != corner[axis]).count() == 1 => {
            *last = corner
        }
        _ => corners.push(corner),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_answers_as_the_list_of_its_cells_does() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut cells = vec![Point::new(99, 99, 99)];
            for _ in 0..random.u8(..12) {
                let (axis, by) = (random.usize(..3), if random.bool() { 1 } else { -1 });
                for _ in 0..random.u8(1..5) {
                    let mut cell = cells[cells.len() - 1].cell();
                    cell[axis] += by;
                    cells.push(Point::new(cell[0], cell[1], cell[2] as u8));
                }
            }
            let path = Path::through(cells.iter().copied());
            assert_eq!(Vec::from_iter(path.cells()), cells);
            assert_eq!(Vec::from_iter((0..path.len()).map(|at| path.cell(at))), cells);
            assert_eq!(path.reversed(), Path::through(cells.iter().rev().copied()));

            let first = random.usize(..cells.len());
            let last = random.usize(first..cells.len());
            assert_eq!(Vec::from_iter(path.part(first, last).cells()), cells[first..=last]);
            assert_eq!(path.position(cells[last]), cells.iter().position(|&cell| cell == cells[last]));

            let area = Rect::at(cells[first]).grown(2);
            let inside = Vec::from_iter((0..cells.len()).filter(|&at| area.holds(cells[at])));
            let stretches = inside.chunk_by(|a, b| a + 1 == *b).map(|it| [it[0], it[it.len() - 1]]);
            assert_eq!(Vec::from_iter(path.within(area)), Vec::from_iter(stretches));

            let simple = Vec::from_iter(path.clone().without_loops().cells());
            assert!((0..simple.len()).all(|at| !simple[..at].contains(&simple[at])), "seed {seed}");
            assert_eq!([simple[0], simple[simple.len() - 1]], [path.tip(0), path.tip(1)]);
        }
    }
}
