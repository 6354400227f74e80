//! The stages in their order, for a whole diagram or for the links that an edit has disturbed.

use blockroute_core::{Effort, Options, Order, Reason, Stage, shuffle};

use super::clock::Clock;
use super::export::{failure, wire};
use super::improve::{Scope, improve};
use super::junctions::Junctions;
use super::labels::Labels;
use super::rescue::rescue;
use super::router::{Router, Setbacks};
use crate::channel::nudge::arrange;
use crate::geometry::order::{distinct, sorted};
use crate::model::diagram::Diagram;
use crate::model::drawing::Drawing;
use crate::model::error::Error;
use crate::model::validate;
use crate::scene::state::Scene;
use crate::search::find::Finder;
use crate::verify::check::check;

/// How hard a run tries.
#[derive(Clone, Copy)]
pub struct Zeal {
    /// The turns of a link that is left over.
    tries: u32,
    /// The work of improving: this much, and so much for each link.
    budget: u64,
    budget_per_link: u64,
    looks_far: bool,
}

impl Zeal {
    pub fn new(options: &Options) -> Self {
        let (tries, budget, budget_per_link) = match options.effort {
            Effort::Draft => (1, 10_000, 1_000),
            Effort::Normal => (4, 30_000, 3_000),
            _ => (16, 50_000_000, 100_000),
        };
        let polishes = u64::from(options.polish.unwrap_or(options.effort > Effort::Draft));
        Self {
            tries: options.rip_up.map_or(tries, |most| most.min(64)),
            budget: polishes * budget,
            budget_per_link: polishes * budget_per_link,
            looks_far: true,
        }
    }

    /// Someone waits for each frame of a drag.
    pub fn of_frame(self) -> Self {
        Self { tries: self.tries.min(1), budget: 1_000, budget_per_link: 500, looks_far: false }
    }

    pub fn budget_for(&self, links: usize) -> u64 {
        self.budget + self.budget_per_link * links as u64
    }
}

/// Routes a diagram.
///
/// The order of its shapes, ports and connections does not change any wire, unless the options ask
/// for [`Order::Listed`]. One thread does the work.
///
/// # Errors
///
/// Fails on a number that is not finite or is out of range, or a repeated or unknown id.
pub fn route(diagram: &Diagram, options: &Options) -> Result<Drawing, Error> {
    let clock = Clock::new(options, diagram.connections.len());
    validate::diagram(diagram)?;
    let (mut scene, mut finder, mut setbacks) = (Scene::new(diagram), Finder::default(), Setbacks::default());
    scene.classify_rest(&|| clock.must_stop());
    let listed: Vec<usize> = diagram.connections.iter().filter_map(|it| scene.links.find(&it.id)).collect();
    let mut router = Router {
        scene: &mut scene,
        finder: &mut finder,
        options,
        clock: &clock,
        setbacks: &mut setbacks,
        evictions: 0,
    };
    complete(&mut router, &listed, Zeal::new(options), Scope::Spreading);
    let mut stats = router.stats();

    let mut labels = Labels::new(&scene);
    labels.place(&scene, &distinct(&listed), &clock);
    loop {
        let (mut drawing, mut junctions) = (Drawing::default(), Junctions::default());
        for &link in &listed {
            match scene.links[link].is_routed() {
                true => drawing.wires.push(wire(&scene, &labels, &mut junctions, link)),
                false => drawing.unrouted.push(failure(&scene, link, setbacks.get(&link))),
            }
        }
        let violations = check(diagram, &drawing).violations;

        let illegal = violations.iter().filter_map(|violation| scene.links.find(&violation.connection));
        let illegal = distinct(&illegal.filter(|&link| scene.links[link].is_routed()).collect::<Vec<_>>());
        stats.dropped += illegal.len() as u64;
        if illegal.is_empty() {
            return Ok(Drawing { stats: clock.monitor.stamp(stats), ..drawing });
        }
        for link in illegal {
            scene.set_lines(link, Vec::new());
            setbacks.insert(link, (Reason::Congested, Vec::new()));
        }
    }
}

/// Gives wires to links that have none, and improves and arranges those.
pub fn complete(router: &mut Router, links: &[usize], zeal: Zeal, scope: Scope) {
    if links.is_empty() {
        return;
    }
    router.clock.monitor.enter(Stage::Draft);
    router.finder.looks_far = zeal.looks_far;
    let mut left_over = Vec::new();
    let order = in_order(router.scene, links, router.options);
    for &link in &order {
        router.setbacks.remove(&link);
        if router.scene.links[link].is_locked() {
            router.lay_locked(link);
            router.report();
        } else if !router.clock.must_stop() && !router.route(link) {
            left_over.push(link);
        }
    }
    if !left_over.is_empty() {
        router.clock.monitor.enter(Stage::Repair);
        rescue(router, &left_over, zeal.tries);
    }
    router.clock.monitor.enter(Stage::Polish);
    improve(router, &order, zeal.budget_for(links.len()), scope);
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
