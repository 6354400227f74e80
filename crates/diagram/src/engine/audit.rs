//! Puts some wires to the check from scratch, on an excerpt of the diagram around them.

use crate::geometry::order::distinct;
use crate::geometry::polyline::distinct_legs;
use crate::model::connection::Point;
use crate::model::diagram::Diagram;
use crate::model::drawing::{Drawing, Wire};
use crate::model::shape::{Access, Shape};
use crate::validated::scene::Scene;
use crate::verify::check::check;
use crate::verify::report::Rule;

/// The paths of a link as they are drawn; none if it has no wire.
pub type Drawn<'a> = &'a dyn Fn(usize) -> Vec<Vec<Point>>;

/// The links whose wires must go, so that those of `suspects`, given in ascending order, break no rule.
pub fn illegal(scene: &Scene, suspects: &[usize], drawn: Drawn) -> Vec<usize> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let (wired, bodies) = surroundings(scene, suspects, drawn);
    let wire = |&link: &usize| Wire::new(scene.links[link].connection.id.clone(), drawn(link));
    let wires = wired.iter().map(wire).filter(|wire| !wire.paths.is_empty()).collect();
    let drawing = Drawing { wires, ..Drawing::default() };
    let offenders = |links: &[usize]| {
        let is_suspect = |link: &usize| suspects.binary_search(link).is_ok();
        let mut offenders = Vec::new();
        for violation in check(&excerpt(scene, links, &bodies), &drawing).violations {
            let is_meeting = matches!(violation.rule, Rule::Overlap | Rule::Touch | Rule::Crossing);
            let Some(link) = scene.links.find(&violation.connection) else { continue };
            let other = violation.other.filter(|_| is_meeting).and_then(|id| scene.links.find(&id));
            match other.filter(is_suspect) {
                _ if violation.rule == Rule::Listing => {}
                _ if is_suspect(&link) => offenders.push(link),
                Some(other) => offenders.push(if scene.links[other].is_locked() { link } else { other }),
                None => {}
            }
        }
        distinct(&offenders)
    };
    // Wires may meet because of a chain of ports that leaves the excerpt. That is rare, and a chain can
    // be long.
    if offenders(&wired).is_empty() { Vec::new() } else { offenders(&distinct(&scene.signals_of(&wired))) }
}

/// The links and the bodies that the wires of some links may meet.
fn surroundings(scene: &Scene, suspects: &[usize], drawn: Drawn) -> (Vec<usize>, Vec<usize>) {
    if 2 * suspects.len() >= scene.links.len() {
        return (scene.links.indexes(), scene.bodies.indexes());
    }
    let (mut links, mut bodies) = (suspects.to_vec(), Vec::new());
    for &link in suspects {
        for leg in distinct_legs(&drawn(link)) {
            let area = leg.grown(10.0 * scene.metrics.noise);
            links.extend(scene.links_through(&area));
            bodies.extend(scene.body_index.find(&area));
        }
    }
    bodies = distinct(&bodies);
    links.extend(scene.links_to_outlines(&bodies));
    (distinct(&links), bodies)
}

fn excerpt(scene: &Scene, links: &[usize], bodies: &[usize]) -> Diagram {
    let ends = links.iter().flat_map(|&link| scene.links[link].bodies.iter().flatten());
    let shape = |body: usize| {
        // What a container holds may lie outside the excerpt.
        let access = Some(if scene.bodies[body].is_open { Access::Open } else { Access::Closed });
        Shape { access, ..scene.bodies[body].shape.clone() }
    };
    Diagram {
        rules: scene.rules.clone(),
        shapes: distinct(&ends.chain(bodies).copied().collect::<Vec<_>>()).into_iter().map(shape).collect(),
        connections: links.iter().map(|&link| scene.links[link].connection.clone()).collect(),
    }
}
