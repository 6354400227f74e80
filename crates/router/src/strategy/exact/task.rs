//! A window as a puzzle: cells, and pairs of terminals to join by strands of wire.

use std::ops::Range;

use crate::geometry::{Layers, Point, Rect};
use crate::rules::{Lattice, RuleSet};
use crate::tuning::exact::MOST_STRANDS;
use crate::validated::Site;
use crate::window::{Member, Window, flag, owner};
use crate::wire::Excuse;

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
    /// The signal's site, unless the strand ends where fixed wire goes on.
    pub site: Option<(u32, Site)>,
    pub cells: Vec<usize>,
}

/// A path from a net's first terminal to one of its others.
pub(super) struct Strand {
    /// Strands of one signal may overlap, so each is drawn in an overlay of its own.
    pub overlay: usize,
    pub ends: [End; 2],
}

/// A net that may get a new wire.
pub(super) struct Want {
    pub member: usize,
    /// Its place in the signal, and in the problem.
    pub net: usize,
    pub index: u32,
    pub rank: usize,
    pub label: usize,
    pub is_routed: bool,
    /// For a wire that only passes through: the cells that are to be replaced.
    pub stretch: Option<Range<usize>>,
    pub strands: Vec<Strand>,
}

pub(crate) struct Task {
    pub(super) lattice: Lattice,
    pub(super) places: Vec<Place>,
    pub(super) wants: Vec<Want>,
    pub(super) labels: usize,
    pub(super) rules: RuleSet,
    /// Whether every legal routing of the board is a solution, so that having none proves something.
    pub is_whole: bool,
}

impl Task {
    pub(super) fn has_crossings(&self) -> bool {
        self.lattice.slot_bits > 0
    }

    pub(super) fn overlays(&self) -> usize {
        self.wants.iter().flat_map(|want| &want.strands).map(|strand| strand.overlay + 1).max().unwrap_or(0)
    }

    pub(super) fn stride(&self, axis: usize) -> usize {
        [self.lattice.layers, self.lattice.row, 1][axis]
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
    pub(super) fn lead(&self, site: &Site, cell: usize) -> Option<(Vec<usize>, usize)> {
        let (lead, axis) = self.rules.lead(site)?;
        let cells = lead.clip(self.lattice.extent).points(Layers::only(self.places[cell].at.z));
        Some((cells.map(|at| self.lattice.cell(at)).collect(), axis as usize))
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

    /// Whether some net that has no wire might get one.
    pub fn has_prospects(&self) -> bool {
        self.wants.iter().any(|want| !want.is_routed)
    }

    /// The nets that take part.
    pub fn nets(&self) -> Vec<u32> {
        self.wants.iter().map(|want| want.index).collect()
    }
}

fn is_movable(member: &Member<'_>) -> bool {
    let nets = &member.signal.nets;
    !member.wire.kept
        && nets.iter().all(|net| net.controls.is_none())
        && nets.iter().map(|net| net.sites.len() - 1).sum::<usize>() <= MOST_STRANDS
}

/// Lifts the wires that may move, and poses the puzzle of laying them and the missing ones.
/// The window must guard nothing.
pub(crate) fn pose(window: &mut Window<'_>) -> Task {
    let (mut wants, mut holders) = (Vec::new(), vec![Holder::Stranger; window.members.len() + 1]);
    holders[0] = Holder::Nobody;
    let mut labels = 0;
    for member in 0..window.members.len() {
        let more = match &window.members[member] {
            it if !is_movable(it) => Vec::new(),
            it if it.inside => lift_whole(window, member, labels),
            _ => lift_stretch(window, member, labels).into_iter().collect(),
        };
        if !more.is_empty() {
            holders[member + 1] = Holder::Label(labels);
            labels += 1;
            wants.extend(more);
        }
    }
    let lattice = window.raster.lattice;
    let is_whole = window.area == window.board.area && labels == window.board.signals.len();
    let mut task = Task {
        lattice,
        places: lattice.extent.points(window.board.layers).map(|at| place_at(window, at, &holders)).collect(),
        wants: Vec::new(),
        labels,
        rules: window.rules.clone(),
        is_whole: is_whole && window.rules.lead_out == 0,
    };
    for end in wants.iter_mut().flat_map(|want| &mut want.strands).flat_map(|strand| &mut strand.ends) {
        end.cells.retain(|&cell| task.places[cell].is_open);
    }
    wants.retain(|want| want.is_routed || want.strands.iter().all(|it| task.connects(want.label, it)));
    task.wants = wants;
    task
}

fn place_at(window: &Window<'_>, at: Point, holders: &[Holder]) -> Place {
    let (lattice, slots) = (window.raster.lattice, &window.raster.slots);
    let holder = |slot: usize| holders[slots[slot].owner as usize];
    let held = [lattice.slots(at).start, lattice.slots(at).end - 1].map(holder);
    let mut is_open =
        window.area.holds(at) && held != [Holder::Stranger; 2] && window.raster.is_open(at, &[]);
    if is_open && lattice.reach > 0 {
        lattice.claims_at(at, |slot| is_open &= holder(slot) != Holder::Stranger);
    }
    let along = |axis: usize| {
        is_open && held[axis] != Holder::Stranger && window.raster.at(at).flags & flag::BAR_X << axis == 0
    };
    Place { at, is_open, steps: [along(0), along(1), is_open], holders: held }
}

fn lift_whole(window: &mut Window<'_>, member: usize, label: usize) -> Vec<Want> {
    let Member { signal, wire, .. } = &window.members[member];
    let (signal, routed, shelved) =
        (*signal, wire.wiring.routed(signal), Vec::from_iter(wire.excused(Excuse::Shelved)));
    window.rip(member);
    let end = |number: u32| {
        let site = signal.sites[number as usize];
        let cells =
            site.strips().into_iter().flat_map(|(strip, _)| strip.clip(window.area).points(site.layers));
        End { site: Some((number, site)), cells: cells.map(|at| window.raster.lattice.cell(at)).collect() }
    };
    let mut overlays = 0..;
    let nets = signal.nets.iter().enumerate().filter(|&(net, _)| !shelved.contains(&net));
    let wants = nets.map(|(net, it)| {
        let strands = (it.sites[1..].iter().zip(&mut overlays))
            .map(|(&site, overlay)| Strand { overlay, ends: [end(it.sites[0]), end(site)] })
            .collect();
        let (index, rank, is_routed) = (it.index, it.rank as usize, routed[net]);
        Want { member, net, index, rank, label, is_routed, stretch: None, strands }
    });
    wants.collect()
}

/// Frees the longest stretch in the window of a plain wire that reaches out of it.
fn lift_stretch(window: &mut Window<'_>, member: usize, label: usize) -> Option<Want> {
    let Member { signal, wire, .. } = &window.members[member];
    let ([net], [branch], 0) = (&signal.nets[..], &wire.wiring.branches[..], window.rules.lead_out) else {
        return None;
    };
    let (path, area): (_, Rect) = (branch.path.clone(), window.area);
    let cells = Vec::from_iter(path.cells());
    let mut stretch = path.within(area).map(|[first, last]| first..last + 1).max_by_key(Range::len)?;
    // A strand cannot end on a crossing.
    let lattice = window.raster.lattice;
    let is_crossed = |at: usize| !window.raster.has_room(cells[at], owner(member));
    stretch.start = stretch.clone().find(|&at| !is_crossed(at))?;
    stretch.end = stretch.clone().rfind(|&at| !is_crossed(at))? + 1;
    if stretch.len() < 3 {
        return None;
    }
    let end = |at: usize| End { site: None, cells: vec![lattice.cell(cells[at])] };
    let strands = vec![Strand { overlay: 0, ends: [end(stretch.start), end(stretch.end - 1)] }];
    window.raster.lift(&path, owner(member));
    for kept in [path.part(0, stretch.start), path.part(stretch.end - 1, path.len() - 1)] {
        window.raster.lay(&kept, owner(member), 0);
    }
    let (index, rank) = (net.index, net.rank as usize);
    Some(Want { member, net: 0, index, rank, label, is_routed: true, stretch: Some(stretch), strands })
}
