//! For one size of track or via: where fixed things block it, and how many new pieces are in its way.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::copper::Piece;
use crate::geometry::{Halo, Lattice, Point, Spot, block_nodes, block_steps};
use crate::items::{NO_NET, layers_in};
use crate::model::Kind;
use crate::tuning;
use crate::validated::{Design, Rules};

/// The owner of what is closed to every net.
pub(crate) const SHARED: u16 = u16::MAX;

/// As many as a cell can number.
pub(super) const MOST_PASSAGES: usize = (1 << 28) - 1;

/// A net as an owner; 0 is none.
pub(crate) fn owner_of(net: u32) -> u16 {
    if net == NO_NET { SHARED } else { net as u16 + 1 }
}

#[inline]
fn claim(owner: &mut u16, by: u16) {
    *owner = if *owner == 0 || *owner == by { by } else { SHARED };
}

/// The four steps that a node stores.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    /// The one net that may take the step, since its own copper is all that is near.
    pub owners: [u16; 4],
    /// The new pieces that the step would be too near to.
    pub counts: [u8; 4],
    /// A bit for each step that lies in a margin, and above those the passage.
    marks: u32,
}

impl Cell {
    #[inline]
    pub fn is_in_margin(&self, step: usize) -> bool {
        self.marks >> step & 1 != 0
    }

    /// One more than the first passage that starts here.
    #[inline]
    pub fn passage(&self) -> u32 {
        self.marks >> 4
    }

    pub(super) fn set_passage(&mut self, passage: u32) {
        self.marks = self.marks & 15 | passage << 4;
    }
}

/// A way through a gap that is too tight for the lattice.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub to: Spot,
    pub points: [Point; 4],
    /// How much of it lies in margins.
    pub intrusion: f32,
    /// One more than the next passage from the same node.
    pub next: u32,
}

pub(crate) struct TrackMap {
    pub rule_set: usize,
    pub radius: f64,
    pub cells: Vec<Cell>,
    pub passages: Vec<Passage>,
}

impl TrackMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, rule_set: usize, radius: f64) -> Self {
        let mut cells: Vec<Cell> = bytemuck::zeroed_vec(lattice.size());
        let stop = || design.deadline.monitor.poll();
        cells.par_chunks_mut(lattice.area()).enumerate().for_each(|(layer, cells)| {
            for item in
                design.items.iter().filter(|item| item.layers >> layer & 1 != 0).take_while(|_| !stop())
            {
                let Some(clearance) = design.rules.clearance_to(rule_set, Kind::Track, item) else {
                    continue;
                };
                let owner = owner_of(item.net);
                block_steps(
                    lattice,
                    &item.shape,
                    radius + clearance + tuning::ROUNDING,
                    &stop,
                    |way, run| {
                        cells[run].iter_mut().for_each(|cell| claim(&mut cell.owners[way], owner));
                    },
                );
            }
            for margin in
                design.margins.list.iter().filter(|it| it.layers >> layer & 1 != 0).take_while(|_| !stop())
            {
                block_steps(
                    lattice,
                    &margin.shape,
                    radius + margin.width + tuning::ROUNDING,
                    &stop,
                    |way, run| {
                        cells[run].iter_mut().for_each(|cell| cell.marks |= 1 << way);
                    },
                );
            }
        });
        Self { rule_set, radius, cells, passages: Vec::new() }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach = self.radius
            + piece.radius
            + piece.distance_for(rules, self.rule_set, Kind::Track)
            + tuning::ROUNDING;
        Halo::new(lattice, &[piece.segment.0, piece.segment.1][..2 - piece.kind as usize], reach)
    }

    /// Counts a piece in, with a `change` of 1, or out, with -1.
    pub fn count(&mut self, rules: &Rules<'_>, lattice: &Lattice, piece: &Piece, change: i8) {
        let layers = piece.layers & u32::MAX >> (32 - lattice.layers);
        self.halo(rules, lattice, piece).steps(|way, run| {
            for layer in layers_in(layers) {
                for cell in &mut self.cells[layer * lattice.area()..][run.clone()] {
                    cell.counts[way] = cell.counts[way].wrapping_add_signed(change);
                }
            }
        });
    }

    /// Whether the step between two neighbours lies in a margin.
    pub fn is_in_margin(&self, lattice: &Lattice, a: Spot, b: Spot) -> bool {
        let (low, high) = if (a.y, a.x) < (b.y, b.x) { (a, b) } else { (b, a) };
        let step = if low.y == high.y { 0 } else { 2 + usize::from(low.x) - usize::from(high.x) };
        self.cells[lattice.index(low)].is_in_margin(step)
    }

    /// Whether fixed things let `owner` take a step.
    #[inline]
    pub fn is_open(&self, lattice: &Lattice, spot: Spot, way: u8, owner: u16) -> bool {
        let way = usize::from(way & 7);
        let offset = if way < 4 { 0 } else { lattice.offset(way) };
        let found = self.cells[lattice.index(spot).wrapping_add_signed(offset)].owners[way & 3];
        found == 0 || found == owner
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViaCell {
    pub owner: u16,
    pub count: u16,
}

impl ViaCell {
    #[inline]
    pub fn is_blank(self) -> bool {
        self.owner | self.count == 0
    }
}

/// A via passes through all layers, so one layer of nodes is enough.
pub(crate) struct ViaMap {
    pub rule_set: usize,
    pub radius: f64,
    pub cells: Vec<ViaCell>,
    pub is_in_margin: Vec<bool>,
}

impl ViaMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, rule_set: usize, radius: f64) -> Self {
        let mut cells: Vec<ViaCell> = bytemuck::zeroed_vec(lattice.area());
        let (mut is_in_margin, stop) = (vec![false; lattice.area()], || design.deadline.monitor.poll());
        for item in design.items.iter().take_while(|_| !stop()) {
            let foreign = design.rules.clearance_to(rule_set, Kind::Via, item);
            for (distance, owner) in
                [(foreign, owner_of(item.net)), (design.rules.via_spacing_to(rule_set, item), SHARED)]
            {
                let Some(distance) = distance else { continue };
                block_nodes(lattice, &item.shape, radius + distance + tuning::ROUNDING, &stop, |run| {
                    cells[run].iter_mut().for_each(|cell| claim(&mut cell.owner, owner));
                });
            }
        }
        for margin in design.margins.list.iter().take_while(|_| !stop()) {
            block_nodes(lattice, &margin.shape, radius + margin.width + tuning::ROUNDING, &stop, |run| {
                is_in_margin[run].fill(true)
            });
        }
        Self { rule_set, radius, cells, is_in_margin }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach = self.radius
            + piece.radius
            + piece.distance_for(rules, self.rule_set, Kind::Via)
            + tuning::ROUNDING;
        Halo::new(lattice, &[piece.segment.0, piece.segment.1][..2 - piece.kind as usize], reach)
    }

    pub fn count(&mut self, rules: &Rules<'_>, lattice: &Lattice, piece: &Piece, change: i8) {
        self.halo(rules, lattice, piece).nodes(|run| {
            self.cells[run]
                .iter_mut()
                .for_each(|cell| cell.count = cell.count.wrapping_add_signed(change.into()));
        });
    }

    pub fn is_open(&self, lattice: &Lattice, spot: Spot, owner: u16) -> bool {
        let found = self.cells[lattice.flat_index(spot)].owner;
        found == 0 || found == owner
    }
}
