//! An estimate that knows what is in the way, for the searches that would flood without it.
//!
//! It knows either every wall, wire, crossing and toll, or just the solids that fill all layers.

use blockroute_search::{Cost, Field, Goal};

use super::aim::Spot;
use super::maze::{Maze, Node, way};
use super::turn::{Miss, Turn};
use crate::geometry::{Layers, Point, Rect};
use crate::rules::STEP;
use crate::tuning::lookahead::{CELLS_AN_EXPANSION, LEAST_CELLS, MOST_CELLS};
use crate::validated::ShapeKind;
use crate::window::{flag, owner};

/// The field counts half steps, in which its horizon is far enough and history still shows.
const UNIT: u32 = STEP / 2;

/// A price has at most four such parts.
fn units(cost: Cost) -> i16 {
    (cost / Cost::from(UNIT)).min(Field::DEAREST as Cost / 4) as i16
}

fn place(area: Rect, at: Point) -> [usize; 2] {
    [usize::from(at.x) - area.x0 as usize, usize::from(at.y) - area.y0 as usize]
}

/// Whether the field has the wires too. Where ripping one up is the only way past it, a search must heed each one's own fee.
pub(super) fn knows_wires(turn: &Turn<'_, '_>) -> bool {
    turn.window.raster.lattice.layers == 1
        && (turn.window.rules.footprint.is_crossable || turn.manner.victims == 0)
}

/// The expansions that a field over this area takes as long as, if there can be one. It may overrate a distance, so
/// a search for the very cheapest path does without.
pub(super) fn field_work(turn: &Turn<'_, '_>, area: Rect) -> Option<u64> {
    let is_of_use = knows_wires(turn) || turn.window.raster.has_walls;
    (is_of_use && turn.manner.inflation > 1.0 && (LEAST_CELLS..=MOST_CELLS).contains(&area.area()))
        .then(|| area.area() / CELLS_AN_EXPANSION)
}

/// Finds the distances in `area` to `ends[to]`, and returns that of the other end. Where there is no way even in the
/// field, it tells whether the box may be to blame. An end that `is_whole` lists all the cells that would do.
pub(super) fn look_ahead(
    turn: &mut Turn<'_, '_>,
    area: Rect,
    ends: [&[Spot]; 2],
    to: usize,
    is_whole: [bool; 2],
) -> Result<Option<Cost>, Miss> {
    let rules = &turn.window.rules;
    let steps = [0, 1].map(|axis| units(rules.steps.iter().map(|it| it[axis]).min().unwrap_or(0)));
    let bend = units(if rules.steps.len() > 1 { rules.bend.min(rules.via) } else { rules.bend });
    turn.worker.field.reset(area.width() as usize, area.height() as usize, steps);
    if knows_wires(turn) {
        price_cells(turn, area, steps)
    } else {
        close_walls(turn, area)
    }
    let (field, board) = (&mut turn.worker.field, turn.window.board.area);
    let ends = ends.map(|spots| Vec::from_iter(spots.iter().map(|spot| place(area, spot.at))));
    // A path may start where it could not step.
    for &[x, y] in ends.iter().flatten() {
        for (row, step) in field.prices(y).into_iter().zip(steps) {
            row[x] = if row[x] == Field::CLOSED { step } else { row[x] };
        }
    }
    let mut work = area.area() + field.spread(ends[to].iter().copied(), bend, &ends[1 - to]);
    let distance = ends[1 - to].iter().filter_map(|&cell| field.distance(cell, None)).min();
    let mut outcome = Ok(distance.map(|distance| Cost::from(u32::from(distance) * UNIT)));
    if distance.is_none() && !field.is_beyond_horizon() {
        let is_shut_in = |field: &Field| {
            let open = area.outline().into_iter().zip(board.outline()).enumerate();
            let mut open =
                open.filter(|(side, (ours, edge))| ours.range(1 - side / 2) != edge.range(1 - side / 2));
            let is_reached = |cell: Point| field.distance(place(area, cell), None).is_some();
            open.all(|(_, (side, _))| !side.points(Layers::only(0)).any(is_reached))
        };
        let mut is_enclosed = is_whole[to] && is_shut_in(field);
        if !is_enclosed && is_whole[1 - to] {
            work += field.spread(ends[1 - to].iter().copied(), 0, &[]);
            is_enclosed = is_shut_in(field) && !field.is_beyond_horizon();
        }
        outcome = Err(if is_enclosed { Miss::Enclosed } else { Miss::Boxed });
    }
    turn.worker.charge(work / (3 * CELLS_AN_EXPANSION));
    outcome
}

/// Every wire is taken to have the usual fee, of which each cell takes the share that a way straight over it pays.
fn price_cells(turn: &mut Turn<'_, '_>, area: Rect, steps: [i16; 2]) {
    let (raster, me, pitch) = (&turn.window.raster, owner(turn.member), turn.window.rules.footprint.pitch());
    let crossing = units(turn.window.rules.crossing / Cost::from(pitch));
    let fee =
        if turn.manner.victims > 0 { units((turn.rip_up.least_fee / pitch).into()) } else { Field::CLOSED };
    // For each slot of a row, what it adds to a step, and in the sign whether another wire has it.
    let mut extras = vec![0_i16; (area.width() as usize) << raster.lattice.slot_bits];
    for y in area.y0..=area.y1 {
        let slots = &raster.slots[raster.lattice.slots(Point::new(area.x0, y, 0)).start..];
        // These loops have no branches and simple strides, so that they compile to vector instructions.
        for (extra, slot) in extras.iter_mut().zip(slots) {
            let word = u32::from(slot.toll) | u32::from(slot.flags) << 16;
            let (toll, flags) = (word as u16, (word >> 16) as u16);
            let foreign = -i16::from((slot.owner != 0) & (slot.owner != me));
            let is_closed = flags & (flag::SOLID | flag::FENCE | flag::HARD & foreign as u16) != 0;
            let open = ((toll / UNIT as u16) as i16).min(Field::DEAREST / 4).saturating_add(fee & foreign);
            *extra = open | Field::CLOSED & -i16::from(is_closed) | i16::MIN & foreign;
        }
        let price = |own: i16, other: i16, step: i16| {
            (own & i16::MAX).saturating_add(step + (crossing & other >> 15))
        };
        let [along_x, along_y] = turn.worker.field.prices((y - area.y0) as usize);
        let cells = along_x.iter_mut().zip(along_y);
        if raster.lattice.slot_bits == 0 {
            cells.zip(&extras).for_each(|((x, y), &extra)| {
                (*x, *y) = (price(extra, 0, steps[0]), price(extra, 0, steps[1]))
            });
        } else {
            for ((x, y), &[first, second]) in cells.zip(extras.as_chunks().0) {
                (*x, *y) = (price(first, second, steps[0]), price(second, first, steps[1]));
            }
        }
    }
}

fn close_walls(turn: &mut Turn<'_, '_>, area: Rect) {
    let (board, field) = (turn.window.board, &mut turn.worker.field);
    board.shapes.for_each(area, |wall| {
        if matches!(wall.kind, ShapeKind::Block | ShapeKind::Obstacle) && wall.layers == board.layers {
            let part = wall.area.clip(area);
            let ([x, y], width) = (place(area, Point::new(part.x0, part.y0, 0)), part.width() as usize);
            for y in y..y + part.height() as usize {
                let [along_x, along_y] = field.prices(y);
                (along_x[x], along_y[x]) = (Field::CLOSED, Field::CLOSED);
                if width > 1 {
                    along_x[x..x + width].fill(Field::CLOSED);
                    along_y[x..x + width].fill(Field::CLOSED);
                }
            }
        }
    });
}

/// The field's distance, and the vias to the targets' layers.
pub(super) struct Lookahead<'a, const KIND: u8> {
    pub maze: &'a Maze<'a, KIND>,
    pub field: &'a Field,
    pub layers: Layers,
}

impl<const KIND: u8> Goal<Node> for Lookahead<'_, KIND> {
    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        let vias = self.layers.distance(Layers::only(node.z));
        let heading = (node.way <= way::Y && vias == 0).then_some(usize::from(node.way));
        let distance = self.field.distance(place(self.maze.area, node.point()), heading);
        Cost::from(u32::from(distance.unwrap_or(Field::CLOSED as u16)) * UNIT)
            + Cost::from(vias) * self.maze.rules.via
    }

    #[inline(always)]
    fn arrival(&self, node: Node) -> Option<Cost> {
        self.maze.arrival(node)
    }
}
