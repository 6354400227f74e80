//! For one size of track: the steps that fixed things block, and how many new pieces are in the way of each.

use blockroute_core::HashMap;
use smallvec::SmallVec;

use super::blocks::{self, CLOSED, Grade, Grades};
use super::chart::{Chart, Gauge, Place};
use super::claims::{Claim, SHARED, Survey, claimed_by};
use super::copper::Piece;
use super::ledger::Ledger;
use super::tiles::{CELLS, Corner, HOLDERS};
use crate::geometry::{Lattice, Point, Segment, Spot, StepRow, below, block_steps};
use crate::items::layers_in;
use crate::tuning;
use crate::validated::Design;

/// The counts of a node's steps, with a change to some.
#[inline(always)]
pub(crate) fn added(counts: [u8; 4], ways: u32, change: i8) -> [u8; 4] {
    const LOW: u32 = u32::from_le_bytes([127; 4]);
    let (counts, changes) = (u32::from_le_bytes(counts), ways * u32::from(change as u8));
    // No byte carries into the next.
    (((counts & LOW) + (changes & LOW)) ^ (counts ^ changes) & !LOW).to_le_bytes()
}

#[inline(always)]
fn flagged(flags: [u8; 4], ways: u32, flag: u8) -> [u8; 4] {
    (u32::from_le_bytes(flags) | (ways * u32::from(flag))).to_le_bytes()
}

/// The node that stores the step between two neighbours, and the step's number there.
fn stored_step(a: Spot, b: Spot) -> (Spot, usize) {
    let (low, high) = if (a.y, a.x) < (b.y, b.x) { (a, b) } else { (b, a) };
    (low, if low.y == high.y { 0 } else { 2 + usize::from(low.x) - usize::from(high.x) })
}

/// The flags of a step. The first and the last are where a [`Grade`] has them.
const IN_MARGIN: u8 = 1;
/// Of a node's first step: passages start at the node.
const HAS_PASSAGES: u8 = 2;
/// Some fixed thing is too near.
const CLAIMED: u8 = 4;
/// It is claimed, and no passage runs along it.
const BARRED: u8 = CLOSED;

/// The four steps that a node stores.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Cell {
    /// The new pieces that the step would be too near to.
    pub counts: [u8; 4],
    flags: [u8; 4],
}

impl Cell {
    #[inline]
    pub fn is_in_margin(&self, step: usize) -> bool {
        self.flags[step] & IN_MARGIN != 0
    }

    #[inline]
    pub fn has_passages(&self) -> bool {
        self.flags[0] & HAS_PASSAGES != 0
    }

    /// The grade of each step for a net that adds its `own` to the counts.
    #[inline(always)]
    fn grades(self, own: [u8; 4]) -> [Grade; 4] {
        let [counts, own, flags] =
            [u32::from_le_bytes(self.counts), u32::from_le_bytes(own), u32::from_le_bytes(self.flags)];
        let each = |byte: u8| u32::from_le_bytes([byte; 4]);
        ((((counts & each(127)) + (own & each(127))) & each(CLOSED / 2 - 1)) << 1
            | flags & each(BARRED | IN_MARGIN))
        .to_le_bytes()
    }
}

pub(crate) struct TrackTile {
    pub cells: [Cell; CELLS],
    /// For each step that is claimed, the one net that may take it, since its own copper is all that is near.
    /// It is empty where no net may take any.
    owners: Vec<[u16; 4]>,
    pub grades: Grades<4>,
}

impl TrackTile {
    /// Whether fixed things let `owner` take a step that a cell stores.
    #[inline(always)]
    pub fn allows(&self, cell: usize, step: usize, owner: u16) -> bool {
        self.cells[cell].flags[step] & CLAIMED == 0
            || self.owners.get(cell).is_some_and(|it| it[step] == owner)
    }

    /// The grades of the edges of the block whose lowest cell is `first`, for an owner with some `own` counts.
    #[inline(always)]
    pub fn edges(&self, first: usize, owner: u16, own: &[[u8; 4]; CELLS]) -> [Grade; 4] {
        blocks::edges(
            first,
            #[inline(always)]
            |cell| {
                let mut grades = self.cells[cell].grades(own[cell]);
                if u32::from_le_bytes(grades) & u32::from_le_bytes([CLOSED; 4]) != 0
                    && let Some(owners) = self.owners.get(cell)
                {
                    for way in below(4) {
                        grades[way] &= if owners[way] == owner { !CLOSED } else { Grade::MAX };
                    }
                }
                grades
            },
        )
    }

    fn claim(&mut self, corner: Corner, row: &StepRow, claim: Claim) {
        let cells = corner.cells(row.y, row.hull());
        if cells.is_empty() {
            return;
        }
        self.grades.stale.add(cells);
        let flag = if let Claim::Owner(owner) = claim {
            if self.owners.is_empty() && owner != SHARED {
                let closed = |flag: u8| if flag & CLAIMED == 0 { 0 } else { SHARED };
                self.owners = self.cells.iter().map(|cell| cell.flags.map(closed)).collect();
            }
            if let Some(owners) = self.owners.first_chunk_mut() {
                corner.each(row, owners, |old, ways| {
                    for way in below(4) {
                        old[way] =
                            if ways >> (8 * way) & 1 != 0 { claimed_by(old[way], owner) } else { old[way] };
                    }
                });
            }
            CLAIMED | BARRED
        } else {
            IN_MARGIN
        };
        corner.each(row, &mut self.cells, |cell, ways| cell.flags = flagged(cell.flags, ways, flag));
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
}

/// What a passage changes in a cell.
#[derive(Clone, Copy)]
enum Mark {
    Start,
    /// It runs along this step, which plans may then take.
    Along(usize),
}

pub(crate) struct TrackGauge {
    pub rule_set: usize,
    /// On each layer.
    pub radii: Vec<f64>,
    /// Whether a piece counts several times against a step over its very copper.
    pub(super) weighs_crossings: bool,
    pub passages: Vec<Passage>,
    /// The passages from each node that has any.
    passages_from: HashMap<Spot, SmallVec<[u32; 4]>>,
    /// For each tile, the cells that passages change.
    marks: HashMap<usize, Vec<(usize, Mark)>>,
}

impl TrackGauge {
    pub fn new(rule_set: usize, radii: &[f64], weighs_crossings: bool) -> Self {
        let (passages, passages_from, marks) = Default::default();
        Self { rule_set, radii: radii.to_vec(), weighs_crossings, passages, passages_from, marks }
    }

    /// The passages that start at a node.
    pub fn passages_from(&self, spot: Spot) -> &[u32] {
        self.passages_from.get(&spot).map_or(&[], |passages| passages)
    }
}

impl Gauge for TrackGauge {
    type Tile = TrackTile;
    const IS_FLAT: bool = false;

    fn radius(&self) -> f64 {
        self.radii.iter().copied().fold(0.0, f64::max)
    }

    fn draw(&self, design: &Design<'_>, band: &Lattice, place: Place) -> Box<TrackTile> {
        const BLANK: Cell = Cell { counts: [0; 4], flags: [0; 4] };
        let mut tile =
            Box::new(TrackTile { cells: [BLANK; CELLS], owners: Vec::new(), grades: Grades::OPEN });
        let (layer, stop) = (place.layer, || design.deadline.is_due());
        let form = design.rules.track_form(&design.rules.rule_sets[self.rule_set], layer);
        let survey = Survey { design, band, place, form, radius: self.radii[layer], layers: 1 << layer };
        survey.shapes(|shape, reach, claim| {
            block_steps(band, shape, reach, &stop, |row| tile.claim(place.corner, row, claim));
        });
        survey.closed(|row| tile.claim(place.corner, row, Claim::Owner(SHARED)));
        for &(cell, mark) in self.marks.get(&place.tile).into_iter().flatten() {
            match mark {
                Mark::Start => tile.cells[cell].flags[0] |= HAS_PASSAGES,
                Mark::Along(step) => tile.cells[cell].flags[step] &= !BARRED,
            }
        }
        tile
    }

    #[inline]
    fn trace(&self, design: &Design<'_>, lattice: &Lattice, piece: &Piece, rows: &mut Vec<StepRow>) {
        let rules = design.rules;
        let reach_on = |layer: usize| {
            let form = rules.track_form(&rules.rule_sets[self.rule_set], layer);
            self.radii[layer] + piece.keep_for(rules, form).foreign.unwrap_or(0.0)
        };
        // One halo serves all layers of a via.
        let layers =
            rules.resolver.layer_groups.iter().filter_map(|group| layers_in(group & piece.layers).next());
        piece.halo(lattice, layers.map(reach_on).fold(0.0, f64::max)).steps(|row| rows.push(*row));
        if self.weighs_crossings {
            piece.halo(lattice, 0.0).steps(|row| rows.extend([*row; tuning::CROSSING_WEIGHT]));
            rows.sort_by_key(|row| row.y);
        }
    }

    #[inline]
    fn count(tile: &mut TrackTile, corner: Corner, rows: &[StepRow], change: i8) {
        for row in rows {
            corner.each(row, &mut tile.cells, |cell, ways| cell.counts = added(cell.counts, ways, change));
            tile.grades.stale.add(corner.cells(row.y, row.hull()));
        }
    }

    fn refresh(TrackTile { cells, grades, .. }: &mut TrackTile) {
        grades.refresh(|first| {
            blocks::edges(
                first,
                #[inline(always)]
                |cell| cells[cell].grades([0; 4]),
            )
        });
    }

    fn bytes(tile: &TrackTile) -> usize {
        size_of_val(tile) + size_of_val(&tile.owners[..])
    }
}

pub(crate) type TrackMap<'a> = Chart<'a, TrackGauge>;

impl TrackMap<'_> {
    fn mark(&mut self, spot: Spot, mark: Mark) {
        let (tiling, row) =
            (self.tiling, StepRow::whole(spot.y.into(), spot.x.into()..usize::from(spot.x) + 1));
        tiling.parts(&[row], |flat, corner, _| {
            let marks = self.gauge.marks.entry(usize::from(spot.layer) * tiling.area + flat).or_default();
            marks.extend(corner.cells(row.y, row.hull()).map(|cell| (cell, mark)));
        });
    }

    /// Takes in passages, each with the node at which it starts.
    pub(super) fn add_passages(&mut self, passages: Vec<(Spot, Passage)>) {
        for (from, passage) in passages {
            self.mark(from, Mark::Start);
            self.gauge.passages_from.entry(from).or_default().push(self.gauge.passages.len() as u32);
            self.gauge.passages.push(passage);
            self.bridge(&[passage]);
        }
    }

    /// Opens to plans the steps nearest to each passage that is wide enough for this map.
    pub(super) fn bridge(&mut self, passages: &[Passage]) {
        let lattice = self.lattice;
        self.drop_tiles();
        for passage in passages {
            let (layer, [first, .., last]) = (usize::from(passage.to.layer), passage.points);
            if passage.radius < self.gauge.radii[layer] || first.key() > last.key() {
                continue;
            }
            let mut from = lattice.nearest(first, layer);
            for line in passage.points.windows(2).map(|ends| Segment(ends[0], ends[1])) {
                let count = (1.1 * line.length() / lattice.step).ceil();
                for to in
                    (1..=count as u32).map(|bit| lattice.nearest(line.at(f64::from(bit) / count), layer))
                {
                    if to != from {
                        let (low, step) = stored_step(std::mem::replace(&mut from, to), to);
                        self.mark(low, Mark::Along(step));
                    }
                }
            }
        }
    }

    #[inline]
    pub fn cell(&self, ledger: &Ledger<'_>, spot: Spot) -> Cell {
        let address = self.tiling.address(spot);
        self.tile(ledger, address.tile).cells[address.cell]
    }

    /// Whether the step between two neighbours lies in a margin.
    pub fn is_in_margin(&self, ledger: &Ledger<'_>, a: Spot, b: Spot) -> bool {
        let (low, step) = stored_step(a, b);
        self.cell(ledger, low).is_in_margin(step)
    }

    /// Whether fixed things let `owner` take a step.
    #[inline]
    pub fn is_open(&self, ledger: &Ledger<'_>, spot: Spot, way: u8, owner: u16) -> bool {
        let (address, way) = (self.tiling.address(spot), usize::from(way & 7));
        self.tile(ledger, address.tile).allows(address.cell - HOLDERS[way], way & 3, owner)
    }
}
