//! Tries each missing net alone and briefly, which suits a window that cannot hold them all.

use blockroute_core::shuffle;
use fastrand::Rng;
use tiny_sort::stable::sort_by_key;

use super::evict::{Eviction, Evictor};
use crate::search::Worker;
use crate::window::Window;

/// Tries for `wanted`, and for those that they push out, until none is left or the budget is spent.
/// A try is kept only if no more nets are missing than before it.
pub(crate) fn insert<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    mut wanted: Vec<usize>,
    terms: &Eviction,
    random: &mut Rng,
) {
    let mut evictor = Evictor::new(window, terms);
    sort_by_key(&mut wanted, |&member| window.members[member].signal.length().checked_ilog2());
    let mut is_routed: Vec<bool> =
        (0..window.members.len()).map(|member| !window.is_pending(member)).collect();
    while !wanted.is_empty() && !worker.should_stop() {
        for &member in &wanted {
            if window.is_pending(member) && !worker.should_stop() {
                window.checkpoint();
                if evictor.settle(window, worker, [member]) {
                    // What followed the best state can only have given nets up.
                    window.rollback();
                }
                worker.charge(1 + window.members.len() as u64 / 64);
            }
            is_routed[member] = true;
        }
        // A try may have swapped one missing net for another.
        wanted =
            (0..is_routed.len()).filter(|&member| is_routed[member] && window.is_pending(member)).collect();
        shuffle(random, &mut wanted);
    }
}
