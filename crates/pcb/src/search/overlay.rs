//! The grid as one net's search sees it.

use crate::geometry::{Lattice, Spot, StepRow};
use crate::grid::{BlockSet, CELLS, Gauge, Grid, Piece, STRIDE, Sparse, Tiling, added};
use crate::items::{all_layers, layers_in};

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

/// What one net adds to the counts in each cell of a tile, modulo 256.
#[derive(Clone)]
pub(super) struct Own<const N: usize> {
    pub cells: [[u8; N]; CELLS],
    /// The blocks that have any.
    pub blocks: BlockSet,
}

impl<const N: usize> Own<N> {
    fn blank() -> Self {
        Self { cells: [[0; N]; CELLS], blocks: BlockSet::default() }
    }

    fn wipe(&mut self) {
        for line in self.blocks.lines().chain(std::iter::once(0..STRIDE)) {
            self.cells[line].fill([0; N]);
        }
        self.blocks = BlockSet::default();
    }
}

/// What one net lays over the grid while it is routed. It is blank between nets.
pub(super) struct Overlay {
    /// For each step of a node.
    pub tracks: Sparse<Own<4>>,
    /// The same at the least width.
    pub necks: Sparse<Own<4>>,
    /// For each size of via.
    pub vias: Sparse<Own<2>>,
    /// A bit for each node that has an endpoint. Every expansion asks, and these stay in the cache.
    endpoints: Vec<u64>,
    rows: Vec<StepRow>,
}

impl Overlay {
    pub fn new(lattice: &Lattice) -> Self {
        let tiles = Tiling::of(lattice).area;
        Self {
            tracks: Sparse::new(tiles * lattice.layers, Own::blank()),
            necks: Sparse::new(tiles * lattice.layers, Own::blank()),
            vias: Sparse::new(tiles, Own::blank()),
            endpoints: vec![0; lattice.size().div_ceil(64)],
            rows: Vec::new(),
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

    /// Notes that a piece counts so many more `times` for a net than the grid has it.
    pub fn recount(&mut self, grid: &Grid<'_>, net: u32, piece: &Piece, times: i8) {
        let (Grid { design, lattice, tiling, .. }, maps) = (grid, grid.maps(net));
        for (map, counts) in [(Some(&maps.full), &mut self.tracks), (maps.thin.as_ref(), &mut self.necks)] {
            let Some(map) = map else { continue };
            self.rows.clear();
            map.gauge.trace(design, lattice, piece, &mut self.rows);
            tiling.parts(&self.rows, |flat, corner, rows| {
                for layer in layers_in(piece.layers & all_layers(design.rules.board)) {
                    let own = counts.get_mut(layer * tiling.area + flat);
                    for row in rows {
                        corner.each(row, &mut own.cells, |own, ways| *own = added(*own, ways, times));
                        own.blocks.add(corner.cells(row.y, row.hull()));
                    }
                }
            });
        }
        for (size, vias) in maps.vias.iter().enumerate() {
            self.rows.clear();
            vias.gauge.trace(design, lattice, piece, &mut self.rows);
            tiling.parts(&self.rows, |flat, corner, rows| {
                let own = self.vias.get_mut(flat);
                for cells in rows.iter().map(|row| corner.cells(row.y, row.hull())) {
                    own.blocks.add(cells.clone());
                    own.cells[cells]
                        .iter_mut()
                        .for_each(|own| own[size] = own[size].wrapping_add_signed(times));
                }
            });
        }
    }

    pub fn clear_counts(&mut self) {
        self.tracks.clear(Own::wipe);
        self.necks.clear(Own::wipe);
        self.vias.clear(Own::wipe);
    }
}
