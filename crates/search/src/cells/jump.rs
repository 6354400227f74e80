//! Jump point search for eight moves at equal cost (Harabor and Grastien).
//!
//! Of all equal paths it follows only those that take their diagonals first, so the only cells that
//! need a queue entry are those just past the corner of an obstacle. Mixed weights allow no jumps,
//! and the same loop then queues every neighbour.

use std::f64::consts::SQRT_2;

use super::lines::Lines;
use super::steps::{DIAGONAL, STRAIGHT, Steps, octile, shifted};
use crate::marks::Marks;
use crate::outcome::{Outcome, Path, Search};
use crate::queue::{NONE, Queue};
use crate::space::{Cost, MAX_COST, Space};
use crate::weights::{Cell, Weights};

/// Buckets are about a fifth of a step wide. Within one the order is loose, so a point may be
/// expanded again at a lower cost; that is far cheaper than a heap.
const BUCKET_BITS: u32 = 19;

/// Whether every cost fits in a mark.
pub(crate) fn fits(weights: &Weights) -> bool {
    weights.cells.len() as u64 * u64::from(weights.greatest()) < MAX_COST / DIAGONAL
}

#[derive(Clone, Copy)]
struct Point {
    cost: Cost,
    x: u16,
    y: u16,
    /// The straight step that arrived here; zero at the start.
    heading: (i8, i8),
}

impl Point {
    #[inline(always)]
    fn cell(&self) -> Cell {
        (self.x.into(), self.y.into())
    }
}

#[derive(Default)]
pub(crate) struct JumpSearch {
    marks: Marks,
    queue: Queue<Point>,
}

/// One search under way.
struct Run<'a, const JUMPS: bool> {
    grid: Terrain<'a>,
    marks: &'a mut [u64],
    /// The mark of a point reached at no cost.
    top: u64,
    queue: &'a mut Queue<Point>,
    to: Cell,
    /// The target's positions among the rows and among the columns.
    targets: (usize, usize),
    /// The start's estimate, from which keys count.
    floor: Cost,
    parent: u32,
}

impl JumpSearch {
    /// Both ends must be open. With `JUMPS` the weights are ignored; without, the grid must [fit](fits).
    /// Either way the cost given is the path's length.
    pub fn find<const JUMPS: bool>(&mut self, grid: Terrain<'_>, from: Cell, to: Cell) -> Search<Cell, f64> {
        let (marks, closed) = self.marks.begin(grid.weights.cells.len());
        self.queue.clear();
        let mut run = Run::<JUMPS> {
            grid,
            marks,
            top: closed - 1,
            queue: &mut self.queue,
            to,
            targets: (grid.rows.position(to.0, to.1), grid.columns.position(to.1, to.0)),
            floor: 0,
            parent: NONE,
        };
        run.floor = run.estimate(from);
        run.reach(from, 0, (0, 0));

        let (mut best, mut last_key, mut arrival, mut expanded) = (Cost::MAX, Cost::MAX, None, 0);
        while let Some((key, entry)) = run.queue.pop()
            && key <= last_key
        {
            let point = run.queue.entries[entry as usize].node;
            let cell = point.cell();
            let is_stale = run.marks[grid.weights.index(cell)] != run.top - point.cost;
            if is_stale || (arrival.is_some() && point.cost + run.estimate(cell) >= best) {
                continue;
            }
            if cell == to {
                (best, last_key, arrival) = (point.cost, key, Some(entry));
                continue;
            }
            expanded += 1;
            run.parent = entry;
            match point.heading {
                _ if !JUMPS => run.expand_all(cell, point.cost),
                (1, _) => run.expand::<1, 0>(cell, point.cost),
                (-1, _) => run.expand::<-1, 0>(cell, point.cost),
                (_, 1) => run.expand::<0, 1>(cell, point.cost),
                (_, -1) => run.expand::<0, -1>(cell, point.cost),
                _ => run.expand_start(cell),
            }
        }
        let outcome = arrival.map_or(Outcome::Unreachable, |entry| Outcome::Found(self.trace(entry, from)));
        Search { outcome, expanded, peak_frontier: self.queue.peak() }
    }

    /// Fills in the cells between jump points: diagonally first, then straight.
    fn trace(&self, last: u32, from: Cell) -> Path<Cell, f64> {
        let points = self.queue.ancestors(last).map(Point::cell);
        let legs = points.clone().zip(points.skip(1)).map(|(end, start)| {
            let (dx, dy) = (end.0 as i32 - start.0 as i32, end.1 as i32 - start.1 as i32);
            (start, dx, dy)
        });
        let (steps, diagonals) = legs.clone().fold((0, 0), |(steps, diagonals), (_, dx, dy)| {
            (steps + dx.abs().max(dy.abs()), diagonals + dx.abs().min(dy.abs()))
        });
        let mut nodes = vec![from; steps as usize + 1];
        let mut end = nodes.len();
        for (start, dx, dy) in legs {
            let begin = end - dx.abs().max(dy.abs()) as usize;
            for (node, step) in nodes[begin..end].iter_mut().zip(1..) {
                *node = shifted(start, dx.max(-step).min(step), dy.max(-step).min(step));
            }
            end = begin;
        }
        Path { nodes, cost: f64::from(steps - diagonals) + f64::from(diagonals) * SQRT_2 }
    }
}

impl<const JUMPS: bool> Run<'_, JUMPS> {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Cost {
        octile(cell, self.to) * if JUMPS { 1 } else { self.grid.weights.least().into() }
    }

    #[inline(always)]
    fn expand_all(&mut self, cell: Cell, cost: Cost) {
        Steps::<true> { weights: self.grid.weights, to: self.to }.successors(
            cell,
            #[inline(always)]
            |next, step| self.reach(next, cost + step, (0, 0)),
        );
    }

    fn expand_start(&mut self, cell: Cell) {
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            self.straight(cell, 0, dx, dy);
            self.diagonal(cell, 0, dx - dy, dx + dy);
        }
    }

    /// Goes on, and turns to each side where an obstacle has just ended.
    #[inline(always)]
    fn expand<const DX: i32, const DY: i32>(&mut self, cell: Cell, cost: Cost) {
        self.turn(cell, cost, (DX, DY), (DY, DX));
        self.turn(cell, cost, (DX, DY), (-DY, -DX));
        self.straight(cell, cost, DX, DY);
    }

    #[inline(always)]
    fn turn(&mut self, cell: Cell, cost: Cost, ahead: (i32, i32), side: (i32, i32)) {
        if self.is_open(cell, side.0, side.1) & !self.is_open(cell, side.0 - ahead.0, side.1 - ahead.1) {
            self.straight(cell, cost, side.0, side.1);
            self.diagonal(cell, cost, side.0 + ahead.0, side.1 + ahead.1);
        }
    }

    #[inline(always)]
    fn is_open(&self, cell: Cell, dx: i32, dy: i32) -> bool {
        let weights = self.grid.weights;
        let offset = dy as isize * weights.stride() as isize + dx as isize;
        weights.cells[weights.index(cell).wrapping_add_signed(offset)] != 0
    }

    #[inline(always)]
    fn diagonal(&mut self, mut cell: Cell, mut cost: Cost, dx: i32, dy: i32) {
        while self.is_open(cell, dx, 0) & self.is_open(cell, 0, dy) & self.is_open(cell, dx, dy) {
            (cell, cost) = (shifted(cell, dx, dy), cost + DIAGONAL);
            if cell == self.to {
                return self.reach(cell, cost, (0, 0));
            }
            self.straight(cell, cost, dx, 0);
            self.straight(cell, cost, 0, dy);
        }
    }

    #[inline(always)]
    fn straight(&mut self, cell: Cell, cost: Cost, dx: i32, dy: i32) {
        let (lines, position, target) = if dy == 0 {
            (self.grid.rows, self.grid.rows.position(cell.0, cell.1), self.targets.0)
        } else {
            (self.grid.columns, self.grid.columns.position(cell.1, cell.0), self.targets.1)
        };
        let forwards = dx + dy > 0;
        let (mut distance, mut is_point) = lines.scan(position, forwards);
        // A scan never leaves its line, so only a target in that line can be this near.
        let to_target = if forwards { target.wrapping_sub(position) } else { position.wrapping_sub(target) };
        if to_target < distance as usize {
            (distance, is_point) = (to_target as u32, true);
        }
        if is_point {
            let point = shifted(cell, dx * distance as i32, dy * distance as i32);
            self.reach(point, cost + Cost::from(distance) * STRAIGHT, (dx as i8, dy as i8));
        }
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: Cost, heading: (i8, i8)) {
        let mark = &mut self.marks[self.grid.weights.index(cell)];
        if self.top - cost > *mark {
            *mark = self.top - cost;
            let key = (cost + self.estimate(cell) - self.floor) >> BUCKET_BITS;
            self.queue.push(key, Point { cost, x: cell.0 as u16, y: cell.1 as u16, heading }, self.parent);
        }
    }
}

/// What the search reads of a grid.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub weights: &'a Weights,
    pub rows: &'a Lines,
    pub columns: &'a Lines,
}
