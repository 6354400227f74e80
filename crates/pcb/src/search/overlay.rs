//! The grid as one net's search sees it.

use std::ops::Range;

use crate::geometry::{Lattice, Spot};
use crate::grid::{Grid, Piece, added};
use crate::items::layers_in;

/// A node of the search, with how it was reached.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub index: u32,
    pub spot: Spot,
    /// The direction of the last step, or 8 for none.
    pub heading: u8,
    pub by: By,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    Step,
    ThinStep,
    Via,
    SmallVia,
    Passage,
}

/// Some nodes in a row.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub layer: u8,
    pub y: u16,
    ends: [u16; 2],
}

impl Run {
    fn new(layer: usize, y: usize, nodes: Range<usize>) -> Self {
        Self { layer: layer as u8, y: y as u16, ends: [nodes.start as u16, nodes.end as u16] }
    }

    #[inline]
    pub fn nodes(self) -> Range<usize> {
        self.ends[0].into()..self.ends[1].into()
    }

    fn indexes(self, lattice: &Lattice) -> Range<usize> {
        let start = lattice.index(Spot { x: 0, y: self.y, layer: self.layer });
        start + self.nodes().start..start + self.nodes().end
    }
}

/// What one net lays over the grid while it is routed. It is blank between nets.
pub(super) struct Overlay {
    /// How much of each of a node's counts is the net's own copper.
    pub own: Vec<[u8; 4]>,
    /// The same for the counts of each via map.
    pub own_vias: Vec<[u16; 2]>,
    /// A bit for each node that has an endpoint. Every expansion asks, and these stay in the cache.
    endpoints: Vec<u64>,
    pub written: Vec<Run>,
    pub written_vias: Vec<Run>,
}

impl Overlay {
    pub fn new(lattice: &Lattice) -> Self {
        Self {
            own: bytemuck::zeroed_vec(lattice.size()),
            own_vias: bytemuck::zeroed_vec(lattice.area()),
            endpoints: vec![0; lattice.size().div_ceil(64)],
            written: Vec::new(),
            written_vias: Vec::new(),
        }
    }

    #[inline]
    pub fn has_endpoint(&self, index: usize) -> bool {
        self.endpoints[index / 64] >> (index % 64) & 1 != 0
    }

    pub fn add_endpoint(&mut self, index: usize) {
        self.endpoints[index / 64] |= 1 << (index % 64);
    }

    /// Forgets the endpoints at a node, and at some beside it.
    pub fn clear_endpoints(&mut self, index: usize) {
        self.endpoints[index / 64] = 0;
    }

    /// Notes that the grid's counts hold a piece of the net itself.
    pub fn discount(&mut self, grid: &Grid<'_>, piece: &Piece) {
        let (rules, lattice, maps) = (grid.design.rules, &grid.lattice, grid.maps(piece.net));
        let layers = piece.layers & u32::MAX >> (32 - lattice.layers);
        maps.full.halo(rules, lattice, piece).steps(|row| {
            for layer in layers_in(layers) {
                let own = &mut self.own[layer * lattice.area() + row.y * lattice.width..];
                row.each(own, |_, own, ways| *own = added(*own, ways, 1));
                self.written.push(Run::new(layer, row.y, row.hull()));
            }
        });
        for (size, vias) in maps.vias.iter().enumerate() {
            vias.halo(rules, lattice, piece).nodes(|y, nodes| {
                let run = Run::new(0, y, nodes);
                self.own_vias[run.indexes(lattice)]
                    .iter_mut()
                    .for_each(|own| own[size] = own[size].wrapping_add(1));
                self.written_vias.push(run);
            });
        }
    }

    pub fn clear_discounts(&mut self, lattice: &Lattice) {
        for run in self.written.drain(..) {
            self.own[run.indexes(lattice)].fill([0; 4]);
        }
        self.written_vias.drain(..).for_each(|run| self.own_vias[run.indexes(lattice)].fill([0; 2]));
    }
}
