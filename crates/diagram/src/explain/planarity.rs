//! The proof that some links cannot be drawn without a crossing.

use blockroute_core::{Crossings, is_planar};

use crate::tuning::MOST_TO_PRUNE;
use crate::validated::scene::Scene;

/// A least set of links, this one first, that cannot be drawn without a crossing however much room there is.
///
/// Each closed shape that touches no other is a vertex, and each link between two of them an edge.
/// A link that shares a port is left out, since it may cross its kin.
pub fn must_cross(scene: &Scene, link: usize, must_stop: &dyn Fn() -> bool) -> Option<Vec<usize>> {
    let is_vertex = |body: usize| {
        let (this, near) = (&scene.bodies[body], scene.body_index.find(&scene.body_index.rect(body)));
        let is_apart = |&other: &usize| other == body || scene.bodies[other].contains(&this.rect, 0.0);
        !this.is_open && near.iter().all(is_apart) && this.tips.iter().all(|tip| tip.lead >= 0.0)
    };
    let edge = |index: usize| {
        let this = &scene.links[index];
        let [Some(a), Some(b)] = this.bodies[..] else { return None };
        let is_plain =
            this.connection.waypoints.is_empty() && !this.is_locked() && !scene.shares_a_port(index);
        (a != b && is_plain && is_vertex(a) && is_vertex(b)).then_some((index, [a.min(b), a.max(b)]))
    };
    let first = edge(link).filter(|_| scene.rules.crossings == Crossings::None)?;
    let routed =
        scene.links.indexes().into_iter().filter(|&other| other != link && scene.links[other].is_routed());
    let mut edges: Vec<(usize, [usize; 2])> =
        [first].into_iter().chain(routed.take_while(|_| !must_stop()).filter_map(edge)).collect();
    let is_drawable = |edges: &[(usize, [usize; 2])]| {
        is_planar(scene.bodies.capacity(), edges.iter().map(|edge| edge.1).collect())
    };
    if is_drawable(&edges) {
        return None;
    }
    for index in (1..edges.len().min(MOST_TO_PRUNE)).rev().take_while(|_| !must_stop()) {
        let removed = edges.remove(index);
        if is_drawable(&edges) {
            edges.insert(index, removed);
        }
    }
    Some(edges.into_iter().map(|edge| edge.0).collect())
}
