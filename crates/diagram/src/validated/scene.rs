//! The scene itself, and the changes that keep its indexes true.

use super::body::Body;
use super::link::{Branch, Link};
use super::metrics::Metrics;
use super::slots::Slots;
use super::users::Users;
use crate::geometry::index::RectIndex;
use crate::geometry::order::by_id;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::connection::Connection;
use crate::model::diagram::{Diagram, Rules};
use crate::tuning::TILE;

use crate::model::shape::{Outline, Shape};

#[derive(Clone, Debug)]
pub struct Scene {
    pub rules: Rules,
    pub metrics: Metrics,
    pub bodies: Slots<Body>,
    pub links: Slots<Link>,
    /// The bodies by their hulls.
    pub body_index: RectIndex,
    /// The links by the bounds of their wires.
    pub link_index: RectIndex,
    /// Around all that has ever been in the scene.
    pub extent: Rect,
    /// Only wires that meet this area are pushed aside for others.
    pub loose_area: Rect,
    /// Wires that do not lie within this hold still, and no other leaves it.
    pub district: Rect,
    /// The links whose branches have been set since this was last emptied.
    pub redrawn: Vec<usize>,
    /// How many links have a wire.
    pub routed: usize,
    pub(super) users: Users,
    /// The first diagram's bodies that there has been no time to classify.
    pub(super) unclassified: Vec<usize>,
}

impl Scene {
    /// The scene of a valid diagram, whose bodies are yet to be [classified](Self::classify_rest).
    /// Indexes follow the ids, so that nothing depends on the input's order.
    pub fn new(diagram: &Diagram) -> Self {
        let mut scene = Self::empty(diagram.rules.clone());
        for (id, listed) in by_id(diagram.shapes.iter().map(|shape| shape.id.as_str())) {
            scene.set_shape(id, Some(diagram.shapes[listed].clone()));
        }
        scene.unclassified = scene.bodies.indexes();
        for (id, listed) in by_id(diagram.connections.iter().map(|connection| connection.id.as_str())) {
            scene.set_connection(id, Some(diagram.connections[listed].clone()));
        }
        scene
    }

    fn empty(rules: Rules) -> Self {
        let index = RectIndex::new(TILE * rules.spacing);
        Self {
            metrics: Metrics::new(&rules),
            rules,
            bodies: Slots::default(),
            links: Slots::default(),
            body_index: index.clone(),
            link_index: index,
            extent: Rect::NOWHERE,
            loose_area: Rect::EVERYWHERE,
            district: Rect::EVERYWHERE,
            redrawn: Vec::new(),
            routed: 0,
            users: Users::default(),
            unclassified: Vec::new(),
        }
    }

    /// An index of the right scale.
    pub fn empty_index(&self) -> RectIndex {
        RectIndex::new(TILE * self.rules.spacing)
    }

    pub fn shape(&self, id: &str) -> Option<&Shape> {
        self.bodies.find(id).map(|body| &self.bodies[body].shape)
    }

    /// Adds, replaces or removes a valid shape on which no link ends, and gives the old one. The
    /// shapes around it are then to be classified.
    pub fn set_shape(&mut self, id: &str, shape: Option<Shape>) -> Option<Shape> {
        let (index, body) = (self.bodies.reserve(id), shape.map(Body::new));
        let hull = body.as_ref().map_or(Rect::NOWHERE, Body::hull);
        self.body_index.set(index, hull);
        self.extent = self.extent.joined(&hull);
        self.bodies.replace(index, body).map(|old| old.shape)
    }

    /// Adds, replaces or removes a valid connection, which then has no wire, and gives the old one.
    pub fn set_connection(&mut self, id: &str, connection: Option<Connection>) -> Option<Connection> {
        let index = self.links.reserve(id);
        let link = connection.map(|connection| {
            let bodies = connection
                .ends
                .iter()
                .map(|end| self.bodies.find(&end.shape).filter(|_| end.point.is_none()));
            Link { bodies: bodies.collect(), connection, branches: Vec::new() }
        });
        let old = self.links.replace(index, None);
        if let Some(old) = &old {
            self.routed -= usize::from(old.is_routed());
            self.count_ends(index, old, false);
            self.users.remove(&self.bodies, index, old);
        }
        if let Some(link) = &link {
            self.count_ends(index, link, true);
            self.users.add(&self.bodies, index, link);
            let points = link.connection.ends.iter().filter_map(|end| end.point);
            for point in points.chain(link.connection.waypoints.iter().copied()) {
                self.extent = self.extent.joined(&Rect::at(point));
            }
        }
        self.link_index.set(index, Rect::NOWHERE);
        self.redrawn.push(index);
        self.links.replace(index, link);
        old.map(|old| old.connection)
    }

    fn count_ends(&mut self, index: usize, link: &Link, is_new: bool) {
        for (end, body) in link.connection.ends.iter().zip(&link.bodies) {
            let Some(body) = *body else { continue };
            let body = &mut self.bodies[body];
            if is_new {
                body.links.push(index);
            } else if let Some(place) = body.links.iter().rposition(|&other| other == index) {
                body.links.remove(place);
            }
            for id in end.port_ids() {
                if let Some(tip) = body.tip(id) {
                    body.tips[tip].uses =
                        if is_new { body.tips[tip].uses + 1 } else { body.tips[tip].uses - 1 };
                }
            }
        }
    }

    /// Changes a link's branches.
    pub fn redraw<T>(&mut self, link: usize, change: impl FnOnce(&mut Vec<Branch>) -> T) -> T {
        self.routed -= usize::from(self.links[link].is_routed());
        let result = change(&mut self.links[link].branches);
        self.routed += usize::from(self.links[link].is_routed());
        self.refile(link);
        result
    }

    /// Brings the indexes up to date with a link's branches.
    pub fn refile(&mut self, link: usize) {
        let bounds = self.links[link].bounds();
        self.link_index.set(link, bounds);
        self.extent = self.extent.joined(&bounds);
        self.redrawn.push(link);
    }

    pub fn set_branches(&mut self, link: usize, branches: Vec<Branch>) -> Vec<Branch> {
        self.redraw(link, |old| std::mem::replace(old, branches))
    }

    /// What an end is attached to: its shape's rectangle, or its free point.
    pub fn end_rect(&self, link: usize, end: usize) -> Rect {
        let link = &self.links[link];
        match link.bodies[end] {
            Some(body) => self.bodies[body].rect,
            None => Rect::at(link.connection.ends[end].point.unwrap_or_default()),
        }
    }

    /// Around all of a link's ends and waypoints.
    pub fn ends_hull(&self, link: usize) -> Rect {
        let waypoints = Rect::around(&self.links[link].connection.waypoints);
        (0..self.links[link].bodies.len()).fold(waypoints, |hull, end| hull.joined(&self.end_rect(link, end)))
    }

    /// The links that end on those of some bodies whose outlines lie within their rectangles.
    pub fn links_to_outlines(&self, bodies: &[usize]) -> Vec<usize> {
        let rounded =
            bodies.iter().map(|&body| &self.bodies[body]).filter(|it| it.shape.outline != Outline::Rectangle);
        rounded.flat_map(|body| &body.links).copied().collect()
    }

    /// The links with a leg that meets an area.
    pub fn links_through(&self, area: &Rect) -> Vec<usize> {
        let mut links = self.link_index.find(area);
        let passes = |branch: &Branch| legs(&branch.points).any(|leg| leg.meets(area));
        links.retain(|&link| self.links[link].branches.iter().any(passes));
        links
    }
}
