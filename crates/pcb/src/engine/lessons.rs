//! What a round of negotiation teaches: the places, the rivals and the terminals that give trouble.

use super::conflicts::{Conflict, conflicting_hops, rivals};
use super::layout::Layout;
use crate::grid::{ACCESS_LEVELS, Grid};
use crate::search::{Hop, Move, NetState, Route};
use crate::tuning::{self, Lesson};

/// Learns from the conflicts of some nets, which are all that have any, and gives their overuse.
pub(super) fn learn(layout: &mut Layout<'_>, nets: &[u32], lesson: Lesson) -> usize {
    if lesson.fades {
        layout.grids.iter_mut().for_each(|grid| grid.history.fade());
    }
    if !lesson.keeps_feuds {
        layout.feuds.forget();
    }
    let mut overuse = 0;
    for &net in nets {
        let conflicts = layout.conflicts(net).to_vec();
        let rivals = rivals(&conflicts);
        overuse += tuning::overuse(rivals.len(), conflicts.len());
        remember(layout, net, &conflicts, lesson.rise);
        layout.feuds.count(net, &rivals);
    }
    overuse
}

/// Makes the places where a net conflicts dearer, and gives the terminals there more ways out.
fn remember(layout: &mut Layout<'_>, net: u32, conflicts: &[Conflict], rise: u16) {
    let (route, state) = (&layout.routes[net as usize], &mut layout.states[net as usize]);
    let grid = &mut layout.grids[route.level];
    let at_fault = conflicting_hops(grid, route, conflicts);
    let (mut tracks, mut vias) = (Vec::new(), Vec::new());
    for hop in at_fault.iter().take_while(|_| !grid.design.deadline.is_due()) {
        match hop.by {
            Move::Step | Move::ThinStep => tracks.push(hop.to),
            Move::Via(_) => vias.push(hop.to),
            // Many such lines pass the same place, so it is the place that must get dearer.
            Move::Access(_) | Move::Passage(_) => {
                let bits = hop.pieces(grid, net).into_iter().flat_map(|piece| piece.bits(&grid.lattice));
                tracks
                    .extend(bits.filter(|(_, bit)| !grid.ledger.copper.has_room(bit)).map(|(spot, _)| spot));
            }
        }
    }
    for (places, is_via) in [(tracks, false), (vias, true)].into_iter().filter(|it| !it.0.is_empty()) {
        let (pitches, factor) = tuning::history_heap(is_via);
        grid.history.heap(&places, is_via, pitches * grid.design.pitch, factor * f64::from(rise));
    }
    raise_levels(grid, net, route, &at_fault, state);
}

fn raise_levels(grid: &Grid<'_>, net: u32, route: &Route, at_fault: &[Hop], state: &mut NetState) {
    let beside = (10.0 * tuning::BESIDE_TERMINAL * grid.design.pitch / grid.lattice.step) as u32;
    for access in &route.hops {
        if let Move::Access(id) = access.by
            && !grid.design.deadline.is_due()
            && at_fault.iter().any(|hop| hop.to.distance(access.to) < beside)
        {
            let terminal = &mut state.terminals[id.terminal as usize - grid.design.nets[net as usize].start];
            terminal.conflicts = terminal.conflicts.saturating_add(1);
            let earned = tuning::CONFLICTS_FOR_LEVEL.iter().filter(|&&needed| terminal.conflicts >= needed);
            terminal.level = terminal.level.max(earned.count() as u8).min(ACCESS_LEVELS - 1);
        }
    }
}
