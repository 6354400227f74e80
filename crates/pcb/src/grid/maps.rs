//! For one size of track or via: where fixed things block it, and how many new pieces are in its way.

use blockroute_core::HashMap;
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::blocks::{self, Blocks, CLOSED, Grade, Grades, grade};
use super::copper::Piece;
use super::places::Closures;
use crate::geometry::{Halo, Lattice, Point, Segment, Spot, below, block_nodes, block_steps};
use crate::items::{NO_NET, layers_in};
use crate::tuning;
use crate::validated::{Design, Form, Keep, Rules};

/// The owner of what is closed to every net.
pub(crate) const SHARED: u16 = u16::MAX;

/// A net as an owner; 0 is none.
pub(crate) fn owner_of(net: u32) -> u16 {
    if net == NO_NET { SHARED } else { net as u16 + 1 }
}

#[inline(always)]
fn claimed_by(owner: u16, by: u16) -> u16 {
    if (owner == 0) | (owner == by) { by } else { SHARED }
}

/// The counts of a node's steps, with a change to some.
#[inline(always)]
pub(crate) fn added(counts: [u8; 4], ways: u32, change: i8) -> [u8; 4] {
    u32::from_le_bytes(counts).wrapping_add(ways.wrapping_mul(change as u32)).to_le_bytes()
}

#[inline(always)]
fn flagged(flags: [u8; 4], ways: u32, flag: u8) -> [u8; 4] {
    (u32::from_le_bytes(flags) | (ways * u32::from(flag))).to_le_bytes()
}

/// Writes to each page of a small map. One that is read first costs two faults, which is much of a short run.
fn back<T: Zeroable>(cells: &mut [T]) {
    if cells.len() <= tuning::SMALL_LAYER {
        cells.chunks_mut(4096 / size_of::<T>()).for_each(|page| page[0] = std::hint::black_box(T::zeroed()));
    }
}

/// The node that stores the step between two neighbours, and the step's number there.
fn stored_step(a: Spot, b: Spot) -> (Spot, usize) {
    let (low, high) = if (a.y, a.x) < (b.y, b.x) { (a, b) } else { (b, a) };
    (low, if low.y == high.y { 0 } else { 2 + usize::from(low.x) - usize::from(high.x) })
}

/// The distances at which an item claims nodes, each with their owner.
fn claims(Keep { foreign, own }: Keep, net: u32) -> impl Iterator<Item = (f64, u16)> {
    [(foreign, owner_of(net)), (own.filter(|_| net != NO_NET), SHARED)]
        .into_iter()
        .filter_map(|(distance, owner)| Some((distance?, owner)))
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
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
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

    /// The grade of each step for a net with some `own` pieces among those counted.
    #[inline(always)]
    fn grades(self, own: [u8; 4]) -> [Grade; 4] {
        let [counts, own, flags] =
            [u32::from_le_bytes(self.counts), u32::from_le_bytes(own), u32::from_le_bytes(self.flags)];
        let each = |byte: u8| u32::from_le_bytes([byte; 4]);
        ((counts.wrapping_sub(own) & each(CLOSED / 2 - 1)) << 1 | flags & each(BARRED | IN_MARGIN))
            .to_le_bytes()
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

pub(crate) struct TrackMap {
    pub rule_set: usize,
    /// On each layer.
    pub radii: Vec<f64>,
    pub cells: Vec<Cell>,
    /// For each step that is claimed, the one net that may take it, since its own copper is all that is near.
    owners: Vec<[u16; 4]>,
    pub passages: Vec<Passage>,
    /// The passages from each node that has any.
    passages_from: HashMap<u32, SmallVec<[u32; 4]>>,
    pub grades: Grades<4>,
}

impl TrackMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, rule_set: usize, radii: &[f64]) -> Self {
        let (mut cells, mut owners) =
            (bytemuck::zeroed_vec(lattice.size()), bytemuck::zeroed_vec(lattice.size()));
        let stop = || design.deadline.monitor.poll();
        let claim_layer = |(layer, (cells, owners)): (usize, (&mut [Cell], &mut [[u16; 4]]))| {
            back(cells);
            let mut touched = Vec::new();
            let (form, radius) =
                (design.rules.track_form(&design.rules.rule_sets[rule_set], layer), radii[layer]);
            let closures = Closures::new(design.rules, lattice, form, radius, 1 << layer);
            for (node, _) in closures.outside.iter().enumerate().filter(|it| *it.1) {
                (cells[node].flags, owners[node]) = ([CLAIMED | BARRED; 4], [SHARED; 4]);
            }
            touched.extend(
                (!closures.outside.is_empty())
                    .then(|| (0..lattice.height).map(|y| (y, 0..lattice.width)))
                    .into_iter()
                    .flatten(),
            );
            let items = design.items.iter().filter(|item| item.layers >> layer & 1 != 0);
            let claimed = items
                .flat_map(|item| claims(design.keep(form, item), item.owner).map(|it| (&item.shape, it)));
            let closed = closures.shapes.iter().map(|shape| (shape, (0.0, SHARED)));
            for (shape, (distance, owner)) in claimed.chain(closed).take_while(|_| !stop()) {
                block_steps(lattice, shape, radius + distance + tuning::ROUNDING, &stop, |row| {
                    let owners = &mut owners[row.y * lattice.width..];
                    row.each(&mut cells[row.y * lattice.width..], |x, cell, ways| {
                        // A page that is written before it is read costs one fault, not two.
                        let old = if cell.flags == [0; 4] { [0; 4] } else { owners[x] };
                        let mut new = old;
                        for way in below(4) {
                            new[way] = if ways >> (8 * way) & 1 != 0 {
                                claimed_by(old[way], owner)
                            } else {
                                old[way]
                            };
                        }
                        (owners[x], cell.flags) = (new, flagged(cell.flags, ways, CLAIMED | BARRED));
                    });
                    touched.push((row.y, row.hull()));
                });
            }
            for margin in
                design.margins.list.iter().filter(|it| it.layers >> layer & 1 != 0).take_while(|_| !stop())
            {
                block_steps(lattice, &margin.shape, radius + margin.width + tuning::ROUNDING, &stop, |row| {
                    row.each(&mut cells[row.y * lattice.width..], |_, cell, ways| {
                        cell.flags = flagged(cell.flags, ways, IN_MARGIN);
                    });
                    touched.push((row.y, row.hull()));
                });
            }
            touched
        };
        let layers = cells.par_chunks_mut(lattice.area()).zip(owners.par_chunks_mut(lattice.area()));
        let touched: Vec<_> = layers.enumerate().map(claim_layer).collect();
        let mut grades = Grades::new(Blocks::of(lattice), lattice.layers);
        for (layer, runs) in touched.into_iter().enumerate() {
            runs.into_iter().for_each(|(y, run)| grades.touch(layer, y, run));
        }
        Self {
            rule_set,
            radii: radii.to_vec(),
            cells,
            owners,
            passages: Vec::new(),
            passages_from: HashMap::default(),
            grades,
        }
    }

    pub(super) fn add_passage(&mut self, lattice: &Lattice, from: Spot, passage: Passage) {
        self.cells[lattice.index(from)].flags[0] |= HAS_PASSAGES;
        self.passages_from.entry(lattice.index(from) as u32).or_default().push(self.passages.len() as u32);
        self.passages.push(passage);
        self.bridge(lattice, &[passage]);
    }

    /// The passages that start at a node.
    #[inline(always)]
    pub fn passages_from(&self, node: usize) -> &[u32] {
        if self.cells[node].flags[0] & HAS_PASSAGES == 0 { &[] } else { &self.passages_from[&(node as u32)] }
    }

    /// Opens to plans the steps nearest to each passage that is wide enough for this map.
    pub(super) fn bridge(&mut self, lattice: &Lattice, passages: &[Passage]) {
        for passage in passages {
            let (layer, [first, .., last]) = (usize::from(passage.to.layer), passage.points);
            if passage.radius < self.radii[layer] || first.key() > last.key() {
                continue;
            }
            let mut from = lattice.nearest(first, layer);
            for line in passage.points.windows(2).map(|ends| Segment(ends[0], ends[1])) {
                let count = (1.1 * line.length() / lattice.step).ceil();
                for to in
                    (1..=count as u32).map(|bit| lattice.nearest(line.at(f64::from(bit) / count), layer))
                {
                    if to != from {
                        let (low, way) = stored_step(std::mem::replace(&mut from, to), to);
                        self.cells[lattice.index(low)].flags[way] &= !BARRED;
                        self.grades.touch(layer, low.y.into(), low.x.into()..usize::from(low.x) + 1);
                    }
                }
            }
        }
    }

    /// The grades of the edges of the block whose lowest node is `first`, for an owner with some `own` counts.
    #[inline(always)]
    pub fn edges(
        &self,
        lattice: &Lattice,
        first: usize,
        owner: u16,
        own: impl Fn(usize) -> [u8; 4],
    ) -> [Grade; 4] {
        blocks::edges(
            first,
            lattice.width,
            #[inline(always)]
            |node| {
                let mut grades = self.cells[node].grades(own(node));
                if u32::from_le_bytes(grades) & u32::from_le_bytes([CLOSED; 4]) != 0 {
                    for way in below(4) {
                        grades[way] &= if self.owners[node][way] == owner { !CLOSED } else { Grade::MAX };
                    }
                }
                grades
            },
        )
    }

    pub(super) fn refresh(&mut self, lattice: &Lattice) {
        let cells = &self.cells;
        self.grades.refresh(lattice, |first| {
            blocks::edges(
                first,
                lattice.width,
                #[inline(always)]
                |node| cells[node].grades([0; 4]),
            )
        });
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
        self.halo(rules, lattice, piece).steps(|row| {
            for layer in layers_in(layers) {
                row.each(
                    &mut self.cells[layer * lattice.area() + row.y * lattice.width..],
                    |_, cell, ways| {
                        cell.counts = added(cell.counts, ways, change);
                    },
                );
                self.grades.touch(layer, row.y, row.hull());
            }
        });
    }

    /// Whether the step between two neighbours lies in a margin.
    pub fn is_in_margin(&self, lattice: &Lattice, a: Spot, b: Spot) -> bool {
        let (low, step) = stored_step(a, b);
        self.cells[lattice.index(low)].is_in_margin(step)
    }

    /// Whether fixed things let `owner` take a step.
    #[inline]
    pub fn is_open(&self, lattice: &Lattice, spot: Spot, way: u8, owner: u16) -> bool {
        let way = usize::from(way & 7);
        let offset = if way < 4 { 0 } else { lattice.offset(way) };
        self.allows(lattice.index(spot).wrapping_add_signed(offset), way & 3, owner)
    }

    /// The same for a step that a node stores.
    #[inline(always)]
    pub fn allows(&self, node: usize, step: usize, owner: u16) -> bool {
        self.cells[node].flags[step] & CLAIMED == 0 || self.owners[node][step] == owner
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

#[inline(always)]
fn best_place(
    (cells, is_in_margin): (&[ViaCell], &[bool]),
    nodes: [usize; 4],
    owner: u16,
    own: impl Fn(usize) -> u16,
) -> Grade {
    let mut best = Grade::MAX;
    for node in nodes {
        let (cell, most) = (cells[node], tuning::MOST_VIA_CONFLICTS);
        let count = cell.count.saturating_sub(own(node)).min(most) as u8;
        best = best.min(grade((cell.owner == 0) | (cell.owner == owner), count, is_in_margin[node]));
    }
    best
}

/// A via passes through all layers, so one layer of nodes is enough.
pub(crate) struct ViaMap {
    pub form: Form,
    pub radius: f64,
    pub cells: Vec<ViaCell>,
    pub is_in_margin: Vec<bool>,
    pub grades: Grades<1>,
}

impl ViaMap {
    pub fn new(design: &Design<'_>, lattice: &Lattice, form: Form, radius: f64) -> Self {
        let mut cells: Vec<ViaCell> = bytemuck::zeroed_vec(lattice.area());
        back(&mut cells);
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
                cells[run].iter_mut().for_each(|cell| cell.owner = claimed_by(cell.owner, owner));
            });
        }
        for margin in design.margins.list.iter().take_while(|_| !stop()) {
            block_nodes(lattice, &margin.shape, radius + margin.width + tuning::ROUNDING, &stop, |run| {
                is_in_margin[run].fill(true)
            });
        }
        let mut grades = Grades::new(Blocks::of(lattice), 1);
        (0..lattice.height).step_by(2).for_each(|y| grades.touch(0, y, 0..lattice.width));
        Self { form, radius, cells, is_in_margin, grades }
    }

    /// The grade of the block whose lowest node is `first`, for an owner with some `own` counts.
    #[inline(always)]
    pub fn grade(&self, lattice: &Lattice, first: usize, owner: u16, own: impl Fn(usize) -> u16) -> Grade {
        best_place((&self.cells, &self.is_in_margin), blocks::nodes(first, lattice.width), owner, own)
    }

    pub(super) fn refresh(&mut self, lattice: &Lattice) {
        let map = (&self.cells[..], &self.is_in_margin[..]);
        self.grades
            .refresh(lattice, |first| [best_place(map, blocks::nodes(first, lattice.width), 0, |_| 0)]);
    }

    pub fn halo<'a>(&self, rules: &Rules<'_>, lattice: &'a Lattice, piece: &Piece) -> Halo<'a> {
        let reach = self.radius
            + piece.radius
            + piece.keep_for(rules, self.form).foreign.unwrap_or(0.0)
            + tuning::ROUNDING;
        Halo::new(lattice, &[piece.segment.0, piece.segment.1][..2 - piece.kind as usize], reach)
    }

    pub fn count(&mut self, rules: &Rules<'_>, lattice: &Lattice, piece: &Piece, change: i8) {
        self.halo(rules, lattice, piece).nodes(|y, run| {
            self.cells[y * lattice.width..][run.clone()]
                .iter_mut()
                .for_each(|cell| cell.count = cell.count.wrapping_add_signed(change.into()));
            self.grades.touch(0, y, run);
        });
    }

    pub fn is_open(&self, lattice: &Lattice, spot: Spot, owner: u16) -> bool {
        let found = self.cells[lattice.flat_index(spot)].owner;
        found == 0 || found == owner
    }
}
