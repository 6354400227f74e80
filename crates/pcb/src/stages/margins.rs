//! Moves copper out of the margins of the board's edge and holes, pushing other nets aside.
//!
//! Nets first negotiate with no regard to margins, so that a margin can never cost a connection.

use std::sync::Arc;

use super::field::Field;
use super::negotiate::{Patience, far_from, negotiate};
use crate::maze::{Hop, Memory, Prices, Tree};

/// The track pitches that are ripped up round copper in a margin.
const RIP: f64 = 6.0;
/// It is worth a few rounds, and a small share of the work so far.
const ROUNDS: u32 = 14;
const STALLS: u32 = 8;
const WORK_SHARE: u64 = 20;
const LEAST_WORK: u64 = 20_000;

/// What stays of a net's route, if any of it lies in a margin.
fn outside_margins(field: &Field<'_>, net: u32) -> Option<Vec<Hop>> {
    let (grid, route) = (&field.grid, &field.routes[net as usize]);
    let kept = if route.grid == grid.number {
        let inside: Vec<Hop> = route.hops.iter().filter(|hop| hop.is_in_margin(grid, net)).copied().collect();
        let radius = (10.0 * RIP * grid.design.pitch / grid.lattice.step) as u32;
        (!inside.is_empty()).then(|| far_from(grid, net, route, &inside, radius))
    } else {
        route
            .pieces
            .iter()
            .any(|piece| piece.intrusion(grid.design) > 0.0)
            .then(|| Tree::new(grid, net, Vec::new()))
    };
    kept.map(|kept| kept.hops)
}

pub(super) fn leave_margins(field: &mut Field<'_>, prices: Prices, seed: u64) {
    let (before, memories, mut nets) = (field.routes.clone(), field.memories.clone(), Vec::new());
    for net in field.nets().filter(|&net| before[net as usize].open == 0) {
        if !field.monitor.poll()
            && let Some(kept) = outside_margins(field, net)
        {
            nets.push((net, kept));
        }
    }
    if nets.is_empty() {
        return;
    }
    field.memories.iter_mut().for_each(|memory| *memory = Memory { tries: 0, ..std::mem::take(memory) });
    field.take_turns(nets.iter().map(|net| net.0), prices, |job, _, _| {
        let kept = &nets[nets.binary_search_by_key(&job.net, |net| net.0).ok()?].1;
        Some(job.rework(&Tree::new(job.grid, job.net, kept.clone()), None))
    });
    let patience =
        Patience { rounds: ROUNDS, stalls: STALLS, work: LEAST_WORK + field.stats.expansions / WORK_SHARE };
    negotiate(field, Vec::new(), prices, patience, seed, &|| u64::MAX);

    // A net that is worse off goes back, and so does each that has moved into its way.
    loop {
        let has_moved =
            |field: &Field<'_>, net: u32| !Arc::ptr_eq(&field.routes[net as usize], &before[net as usize]);
        let mut is_settled = true;
        for net in field.nets() {
            if has_moved(field, net)
                && (field.routes[net as usize].open > before[net as usize].open
                    || !field.clashes(net).is_empty())
            {
                field.commit(net, before[net as usize].clone());
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    field.memories = memories;
}
