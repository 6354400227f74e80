//! Turns edits into assignments, and makes those.

use blockroute_core::HashSet;

use super::edit::Edit;
use super::handle::{DiagramEditor, Pending};
use super::history::{Assignment, Drag};
use super::shown::Shown;
use crate::geometry::order::distinct;
use crate::geometry::polyline::{axis_of, distance};
use crate::geometry::rect::{Rect, clamped, middle};
use crate::model::connection::{Connection, Point};
use crate::model::error::Error;
use crate::model::shape::Shape;
use crate::model::validate;
use crate::tuning::{LONGEST_STRETCH, MOST_SOUGHT};

/// The assignments that take back those made so far.
type Inverse = Vec<Assignment>;

impl DiagramEditor {
    /// Applies an edit. The wires follow at the next [`reroute`](Self::reroute).
    ///
    /// # Errors
    ///
    /// If it names something that does not exist, or would make the diagram invalid. Then nothing changes.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Error> {
        let (mut inverse, largest, is_drawn) = (Inverse::new(), self.largest, self.pending.is_empty());
        let Pending { areas, doubts, links, locks, .. } = &self.pending;
        let lengths = [areas.len(), doubts.len(), links.len(), locks.len()];
        let offers = matches!(edit, Edit::Batch { .. } | Edit::MoveShape { .. } | Edit::MoveShapes { .. })
            .then(|| self.pending.offers.clone());
        match self.perform(edit, &mut inverse) {
            Ok(drag) => self.history.record(inverse, drag, is_drawn),
            Err(error) => {
                inverse.into_iter().rev().for_each(|assignment| drop(self.assign(assignment)));
                self.largest = largest;
                self.pending.areas.truncate(lengths[0]);
                self.pending.doubts.truncate(lengths[1]);
                self.pending.offers = offers.unwrap_or_else(|| std::mem::take(&mut self.pending.offers));
                let lifted =
                    [self.pending.links.split_off(lengths[2]), self.pending.locks.split_off(lengths[3])];
                let edited = self.pending.lifted();
                for link in lifted.concat().into_iter().filter(|link| edited.binary_search(link).is_err()) {
                    self.revert(link);
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn perform(&mut self, edit: Edit, inverse: &mut Inverse) -> Result<Option<Drag>, Error> {
        match edit {
            Edit::AddShape { shape } if self.shape(&shape.id).is_some() => {
                return Err(validate::repeated_shape(&shape.id));
            }
            Edit::AddShape { shape } => self.put_shape(shape, inverse)?,
            Edit::SetShape { shape } => self.body(&shape.id).and_then(|_| self.put_shape(shape, inverse))?,
            Edit::MoveShape { id, x, y } => {
                let (body, corner) = self.body(&id).map(|body| (body, self.scene.bodies[body].rect.lo))?;
                self.shift(&[body], [x - corner[0], y - corner[1]], Some([x, y]), inverse)?;
                return Ok(Some(Drag { ids: vec![id], bodies: vec![body], has_children: false }));
            }
            Edit::MoveShapes { ids, dx, dy, children } => {
                let bodies = match &self.history.drag {
                    Some(drag) if children && drag.has_children && drag.ids == ids && inverse.is_empty() => {
                        drag.bodies.clone()
                    }
                    _ => self.family(&ids, children)?,
                };
                self.shift(&bodies, [dx, dy], None, inverse)?;
                return Ok(Some(Drag { ids, bodies, has_children: children }));
            }
            Edit::ResizeShape { id, width, height } => {
                let body = self.body(&id)?;
                self.put_shape(resized(&self.scene.bodies[body].shape, [width, height]), inverse)?;
                self.follow(&[body], None, inverse)?;
                return Ok(Some(Drag { ids: vec![id], bodies: vec![body], has_children: false }));
            }
            Edit::RemoveShape { id, children } => {
                for body in self.family(&[id], children)? {
                    for link in distinct(&self.scene.bodies[body].links) {
                        inverse.push(self.assign(Assignment::Connection(
                            self.scene.links[link].connection.id.clone(),
                            None,
                        )));
                    }
                    inverse
                        .push(self.assign(Assignment::Shape(self.scene.bodies[body].shape.id.clone(), None)));
                }
            }
            Edit::AddConnection { connection } if self.connection(&connection.id).is_some() => {
                return Err(validate::repeated_connection(&connection.id));
            }
            Edit::AddConnection { connection } => self.put_connection(connection, inverse)?,
            Edit::SetConnection { connection } => {
                self.known(&connection.id).and_then(|_| self.put_connection(connection, inverse))?
            }
            Edit::RemoveConnection { id } => {
                self.known(&id).map(|_| inverse.push(self.assign(Assignment::Connection(id, None))))?
            }
            Edit::SetWaypoints { id, waypoints } => {
                self.put_connection(
                    Connection { waypoints, locked: Vec::new(), ..self.known(&id)? },
                    inverse,
                )?;
            }
            Edit::SetLocked { id, locked } => {
                let connection = self.known(&id)?;
                let paths = if locked { self.paths(&id).map(<[_]>::to_vec) } else { Some(Vec::new()) };
                let locked =
                    paths.ok_or_else(|| Error::Connection { id, why: "it has no wire to lock".into() })?;
                self.put_connection(Connection { locked, ..connection }, inverse)?;
            }
            Edit::SetRules { rules } => {
                validate::rules(&rules, self.largest)?;
                inverse.push(self.assign(Assignment::Rules(rules)));
            }
            Edit::Batch { edits } => {
                let mut whole = Some(Drag { ids: Vec::new(), bodies: Vec::new(), has_children: false });
                for edit in edits {
                    whole = whole.zip(self.perform(edit, inverse)?).map(|(mut whole, part)| {
                        whole.ids.extend(part.ids);
                        whole.bodies.extend(part.bodies);
                        whole
                    });
                }
                return Ok(whole);
            }
        }
        Ok(None)
    }

    fn body(&self, id: &str) -> Result<usize, Error> {
        self.scene
            .bodies
            .find(id)
            .ok_or_else(|| Error::Shape { id: id.into(), why: "it does not exist".into() })
    }

    fn known(&self, id: &str) -> Result<Connection, Error> {
        self.connection(id)
            .cloned()
            .ok_or_else(|| Error::Connection { id: id.into(), why: "it does not exist".into() })
    }

    /// The bodies with these ids, and perhaps those within them; ascending.
    fn family(&self, ids: &[String], children: bool) -> Result<Vec<usize>, Error> {
        let (scene, mut bodies) = (&self.scene, Vec::new());
        for id in ids {
            let index = self.body(id)?;
            let is_child = |other: &usize| {
                children && scene.bodies[index].contains(&scene.bodies[*other].rect, scene.metrics.noise)
            };
            bodies.push(index);
            bodies.extend(scene.body_index.find(&scene.bodies[index].rect).into_iter().filter(is_child));
        }
        Ok(distinct(&bodies))
    }

    /// Moves bodies. A `corner` is the exact place of the only one.
    fn shift(
        &mut self,
        bodies: &[usize],
        by: Point,
        corner: Option<Point>,
        inverse: &mut Inverse,
    ) -> Result<(), Error> {
        for &body in bodies {
            let old = &self.scene.bodies[body].shape;
            let [x, y] = corner.unwrap_or([old.x + by[0], old.y + by[1]]);
            let mut shape = Shape { x, y, ..old.clone() };
            for port in &mut shape.ports {
                [port.x, port.y] = [
                    carried(port.x, [old.x, old.width], [x, old.width]),
                    carried(port.y, [old.y, old.height], [y, old.height]),
                ];
            }
            for label in &mut shape.labels {
                [label.x, label.y] = [x + (label.x - old.x), y + (label.y - old.y)];
            }
            self.put_shape(shape, inverse)?;
        }
        self.follow(bodies, Some(by), inverse)
    }

    /// Takes along the connections with all ends on some bodies that have moved, and unlocks the others.
    fn follow(&mut self, bodies: &[usize], by: Option<Point>, inverse: &mut Inverse) -> Result<(), Error> {
        let links: Vec<usize> =
            bodies.iter().flat_map(|&body| &self.scene.bodies[body].links).copied().collect();
        let has_moved = |body: &Option<usize>| body.is_some_and(|body| bodies.binary_search(&body).is_ok());
        let straddlers =
            links.iter().filter(|&&link| !self.scene.links[link].bodies.iter().all(has_moved)).count();
        let is_short = |by: &Point| distance([0.0; 2], *by) <= LONGEST_STRETCH * self.scene.metrics.spacing;
        let stretch_by = by.filter(|by| straddlers > MOST_SOUGHT && is_short(by));
        for link in distinct(&links) {
            let this = &self.scene.links[link];
            let is_within = this.bodies.iter().all(has_moved);
            let drawn =
                || self.pending.offers.get(&link).map_or(self.shown_paths(link), Vec::as_slice).to_vec();
            let mut connection = this.connection.clone();
            if let Some([dx, dy]) = by.filter(|_| is_within) {
                let mut paths = drawn();
                let points = paths
                    .iter_mut()
                    .chain(&mut connection.locked)
                    .chain([&mut connection.waypoints])
                    .flatten();
                points.for_each(|point| *point = [point[0] + dx, point[1] + dy]);
                self.pending.offers.insert(link, paths);
            } else {
                connection.locked.clear();
                if let Some(by) = stretch_by {
                    let mut paths = drawn();
                    for (path, last) in paths.iter_mut().zip(&this.bodies[1..]) {
                        stretch(path, [&this.bodies[0], last].map(has_moved), by);
                    }
                    self.pending.offers.insert(link, paths);
                    self.pending.stretched.push(link);
                }
            }
            if connection != this.connection {
                self.put_connection(connection, inverse)?;
            }
        }
        Ok(())
    }

    fn put_shape(&mut self, shape: Shape, inverse: &mut Inverse) -> Result<(), Error> {
        self.admit(validate::shape(&shape)?)?;
        let ports: HashSet<&str> = shape.ports.iter().map(|port| port.id.as_str()).collect();
        let exists =
            |id: &str, port: Option<&str>| id != shape.id || port.is_none_or(|port| ports.contains(port));
        for &link in self.scene.bodies.find(&shape.id).iter().flat_map(|&body| &self.scene.bodies[body].links)
        {
            validate::connection(&self.scene.links[link].connection, &exists)?;
        }
        inverse.push(self.assign(Assignment::Shape(shape.id.clone(), Some(shape))));
        Ok(())
    }

    fn put_connection(&mut self, connection: Connection, inverse: &mut Inverse) -> Result<(), Error> {
        let bodies = &self.scene.bodies;
        let exists = |id: &str, port: Option<&str>| {
            bodies.find(id).is_some_and(|body| port.is_none_or(|port| bodies[body].tip(port).is_some()))
        };
        self.admit(validate::connection(&connection, &exists)?)?;
        inverse.push(self.assign(Assignment::Connection(connection.id.clone(), Some(connection))));
        Ok(())
    }

    fn admit(&mut self, largest: f64) -> Result<(), Error> {
        self.largest = self.largest.max(largest);
        validate::rules(&self.scene.rules, self.largest)
    }

    /// Makes a valid assignment, and gives the one that takes it back.
    pub(super) fn assign(&mut self, assignment: Assignment) -> Assignment {
        let (scene, pending) = (&mut self.scene, &mut self.pending);
        match assignment {
            Assignment::Shape(id, shape) => {
                let body = scene.bodies.reserve(&id);
                let links = scene.bodies.get(body).map_or(Vec::new(), |body| distinct(&body.links));
                // Wires that its ports have joined may meet anywhere.
                if scene.joins_by_place(body) {
                    self.suspects.extend(scene.signals_of(&links));
                }
                let ids: Vec<String> =
                    links.iter().map(|&link| scene.links[link].connection.id.clone()).collect();
                // The last to have come is the quickest to remove.
                let connections: Vec<_> = ids.iter().rev().map(|id| scene.set_connection(id, None)).collect();
                let before = scene.bodies.get(body).map_or(Rect::NOWHERE, |body| body.rect);
                pending.areas.push(scene.body_index.rect(body));
                let old = scene.set_shape(&id, shape);
                pending.areas.push(scene.body_index.rect(body));
                pending.areas.extend(scene.classify_around(body, before));
                for (id, connection) in ids.iter().zip(connections.into_iter().rev()) {
                    scene.set_connection(id, connection);
                }
                pending.links.extend(links);
                Assignment::Shape(id, old)
            }
            Assignment::Connection(id, connection) => {
                let link = scene.links.reserve(&id);
                let wire = scene.link_index.rect(link);
                if scene
                    .links
                    .get(link)
                    .is_some_and(|old| connection.as_ref().is_none_or(|new| new.ends != old.connection.ends))
                {
                    self.suspects.extend(scene.signals_of(&[link]));
                }
                let old = scene.set_connection(&id, connection);
                let drawn = self.shown.get(link).and_then(Option::as_ref).map_or(&[][..], Shown::paths);
                if let Some((old, new)) = old.as_ref().zip(scene.links.get(link))
                    && new.is_locked()
                    && new.connection == (Connection { locked: drawn.to_vec(), ..old.clone() })
                {
                    pending.locks.push(link);
                    return Assignment::Connection(id, Some(old.clone()));
                }
                if old.as_ref().map(|old| &old.labels)
                    != scene.links.get(link).map(|new| &new.connection.labels)
                {
                    self.labels.set(link, Vec::new());
                }
                // Its wire may have joined others, and its ports may have or need another use.
                pending.doubts.push(wire);
                let bodies = scene.links.get(link).into_iter().flat_map(|link| link.bodies.iter().flatten());
                pending.doubts.extend(bodies.map(|&body| scene.body_index.rect(body)));
                pending.links.push(link);
                Assignment::Connection(id, old)
            }
            Assignment::Rules(rules) => {
                pending.doubts.push(Rect::EVERYWHERE);
                pending.links.extend(self.diagnoses.keys());
                self.untidy = scene.links.indexes();
                Assignment::Rules(scene.set_rules(rules))
            }
        }
    }
}

/// Moves some ends of a path, and their legs with them. The end of a straight path slides along its side.
fn stretch(path: &mut [Point], ends: [bool; 2], by: Point) {
    for has_moved in ends {
        if let Some(axis) = path.get(1).and_then(|&next| axis_of(path[0], next)).filter(|_| has_moved) {
            path[0][axis] += by[axis];
            if let [tip, next, _, ..] = path {
                tip[1 - axis] += by[1 - axis];
                next[1 - axis] = tip[1 - axis];
            }
        }
        path.reverse();
    }
}

fn resized(old: &Shape, [width, height]: [f64; 2]) -> Shape {
    let mut shape = Shape { width, height, ..old.clone() };
    let carry = |[x, y]: Point| {
        [carried(x, [old.x, old.width], [old.x, width]), carried(y, [old.y, old.height], [old.y, height])]
    };
    for port in &mut shape.ports {
        [port.x, port.y] = carry([port.x, port.y]);
    }
    for label in &mut shape.labels {
        let [x, y] =
            carry([middle([label.x, label.x + label.width]), middle([label.y, label.y + label.height])]);
        [label.x, label.y] = [x - label.width / 2.0, y - label.height / 2.0];
    }
    shape
}

/// Where a coordinate goes when a stretch, given by its start and size, moves or changes its size.
/// One beyond an end keeps its distance from that, so that one on an end stays exactly on it.
fn carried(value: f64, [start, size]: [f64; 2], [new_start, new_size]: [f64; 2]) -> f64 {
    match value - start {
        _ if value >= start + size => new_start + new_size + (value - (start + size)),
        offset if offset <= 0.0 || size == new_size => new_start + offset,
        offset => new_start + clamped(offset / size, [0.0, 1.0]) * new_size,
    }
}
