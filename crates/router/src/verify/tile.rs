//! Paints the legs of one square of the board cell by cell, then checks and counts them.

use blockroute_core::Crossings;

use super::geometry::ways::{self, EAST, NORTH, SOUTH, WEST};

use super::geometry::{Bars, Cuboid, Entry, Leg, Zone};
use super::netlist::Netlist;
use super::report::{Faults, Rule};
use crate::geometry::Cell;
use crate::model::Summary;

/// A tile's width and height: a row of it is one word of bits.
pub(super) const SIDE: usize = 64;
const STRIDES: [usize; 3] = [1, SIDE, SIDE * SIDE];

/// One signal's use of a cell, and the last path to pass. No `ways` means no use.
#[derive(Clone, Copy, Default)]
struct Use {
    signal: u32,
    net: u32,
    path: u32,
    ways: u16,
}

pub(super) struct Tile<'a> {
    netlist: &'a Netlist<'a>,
    bounds: Cuboid,
    /// The first signal in each cell, then from `second` on the one that crosses it.
    uses: Vec<Use>,
    second: usize,
    /// For each layer and row, the cells in use.
    rows: Vec<u64>,
    /// Those that several legs have. Between its ends, only these cells of a leg are painted.
    contested: Vec<u64>,
    painted: Vec<u64>,
    /// Cells with two signals.
    shared: Vec<usize>,
    pub counts: Summary,
    pub faults: Faults,
}

impl<'a> Tile<'a> {
    pub fn new(netlist: &'a Netlist<'a>) -> Self {
        let layers = netlist.problem.board.layers as usize;
        let second = layers * SIDE * SIDE;
        Self {
            netlist,
            bounds: Cuboid::between([0; 3], [0; 3]),
            uses: vec![Use::default(); second * if may_cross(netlist) { 2 } else { 1 }],
            second,
            rows: vec![0; layers * SIDE],
            contested: vec![0; layers * SIDE],
            painted: vec![0; layers * SIDE],
            shared: Vec::new(),
            counts: Summary::default(),
            faults: Faults::default(),
        }
    }

    /// `legs` holds the pins, then the wires in the order of their nets and paths.
    pub fn judge(&mut self, place: [usize; 2], legs: &[Leg], zones: &[Zone]) {
        let [x, y] = place.map(|strip| (strip * SIDE) as i32);
        let last = SIDE as i32 - 1;
        self.bounds = Cuboid::between([x, y, 0], [x + last, y + last, i32::from(u16::MAX)]);
        for part in legs.iter().filter_map(|leg| leg.cells.meet(self.bounds)) {
            for z in part.min[2]..part.max[2] + 1 {
                let (rows, mask) = layer_rows(part, z);
                for (used, contested) in self.rows[rows.clone()].iter_mut().zip(&mut self.contested[rows]) {
                    (*contested, *used) = (*contested | *used & mask, *used | mask);
                }
            }
        }
        legs.iter().for_each(|leg| self.paint(leg));
        let wires = &legs[legs.partition_point(|leg| leg.path == Leg::PIN)..];
        zones.iter().for_each(|zone| self.check_zone(zone, wires));
        if self.netlist.problem.rules.clearance > 0 {
            wires.iter().for_each(|leg| self.check_clearance(leg));
        }
        self.count_and_clear();
    }

    fn cell(&self, index: usize) -> Cell {
        let [x, y, _] = self.bounds.corner();
        [x + (index % SIDE) as i32, y + (index / SIDE % SIDE) as i32, (index / STRIDES[2]) as i32]
    }

    fn paint(&mut self, leg: &Leg) {
        let Some(part) = leg.cells.meet(self.bounds) else { return };
        let axis = leg.cells.axis().unwrap_or(0);
        let (min, max) = (leg.cells.min[axis], leg.cells.max[axis]);
        let (back, forward) =
            if leg.path == Leg::PIN { (leg.extra[0], leg.extra[0]) } else { ways::ALONG[axis] };
        let start = if leg.reversed { max } else { min };
        let signal = self.netlist.signals[leg.net as usize];
        let [x, y, z] = part.min.map(usize::from);
        let (first, last) =
            (x % SIDE + y % SIDE * SIDE + z * STRIDES[2], usize::from(part.max[axis] - part.min[axis]));
        let (rows, all) = (layer_rows(part, part.min[2]).0, u64::MAX >> (SIDE - 1 - last));
        // The clearance is checked on painted cells.
        let mut wanted = match axis {
            _ if self.netlist.problem.rules.clearance > 0 => all,
            0 => self.contested[rows.start] >> (x % SIDE) & all,
            1 if self.contested[rows.clone()].iter().fold(0, |any, row| any | row) >> (x % SIDE) & 1 == 0 => {
                0
            }
            1 => self.contested[rows].iter().rfold(0, |bits, row| bits << 1 | row >> (x % SIDE) & 1),
            _ => all,
        };
        wanted |= u64::from(part.min[axis] == min) | u64::from(part.max[axis] == max) << last;
        self.counts.length += last as u64 + 1 - u64::from(wanted.count_ones());
        for along in cells_of(0, wanted) {
            let (at, index) = (part.min[axis] + along as u16, first + along * STRIDES[axis]);
            let ways =
                (if at > min { back } else { leg.extra[0] }) | if at < max { forward } else { leg.extra[1] };
            let new = Use { signal, net: leg.net, path: leg.path, ways };
            let entry = (at == start).then_some(leg.entry);
            if self.uses[index].ways == 0 && entry != Some(Entry::Branch) {
                self.uses[index] = new;
            } else {
                self.paint_over(index, new, entry);
            }
            self.painted[index / SIDE] |= 1 << (index % SIDE);
        }
    }

    /// Paths are painted one after another, so a cell's last path tells a revisit and a joined branch.
    #[inline]
    fn paint_over(&mut self, index: usize, new: Use, entry: Option<Entry>) {
        let is_free =
            |slot: &usize| self.uses.get(*slot).is_some_and(|old| old.ways == 0 || old.signal == new.signal);
        let Some(slot) = [index, index + self.second].into_iter().find(is_free) else {
            return self.faults.add(
                new.net,
                Rule::Overlap,
                Some(self.cell(index)),
                Some(self.uses[index].net),
            );
        };
        let old = self.uses[slot];
        if old.ways == 0 && slot != index {
            self.shared.push(index);
        }
        let own_wire = old.ways != 0 && old.net == new.net && old.path != Leg::PIN;
        if own_wire && old.path == new.path && entry != Some(Entry::Corner) {
            self.faults.add(new.net, Rule::Revisit, Some(self.cell(index)), None);
        }
        if !own_wire && entry == Some(Entry::Branch) {
            self.faults.add(new.net, Rule::Detached, Some(self.cell(index)), None);
        }
        self.uses[slot] = Use { ways: old.ways | new.ways, ..new };
    }

    fn check_zone(&mut self, zone: &Zone, mut wires: &[Leg]) {
        let Some(part) = zone.cells.meet(self.bounds) else { return };
        if rows_of(part).all(|(row, mask)| self.rows[row] & mask == 0) {
            return;
        }
        if let Bars::Turns { net, .. } = zone.bars {
            wires = &wires
                [wires.partition_point(|leg| leg.net < net)..wires.partition_point(|leg| leg.net <= net)];
        }
        for leg in wires {
            let Some(inside) = leg.cells.meet(part) else { continue };
            let heading = leg.cells.axis();
            let (rule, broken) = match zone.bars {
                Bars::All => (Rule::Solid, true),
                Bars::Strangers { obstacle } => (Rule::Solid, !self.netlist.may_enter(obstacle, leg.net)),
                Bars::Along { axis } => {
                    let net = &self.netlist.problem.nets[leg.net as usize];
                    (Rule::Margin, heading == Some(axis.into()) && net.locked.is_empty())
                }
                Bars::Turns { axis, .. } => {
                    (Rule::LeadOut, heading.is_some_and(|along| along != usize::from(axis)))
                }
            };
            if broken {
                self.faults.add(leg.net, rule, Some(inside.corner()), None);
            }
        }
    }

    /// Another signal may come within the clearance only where it and the leg cross at right angles.
    fn check_clearance(&mut self, leg: &Leg) {
        let (clearance, signal) =
            (self.netlist.problem.rules.clearance as u16, self.netlist.signals[leg.net as usize]);
        let across = leg
            .cells
            .axis()
            .filter(|&axis| axis < 2 && may_cross(self.netlist))
            .map(|axis| ways::ALONG[1 - axis]);
        let is_clear_of_ends = |cell: Cell| {
            let is_far =
                |end: [u16; 3]| (0..2).any(|axis| cell[axis].abs_diff(end[axis].into()) > clearance.into());
            is_far(leg.cells.min) && is_far(leg.cells.max)
        };
        for (row, mask) in leg.cells.grown(clearance).meet(self.bounds).into_iter().flat_map(rows_of) {
            for index in cells_of(row, self.rows[row] & mask) {
                for other in [index, index + self.second].into_iter().filter_map(|slot| self.uses.get(slot)) {
                    if other.ways == 0 || other.signal == signal {
                        continue;
                    }
                    let mut nearest = self.cell(index);
                    if across.is_some_and(|(back, forward)| other.ways == back | forward)
                        && is_clear_of_ends(nearest)
                    {
                        continue;
                    }
                    for (axis, at) in nearest.iter_mut().enumerate() {
                        *at = (*at).clamp(leg.cells.min[axis].into(), leg.cells.max[axis].into());
                    }
                    return self.faults.add(leg.net, Rule::Clearance, Some(nearest), Some(other.net));
                }
            }
        }
    }

    fn count_and_clear(&mut self) {
        while let Some(index) = self.shared.pop() {
            let (first, second) = (self.uses[index], std::mem::take(&mut self.uses[index + self.second]));
            if [first.ways.min(second.ways), first.ways.max(second.ways)] != [WEST | EAST, NORTH | SOUTH] {
                self.faults.add(second.net, Rule::Overlap, Some(self.cell(index)), Some(first.net));
            }
            self.counts.crossings += 1;
            count(second.ways, &mut self.counts);
        }
        let mut counts = self.counts;
        self.rows.fill(0);
        self.contested.fill(0);
        for (row, used) in self.painted.iter_mut().enumerate() {
            for index in cells_of(row, std::mem::take(used)) {
                count(std::mem::take(&mut self.uses[index].ways), &mut counts);
            }
        }
        self.counts = counts;
    }
}

fn may_cross(netlist: &Netlist) -> bool {
    netlist.problem.rules.crossings == Crossings::Perpendicular
}

#[inline]
fn count(used: u16, counts: &mut Summary) {
    const BENDS: u16 = 1 << (WEST | NORTH) | 1 << (WEST | SOUTH) | 1 << (EAST | NORTH) | 1 << (EAST | SOUTH);
    let pieces = (used | used >> ways::STUB) & (WEST | EAST | NORTH | SOUTH);
    counts.length += u64::from(used & EAST != 0) + u64::from(used & SOUTH != 0);
    counts.bends += u64::from((BENDS >> pieces & 1 != 0) & (used & (ways::LOWER | ways::HIGHER) == 0));
    counts.vias += u64::from(used & (ways::HIGHER | ways::THROUGH_PIN) == ways::HIGHER);
}

/// The rows of a box within a tile, each with the box's columns as bits.
fn rows_of(part: Cuboid) -> impl Iterator<Item = (usize, u64)> {
    (part.min[2]..part.max[2] + 1)
        .map(move |z| layer_rows(part, z))
        .flat_map(|(rows, mask)| rows.map(move |row| (row, mask)))
}

/// The same on one layer.
#[inline]
fn layer_rows(part: Cuboid, layer: u16) -> (std::ops::Range<usize>, u64) {
    let ([left, top, _], [right, bottom, _]) = (part.min.map(usize::from), part.max.map(usize::from));
    let first = usize::from(layer) * SIDE + top % SIDE;
    (first..first + bottom - top + 1, u64::MAX >> (SIDE - 1 - (right - left)) << (left % SIDE))
}

fn cells_of(row: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(row * SIDE + column)
    })
}
