//! Routes a whole diagram.

use blockroute_core::{Options, Reason};

use crate::engine::clock::Clock;
use crate::engine::export::{failure, wire};
use crate::engine::improve::Scope;
use crate::engine::junctions::Junctions;
use crate::engine::labels::Labels;
use crate::engine::router::{Diagnoses, Router};
use crate::engine::stages::complete;
use crate::geometry::order::distinct;
use crate::model::diagram::Diagram;
use crate::model::drawing::Drawing;
use crate::model::error::Error;
use crate::model::validate;
use crate::search::worker::Worker;
use crate::tuning::Budget;
use crate::validated::scene::Scene;
use crate::verify::check::check;

/// Routes a diagram.
///
/// The order of its shapes, ports and connections does not change any wire, unless the options ask
/// for [`Order::Listed`](crate::Order::Listed).
///
/// # Errors
///
/// Fails on a number that is not finite or is out of range, or a repeated or unknown id.
pub fn route(diagram: &Diagram, options: &Options) -> Result<Drawing, Error> {
    let clock = Clock::new(options, diagram.connections.len());
    validate::diagram(diagram)?;
    let (mut scene, mut worker, mut diagnoses) =
        (Scene::new(diagram), Worker::default(), Diagnoses::default());
    scene.classify_rest(&|| clock.must_stop());
    let listed: Vec<usize> = diagram.connections.iter().filter_map(|it| scene.links.find(&it.id)).collect();
    let mut router = Router {
        scene: &mut scene,
        worker: &mut worker,
        options,
        clock: &clock,
        diagnoses: &mut diagnoses,
        evictions: 0,
        is_replica: false,
    };
    complete(&mut router, &listed, Budget::new(options), Scope::Spreading);
    let mut stats = router.stats();

    let mut labels = Labels::new(&scene);
    labels.place(&scene, &distinct(&listed), &clock);
    loop {
        let (mut drawing, mut junctions) = (Drawing::default(), Junctions::default());
        for &link in &listed {
            match scene.links[link].is_routed() {
                true => drawing.wires.push(wire(&scene, &labels, &mut junctions, link)),
                false => drawing.unrouted.push(failure(&scene, link, diagnoses.get(&link))),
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
            scene.set_branches(link, Vec::new());
            diagnoses.insert(link, (Reason::Congested, Vec::new()));
        }
    }
}
