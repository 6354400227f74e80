//! A task as clauses.
//!
//! Each step between two cells is a variable, and each cell has a signal's label in binary. A step
//! makes its cells' labels equal, and steps and strand ends meet at a cell in pairs, so the path
//! from one end of a strand can only stop at its other end. Closed loops may appear, and are ignored.

use batsat::Lit;
use blockroute_core::HashMap;
use smallvec::SmallVec;
use tiny_sort::stable::sort;

use super::sat::Sat;
use super::task::{End, Holder, Task, Want};
use crate::geometry::{Layers, Point, Rect};
use crate::validated::SiteKind;

/// What a formula asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Every net, with wire on every cell that can have some. This solves puzzles quickly.
    Fill,
    /// Every net.
    All,
    /// More nets than have a wire now.
    More,
}

/// One strand of each signal.
struct Overlay {
    /// For each cell and axis, the step forwards.
    steps: Vec<[Lit; 3]>,
    /// For each cell, the strands that start and that end there.
    ends: Vec<[SmallVec<[Lit; 1]>; 2]>,
    used: Vec<Lit>,
}

pub(super) struct Formula<'a> {
    pub sat: Sat<'a>,
    /// Whether each want gets its wire.
    pub granted: Vec<Lit>,
    /// Whether each cell has wire.
    pub used: Vec<Lit>,
    task: &'a Task,
    bits: usize,
    /// `bits` literals for each slot.
    labels: Vec<Lit>,
    /// Whether two wires go straight through each cell.
    crossed: Vec<Lit>,
    overlays: Vec<Overlay>,
    /// For each want and strand, the choice of its first cell.
    starts: Vec<Vec<Vec<Lit>>>,
}

fn bits_for(labels: usize) -> usize {
    labels.next_power_of_two().trailing_zeros() as usize
}

fn code(label: usize, bit: usize) -> bool {
    label >> bit & 1 == 1
}

impl Task {
    /// About how many clauses its formulas have.
    pub fn clauses(&self) -> u64 {
        let (axes, bits) = (2 + usize::from(self.lattice.layers > 1), bits_for(self.labels));
        let around = (self.lattice.reach as usize + 1).pow(2) - 1 + usize::from(self.has_crossings());
        let each = self.overlays() * (2 * axes * bits + 4 * axes * axes) + 2 * around * bits;
        self.places.iter().filter(|place| place.is_open).count() as u64 * each as u64
    }
}

impl<'a> Formula<'a> {
    pub fn new(task: &'a Task, goal: Goal, mut sat: Sat<'a>) -> Self {
        let granted =
            task.wants.iter().map(|_| if goal == Goal::More { sat.fresh() } else { sat.yes }).collect();
        let (used, labels, crossed, overlays, starts) = Default::default();
        let mut formula =
            Self { sat, granted, used, task, bits: bits_for(task.labels), labels, crossed, overlays, starts };
        formula.add_cells();
        (0..task.overlays()).for_each(|_| formula.add_overlay());
        formula.add_ends();
        (0..task.overlays()).for_each(|overlay| formula.pair_up(overlay));
        let used: Vec<Lit> = (0..task.places.len())
            .map(|cell| formula.sat.any(&formula.overlays.iter().map(|it| it.used[cell]).collect::<Vec<_>>()))
            .collect();
        formula.keep_clearance(&used);
        if !task.has_crossings() {
            (0..task.overlays()).for_each(|overlay| formula.forbid_detours(overlay, &used));
        }
        Self { used, ..formula }
    }

    fn bit(&self, cell: usize, axis: usize, bit: usize) -> Lit {
        let slot_bits = self.task.lattice.slot_bits;
        self.labels[(cell << slot_bits | axis & slot_bits as usize) * self.bits + bit]
    }

    /// Makes the labels of two slots, each a cell and an axis, equal where `condition` holds.
    fn equate(&mut self, condition: Lit, a: (usize, usize), b: (usize, usize)) {
        for bit in 0..self.bits {
            let (a, b) = (self.bit(a.0, a.1, bit), self.bit(b.0, b.1, bit));
            self.sat.add([!condition, a, !b]);
            self.sat.add([!condition, !a, b]);
        }
    }

    /// The literals that together give a cell a label.
    fn labelled(&self, cell: usize, axis: usize, label: usize) -> Vec<Lit> {
        (0..self.bits).map(|bit| self.bit(cell, axis, bit) ^ !code(label, bit)).collect()
    }

    fn add_cells(&mut self) {
        let task = self.task;
        for (cell, place) in task.places.iter().enumerate() {
            for holder in &place.holders[..1 << task.lattice.slot_bits] {
                for bit in 0..self.bits {
                    self.labels.push(match *holder {
                        Holder::Label(label) => self.sat.constant(code(label, bit)),
                        Holder::Nobody if place.is_open || task.lattice.reach > 0 => self.sat.fresh(),
                        _ => self.sat.yes,
                    });
                }
            }
            let is_held = place.holders.contains(&Holder::Stranger);
            let is_free = task.has_crossings() && place.is_open && !is_held;
            self.crossed.push(if is_free { self.sat.fresh() } else { self.sat.constant(is_held) });
            if is_free {
                self.equate(!self.crossed[cell], (cell, 0), (cell, 1));
            }
        }
    }

    fn add_overlay(&mut self) {
        let cells = self.task.places.len();
        let mut steps = vec![[!self.sat.yes; 3]; cells];
        for (cell, steps) in steps.iter_mut().enumerate() {
            for (axis, step) in steps.iter_mut().enumerate() {
                if let Some(next) = self.task.step(cell, axis, true) {
                    *step = self.sat.fresh();
                    self.equate(*step, (cell, axis), (next, axis));
                }
            }
        }
        self.overlays.push(Overlay { steps, ends: vec![Default::default(); cells], used: Vec::new() });
    }

    /// The step from a cell along an axis, with the cell that it leads to.
    fn step(&self, overlay: usize, cell: usize, axis: usize, forwards: bool) -> Option<(Lit, usize)> {
        let next = self.task.step(cell, axis, forwards)?;
        Some((self.overlays[overlay].steps[cell.min(next)][axis], next))
    }

    fn step_literal(&self, overlay: usize, cell: usize, axis: usize, forwards: bool) -> Lit {
        self.step(overlay, cell, axis, forwards).map_or(!self.sat.yes, |(step, _)| step)
    }

    fn add_ends(&mut self) {
        // All strands meet a port or block at the same cell, by label and site.
        let mut meetings: HashMap<(usize, u32), Vec<Lit>> = HashMap::default();
        for (want, granted) in self.task.wants.iter().zip(self.granted.clone()) {
            let (mut starts, mut at_blocks) = (Vec::new(), Vec::new());
            for strand in &want.strands {
                for (side, end) in strand.ends.iter().enumerate() {
                    let chosen = self.choose_end(want, granted, end);
                    for (&cell, &here) in end.cells.iter().zip(&chosen) {
                        self.overlays[strand.overlay].ends[cell][side].push(here);
                    }
                    if let Some((number, site)) = end.site.filter(|(_, site)| site.kind != SiteKind::Pin) {
                        let met = meetings.entry((want.label, number)).or_insert_with(|| {
                            let met: Vec<Lit> = chosen.iter().map(|_| self.sat.fresh()).collect();
                            self.sat.at_most_one(&met);
                            met
                        });
                        chosen.iter().zip(&*met).for_each(|(&here, &met)| self.sat.add([!here, met]));
                        at_blocks.extend(
                            end.cells.iter().zip(&chosen).map(|it| (site.block, *it.0, number, *it.1)),
                        );
                    } else {
                        self.sat.at_most_one(&chosen);
                    }
                    if side == 0 {
                        starts.push(chosen);
                    }
                }
            }
            self.starts.push(starts);
            // One net's different terminals on one block end on different cells.
            sort(&mut at_blocks);
            for rivals in at_blocks.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                for (at, a) in rivals.iter().enumerate() {
                    rivals[..at].iter().filter(|b| b.2 != a.2).for_each(|b| self.sat.add([!a.3, !b.3]));
                }
            }
        }
    }

    /// For each of an end's cells, whether the strand ends there.
    fn choose_end(&mut self, want: &Want, granted: Lit, end: &End) -> Vec<Lit> {
        let chosen: Vec<Lit> =
            end.cells.iter().map(|_| if end.cells.len() == 1 { granted } else { self.sat.fresh() }).collect();
        self.sat.add(chosen.iter().copied().chain([!granted]));
        for (&cell, &here) in end.cells.iter().zip(&chosen) {
            self.sat.add([!here, granted]);
            self.labelled(cell, 0, want.label).into_iter().for_each(|bit| self.sat.add([!here, bit]));
            let Some((lead, along)) = end.site.and_then(|(_, site)| self.task.lead(&site, cell)) else {
                continue;
            };
            for (cell, way) in lead.into_iter().flat_map(|cell| (0..6).map(move |way| (cell, way))) {
                for strand in want.strands.iter().filter(|_| way / 2 != along) {
                    let turn = self.step_literal(strand.overlay, cell, way / 2, way % 2 == 0);
                    let is_own = self.labelled(cell, way / 2, want.label);
                    self.sat.add(is_own.into_iter().chain([here, turn]).map(|literal| !literal));
                }
            }
        }
        chosen
    }

    /// Makes steps and ends meet in pairs.
    fn pair_up(&mut self, overlay: usize) {
        for cell in 0..self.task.places.len() {
            let ends = std::mem::take(&mut self.overlays[overlay].ends[cell]).map(|ends| self.sat.any(&ends));
            let steps: [Lit; 6] =
                std::array::from_fn(|way| self.step_literal(overlay, cell, way / 2, way % 2 == 0));
            let ways: SmallVec<[Lit; 8]> =
                steps.into_iter().chain(ends).filter(|&way| way != !self.sat.yes).collect();
            let crossed = self.crossed[cell];
            let used = self.sat.any(&ways);
            self.overlays[overlay].used.push(used);
            for (a, &first) in ways.iter().enumerate() {
                let others = ways[..a].iter().chain(&ways[a + 1..]).copied();
                self.sat.add(others.chain([!used]));
                for (b, &second) in ways[..a].iter().enumerate() {
                    ways[..b].iter().for_each(|&third| self.sat.add([crossed, !first, !second, !third]));
                }
            }
            (0..4).for_each(|way| self.sat.add([!crossed, !steps[way], steps[way ^ 1]]));
            steps[4..].iter().chain(&ends).for_each(|&way| self.sat.add([!crossed, !way]));
        }
    }

    /// A wire gives its label to the square that it claims.
    fn keep_clearance(&mut self, used: &[Lit]) {
        let lattice = self.task.lattice;
        for (cell, place) in self.task.places.iter().enumerate().filter(|(_, place)| place.is_open) {
            let corner = Rect::at(place.at);
            let square = Rect { x1: corner.x1 + lattice.reach, y1: corner.y1 + lattice.reach, ..corner };
            for claimed in square.points(Layers::only(place.at.z)).skip(1) {
                self.equate(used[cell], (cell, 0), (lattice.cell(claimed), 0));
            }
        }
    }

    /// Rules out shapes that any solution can be rid of: a turn back that one step cuts short, and
    /// a corner that could be folded forwards onto a free cell.
    fn forbid_detours(&mut self, overlay: usize, used: &[Lit]) {
        for cell in 0..self.task.places.len() {
            for (across, down, forwards) in [(0, 1, true), (0, 1, false), (0, 2, true), (1, 2, true)] {
                let square = || {
                    let (top, beside) = self.step(overlay, cell, across, forwards)?;
                    let (near, below) = self.step(overlay, cell, down, true)?;
                    let (far, opposite) = self.step(overlay, beside, down, true)?;
                    Some(([top, near, far, self.step(overlay, below, across, forwards)?.0], opposite))
                };
                let Some((sides, opposite)) = square() else { continue };
                for open in (0..4).filter(|_| forwards) {
                    self.sat.add((0..4).filter(|&side| side != open).map(|side| !sides[side]));
                }
                if self.task.lattice.reach == 0 && self.task.places[opposite].holders[0] == Holder::Nobody {
                    self.sat.add([!sides[0], !sides[1], used[opposite]]);
                }
            }
        }
    }

    /// After a yes: each want's strands as cells, or none where it is not granted.
    pub fn wires(&self) -> Vec<Vec<Vec<Point>>> {
        let wires = self.task.wants.iter().zip(&self.starts).map(|(want, starts)| {
            let strands = want.strands.iter().zip(starts).filter_map(|(strand, chosen)| {
                let start = chosen.iter().position(|&here| self.sat.holds(here))?;
                Some(self.follow(strand.overlay, strand.ends[0].cells[start]))
            });
            strands.collect()
        });
        wires.collect()
    }

    fn follow(&self, overlay: usize, start: usize) -> Vec<Point> {
        let next = |&(cell, entered): &(usize, Option<usize>)| {
            let goes_straight = self.sat.holds(self.crossed[cell]);
            let mut ways = (0..6)
                .filter(|&way| if goes_straight { entered == Some(way) } else { entered != Some(way ^ 1) });
            ways.find_map(|way| {
                let (step, next) = self.step(overlay, cell, way / 2, way % 2 == 0)?;
                self.sat.holds(step).then_some((next, Some(way)))
            })
        };
        std::iter::successors(Some((start, None)), next).map(|(cell, _)| self.task.places[cell].at).collect()
    }
}
