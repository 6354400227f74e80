//! A link's wire or failure in the user's words.

use blockroute_core::{Crossings, Reason};

use super::fallback::fallback;
use super::junctions::Junctions;
use super::labels::Labels;
use super::router::Diagnosis;
use crate::geometry::polyline::{axis_of, from_end, heading, towards};
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::model::drawing::{Failure, Wire};
use crate::model::shape::Label;
use crate::search::request::drawn_tip;
use crate::validated::link::{Branch, Link};
use crate::validated::scene::Scene;

/// The paths of a link, by end, which reach the outlines of their shapes.
pub fn paths(scene: &Scene, link: usize) -> Vec<Vec<Point>> {
    let link = &scene.links[link];
    if link.is_locked() && link.is_routed() {
        return link.connection.locked.clone();
    }
    let mut paths = vec![Vec::new(); link.branches.len()];
    for branch in &link.branches {
        let mut points = branch.points.clone();
        for (side, place) in [0, points.len() - 1].into_iter().enumerate() {
            if let Some(extension) = Extension::of(scene, link, branch, side)
                && extension.is_clear(scene)
                && !extension.gives_way(scene)
            {
                points[place] = extension.tip;
            }
        }
        paths[branch.end - 1] = points;
    }
    paths
}

/// Where one end of a branch goes on from its body's rectangle to the outline.
struct Extension {
    body: usize,
    border: Point,
    tip: Point,
}

impl Extension {
    fn of(scene: &Scene, link: &Link, branch: &Branch, side: usize) -> Option<Self> {
        let (body, seen) = (link.bodies[side * branch.end]?, from_end(&branch.points, side));
        let tip = drawn_tip(scene, body, &branch.attachments[side], seen[0], heading(seen[0], seen[1])?);
        (tip != seen[0]).then_some(Self { body, border: seen[0], tip })
    }

    fn rect(&self) -> Rect {
        Rect::between(self.border, self.tip)
    }

    /// Whether no shape lies over it, and no wire meets it but in a crossing that the rules allow.
    fn is_clear(&self, scene: &Scene) -> bool {
        let (noise, own) = (scene.metrics.noise, &scene.bodies[self.body].rect);
        let whole = self.rect().grown(noise);
        let inner = Rect::between(self.tip, towards(self.border, self.tip, 4.0 * noise)).grown(noise);
        let is_over = |&other: &usize| {
            other != self.body
                && scene.bodies[other].rect.meets(&inner)
                && !scene.bodies[other].contains(own, 0.0)
        };
        let clashes = |leg: &[Point]| match axis_of(leg[0], leg[1]) {
            None => false,
            axis if axis == axis_of(self.border, self.tip) => Rect::between(leg[0], leg[1]).meets(&inner),
            _ => {
                Rect::between(leg[0], leg[1]).meets(&whole)
                    && (scene.rules.crossings == Crossings::None || leg.iter().any(|&end| whole.has(end)))
            }
        };
        let links = scene.link_index.find(&whole);
        !links
            .iter()
            .flat_map(|&link| &scene.links[link].branches)
            .any(|branch| branch.points.windows(2).any(clashes))
            && !scene.body_index.find(&inner).iter().any(is_over)
    }

    /// Two can cross in a corner of the rectangle. Where that is forbidden, the upright one is left out.
    fn gives_way(&self, scene: &Scene) -> bool {
        let crosses = |link: &Link| {
            let ends = link
                .branches
                .iter()
                .flat_map(|branch| [0, 1].map(|side| Self::of(scene, link, branch, side)));
            ends.flatten()
                .any(|it| it.rect().size(0) > 0.0 && it.rect().meets(&self.rect()) && it.is_clear(scene))
        };
        scene.rules.crossings == Crossings::None
            && self.rect().size(0) == 0.0
            && scene.bodies[self.body].links.iter().any(|&link| crosses(&scene.links[link]))
    }
}

pub fn wire(scene: &Scene, labels: &Labels, junctions: &mut Junctions, link: usize) -> Wire {
    let connection = &scene.links[link].connection;
    let placed = labels.of(link).iter().zip(scene.links[link].labels(scene.metrics.spacing));
    Wire {
        connection: connection.id.clone(),
        paths: paths(scene, link),
        junctions: junctions.of(scene, link),
        labels: placed
            .map(|(rect, size)| Label::new(rect.lo[0], rect.lo[1], size.width, size.height))
            .collect(),
    }
}

/// Without a diagnosis, there was no time to try the link.
pub fn failure(scene: &Scene, link: usize, diagnosis: Option<&Diagnosis>) -> Failure {
    let (reason, blockers) =
        diagnosis.map_or((Reason::Stopped, &[][..]), |(reason, blockers)| (*reason, blockers));
    let routed =
        blockers.iter().filter_map(|&other| scene.links.get(other)).filter(|other| other.is_routed());
    Failure {
        connection: scene.links[link].connection.id.clone(),
        reason,
        blockers: routed.map(|other| other.connection.id.clone()).collect(),
        fallback: fallback(scene, link),
    }
}
