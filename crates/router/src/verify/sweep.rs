//! Hands each tile that holds a wire the legs and zones that reach into it.

use std::ops::Range;

use rayon::prelude::*;

use super::geometry::{Cuboid, Leg, Zone};
use super::netlist::Netlist;
use super::report::Faults;
use super::tile::{SIDE, Tile};
use super::trace::Trace;
use crate::model::Summary;

/// Each share of the board scans every leg once, so there are few, and none for little work.
const MOST_SHARES: usize = 16;
const LEGS_A_SHARE: usize = 4096;

/// Paints every leg, giving the length, bends, vias and crossings, and the faults found.
pub(super) fn paint(netlist: &Netlist, traces: &[Trace]) -> (Summary, Faults) {
    let rows = (netlist.problem.board.height as usize).div_ceil(SIDE);
    let cells =
        |leg: &Leg| (0..2).map(|axis| usize::from(leg.cells.max[axis] - leg.cells.min[axis])).sum::<usize>();
    let tiles = |trace: &Trace| trace.legs.iter().map(|leg| 1 + cells(leg) / SIDE).sum::<usize>();
    let legs: usize = traces.par_iter().map(tiles).sum();
    // With a clearance every cell is painted.
    let legs = if netlist.problem.rules.clearance > 0 { 4 * legs } else { legs };
    let shares = (legs / LEGS_A_SHARE).min(rayon::current_num_threads()).clamp(1, MOST_SHARES);
    // Shares are cut by legs and not by rows, since legs crowd round the source of a large signal.
    let row = |leg: &Leg| (usize::from(leg.cells.min[1]) + usize::from(leg.cells.max[1])) / 2 / SIDE;
    let mut sample = Vec::from_iter(traces.iter().flat_map(|trace| trace.legs.iter().step_by(61)).map(row));
    sample.sort_unstable();
    let cut = |i| if i == 0 { 0 } else { sample.get(sample.len() * i / shares).copied().unwrap_or(rows) };
    let share = |i| paint_rows(netlist, traces, cut(i)..cut(i + 1));
    (0..shares).into_par_iter().map(share).reduce(Default::default, |(mut sum, mut faults), (part, more)| {
        sum.length += part.length;
        sum.bends += part.bends;
        sum.vias += part.vias;
        sum.crossings += part.crossings;
        faults.merge(more);
        (sum, faults)
    })
}

fn paint_rows(netlist: &Netlist, traces: &[Trace], rows: Range<usize>) -> (Summary, Faults) {
    let clearance = netlist.problem.rules.clearance as u16;
    let reach = |leg: &Leg| leg.cells.grown(clearance);
    let columns = 0..(netlist.problem.board.width as usize).div_ceil(SIDE);

    // Pins come first, so that the wire takes the blame where it meets one.
    let legs = traces.iter().flat_map(|trace| &trace.pins).chain(traces.iter().flat_map(|trace| &trace.legs));
    let zones = netlist.zones.iter().chain(traces.iter().flat_map(|trace| &trace.lead_outs));
    let mut legs = Sweep::new(legs.map(|leg| (leg, reach(leg))), 1, rows.clone());
    let mut zones = Sweep::new(zones.map(|zone| (zone, zone.cells)), 1, rows.clone());

    let mut tile = Tile::new(netlist);
    let (mut row_legs, mut row_zones) = (Vec::<Leg>::new(), Vec::<Zone>::new());
    let (mut tile_legs, mut tile_zones) = (Vec::new(), Vec::new());
    for row in rows {
        if !legs.advance(row, &mut row_legs) {
            continue;
        }
        zones.advance(row, &mut row_zones);
        let mut legs = Sweep::new(row_legs.iter().map(|leg| (leg, reach(leg))), 0, columns.clone());
        let mut zones = Sweep::new(row_zones.iter().map(|zone| (zone, zone.cells)), 0, columns.clone());
        for column in columns.clone() {
            if legs.advance(column, &mut tile_legs) {
                zones.advance(column, &mut tile_zones);
                tile.judge([column, row], &tile_legs, &tile_zones);
            }
        }
    }
    (tile.counts, tile.faults)
}

/// Moves along one axis a strip of tiles at a time. It holds each item once, however long it is.
struct Sweep<'a, T> {
    first_strip: usize,
    /// The items that start in each strip not yet reached.
    waiting: std::vec::IntoIter<Vec<Item<'a, T>>>,
    active: Vec<Item<'a, T>>,
}

struct Item<'a, T> {
    value: &'a T,
    place: u32,
    last_strip: u32,
}

impl<'a, T: Copy> Sweep<'a, T> {
    fn new(items: impl Iterator<Item = (&'a T, Cuboid)>, axis: usize, strips: Range<usize>) -> Self {
        let mut waiting: Vec<Vec<_>> = strips.clone().map(|_| Vec::new()).collect();
        items.enumerate().for_each(|(place, (value, cells))| {
            let [first, last] = [cells.min, cells.max].map(|corner| usize::from(corner[axis]) / SIDE);
            if last >= strips.start
                && let Some(list) = waiting.get_mut(first.saturating_sub(strips.start))
            {
                list.push(Item { value, place: place as u32, last_strip: last as u32 });
            }
        });
        Self { first_strip: strips.start, waiting: waiting.into_iter(), active: Vec::new() }
    }

    /// Fills `out` with the items in a later strip, in their first order. Tells whether there are any.
    fn advance(&mut self, strip: usize, out: &mut Vec<T>) -> bool {
        self.active.extend(self.waiting.by_ref().take(strip + 1 - self.first_strip).flatten());
        self.first_strip = strip + 1;
        self.active.retain(|item| item.last_strip as usize >= strip);
        // A stable sort merges the sorted lists in linear time.
        self.active.sort_by_key(|item| item.place);
        out.clear();
        out.extend(self.active.iter().map(|item| *item.value));
        !out.is_empty()
    }
}
