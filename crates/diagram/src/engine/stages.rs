//! The stages in their order, for a whole diagram or for the links that an edit has disturbed.

use blockroute_core::{Crossings, Options, Order, Stage, shuffle};

use super::candidates::race_candidates;
use super::districts::in_districts;
use super::improve::{Scope, improve};
use super::labels::Labels;
use super::repair::repair;
use super::router::Router;
use crate::channel::nudge::{arrange, make_room_for_labels};
use crate::geometry::order::{distinct, sorted};
use crate::tuning::Budget;
use crate::validated::scene::Scene;

/// Gives wires to links that have none, and improves and arranges those.
pub fn complete(router: &mut Router, links: &[usize], budget: Budget, scope: Scope) {
    if links.is_empty() {
        return;
    }
    router.clock.monitor.enter(Stage::Draft);
    router.worker.looks_far = budget.is_thorough;
    let order = in_order(router.scene, links, router.options);
    for &link in &order {
        router.diagnoses.remove(&link);
        if router.scene.links[link].is_locked() {
            router.lay_locked(link);
            router.report();
        }
    }
    let draft = |router: &mut Router, links: &[usize]| {
        for &link in links {
            if !router.scene.links[link].is_routed() && !router.clock.must_stop() {
                router.route(link);
            }
        }
    };
    // Districts change the order, on which it must not depend who gets a wire.
    let priority = |link: &usize| router.scene.links[*link].connection.priority;
    if router.options.order == Order::Shortest
        && router.scene.rules.crossings != Crossings::None
        && links.iter().all(|link| priority(link) == priority(&links[0]))
    {
        in_districts(router, &order, &draft);
    }
    draft(router, &order);
    let mut left_over = order.clone();
    left_over.retain(|&link| !router.scene.links[link].is_routed() && !router.clock.must_stop());
    if !left_over.is_empty() {
        router.clock.monitor.enter(Stage::Repair);
        left_over = repair(router, &left_over, budget.rip_ups);
        if race_candidates(router, &left_over, budget) {
            // The rest may fit now, or have other blockers.
            repair(router, &left_over, 0);
        }
    }
    router.clock.monitor.enter(Stage::Polish);
    let polish = |router: &mut Router, part: &[usize]| {
        let work = budget.work_for(links.len()) as f64 * (part.len() as f64 / links.len() as f64);
        improve(router, part, work as u64, scope);
    };
    let severed = if budget.work_for(1) > 0 { in_districts(router, &order, &polish) } else { Vec::new() };
    polish(router, &severed);
    finish(router, &distinct(links), budget);
}

/// Spaces out the wires of some links, given in ascending order, with room for their labels.
pub fn finish(router: &mut Router, links: &[usize], budget: Budget) {
    let must_stop = || router.clock.is_overdue();
    // Where a wire's ends lie depends on the straight wires beside them, which the first round places.
    for _ in 0..2 {
        arrange(router.scene, links, &must_stop);
    }
    if budget.is_thorough && !router.clock.must_stop() {
        let claims = Labels::new(router.scene).place(router.scene, links, router.clock);
        if !claims.is_empty() {
            make_room_for_labels(router.scene, links, &claims, &must_stop);
        }
    }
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
