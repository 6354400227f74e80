//! Races candidates for the links that ripping up leaves over: each lays the wires around one in another order.

use std::sync::Mutex;

use blockroute_core::{Options, Threads, race, shuffle};
use fastrand::Rng;

use super::clock::Clock;
use super::router::{Diagnoses, Router};
use crate::geometry::order::{distinct, sorted};
use crate::search::cost_map::Leeway;
use crate::search::worker::Worker;
use crate::tuning::{Budget, CANDIDATE_PASSES, MOST_BYSTANDERS, SIDE_BY_SIDE};
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

/// New wires for some links.
type Wires = Vec<(usize, Vec<Branch>)>;

/// A copy of the scene, on which one thread tries candidates.
struct Replica {
    scene: Scene,
    worker: Worker,
}

/// Gives wires to as many of the links as it can, and takes none away. Tells whether any gained one.
pub fn race_candidates(router: &mut Router, links: &[usize], budget: Budget) -> bool {
    let blockers = |link: &usize| router.diagnoses.get(link).map(|it| (*link, it.1.clone()));
    let mut waiting: Vec<(usize, Vec<usize>)> = links.iter().filter_map(blockers).collect();
    waiting.retain(|(_, blockers)| blockers.iter().any(|&other| !router.scene.links[other].is_locked()));
    if budget.candidates <= 1 || waiting.is_empty() || router.clock.must_stop() {
        return false;
    }
    let replica = |_| Mutex::new(Replica { scene: router.scene.clone(), worker: Worker::default() });
    let mut replicas: Vec<Mutex<Replica>> =
        (0..SIDE_BY_SIDE.min(budget.candidates - 1)).map(replica).collect();
    let (options, clock, mut changed) = (router.options, router.clock, Vec::new());
    let limit = router.worker.work.saturating_add(budget.work_for_candidates(router.worker.work));
    // Without threads, leaving their pool out keeps the WebAssembly module small.
    let threads = (!cfg!(target_family = "wasm")).then(|| Threads::new(options));
    // Ripping up was the first candidate.
    for first in (1..budget.candidates).step_by(replicas.len()) {
        waiting.retain(|(link, _)| !router.scene.links[*link].is_routed());
        if waiting.is_empty() || router.worker.work >= limit || clock.must_stop() {
            break;
        }
        for (link, blockers) in &waiting {
            if router.worker.work >= limit || clock.must_stop() {
                break;
            }
            let places = 0..SIDE_BY_SIDE.min(budget.candidates - first);
            let run = |place: u32| {
                let mut replica = replicas[place as usize].lock().ok()?;
                replica.try_candidate(options, clock, *link, blockers, first + place)
            };
            let outcomes: Vec<Option<Wires>> = match &threads {
                Some(threads) => threads.run(|| race(places, |place, _| run(place)).0),
                None => places.map(run).collect(),
            };
            let winner = outcomes.into_iter().flatten().next().unwrap_or_default();
            for replica in replicas.iter_mut().filter_map(|replica| replica.get_mut().ok()) {
                router.worker.work += std::mem::take(&mut replica.worker.work);
                router.worker.expansions += std::mem::take(&mut replica.worker.expansions);
                lay_all(&mut replica.scene, winner.clone());
            }
            changed.extend(winner.iter().map(|wire| wire.0));
            router.evictions += winner.len().saturating_sub(1) as u64;
            lay_all(router.scene, winner);
            router.report();
        }
    }
    for link in distinct(&changed) {
        router.make_room(&[link]);
    }
    !changed.is_empty()
}

/// Gives the wires that were there.
fn lay_all(scene: &mut Scene, wires: Wires) -> Wires {
    wires.into_iter().map(|(link, branches)| (link, scene.set_branches(link, branches))).collect()
}

impl Replica {
    /// Wires for a link and for all that the candidate lifts, if all get one. The replica stays as it was.
    fn try_candidate(
        &mut self,
        options: &Options,
        clock: &Clock,
        link: usize,
        blockers: &[usize],
        number: u32,
    ) -> Option<Wires> {
        let mut random = Rng::with_seed(options.seed ^ (u64::from(number) << 32 | link as u64));
        let mut order = group(&self.scene, link, blockers, number, &mut random);
        let lifted = |order: &[usize]| order.iter().map(|&link| (link, Vec::new())).collect();
        let old = lay_all(&mut self.scene, lifted(&order));
        let Self { scene, worker } = self;
        let mut router =
            Router { scene, worker, options, clock, diagnoses: &mut Diagnoses::default(), evictions: 0 };
        let is_found = (0..CANDIDATE_PASSES).any(|_| {
            lay_all(router.scene, lifted(&order));
            let failed =
                order.iter().position(|&link| router.lay(link, f64::INFINITY, Leeway::Strict).is_err());
            // What found no way goes first in the next pass.
            failed.inspect(|&place| order[..=place].rotate_right(1)).is_none()
        });
        let new = lay_all(&mut self.scene, old);
        self.scene.redrawn.clear();
        is_found.then_some(new)
    }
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
