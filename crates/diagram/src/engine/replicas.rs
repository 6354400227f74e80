//! Runs trials side by side, each on a copy of the scene that it leaves as it was. So no result depends on the threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use blockroute_core::{Threads, race};

use super::router::{Diagnoses, Router};
use crate::geometry::order::distinct;
use crate::search::worker::Worker;
use crate::tuning::MOST_REPLICAS;
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

/// Without threads, leaving their pool out keeps the WebAssembly module small.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// New wires for some links.
pub type Wires = Vec<(usize, Vec<Branch>)>;

/// Changes a router's wires for the trial with some number, and tells whether they should stay.
pub type Trial<'a> = &'a (dyn Fn(&mut Router, usize) -> bool + Sync);

struct Replica {
    scene: Scene,
    worker: Worker,
}

/// The copies. While they last, wires may change only through [`lay`](Self::lay).
pub struct Replicas {
    idle: Mutex<Vec<Replica>>,
    threads: Option<Threads>,
}

impl Replicas {
    pub fn new(router: &Router) -> Self {
        Self { idle: Mutex::default(), threads: HAS_THREADS.then(|| Threads::new(router.options)) }
    }

    /// The wires of each trial; none of one that failed.
    pub fn run(&mut self, router: &mut Router, count: usize, trial: Trial) -> Vec<Wires> {
        let (next, base) = (AtomicUsize::new(0), &*router);
        let take_turns = || {
            let mut results = Vec::new();
            while let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < count) {
                let Ok(idle) = self.idle.lock().map(|mut idle| idle.pop()) else { break };
                let mut replica =
                    idle.unwrap_or_else(|| Replica { scene: base.scene.clone(), worker: Worker::default() });
                let wires = replica.attempt(base, number, trial);
                let Worker { work, expansions, .. } = &mut replica.worker;
                results.push((number, wires, [work, expansions].map(std::mem::take)));
                if let Ok(mut idle) = self.idle.lock() {
                    idle.push(replica);
                }
            }
            results
        };
        let results = match &self.threads {
            Some(threads) if HAS_THREADS => {
                threads.run(|| race(0..count.min(MOST_REPLICAS) as u32, |_, _| take_turns()).0)
            }
            _ => vec![take_turns()],
        };
        let (mut all, mut longest) = (vec![Wires::new(); count], 0);
        for (number, wires, [work, expansions]) in results.into_iter().flatten() {
            all[number] = wires;
            router.worker.work += work;
            router.worker.expansions += expansions;
            router.worker.spared += expansions.min(longest);
            longest = longest.max(expansions);
        }
        all
    }

    /// Lays wires in the router's scene and in all copies.
    pub fn lay(&mut self, router: &mut Router, wires: &Wires) {
        let copies = self.idle.get_mut().into_iter().flatten().map(|replica| &mut replica.scene);
        for scene in copies.chain([&mut *router.scene]) {
            for (link, branches) in wires {
                scene.set_branches(*link, branches.clone());
            }
        }
        router.report();
    }
}

impl Replica {
    fn attempt(&mut self, base: &Router, number: usize, trial: Trial) -> Wires {
        let Self { scene, worker } = self;
        scene.redrawn.clear();
        (scene.extent, worker.looks_far) = (base.scene.extent, base.worker.looks_far);
        let diagnoses = &mut Diagnoses::default();
        let is_kept = trial(
            &mut Router {
                scene,
                worker,
                diagnoses,
                is_replica: true,
                evictions: 0,
                options: base.options,
                clock: base.clock,
            },
            number,
        );
        let mut wires = Wires::new();
        for link in distinct(&scene.redrawn) {
            wires.push((link, scene.set_branches(link, base.scene.links[link].branches.clone())));
        }
        if is_kept { wires } else { Wires::new() }
    }
}
