//! The nodes and steps that come too near to a shape, exactly.

use std::ops::Range;

use smallvec::SmallVec;

use super::lattice::{Lattice, STEPS, below};
use super::point::{Point, Segment};
use super::shape::Shape;
use crate::tuning;

/// Tells long work to end. What it leaves is then incomplete.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Part of a row, in steps; empty if the first number is the greater.
type Span = (f64, f64);
const NOTHING: Span = (1e9, -1e9);

#[inline]
fn hull(a: Span, b: Span) -> Span {
    (if b.0 < a.0 { b.0 } else { a.0 }, if b.1 > a.1 { b.1 } else { a.1 })
}

/// A straight part of a halo's rim.
struct Side {
    low: Point,
    top: f64,
    slope: f64,
}

/// For each of the four stored steps, a run of the nodes in one row.
#[derive(Clone, Copy)]
pub(crate) struct StepRow {
    pub y: usize,
    pub starts: [u16; 4],
    pub ends: [u16; 4],
    hull: [u16; 2],
}

impl StepRow {
    #[inline(always)]
    fn new(y: usize, starts: [u16; 4], ends: [u16; 4]) -> Self {
        let (mut start, mut end) = (u16::MAX, 0);
        for way in below(4) {
            let is_empty = starts[way] == ends[way];
            start = start.min(if is_empty { u16::MAX } else { starts[way] });
            end = end.max(if is_empty { 0 } else { ends[way] });
        }
        Self { y, starts, ends, hull: [start.min(end), end] }
    }

    /// All steps of a run of nodes.
    #[inline(always)]
    pub fn whole(y: usize, run: Range<usize>) -> Self {
        let (start, end) = (run.start as u16, run.end as u16);
        Self { y, starts: [start; 4], ends: [end; 4], hull: [start, end] }
    }

    /// The same for nodes that are counted through their layer.
    #[inline]
    pub fn of_nodes(lattice: &Lattice, run: Range<usize>) -> Self {
        let (y, x) = (run.start / lattice.width, run.start % lattice.width);
        Self::whole(y, x..x + run.len())
    }

    /// A run that holds all four.
    #[inline(always)]
    pub fn hull(&self) -> Range<usize> {
        self.hull[0].into()..self.hull[1].into()
    }

    /// Visits the nodes of the hull in a row, each with a byte for each run: 1 if it is in it.
    #[inline(always)]
    pub fn each<T>(&self, row: &mut [T], mut visit: impl FnMut(&mut T, u32)) {
        for (x, node) in (self.hull[0]..).zip(&mut row[self.hull()]) {
            let mut ways = 0;
            for way in below(4) {
                ways |= u32::from(x.wrapping_sub(self.starts[way]) < self.ends[way] - self.starts[way])
                    << (8 * way);
            }
            visit(node, ways);
        }
    }
}

/// Everything within some distance of a convex core, counted in steps.
pub(crate) struct Halo<'a> {
    lattice: &'a Lattice,
    corners: SmallVec<[Point; 4]>,
    sides: SmallVec<[Side; 4]>,
    reach: f64,
    rows: Span,
}

impl<'a> Halo<'a> {
    pub fn new(lattice: &'a Lattice, core: &[Point], reach: f64) -> Self {
        let corners: SmallVec<[Point; 4]> = core.iter().map(|&point| lattice.in_steps(point)).collect();
        let (reach, mut sides) = (reach / lattice.step, SmallVec::new());
        let count = if corners.len() > 2 { corners.len() } else { corners.len() - 1 };
        for index in 0..count {
            let (a, b) = (corners[index], corners[(index + 1) % corners.len()]);
            let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
            if b.y - a.y > 1e-9 {
                let (out, slope) = ((b - a).unit().left() * reach, (b.x - a.x) / (b.y - a.y));
                sides.push(Side { low: a + out, top: b.y + out.y, slope });
                sides.push(Side { low: a - out, top: b.y - out.y, slope });
            }
        }
        let rows =
            corners.iter().fold(NOTHING, |rows, corner| hull(rows, (corner.y - reach, corner.y + reach)));
        Self { lattice, corners, sides, reach, rows }
    }

    #[inline]
    fn span(&self, y: f64) -> Span {
        let mut span = NOTHING;
        for corner in &self.corners {
            let square = self.reach * self.reach - (y - corner.y) * (y - corner.y);
            if square > 0.0 {
                span = hull(span, (corner.x - square.sqrt(), corner.x + square.sqrt()));
            }
        }
        for side in self.sides.iter().filter(|side| side.low.y <= y && y <= side.top) {
            let x = side.low.x + (y - side.low.y) * side.slope;
            span = hull(span, (x, x));
        }
        span
    }

    /// Visits the run of nodes in each row.
    #[inline]
    pub fn nodes(&self, mut visit: impl FnMut(usize, Range<usize>)) {
        for y in rows_between(self.rows, self.lattice) {
            visit(y, between(self.span(y as f64), self.lattice.width));
        }
    }

    /// Visits the steps that meet the halo, row by row.
    ///
    /// The nodes that store them fill the halo swept backward along the step. Its rim is the halo's, the moved halo's,
    /// and the two lines along which the halo's sides were swept.
    #[inline]
    pub fn steps(&self, mut visit: impl FnMut(&StepRow)) {
        let farthest = |way: Point| {
            let further = |a: Point, b: &Point| if b.dot(way) > a.dot(way) { *b } else { a };
            self.corners.iter().fold(self.corners[0], further) + way * self.reach
        };
        let tangents = [1, 2, 3].map(|way| [way + 2, way + 6].map(|side| farthest(Point::heading(side))));
        let rows = rows_between((self.rows.0 - 1.0, self.rows.1), self.lattice);
        let mut here = self.span(rows.start as f64);
        for row in rows {
            let (y, mut starts, mut ends) = (row as f64, [0; 4], [0; 4]);
            let mut emit = |way: usize, span: Span| {
                let run = between(span, self.lattice.width);
                (starts[way], ends[way]) = (run.start as u16, run.end as u16);
            };
            let above = self.span(y + 1.0);
            emit(0, (here.0 - 1.0, here.1));
            for (way, tangents) in (1..4).zip(&tangents) {
                let across = f64::from(STEPS[way].0);
                let mut span = hull(here, (above.0 - across, above.1 - across));
                for tangent in tangents.iter().filter(|tangent| y <= tangent.y && tangent.y <= y + 1.0) {
                    let x = tangent.x - across * (tangent.y - y);
                    span = hull(span, (x, x));
                }
                emit(way, span);
            }
            visit(&StepRow::new(row, starts, ends));
            here = above;
        }
    }
}

/// The whole numbers in a span that are below `count`.
#[inline]
fn between(span: Span, count: usize) -> Range<usize> {
    let next = |value: f64| ((value + 1.0) as i32).clamp(0, count as i32) as usize;
    let end = next(span.1);
    next(span.0).min(end)..end
}

/// The rows in a span on which shapes fall.
#[inline]
fn rows_between(span: Span, Lattice { band: [first, end], .. }: &Lattice) -> Range<usize> {
    let rows = between(span, *end);
    rows.start.max(*first)..rows.end
}

/// Visits the runs of nodes inside a filled core.
pub(crate) fn inside_rows(lattice: &Lattice, shape: &Shape, mut visit: impl FnMut(Range<usize>)) {
    let mut crossings: Vec<(usize, f64)> = Vec::new();
    for edge in shape.edges().filter(|_| shape.is_filled) {
        let (a, b) = (lattice.in_steps(edge.0), lattice.in_steps(edge.1));
        let rows = rows_between((a.y.min(b.y), a.y.max(b.y)), lattice);
        crossings.extend(rows.map(|y| (y, a.x + (y as f64 - a.y) * (b.x - a.x) / (b.y - a.y))));
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for pair in crossings.chunks_exact(2) {
        let (start, run) = (pair[0].0 * lattice.width, between((pair[0].1, pair[1].1), lattice.width));
        visit(start + run.start..start + run.end);
    }
}

/// Convex halos that together cover a shape's rim, and whether they cover its inside too.
fn halos(
    lattice: &Lattice,
    shape: &Shape,
    reach: f64,
    stop: Stop<'_>,
    mut visit: impl FnMut(Halo<'_>),
) -> bool {
    let is_convex = shape.points.len() <= tuning::MOST_HALO_CORNERS && shape.is_convex();
    if is_convex {
        visit(Halo::new(lattice, &shape.points, shape.radius + reach));
    } else {
        let is_near = |edge: &Segment| {
            let bounds = edge.bounds().grown(shape.radius + reach + lattice.step);
            !rows_between((lattice.in_steps(bounds.low).y, lattice.in_steps(bounds.high).y), lattice)
                .is_empty()
        };
        shape
            .edges()
            .filter(is_near)
            .take_while(|_| !stop())
            .for_each(|edge| visit(Halo::new(lattice, &[edge.0, edge.1], shape.radius + reach)));
    }
    is_convex
}

/// Visits the nodes within `reach` of any shape, some of them more than once.
pub(crate) fn block_nodes(
    lattice: &Lattice,
    shape: &Shape,
    reach: f64,
    stop: Stop<'_>,
    mut visit: impl FnMut(Range<usize>),
) {
    if !halos(lattice, shape, reach, stop, |halo| {
        halo.nodes(|y, run| visit(y * lattice.width + run.start..y * lattice.width + run.end))
    }) && !stop()
    {
        inside_rows(lattice, shape, visit);
    }
}

/// Visits the steps within `reach` of any shape, some of them more than once.
pub(crate) fn block_steps(
    lattice: &Lattice,
    shape: &Shape,
    reach: f64,
    stop: Stop<'_>,
    mut visit: impl FnMut(&StepRow),
) {
    if !halos(lattice, shape, reach, stop, |halo| halo.steps(&mut visit)) && !stop() {
        inside_rows(lattice, shape, |run| {
            if !run.is_empty() {
                visit(&StepRow::of_nodes(lattice, run));
            }
        });
    }
}
