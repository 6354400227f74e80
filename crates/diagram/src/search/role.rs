//! What a shape is to one branch.

use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::tuning::{FILLED_BORDER, NEEDLESS_BORDER};
use crate::validated::access::AccessPoint;
use crate::validated::body::Body;
use crate::validated::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solid,
    /// It touches an end's shape, and is crossed only where there is no other way out.
    Neighbour,
    /// It lies over a port or a waypoint, so the branch cannot stay out of it.
    Cover,
    /// The branch may cross its borders, each at this price.
    Frame(f64),
}

/// What bears on the roles of shapes.
pub struct Roles {
    pub link: usize,
    /// The bodies of the branch's two ends.
    bodies: [Option<usize>; 2],
    rects: [Rect; 2],
    is_inward: [bool; 2],
    /// The points that the branch must or may pass, each with the body that it is a port of.
    pub points: Vec<(Point, Option<usize>)>,
}

impl Roles {
    pub fn new(scene: &Scene, link: usize, end: usize, accesses: &[Vec<AccessPoint>; 2]) -> Self {
        let this = &scene.links[link];
        let bodies = [this.bodies[0], this.bodies[end]];
        let mut points: Vec<_> = this.connection.waypoints.iter().map(|&point| (point, None)).collect();
        for (accesses, body) in accesses.iter().zip(bodies) {
            points.extend(
                accesses.iter().filter(|access| access.is_point()).map(|access| (access.rect().lo, body)),
            );
        }
        let rects = [scene.end_rect(link, 0), scene.end_rect(link, end)];
        let is_inward = [scene.leads_inward(link, 0, end), scene.leads_inward(link, end, 0)];
        Self { link, bodies, rects, is_inward, points }
    }

    pub fn is_own(&self, body: usize) -> bool {
        self.bodies.contains(&Some(body))
    }

    pub fn role(&self, scene: &Scene, index: usize) -> Role {
        let (body, metrics) = (&scene.bodies[index], &scene.metrics);
        let is_own = |end: usize| self.bodies[end] == Some(index);
        let covers = |&(point, owner): &(Point, Option<usize>)| match owner == Some(index) {
            true => body.tips.iter().any(|tip| tip.point == point && tip.lead < -metrics.noise),
            false => body.rect.grown(metrics.noise).has(point),
        };
        let is_entered = (0..2).any(|end| is_own(end) && self.is_inward[end]);
        if body.is_open || body.is_container || is_entered {
            let holds = |rect: &Rect| body.contains(rect, metrics.noise);
            let ends = scene.links[self.link].bodies.len();
            let is_needless = is_entered || self.is_own(index) || self.rects.iter().all(holds);
            let is_needed = (0..ends).any(|end| holds(&scene.end_rect(self.link, end)))
                || self.points.iter().any(|point| point.1 != Some(index) && covers(point));
            if is_needless && (body.is_open || is_needed || is_entered) {
                return Role::Frame(NEEDLESS_BORDER * (metrics.border + metrics.bend));
            } else if is_needed {
                return Role::Frame(metrics.spacing);
            } else if body.is_open {
                let filling = if is_filled(scene, body) { FILLED_BORDER * metrics.bend } else { 0.0 };
                return Role::Frame(metrics.border + filling);
            }
        }
        if self.points.iter().any(covers) {
            Role::Cover
        } else if (0..2).any(|end| !is_own(end) && body.rect.grown(metrics.noise).meets(&self.rects[end])) {
            Role::Neighbour
        } else {
            Role::Solid
        }
    }
}

/// Whether an open shape reads as one thing, like a table with its rows, and not as a room for others.
fn is_filled(scene: &Scene, body: &Body) -> bool {
    let noise = scene.metrics.noise;
    let mut is_inhabitant = |other: usize| {
        let other = &scene.bodies[other];
        let is_row = !other.is_container && other.rect.size(0) >= body.rect.size(0) - scene.metrics.spacing;
        !other.links.is_empty() && !is_row && body.contains(&other.rect, noise)
    };
    match body.is_container {
        _ if body.shape.access.is_some() => false,
        true => !scene.body_index.any(&body.rect, &mut is_inhabitant),
        false => !body.links.is_empty(),
    }
}
