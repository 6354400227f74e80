//! For one size of track or via: where fixed things block it, and how many new pieces are in its way.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::copper::Piece;
use super::halo::{Halo, block_nodes, block_steps};
use super::lattice::{Lattice, Spot};
use crate::design::{Design, MARGIN, NO_NET, Rules, layers_in};
use crate::geometry::Point;
use crate::model::Kind;

/// The owner of what is closed to every net.
pub(crate) const SHARED: u16 = u16::MAX;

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
    /// One more than the first lane that starts here.
    pub lane: u32,
}

/// A way through a gap that is too tight for the lattice.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub to: Spot,
    pub points: [Point; 4],
    /// One more than the next lane from the same node.
    pub next: u32,
}

pub(crate) struct TrackMap {
    pub profile: usize,
    pub radius: f64,
    pub cells: Vec<Cell>,
    pub lanes: Vec<Lane>,
}

impl TrackMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, profile: usize, radius: f64) -> Self {
        let mut cells: Vec<Cell> = bytemuck::zeroed_vec(lattice.size());
        cells.par_chunks_mut(lattice.area()).enumerate().for_each(|(layer, cells)| {
            for item in design.items.iter().filter(|item| item.layers >> layer & 1 != 0) {
                let Some(clearance) = design.rules.clearance_to(profile, Kind::Track, item) else { continue };
                let owner = owner_of(item.net);
                block_steps(lattice, &item.shape, radius + clearance + MARGIN, |way, run| {
                    cells[run].iter_mut().for_each(|cell| claim(&mut cell.owners[way], owner));
                });
            }
        });
        Self { profile, radius, cells, lanes: Vec::new() }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach =
            self.radius + piece.radius + piece.distance_for(rules, self.profile, Kind::Track) + MARGIN;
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
    pub profile: usize,
    pub radius: f64,
    pub cells: Vec<ViaCell>,
}

impl ViaMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, profile: usize, radius: f64) -> Self {
        let mut cells: Vec<ViaCell> = bytemuck::zeroed_vec(lattice.area());
        for item in &design.items {
            let foreign = design.rules.clearance_to(profile, Kind::Via, item);
            for (distance, owner) in
                [(foreign, owner_of(item.net)), (design.rules.via_spacing_to(profile, item), SHARED)]
            {
                let Some(distance) = distance else { continue };
                block_nodes(lattice, &item.shape, radius + distance + MARGIN, |run| {
                    cells[run].iter_mut().for_each(|cell| claim(&mut cell.owner, owner));
                });
            }
        }
        Self { profile, radius, cells }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach = self.radius + piece.radius + piece.distance_for(rules, self.profile, Kind::Via) + MARGIN;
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
