//! Arguments that a link cannot be routed.

use blockroute_core::{Crossings, is_planar};

use super::router::Router;
use crate::scene::state::Scene;
use crate::search::errand::Errand;
use crate::search::find::{Miss, Terms};
use crate::search::role::Role;
use crate::search::survey::Leeway;

/// Past this many links, no smaller set that must cross is sought.
const MOST_TO_PRUNE: usize = 500;

/// If shapes alone part a link's ends: the end that is shut in, and the bodies around its pocket.
pub fn walls(router: &mut Router, link: usize) -> Option<(Option<usize>, Vec<usize>)> {
    let (scene, monitor) = (&*router.scene, router.monitor);
    let terms = Terms { ceiling: f64::INFINITY, leeway: Leeway::Wires, must_stop: &|| monitor.poll() };
    (1..scene.links[link].bodies.len()).find_map(|end| {
        let errand = Errand::new(scene, link, end);
        let Err(Miss::Impossible(shut_in)) = router.finder.find(scene, &errand, terms) else { return None };
        let mut bodies = shut_in.map_or(Vec::new(), |(_, pocket)| {
            scene.body_atlas.find(&pocket.grown(2.0 * scene.gauge.influence()))
        });
        bodies.retain(|&body| !errand.stakes.is_own(body) && errand.stakes.role(scene, body) == Role::Solid);
        Some((shut_in.map(|(side, _)| side * end), bodies))
    })
}

/// A least set of links, this one first, that cannot be drawn without a crossing however much room there is.
///
/// Each closed shape that touches no other is a vertex, and each link between two of them an edge.
/// A link that shares a port is left out, since it may cross its kin.
pub fn must_cross(scene: &Scene, link: usize) -> Option<Vec<usize>> {
    let is_vertex = |body: usize| {
        let (this, near) = (&scene.bodies[body], scene.body_atlas.find(&scene.body_atlas.rect(body)));
        let is_apart = |&other: &usize| other == body || scene.bodies[other].contains(&this.rect, 0.0);
        !this.is_open && near.iter().all(is_apart) && this.tips.iter().all(|tip| tip.lead >= 0.0)
    };
    let edge = |index: usize| {
        let this = &scene.links[index];
        let [Some(a), Some(b)] = this.bodies[..] else { return None };
        let shares = |(end, body): (usize, usize)| {
            let body = &scene.bodies[body];
            let mut tips =
                this.connection.ends[end].port_ids().filter_map(|id| body.tip(id)).map(|tip| &body.tips[tip]);
            tips.any(|tip| {
                body.tips
                    .iter()
                    .filter(|other| other.point == tip.point)
                    .map(|other| other.uses)
                    .sum::<usize>()
                    > 1
            })
        };
        let is_plain =
            this.connection.waypoints.is_empty() && !this.is_locked() && !shares((0, a)) && !shares((1, b));
        (a != b && is_plain && is_vertex(a) && is_vertex(b)).then_some((index, [a.min(b), a.max(b)]))
    };
    let first = edge(link).filter(|_| scene.rules.crossings == Crossings::None)?;
    let routed =
        scene.links.indexes().into_iter().filter(|&other| other != link && scene.links[other].is_routed());
    let mut edges: Vec<(usize, [usize; 2])> = [first].into_iter().chain(routed.filter_map(edge)).collect();
    let is_drawable = |edges: &[(usize, [usize; 2])]| {
        is_planar(scene.bodies.capacity(), edges.iter().map(|edge| edge.1).collect())
    };
    if is_drawable(&edges) {
        return None;
    }
    for index in (1..edges.len().min(MOST_TO_PRUNE)).rev() {
        let removed = edges.remove(index);
        if is_drawable(&edges) {
            edges.insert(index, removed);
        }
    }
    Some(edges.into_iter().map(|edge| edge.0).collect())
}
