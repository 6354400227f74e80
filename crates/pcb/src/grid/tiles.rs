//! The lattice cut into tiles, which take memory and time only where searches go.

use std::ops::Range;
use std::sync::OnceLock;

use crate::geometry::{Lattice, Point, Rect, Spot, StepRow};

/// The nodes of a tile.
pub(crate) const WIDTH: usize = 64;
pub(crate) const HEIGHT: usize = 32;
/// A tile repeats its neighbours' nodes to the left, to the right and below, so that it holds every step of its own.
pub(crate) const STRIDE: usize = WIDTH + 2;
pub(crate) const CELLS: usize = STRIDE * (HEIGHT + 1);
/// For each of the eight steps, from a node's cell to the one that stores it.
pub(crate) const HOLDERS: [usize; 8] = [0, 0, 0, 0, 1, STRIDE + 1, STRIDE, STRIDE - 1];

/// Where a node is kept.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub tile: usize,
    /// The tile for things that are the same on all layers.
    pub flat: usize,
    pub cell: usize,
    /// Its block's chunk within the tile.
    pub chunk: usize,
}

/// The lowest node of a tile.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub x: usize,
    pub y: usize,
}

impl Corner {
    /// The rows of the lattice that the tile holds.
    pub fn rows(self) -> Range<usize> {
        self.y.saturating_sub(1)..self.y + HEIGHT
    }

    /// A box round all its nodes and steps.
    pub fn bounds(self, lattice: &Lattice) -> Rect {
        let low = lattice.point(Spot { x: self.x as u16, y: self.y as u16, layer: 0 });
        let high = low + Point::new(WIDTH as f64, HEIGHT as f64) * lattice.step;
        Rect { low, high }.grown(2.0 * lattice.step)
    }

    /// The place of a column in the tile's rows, or the nearer end.
    #[inline(always)]
    fn place(self, x: usize) -> usize {
        (x + 1).saturating_sub(self.x).min(STRIDE)
    }

    /// The cells of a run of nodes in one of its rows.
    #[inline(always)]
    pub fn cells(self, y: usize, run: Range<usize>) -> Range<usize> {
        let first = (y + 1 - self.y) * STRIDE;
        first + self.place(run.start)..first + self.place(run.end)
    }

    /// Visits the cells that store the steps of a row, each with a byte for each step: 1 if it is meant.
    #[inline(always)]
    pub fn each<T>(self, row: &StepRow, cells: &mut [T; CELLS], mut visit: impl FnMut(&mut T, u32)) {
        const ONES: u32 = u32::from_le_bytes([1; 4]);
        let packed = |[a, b, c, d]: [u16; 4]| {
            let byte = |x: u16| self.place(x.into()) as u8;
            u32::from_le_bytes([byte(a), byte(b), byte(c), byte(d)])
        };
        let (starts, ends) = (packed(row.starts), packed(row.ends));
        // The top bit of each byte stays set where the subtraction does not borrow it.
        let mut places = (self.place(row.hull().start) as u32 | 128) * ONES;
        for cell in &mut cells[self.cells(row.y, row.hull())] {
            visit(cell, ((places - starts) & !(places - ends)) >> 7 & ONES);
            places += ONES;
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    columns: usize,
    /// The tiles of one layer.
    pub area: usize,
}

impl Tiling {
    pub fn of(lattice: &Lattice) -> Self {
        let columns = lattice.width.div_ceil(WIDTH);
        Self { columns, area: columns * lattice.height.div_ceil(HEIGHT) }
    }

    #[inline(always)]
    pub fn address(self, spot: Spot) -> Address {
        let (x, y) = (usize::from(spot.x), usize::from(spot.y));
        let flat = y / HEIGHT * self.columns + x / WIDTH;
        Address {
            tile: usize::from(spot.layer) * self.area + flat,
            flat,
            cell: (y % HEIGHT + 1) * STRIDE + x % WIDTH + 1,
            chunk: y % HEIGHT / 2 * 2 + x % WIDTH / (WIDTH / 2),
        }
    }

    /// The layer and the corner of a tile.
    pub fn locate(self, tile: usize) -> (usize, Corner) {
        let flat = tile % self.area;
        (tile / self.area, Corner { x: flat % self.columns * WIDTH, y: flat / self.columns * HEIGHT })
    }

    /// The tiles of the first layer that hold any node between two.
    #[inline]
    pub fn between(self, low: Spot, high: Spot) -> impl Iterator<Item = usize> {
        let columns = self.columns_of(low.x.into()..usize::from(high.x) + 1);
        let bands = self.bands_of(low.y.into(), high.y.into());
        bands.flat_map(move |band| columns.clone().map(move |column| band * self.columns + column))
    }

    #[inline(always)]
    fn columns_of(self, run: Range<usize>) -> Range<usize> {
        run.start.saturating_sub(1) / WIDTH..(run.end / WIDTH + 1).min(self.columns)
    }

    #[inline(always)]
    fn bands_of(self, first: usize, last: usize) -> impl Iterator<Item = usize> {
        (first / HEIGHT..(last + 1) / HEIGHT + 1).take_while(move |band| band * self.columns < self.area)
    }

    /// Visits each tile of the first layer that some rows in order may touch, with the rows that it holds.
    #[inline(always)]
    pub fn parts(self, rows: &[StepRow], mut visit: impl FnMut(usize, Corner, &[StepRow])) {
        let Some((first, last)) = rows.first().zip(rows.last()) else { return };
        for band in self.bands_of(first.y, last.y) {
            let held = Corner { x: 0, y: band * HEIGHT }.rows();
            let part = &rows[rows.partition_point(|row| row.y < held.start)
                ..rows.partition_point(|row| row.y < held.end)];
            let runs = part.iter().map(StepRow::hull).filter(|run| !run.is_empty());
            let Some(hull) = runs.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else { continue };
            for column in self.columns_of(hull) {
                visit(band * self.columns + column, Corner { x: column * WIDTH, y: band * HEIGHT }, part);
            }
        }
    }
}

/// Tiles that the first search to need one draws.
pub(super) struct Drawn<T>(Vec<OnceLock<Box<T>>>);

impl<T> Drawn<T> {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(|_| OnceLock::new()).collect())
    }

    #[inline(always)]
    pub fn get(&self, tile: usize, draw: impl FnOnce() -> Box<T>) -> &T {
        self.0[tile].get_or_init(draw)
    }

    /// The tile, if it has been drawn.
    #[inline(always)]
    pub fn get_mut(&mut self, tile: usize) -> Option<&mut T> {
        self.0[tile].get_mut().map(|tile| &mut **tile)
    }

    pub fn clear(&mut self) {
        self.0.fill_with(OnceLock::new);
    }
}

/// Tiles that are blank until they are written to.
pub(crate) struct Sparse<T> {
    tiles: Vec<Option<Box<T>>>,
    blank: Box<T>,
    written: Vec<usize>,
    spare: Vec<Box<T>>,
}

impl<T: Clone> Sparse<T> {
    pub fn new(count: usize, blank: T) -> Self {
        Self { tiles: vec![None; count], blank: Box::new(blank), written: Vec::new(), spare: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, tile: usize) -> &T {
        self.tiles[tile].as_ref().unwrap_or(&self.blank)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, tile: usize) -> &mut T {
        self.tiles[tile].get_or_insert_with(|| {
            self.written.push(tile);
            self.spare.pop().unwrap_or_else(|| self.blank.clone())
        })
    }

    /// Those that are not blank.
    pub fn written(&mut self) -> impl Iterator<Item = &mut T> {
        self.tiles.iter_mut().flatten().map(Box::as_mut)
    }

    /// Makes all blank again with `wipe`, and keeps their memory.
    pub fn clear(&mut self, wipe: impl Fn(&mut T)) {
        for mut tile in self.written.drain(..).filter_map(|tile| self.tiles[tile].take()) {
            wipe(&mut tile);
            self.spare.push(tile);
        }
    }
}
