//! Races candidates for the links that ripping up leaves over: each lays the wires around one in another order.

use blockroute_core::shuffle;
use fastrand::Rng;

use super::replicas::Replicas;
use super::router::Router;
use crate::geometry::order::{distinct, sorted};
use crate::search::cost_map::Leeway;
use crate::tuning::{Budget, CANDIDATE_PASSES, MOST_BYSTANDERS, SIDE_BY_SIDE};
use crate::validated::scene::Scene;

/// Gives wires to as many of the links as it can, and takes none away. Tells whether any gained one.
pub fn race_candidates(router: &mut Router, links: &[usize], budget: Budget) -> bool {
    let blockers = |link: &usize| router.diagnoses.get(link).map(|it| (*link, it.1.clone()));
    let mut waiting: Vec<(usize, Vec<usize>)> = links.iter().filter_map(blockers).collect();
    waiting.retain(|(_, blockers)| blockers.iter().any(|&other| !router.scene.links[other].is_locked()));
    if budget.candidates <= 1 || waiting.is_empty() || router.clock.must_stop() {
        return false;
    }
    let (mut replicas, clock, mut changed) = (Replicas::new(router), router.clock, Vec::new());
    let limit = router.worker.work.saturating_add(budget.work_for_candidates(router.worker.work));
    // Ripping up was the first candidate.
    for first in (1..budget.candidates).step_by(SIDE_BY_SIDE as usize) {
        waiting.retain(|(link, _)| !router.scene.links[*link].is_routed());
        if waiting.is_empty() || router.worker.work >= limit || clock.must_stop() {
            break;
        }
        for (link, blockers) in &waiting {
            if router.worker.work >= limit || clock.must_stop() {
                break;
            }
            let trial = |router: &mut Router, place: usize| {
                try_candidate(router, *link, blockers, first + place as u32)
            };
            let outcomes = replicas.run(router, SIDE_BY_SIDE.min(budget.candidates - first) as usize, &trial);
            let winner = outcomes.into_iter().find(|wires| !wires.is_empty()).unwrap_or_default();
            changed.extend(winner.iter().map(|wire| wire.0));
            router.evictions += winner.len().saturating_sub(1) as u64;
            replicas.lay(router, &winner);
        }
    }
    for link in distinct(&changed) {
        router.make_room(&[link]);
    }
    !changed.is_empty()
}

/// Lays a link and the wires around it again. Tells whether all have found a way.
fn try_candidate(router: &mut Router, link: usize, blockers: &[usize], number: u32) -> bool {
    let mut random = Rng::with_seed(router.options.seed ^ (u64::from(number) << 32 | link as u64));
    let mut order = group(router.scene, link, blockers, number, &mut random);
    router.worker.looks_far = false;
    (0..CANDIDATE_PASSES).any(|_| {
        order.iter().for_each(|&link| drop(router.scene.set_branches(link, Vec::new())));
        let failed = order.iter().position(|&link| router.lay(link, f64::INFINITY, Leeway::Strict).is_err());
        // What found no way goes first in the next pass.
        failed.inspect(|&place| order[..=place].rotate_right(1)).is_none()
    })
}

/// The link, and then in a drawn order its blockers and some bystanders, more for each later candidate.
fn group(scene: &Scene, link: usize, blockers: &[usize], number: u32, random: &mut Rng) -> Vec<usize> {
    let may_move = |other: &usize| scene.links[*other].is_routed() && !scene.links[*other].is_locked();
    let area =
        blockers.iter().fold(scene.ends_hull(link), |hull, &other| hull.joined(&scene.ends_hull(other)));
    let mut others = scene.links_through(&area);
    others.retain(|other| may_move(other) && !blockers.contains(other));
    shuffle(random, &mut others);
    // The nearest to the link's ends are the likeliest to shut one in.
    let ends = [0, 1].map(|end| scene.end_rect(link, end));
    let distance = |&other: &usize| ends.map(|end| end.distance(&scene.link_index.rect(other)));
    others = sorted(&others, |other| [distance(other).into_iter().fold(f64::INFINITY, f64::min), 0.0]);
    others.truncate((2 * number as usize).min(MOST_BYSTANDERS));
    others.extend(blockers.iter().copied().filter(may_move));
    shuffle(random, &mut others);
    [vec![link], others].concat()
}
