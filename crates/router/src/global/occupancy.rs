//! Where a planned wire may lie. It errs on the safe side, and leaves the rest to the windows.

use super::bitmap::{Bitmap, bits_between, words_between};
use crate::board::{Board, ShapeKind, Site, SiteKind};
use crate::geometry::{Point, Rect, oriented};
use crate::rules::RuleSet;
use crate::wire::{Wire, runs};

/// A straight line of cells.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub layer: u8,
    pub axis: usize,
    /// Its place on the other axis.
    pub lane: i32,
    /// Its ends, in either order.
    pub ends: [i32; 2],
}

impl Line {
    fn at(cell: Point) -> Self {
        Self { layer: cell.z, axis: 0, lane: cell.y.into(), ends: [cell.x.into(); 2] }
    }

    /// Each word's number, and the line's bits in it.
    fn words(self) -> impl Iterator<Item = (i32, u64)> {
        let (from, to) = (self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]));
        words_between(from, to).map(move |word| (word, bits_between(word, from, to)))
    }
}

fn lines_of(cells: &[Point]) -> impl Iterator<Item = Line> {
    runs(cells).flat_map(|run| {
        let [from, to] = [run[0], run[run.len() - 1]].map(Point::cell);
        let axis = usize::from(from[0] == to[0]);
        let layers = from[2].min(to[2]) as u8..=from[2].max(to[2]) as u8;
        layers.map(move |layer| Line { layer, axis, lane: from[1 - axis], ends: [from[axis], to[axis]] })
    })
}

pub(super) struct Occupancy {
    reach: i32,
    /// With fences, regions and the blocks' margins.
    solids: Bitmap,
    /// What wires and pins claim.
    claims: Bitmap,
    /// What ports would claim. They may overlap anything, so they are taken down apart from the rest.
    ports: Bitmap,
}

impl Occupancy {
    pub fn new(board: &Board, rules: &RuleSet, wires: &[Wire]) -> Self {
        let [solids, claims, ports] = [(); 3].map(|()| Bitmap::new(board));
        let mut occupancy = Self { reach: rules.footprint.reach as i32, solids, claims, ports };
        for shape in board.shapes.meeting(board.area) {
            let area = shape.area.grown(if shape.kind == ShapeKind::Block { rules.margin } else { 0 });
            shape.layers.iter().for_each(|layer| occupancy.solids.fill(area, layer, true));
        }
        for (signal, wire) in board.signals.iter().zip(wires) {
            signal.sites.iter().for_each(|site| occupancy.set_site(site, true));
            wire.wiring.branches.iter().for_each(|branch| occupancy.claim(&branch.cells));
        }
        occupancy
    }

    fn squares(&self, cells: Rect) -> Rect {
        Rect { x1: cells.x1 + self.reach, y1: cells.y1 + self.reach, ..cells }
    }

    /// Puts a pin or port up, or takes it down for its own signal's sake.
    pub fn set_site(&mut self, site: &Site, is_up: bool) {
        let squares = self.squares(site.area);
        let bitmap = match site.kind {
            SiteKind::Pin => &mut self.claims,
            SiteKind::Port(_) => &mut self.ports,
            SiteKind::Beside(_) => return,
        };
        site.layers.iter().for_each(|layer| bitmap.fill(squares, layer, is_up));
    }

    pub fn claim(&mut self, cells: &[Point]) {
        for line in lines_of(cells) {
            let [from, to] = line
                .ends
                .map(|end| oriented(line.axis, end, line.lane))
                .map(|[x, y]| Rect::sized(x, y, 1, 1));
            self.claims.fill(self.squares(from.union(to)), line.layer, true);
        }
    }

    /// The numbers of a path's cells at which a wire cannot be.
    pub fn closed_cells(&self, cells: &[Point]) -> Vec<usize> {
        let (mut closed, mut start) = (Vec::new(), 0);
        for run in runs(cells) {
            if !lines_of(run).all(|line| self.is_free(line)) {
                closed.extend((start..start + run.len()).filter(|&at| !self.is_free(Line::at(cells[at]))));
            }
            start += run.len() - 1;
        }
        closed
    }

    /// The cells of one word of a line at which a wire cannot be.
    #[inline]
    fn closed(&self, Line { layer, axis, lane, .. }: Line, word: i32) -> u64 {
        let read = |bitmap: &Bitmap, lane: i32, word: i32| {
            if bitmap.is_blank { 0 } else { bitmap.word(layer, axis, lane, word) }
        };
        let taken = |word: i32| {
            (lane..lane + self.reach + 1)
                .fold(0, |bits, lane| bits | read(&self.claims, lane, word) | read(&self.ports, lane, word))
        };
        let near =
            u128::from(taken(word)) | if self.reach > 0 { u128::from(taken(word + 1)) << 64 } else { 0 };
        (0..self.reach + 1).fold(read(&self.solids, lane, word), |bits, by| bits | (near >> by) as u64)
    }

    /// How many things are in a line's way, and how many of its cells they take.
    pub fn hits(&self, line: Line) -> [u32; 2] {
        line.words().fold([0; 2], |[things, cells], (word, own)| {
            let bits = self.closed(line, word) & own;
            [things + (bits & !(bits << 1)).count_ones(), cells + bits.count_ones()]
        })
    }

    pub fn is_free(&self, line: Line) -> bool {
        line.words().all(|(word, own)| self.closed(line, word) & own == 0)
    }

    pub fn has_solids(&self) -> bool {
        !self.solids.is_blank
    }

    pub fn meets_solid(&self, line: Line) -> bool {
        line.words().any(|(word, own)| self.solids.word(line.layer, line.axis, line.lane, word) & own != 0)
    }
}
