//! A link's wire or failure in the user's words.

use blockroute_core::{Crossings, Reason};

use super::fallback::fallback;
use super::junctions::junctions;
use super::labels::Labels;
use super::router::Setback;
use crate::geometry::polyline::{from_end, heading, towards};
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::model::drawing::{Failure, Wire};
use crate::model::shape::Label;
use crate::scene::link::{Line, Link};
use crate::scene::state::Scene;
use crate::search::errand::drawn_tip;

/// The paths of a link, by end, which reach the outlines of their shapes.
pub fn paths(scene: &Scene, link: usize) -> Vec<Vec<Point>> {
    let link = &scene.links[link];
    let mut paths = vec![Vec::new(); link.lines.len()];
    for line in &link.lines {
        let mut points = line.points.clone();
        for (side, place) in [0, points.len() - 1].into_iter().enumerate() {
            if let Some((body, tip, part)) = extension(scene, link, line, side)
                && is_clear(scene, body, part)
                && !gives_way(scene, body, part)
            {
                points[place] = tip;
            }
        }
        paths[line.end - 1] = points;
    }
    paths
}

/// Where one end of a line goes on from its body's rectangle to the outline: the body, the tip and the way there.
fn extension(scene: &Scene, link: &Link, line: &Line, side: usize) -> Option<(usize, Point, Rect)> {
    let (body, seen) = (link.bodies[side * line.end]?, from_end(&line.points, side));
    let tip = drawn_tip(scene, body, &line.docks[side], seen[0], heading(seen[0], seen[1])?);
    (tip != seen[0]).then(|| (body, tip, Rect::between(tip, towards(seen[0], tip, 4.0 * scene.gauge.noise))))
}

/// Two extensions can cross in a corner of the rectangle. Where that is forbidden, the upright one is left out.
fn gives_way(scene: &Scene, body: usize, part: Rect) -> bool {
    let crosses = |link: &Link| {
        let ends = link.lines.iter().flat_map(|line| [0, 1].map(|side| extension(scene, link, line, side)));
        ends.flatten().any(|(.., other)| other.size(0) > 0.0 && other.meets(&part))
    };
    scene.rules.crossings == Crossings::None
        && part.size(0) == 0.0
        && scene.bodies[body].links.iter().any(|&link| crosses(&scene.links[link]))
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
