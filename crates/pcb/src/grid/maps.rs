//! For one size of track or via: where fixed things block it, and how many new pieces are in its way.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::copper::Piece;
use super::places::Closures;
use crate::geometry::{Halo, Lattice, Point, Spot, block_nodes, block_steps};
use crate::items::{NO_NET, layers_in};
use crate::tuning;
use crate::validated::{Design, Form, Keep, Rules};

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

/// The distances at which an item claims nodes, each with their owner.
fn claims(Keep { foreign, own }: Keep, net: u32) -> impl Iterator<Item = (f64, u16)> {
    [(foreign, owner_of(net)), (own.filter(|_| net != NO_NET), SHARED)]
        .into_iter()
        .filter_map(|(distance, owner)| Some((distance?, owner)))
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
    /// It is below the map's where the gap holds only a neck.
    pub radius: f64,
    /// How much of it lies in margins.
    pub intrusion: f32,
    /// One more than the next passage from the same node.
    pub next: u32,
}

pub(crate) struct TrackMap {
    pub rule_set: usize,
    /// On each layer.
    pub radii: Vec<f64>,
    pub cells: Vec<Cell>,
    pub passages: Vec<Passage>,
}

impl TrackMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, rule_set: usize, radii: &[f64]) -> Self {
        let mut cells: Vec<Cell> = bytemuck::zeroed_vec(lattice.size());
        let stop = || design.deadline.monitor.poll();
        cells.par_chunks_mut(lattice.area()).enumerate().for_each(|(layer, cells)| {
            let (form, radius) =
                (design.rules.track_form(&design.rules.rule_sets[rule_set], layer), radii[layer]);
            let closures = Closures::new(design.rules, lattice, form, radius, 1 << layer);
            cells
                .iter_mut()
                .zip(&closures.outside)
                .filter(|it| *it.1)
                .for_each(|it| it.0.owners = [SHARED; 4]);
            let items = design.items.iter().filter(|item| item.layers >> layer & 1 != 0);
            let claimed = items
                .flat_map(|item| claims(design.keep(form, item), item.owner).map(|it| (&item.shape, it)));
            let closed = closures.shapes.iter().map(|shape| (shape, (0.0, SHARED)));
            for (shape, (distance, owner)) in claimed.chain(closed).take_while(|_| !stop()) {
                block_steps(lattice, shape, radius + distance + tuning::ROUNDING, &stop, |way, run| {
                    cells[run].iter_mut().for_each(|cell| claim(&mut cell.owners[way], owner));
                });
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
        Self { rule_set, radii: radii.to_vec(), cells, passages: Vec::new() }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach_on = |layer: usize| {
            let form = rules.track_form(&rules.rule_sets[self.rule_set], layer);
            self.radii[layer] + piece.keep_for(rules, form).foreign.unwrap_or(0.0)
        };
        // One halo serves all layers of a via.
        let layers =
            rules.resolver.layer_groups.iter().filter_map(|group| layers_in(group & piece.layers).next());
        let reach = layers.map(reach_on).fold(0.0, f64::max) + piece.radius + tuning::ROUNDING;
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
    pub form: Form,
    pub radius: f64,
    pub cells: Vec<ViaCell>,
    pub is_in_margin: Vec<bool>,
}

impl ViaMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, form: Form, radius: f64) -> Self {
        let mut cells: Vec<ViaCell> = bytemuck::zeroed_vec(lattice.area());
        let (mut is_in_margin, stop) = (vec![false; lattice.area()], || design.deadline.monitor.poll());
        let closures = Closures::new(design.rules, lattice, form, radius, u32::MAX);
        cells.iter_mut().zip(&closures.outside).filter(|it| *it.1).for_each(|it| it.0.owner = SHARED);
        let claimed = design
            .items
            .iter()
            .flat_map(|item| claims(design.keep(form, item), item.owner).map(|it| (&item.shape, it)));
        let closed = closures.shapes.iter().map(|shape| (shape, (0.0, SHARED)));
        for (shape, (distance, owner)) in claimed.chain(closed).take_while(|_| !stop()) {
            block_nodes(lattice, shape, radius + distance + tuning::ROUNDING, &stop, |run| {
                cells[run].iter_mut().for_each(|cell| claim(&mut cell.owner, owner));
            });
        }
        for margin in design.margins.list.iter().take_while(|_| !stop()) {
            block_nodes(lattice, &margin.shape, radius + margin.width + tuning::ROUNDING, &stop, |run| {
                is_in_margin[run].fill(true)
            });
        }
        Self { form, radius, cells, is_in_margin }
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach = self.radius
            + piece.radius
            + piece.keep_for(rules, self.form).foreign.unwrap_or(0.0)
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
