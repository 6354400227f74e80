//! A map's tiles: drawn when a search first needs them, kept in step with the copper, and dropped to save memory.
//!
//! A tile depends only on the board and the copper, so which tiles there are never shows in a result.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::copper::Piece;
use super::ledger::{Change, Ledger};
use super::tiles::{Corner, Drawn, Tiling};
use crate::geometry::{Lattice, Rect, StepRow};
use crate::items::{all_layers, layers_in};
use crate::validated::Design;

/// One size of track or via, as the things in its way fall on tiles.
pub(crate) trait Gauge {
    type Tile;
    /// Whether one layer of tiles serves all.
    const IS_FLAT: bool;

    /// Its greatest radius.
    fn radius(&self) -> f64;
    /// A tile with the fixed things in a box. `band` is the lattice with the tile's rows alone.
    fn draw(&self, design: &Design<'_>, band: &Lattice, place: Place) -> Box<Self::Tile>;
    /// Adds the rows of steps or nodes that a piece is too near to, in order. A row comes once for each time that it counts.
    fn trace(&self, design: &Design<'_>, lattice: &Lattice, piece: &Piece, rows: &mut Vec<StepRow>);
    /// Counts those in, with a `change` of 1, or out, with -1.
    fn count(tile: &mut Self::Tile, corner: Corner, rows: &[StepRow], change: i8);
    /// Brings the grades of a tile's blocks into line with its cells.
    fn refresh(tile: &mut Self::Tile);
    fn bytes(tile: &Self::Tile) -> usize;
}

/// A tile that is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub tile: usize,
    pub layer: usize,
    pub corner: Corner,
    /// Round all its nodes and steps.
    pub bounds: Rect,
}

pub(crate) struct Chart<'a, G: Gauge> {
    pub gauge: G,
    pub(super) design: &'a Design<'a>,
    pub(super) lattice: Lattice,
    pub(super) tiling: Tiling,
    tiles: Drawn<G::Tile>,
    /// How many of the ledger's changes the tiles hold.
    pub(super) counted: usize,
    bytes: AtomicUsize,
}

impl<'a, G: Gauge> Chart<'a, G> {
    pub(super) fn new(design: &'a Design<'a>, lattice: Lattice, gauge: G) -> Self {
        let tiling = Tiling::of(&lattice);
        let tiles = Drawn::new(tiling.area * if G::IS_FLAT { 1 } else { lattice.layers });
        Self { gauge, design, lattice, tiling, tiles, counted: 0, bytes: AtomicUsize::new(0) }
    }

    #[inline(always)]
    pub fn tile(&self, ledger: &Ledger<'_>, tile: usize) -> &G::Tile {
        self.tiles.get(tile, || self.draw(ledger, tile))
    }

    /// No piece further than this from a node counts against it.
    fn reach(&self) -> f64 {
        self.gauge.radius() + self.design.rules.reach
    }

    #[cold]
    fn draw(&self, ledger: &Ledger<'_>, tile: usize) -> Box<G::Tile> {
        let (layer, corner) = self.tiling.locate(tile);
        let (band, bounds) = (self.lattice.band(corner.rows()), corner.bounds(&self.lattice));
        let mut tile = self.gauge.draw(self.design, &band, Place { tile, layer, corner, bounds });
        let (layers, mut rows) = (if G::IS_FLAT { u32::MAX } else { 1 << layer }, Vec::new());
        for (piece, change) in ledger.before(self.counted, bounds.grown(self.reach()), layers) {
            rows.clear();
            self.gauge.trace(self.design, &band, &piece, &mut rows);
            G::count(&mut tile, corner, &rows, change);
        }
        G::refresh(&mut tile);
        self.bytes.fetch_add(G::bytes(&tile), Relaxed);
        tile
    }

    /// Counts the changes that take the tiles to the end of the ledger, which has so many. The deadline may cut
    /// that short, since every search ends then too.
    pub(super) fn catch_up(&mut self, changes: &[Change], count: usize) {
        self.counted = count;
        if self.bytes() == 0 {
            return;
        }
        let Self { lattice, tiling, design, .. } = *self;
        let reach = self.reach() + 2.0 * lattice.step;
        let (mut rows, mut touched) = (Vec::new(), Vec::new());
        for (piece, change) in changes.iter().take_while(|_| !design.deadline.is_due()) {
            let layers = if G::IS_FLAT { 1 } else { piece.layers & all_layers(design.rules.board) };
            let tiles_at = |flat: usize| layers_in(layers).map(move |layer| layer * tiling.area + flat);
            let Rect { low, high } = piece.segment.bounds().grown(piece.radius + reach);
            let mut near =
                tiling.between(lattice.nearest(low, 0), lattice.nearest(high, 0)).flat_map(tiles_at);
            if !near.any(|tile| self.tiles.get_mut(tile).is_some()) {
                continue;
            }
            rows.clear();
            self.gauge.trace(design, &lattice, piece, &mut rows);
            tiling.parts(&rows, |flat, corner, rows| {
                for number in tiles_at(flat) {
                    if let Some(tile) = self.tiles.get_mut(number) {
                        G::count(tile, corner, rows, *change);
                        touched.push(number);
                    }
                }
            });
        }
        touched.sort_unstable();
        touched.dedup();
        touched.into_iter().for_each(|tile| self.tiles.get_mut(tile).into_iter().for_each(G::refresh));
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(super) fn drop_tiles(&mut self) {
        if std::mem::take(self.bytes.get_mut()) > 0 {
            self.tiles.clear();
        }
    }
}
