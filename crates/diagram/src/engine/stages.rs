//! The stages in their order, for a whole diagram or for the links that an edit has disturbed.

use blockroute_core::{Options, Order, Stage, shuffle};

use super::candidates::race_candidates;
use super::improve::{Scope, improve};
use super::repair::repair;
use super::router::Router;
use crate::channel::nudge::arrange;
use crate::geometry::order::{distinct, sorted};
use crate::tuning::Budget;
use crate::validated::scene::Scene;

/// Gives wires to links that have none, and improves and arranges those.
pub fn complete(router: &mut Router, links: &[usize], budget: Budget, scope: Scope) {
    if links.is_empty() {
        return;
    }
    router.clock.monitor.enter(Stage::Draft);
    router.worker.looks_far = budget.looks_far;
    let mut left_over = Vec::new();
    let order = in_order(router.scene, links, router.options);
    for &link in &order {
        router.diagnoses.remove(&link);
        if router.scene.links[link].is_locked() {
            router.lay_locked(link);
            router.report();
        } else if !router.clock.must_stop() && !router.route(link) {
            left_over.push(link);
        }
    }
    if !left_over.is_empty() {
        router.clock.monitor.enter(Stage::Repair);
        left_over = repair(router, &left_over, budget.rip_ups);
        if race_candidates(router, &left_over, budget) {
            // The rest may fit now, or have other blockers.
            repair(router, &left_over, 0);
        }
    }
    router.clock.monitor.enter(Stage::Polish);
    improve(router, &order, budget.work_for(links.len()), scope);
    arrange(router.scene, &distinct(links), &|| router.clock.is_overdue());
}

/// The locked links, and then the others by priority.
fn in_order(scene: &Scene, links: &[usize], options: &Options) -> Vec<usize> {
    let mut links = if options.order == Order::Listed { links.to_vec() } else { distinct(links) };
    if options.order == Order::Random {
        shuffle(&mut fastrand::Rng::with_seed(options.seed), &mut links);
    }
    sorted(&links, |&index| {
        let link = &scene.links[index];
        let first = scene.end_rect(index, 0);
        let lengths = (1..link.bodies.len()).map(|end| scene.end_rect(index, end).distance(&first));
        let rank = if link.is_locked() { f64::NEG_INFINITY } else { -f64::from(link.connection.priority) };
        [rank, if options.order == Order::Shortest { lengths.sum() } else { 0.0 }]
    })
}
