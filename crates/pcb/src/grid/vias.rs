//! For one size of via: the nodes that fixed things block, and how many new pieces are in the way of each.

use super::blocks::{self, Grade, Grades, grade};
use super::chart::{Chart, Gauge, Place};
use super::claims::{Claim, SHARED, Survey, claimed_by};
use super::copper::Piece;
use super::ledger::Ledger;
use super::tiles::{CELLS, Corner};
use crate::geometry::{Lattice, Spot, StepRow, block_nodes};
use crate::tuning;
use crate::validated::{Design, Form};

#[derive(Clone, Copy)]
pub(crate) struct ViaCell {
    owner: u16,
    pub count: u8,
    pub is_in_margin: bool,
}

impl ViaCell {
    #[inline]
    pub fn is_blank(self) -> bool {
        self.owner | u16::from(self.count) == 0
    }

    /// Whether fixed things let an owner have a via there.
    #[inline(always)]
    pub fn allows(self, owner: u16) -> bool {
        (self.owner == 0) | (self.owner == owner)
    }
}

pub(crate) struct ViaTile {
    pub cells: [ViaCell; CELLS],
    pub grades: Grades<1>,
}

#[inline(always)]
fn best_place(cells: &[ViaCell; CELLS], first: usize, owner: u16, own: impl Fn(usize) -> u8) -> Grade {
    let mut best = Grade::MAX;
    for index in blocks::cells(first) {
        let cell = cells[index];
        let count = cell.count.wrapping_add(own(index)).min(tuning::MOST_VIA_CONFLICTS);
        best = best.min(grade(cell.allows(owner), count, cell.is_in_margin));
    }
    best
}

impl ViaTile {
    /// The grade of the block whose lowest cell is `first`, for an owner with some `own` counts.
    #[inline(always)]
    pub fn grade(&self, first: usize, owner: u16, own: impl Fn(usize) -> u8) -> Grade {
        best_place(&self.cells, first, owner, own)
    }

    fn claim(&mut self, corner: Corner, row: &StepRow, claim: Claim) {
        let cells = corner.cells(row.y, row.hull());
        self.grades.stale.add(cells.clone());
        for cell in &mut self.cells[cells] {
            match claim {
                Claim::Owner(owner) => cell.owner = claimed_by(cell.owner, owner),
                Claim::Margin => cell.is_in_margin = true,
            }
        }
    }
}

pub(crate) struct ViaGauge {
    pub form: Form,
    pub radius: f64,
}

impl Gauge for ViaGauge {
    type Tile = ViaTile;
    const IS_FLAT: bool = true;

    fn radius(&self) -> f64 {
        self.radius
    }

    fn draw(&self, design: &Design<'_>, band: &Lattice, place: Place) -> Box<ViaTile> {
        const BLANK: ViaCell = ViaCell { owner: 0, count: 0, is_in_margin: false };
        let mut tile = Box::new(ViaTile { cells: [BLANK; CELLS], grades: Grades::OPEN });
        let survey = Survey { design, band, place, form: self.form, radius: self.radius, layers: u32::MAX };
        survey.shapes(|shape, reach, claim| {
            block_nodes(band, shape, reach, &|| design.deadline.is_due(), |run| {
                if !run.is_empty() {
                    tile.claim(place.corner, &StepRow::of_nodes(band, run), claim);
                }
            });
        });
        survey.closed(|row| tile.claim(place.corner, row, Claim::Owner(SHARED)));
        tile
    }

    #[inline]
    fn trace(&self, design: &Design<'_>, lattice: &Lattice, piece: &Piece, rows: &mut Vec<StepRow>) {
        let reach = self.radius + piece.keep_for(design.rules, self.form).foreign.unwrap_or(0.0);
        piece.halo(lattice, reach).nodes(|y, run| rows.push(StepRow::whole(y, run)));
    }

    #[inline]
    fn count(tile: &mut ViaTile, corner: Corner, rows: &[StepRow], change: i8) {
        for cells in rows.iter().map(|row| corner.cells(row.y, row.hull())) {
            tile.grades.stale.add(cells.clone());
            tile.cells[cells].iter_mut().for_each(|cell| cell.count = cell.count.wrapping_add_signed(change));
        }
    }

    fn refresh(ViaTile { cells, grades }: &mut ViaTile) {
        grades.refresh(|first| [best_place(cells, first, 0, |_| 0)]);
    }

    fn bytes(tile: &ViaTile) -> usize {
        size_of_val(tile)
    }
}

/// A via passes through all layers, so one layer of nodes is enough.
pub(crate) type ViaMap<'a> = Chart<'a, ViaGauge>;

impl ViaMap<'_> {
    #[inline]
    pub fn cell(&self, ledger: &Ledger<'_>, spot: Spot) -> ViaCell {
        let address = self.tiling.address(spot);
        self.tile(ledger, address.flat).cells[address.cell]
    }
}
