//! A window as a puzzle: cells, and pairs of terminals to join by strands of wire.

use std::ops::Range;

use super::super::raster::{Grid, flag};
use super::super::{Member, Window, owner};
use crate::board::{Pad, PadKind, beside};
use crate::geometry::{Layers, Point, Rect};
use crate::problem::Side;

/// A signal with more strands than this keeps its wire, because each one multiplies the formula.
const MOST_STRANDS: usize = 12;

/// Who has a slot before the puzzle is solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Nobody,
    /// A pin or fixed wire of the signal with this label.
    Label(usize),
    /// A signal that takes no part.
    Stranger,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub at: Point,
    /// Whether a wire may be here at all.
    pub is_open: bool,
    /// Whether a step along x, along y or to another layer may start or end here.
    pub steps: [bool; 3],
    /// For a wire along x and along y.
    pub holders: [Holder; 2],
}

pub(super) struct End {
    /// The signal's pad, unless the strand ends where fixed wire goes on.
    pub pad: Option<(u32, Pad)>,
    pub cells: Vec<usize>,
}

/// A path from a link's first terminal to one of its others.
pub(super) struct Strand {
    /// Strands of one signal may overlap, so each is drawn in a plane of its own.
    pub plane: usize,
    pub ends: [End; 2],
}

/// A link that may get a new wire.
pub(super) struct Want {
    pub member: usize,
    pub link: usize,
    pub net: u32,
    pub rank: usize,
    pub label: usize,
    pub is_routed: bool,
    /// For a wire that only passes through: the cells that are to be replaced.
    pub stretch: Option<Range<usize>>,
    pub strands: Vec<Strand>,
}

pub(crate) struct Task {
    pub(super) grid: Grid,
    pub(super) places: Vec<Place>,
    pub(super) wants: Vec<Want>,
    pub(super) labels: usize,
    pub(super) lead_out: u32,
    /// Whether every legal routing of the board is a solution, so that having none proves something.
    pub is_whole: bool,
}

impl Task {
    pub(super) fn has_crossings(&self) -> bool {
        self.grid.slot_bits > 0
    }

    pub(super) fn planes(&self) -> usize {
        self.wants.iter().flat_map(|want| &want.strands).map(|strand| strand.plane + 1).max().unwrap_or(0)
    }

    pub(super) fn stride(&self, axis: usize) -> usize {
        [self.grid.layers, self.grid.row, 1][axis]
    }

    /// The cell that a step along an axis, forwards or back, leads to.
    pub(super) fn step(&self, cell: usize, axis: usize, forwards: bool) -> Option<usize> {
        let stride = self.stride(axis);
        let next = if forwards { cell + stride } else { cell.checked_sub(stride)? };
        let (here, there) = (&self.places[cell], self.places.get(next)?);
        let is_next = here.at.cell()[axis].abs_diff(there.at.cell()[axis]) == 1
            && (0..3).all(|other| other == axis || here.at.cell()[other] == there.at.cell()[other]);
        (is_next && here.steps[axis] && there.steps[axis]).then_some(next)
    }

    /// The cells in front of a port, met at `cell`, and the axis that its wire must keep to in them.
    pub(super) fn lead(&self, pad: &Pad, cell: usize) -> Option<(Vec<usize>, usize)> {
        let (PadKind::Port(side), Some(beyond)) = (pad.kind, self.lead_out.checked_sub(1)) else {
            return None;
        };
        let lead = pad.area.union(beside(pad.area, side, beyond)).clip(self.grid.extent);
        let cells = lead.points(Layers::only(self.places[cell].at.z)).map(|at| self.grid.cell(at));
        Some((cells.collect(), usize::from(matches!(side, Side::North | Side::South))))
    }

    /// Whether the strand's ends are connected at all. The solver is very slow to see that they are not.
    fn connects(&self, label: usize, strand: &Strand) -> bool {
        let is_foreign = |holder: &Holder| ![Holder::Nobody, Holder::Label(label)].contains(holder);
        let mut is_done: Vec<bool> =
            self.places.iter().map(|place| place.holders.iter().all(is_foreign)).collect();
        let mut stack = strand.ends[0].cells.clone();
        while let Some(cell) = stack.pop() {
            if !std::mem::replace(&mut is_done[cell], true) {
                if strand.ends[1].cells.contains(&cell) {
                    return true;
                }
                stack.extend((0..6).filter_map(|way| self.step(cell, way / 2, way % 2 == 0)));
            }
        }
        false
    }

    /// Whether some link that has no wire might get one.
    pub fn has_prospects(&self) -> bool {
        self.wants.iter().any(|want| !want.is_routed)
    }

    /// The nets that take part.
    pub fn nets(&self) -> Vec<u32> {
        self.wants.iter().map(|want| want.net).collect()
    }
}

fn is_movable(member: &Member<'_>) -> bool {
    let links = &member.signal.links;
    !member.track.kept
        && links.iter().all(|link| link.guide.is_none())
        && links.iter().map(|link| link.pads.len() - 1).sum::<usize>() <= MOST_STRANDS
}

impl Window<'_> {
    /// Lifts the wires that may move, and poses the puzzle of laying them and the missing ones.
    /// The window must not be protective.
    pub fn pose(&mut self) -> Task {
        let (mut wants, mut holders) = (Vec::new(), vec![Holder::Stranger; self.members.len() + 1]);
        holders[0] = Holder::Nobody;
        let mut labels = 0;
        for member in 0..self.members.len() {
            let more = match &self.members[member] {
                it if !is_movable(it) => Vec::new(),
                it if it.inside => self.lift_whole(member, labels),
                _ => self.lift_stretch(member, labels).into_iter().collect(),
            };
            if !more.is_empty() {
                holders[member + 1] = Holder::Label(labels);
                labels += 1;
                wants.extend(more);
            }
        }
        let grid = self.raster.grid;
        let is_whole = self.area == self.board.area && labels == self.board.signals.len();
        let mut task = Task {
            grid,
            places: grid.extent.points(self.board.layers).map(|at| self.place_at(at, &holders)).collect(),
            wants: Vec::new(),
            labels,
            lead_out: self.board.rules.lead_out,
            is_whole: is_whole && self.board.rules.lead_out == 0,
        };
        for end in wants.iter_mut().flat_map(|want| &mut want.strands).flat_map(|strand| &mut strand.ends) {
            end.cells.retain(|&cell| task.places[cell].is_open);
        }
        wants.retain(|want| want.is_routed || want.strands.iter().all(|it| task.connects(want.label, it)));
        task.wants = wants;
        task
    }

    fn place_at(&self, at: Point, holders: &[Holder]) -> Place {
        let (grid, slots) = (self.raster.grid, &self.raster.slots);
        let holder = |slot: usize| holders[slots[slot].owner as usize];
        let held = [grid.slots(at).start, grid.slots(at).end - 1].map(holder);
        let mut is_open =
            self.area.holds(at) && held != [Holder::Stranger; 2] && self.raster.is_open(at, &[]);
        if is_open && grid.clearance > 0 {
            grid.claims(&[at], |slot, _| is_open &= holder(slot) != Holder::Stranger);
        }
        let along = |axis: usize| {
            is_open && held[axis] != Holder::Stranger && self.raster.at(at).flags & flag::BAR_X << axis == 0
        };
        Place { at, is_open, steps: [along(0), along(1), is_open], holders: held }
    }

    fn lift_whole(&mut self, member: usize, label: usize) -> Vec<Want> {
        let Member { signal, track, .. } = &self.members[member];
        let (signal, routed, shelved) = (*signal, track.wiring.routed(signal), track.shelved.clone());
        self.rip(member);
        let end = |number: u32| {
            let pad = signal.pads[number as usize];
            let cells =
                pad.strips().into_iter().flat_map(|(strip, _)| strip.clip(self.area).points(pad.layers));
            End { pad: Some((number, pad)), cells: cells.map(|at| self.raster.grid.cell(at)).collect() }
        };
        let mut planes = 0..;
        let links = signal.links.iter().enumerate().filter(|&(link, _)| !shelved.contains(&(link as u32)));
        let wants = links.map(|(link, it)| {
            let strands = (it.pads[1..].iter().zip(&mut planes))
                .map(|(&pad, plane)| Strand { plane, ends: [end(it.pads[0]), end(pad)] })
                .collect();
            let (net, rank, is_routed) = (it.net, it.rank as usize, routed[link]);
            Want { member, link, net, rank, label, is_routed, stretch: None, strands }
        });
        wants.collect()
    }

    /// Frees the longest stretch in the window of a plain wire that reaches out of it.
    fn lift_stretch(&mut self, member: usize, label: usize) -> Option<Want> {
        let Member { signal, track, .. } = &self.members[member];
        let ([link], [branch], 0) =
            (&signal.links[..], &track.wiring.branches[..], self.board.rules.lead_out)
        else {
            return None;
        };
        let (cells, area): (_, Rect) = (branch.cells.clone(), self.area);
        let mut start = 0;
        let runs = cells.chunk_by(|a, b| area.holds(*a) == area.holds(*b)).map(|run| {
            start += run.len();
            start - run.len()..start
        });
        let mut stretch = runs.filter(|run| area.holds(cells[run.start])).max_by_key(Range::len)?;
        // A strand cannot end on a crossing.
        let grid = self.raster.grid;
        let is_crossed = |at: usize| {
            let slots = &self.raster.slots[grid.slots(cells[at])];
            slots.iter().any(|slot| slot.owner != 0 && slot.owner != owner(member))
        };
        stretch.start = stretch.clone().find(|&at| !is_crossed(at))?;
        stretch.end = stretch.clone().rfind(|&at| !is_crossed(at))? + 1;
        if stretch.len() < 3 {
            return None;
        }
        let end = |at: usize| End { pad: None, cells: vec![grid.cell(cells[at])] };
        let strands = vec![Strand { plane: 0, ends: [end(stretch.start), end(stretch.end - 1)] }];
        self.raster.lift(&cells, owner(member));
        for kept in [&cells[..=stretch.start], &cells[stretch.end - 1..]] {
            self.raster.lay(kept, owner(member), 0);
        }
        let (net, rank) = (link.net, link.rank as usize);
        Some(Want { member, link: 0, net, rank, label, is_routed: true, stretch: Some(stretch), strands })
    }
}
