//! What a place costs any net: the plane that lies there, and its history.

use blockroute_core::HashMap;

use super::blocks::{self, CHUNKS, LANES, first_cell};
use super::claims::owner_of;
use super::tiles::{Address, CELLS, Drawn, HEIGHT, Sparse, Tiling};
use crate::geometry::{Lattice, Spot, StepRow, below, inside_rows};
use crate::items::layers_in;
use crate::tuning;
use crate::validated::Design;

/// A figure for each node of a tile, and one for each block.
#[derive(Clone)]
pub(crate) struct Figures {
    pub cells: [u16; CELLS],
    chunks: [[u16; LANES]; CHUNKS],
    /// A bit for each chunk in which a block may not have the `usual` figure. Plans need not read the others.
    unusual: u32,
    pub usual: u16,
}

impl Figures {
    /// Those of a chunk's blocks, unless all are the usual one.
    #[inline(always)]
    pub fn of_chunk(&self, chunk: usize) -> Option<&[u16; LANES]> {
        (self.unusual >> (chunk % CHUNKS) & 1 != 0).then(|| &self.chunks[chunk % CHUNKS])
    }
}

static BLANK: Figures = Figures { cells: [0; CELLS], chunks: [[0; LANES]; CHUNKS], unusual: 0, usual: 0 };

/// The owner of the plane at each node, and at the lowest node of each block.
pub(crate) struct Planes {
    tiling: Tiling,
    /// For each layer and row of tiles, the runs of nodes with their owners. A later one covers an earlier one.
    runs: Vec<Vec<(StepRow, u16)>>,
    bands: usize,
    /// For each tile, whether any run lies on it.
    is_covered: Vec<bool>,
    tiles: Drawn<Figures>,
}

impl Planes {
    pub(super) fn new(design: &Design<'_>, lattice: &Lattice) -> Self {
        let (tiling, bands) = (Tiling::of(lattice), lattice.height.div_ceil(HEIGHT));
        let (mut runs, mut is_covered) =
            (vec![Vec::new(); bands * lattice.layers], vec![false; tiling.area * lattice.layers]);
        let mut planes: Vec<_> = design.rules.board.planes.iter().collect();
        // Where planes overlap, the higher and then the smaller is the one that the designer wants to see.
        planes.sort_by_cached_key(|plane| {
            (plane.pour.map(|pour| pour.priority), std::cmp::Reverse(plane.shape.area().to_bits()))
        });
        let planes = planes.into_iter().map(|plane| (&plane.shape, plane.layer, plane.net));
        // Shelters are the local pours of a net after the last.
        let shelters = design.shelters.iter().flat_map(|shelter| {
            layers_in(shelter.layers).map(|layer| (&shelter.shape, layer, design.nets.len()))
        });
        for (shape, layer, net) in planes.chain(shelters).take_while(|_| !design.deadline.monitor.poll()) {
            inside_rows(lattice, shape, |run| {
                if !run.is_empty() {
                    let row = StepRow::of_nodes(lattice, run);
                    tiling.parts(&[row], |flat, _, _| is_covered[layer * tiling.area + flat] = true);
                    runs[layer * bands + row.y / HEIGHT].push((row, owner_of(net as u32)));
                }
            });
        }
        Self { tiling, runs, bands, tiles: Drawn::new(is_covered.len()), is_covered }
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &Figures {
        if self.is_covered[tile] { self.tiles.get(tile, || self.draw(tile)) } else { &BLANK }
    }

    #[cold]
    fn draw(&self, tile: usize) -> Box<Figures> {
        let ((layer, corner), mut tile) = (self.tiling.locate(tile), Box::new(BLANK.clone()));
        for (row, owner) in &self.runs[layer * self.bands + corner.y / HEIGHT] {
            tile.cells[corner.cells(row.y, row.hull())].fill(*owner);
        }
        tile.usual = tile.cells[first_cell(0, 0)];
        for chunk in below(CHUNKS) {
            below(LANES).for_each(|lane| tile.chunks[chunk][lane] = tile.cells[first_cell(chunk, lane)]);
            tile.unusual |= u32::from(tile.chunks[chunk] != [tile.usual; LANES]) << chunk;
        }
        tile
    }

    #[inline]
    pub fn at(&self, spot: Spot) -> u16 {
        let address = self.tiling.address(spot);
        self.tile(address.tile).cells[address.cell]
    }
}

/// A cost that grows each time that nets conflict at a node, and the least of each block.
pub(crate) struct History {
    lattice: Lattice,
    tiling: Tiling,
    pub tracks: Sparse<Figures>,
    pub vias: Sparse<Figures>,
}

impl History {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let tiling = Tiling::of(lattice);
        let [tracks, vias] =
            [lattice.layers, 1].map(|layers| Sparse::new(layers * tiling.area, BLANK.clone()));
        Self { lattice: *lattice, tiling, tracks, vias }
    }

    #[inline]
    pub fn at(&self, spot: Spot, is_via: bool) -> u16 {
        let Address { tile, flat, cell, .. } = self.tiling.address(spot);
        if is_via { self.vias.get(flat) } else { self.tracks.get(tile) }.cells[cell]
    }

    /// Makes some nodes dearer by `rise`, and those within a `radius` of them by less, so that a step aside does not
    /// escape it. No node rises twice.
    pub fn heap(&mut self, places: &[Spot], is_via: bool, radius: f64, rise: f64) {
        let radius = radius / self.lattice.step + tuning::HISTORY_RIM;
        let (far, mut cone) = (radius as i32, Vec::new());
        for (across, up) in (-far..=far).flat_map(|up| (-far..=far).map(move |across| (across, up))) {
            let out = f64::from(across * across + up * up).sqrt() / radius;
            if out <= 1.0 {
                cone.push((across, up, (rise * (1.0 - tuning::HISTORY_SLOPE * out)) as u16));
            }
        }
        let mut rises: HashMap<Spot, u16> = HashMap::with_capacity_and_hasher(
            cone.len() + places.len() * 2 * (far as usize + 1),
            Default::default(),
        );
        for place in places {
            let layer = if is_via { 0 } else { place.layer.into() };
            for &(across, up, rise) in &cone {
                if let Some(spot) =
                    self.lattice.spot(i32::from(place.x) + across, i32::from(place.y) + up, layer)
                {
                    let most = rises.entry(spot).or_default();
                    *most = rise.max(*most);
                }
            }
        }
        rises.into_iter().for_each(|(spot, rise)| self.add(spot, is_via, rise));
    }

    /// Makes a node dearer for tracks, or its place for vias.
    fn add(&mut self, spot: Spot, is_via: bool, rise: u16) {
        let (Address { tile, flat, cell, chunk }, lane) =
            (self.tiling.address(spot), usize::from(spot.x / 2));
        let Figures { cells, chunks, unusual, .. } =
            if is_via { self.vias.get_mut(flat) } else { self.tracks.get_mut(tile) };
        cells[cell] = (cells[cell] + rise).min(tuning::MOST_HISTORY);
        let all = blocks::cells(first_cell(chunk, lane)).into_iter().map(|cell| cells[cell]);
        chunks[chunk][lane % LANES] = all.fold(u16::MAX, u16::min);
        *unusual |= 1 << chunk;
    }

    /// Takes a quarter off every cost.
    pub fn fade(&mut self) {
        for tiles in [&mut self.tracks, &mut self.vias] {
            for tile in tiles.written() {
                let costs = tile.cells.iter_mut().chain(tile.chunks.as_flattened_mut());
                costs.for_each(|cost| *cost -= cost.div_ceil(4));
            }
        }
    }

    pub fn forget(&mut self) {
        for tiles in [&mut self.tracks, &mut self.vias] {
            tiles.clear(|tile| tile.clone_from(&BLANK));
        }
    }
}
