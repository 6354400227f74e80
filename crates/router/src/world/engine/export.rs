//! A link's wire or failure in the user's words.

use super::fallback::fallback;
use super::junctions::junctions;
use super::labels::Labels;
use super::router::Setback;
use crate::Reason;
use crate::world::geometry::polyline::{from_end, heading, towards};
use crate::world::geometry::rect::Rect;
use crate::world::model::connection::Point;
use crate::world::model::drawing::{Failure, Wire};
use crate::world::model::shape::Label;
use crate::world::scene::state::Scene;
use crate::world::search::errand::drawn_tip;

/// The paths of a link, by end, which reach the outlines of their shapes.
pub fn paths(scene: &Scene, link: usize) -> Vec<Vec<Point>> {
    let link = &scene.links[link];
    let mut paths = vec![Vec::new(); link.lines.len()];
    for line in &link.lines {
        let mut points = line.points.clone();
        for (side, place) in [0, points.len() - 1].into_iter().enumerate() {
            let seen = from_end(&line.points, side);
            if let (Some(body), Some(heading)) = (link.bodies[side * line.end], heading(seen[0], seen[1])) {
                let tip = drawn_tip(scene, body, &line.docks[side], seen[0], heading);
                if tip != seen[0]
                    && is_clear(
                        scene,
                        body,
                        Rect::between(tip, towards(seen[0], tip, 4.0 * scene.gauge.noise)),
                    )
                {
                    points[place] = tip;
                }
            }
        }
        paths[line.end - 1] = points;
    }
    paths
}

/// Whether nothing lies over a part of a body.
fn is_clear(scene: &Scene, body: usize, part: Rect) -> bool {
    let own = &scene.bodies[body].rect;
    let is_over = |other: &usize| {
        *other != body && scene.bodies[*other].rect.meets(&part) && !scene.bodies[*other].contains(own, 0.0)
    };
    scene.links_through(&part).is_empty() && !scene.body_atlas.find(&part).iter().any(is_over)
}

pub fn wire(scene: &Scene, labels: &Labels, link: usize) -> Wire {
    let connection = &scene.links[link].connection;
    let placed = labels.of(link).iter().zip(&connection.labels);
    Wire {
        connection: connection.id.clone(),
        paths: paths(scene, link),
        junctions: junctions(scene, link),
        labels: placed
            .map(|(rect, size)| Label::new(rect.lo[0], rect.lo[1], size.width, size.height))
            .collect(),
    }
}

/// Without a setback, there was no time to try the link.
pub fn failure(scene: &Scene, link: usize, setback: Option<&Setback>) -> Failure {
    let (reason, blockers) =
        setback.map_or((Reason::Stopped, &[][..]), |(reason, blockers)| (*reason, blockers));
    let routed =
        blockers.iter().filter_map(|&other| scene.links.get(other)).filter(|other| other.is_routed());
    Failure {
        connection: scene.links[link].connection.id.clone(),
        reason,
        blockers: routed.map(|other| other.connection.id.clone()).collect(),
        fallback: fallback(scene, link),
    }
}
