//! Which links name which ports, and so which are joined into signals.

use blockroute_core::{HashMap, HashSet};

use super::body::Body;
use super::link::Link;
use super::scene::Scene;
use super::slots::Slots;
use crate::geometry::polyline::key_of;

/// A port or a free point: by its place, or if it floats by its body and tip.
type Key = [i64; 3];

/// A port as its body and tip; none for a free point.
type Owner = Option<(usize, usize)>;

/// The links that name each port.
#[derive(Clone, Debug, Default)]
pub struct Users(HashMap<Key, Vec<(usize, Owner)>>);

impl Users {
    pub fn add(&mut self, bodies: &Slots<Body>, index: usize, link: &Link) {
        for (key, owner) in keys(bodies, link) {
            self.0.entry(key).or_default().push((index, owner));
        }
    }

    pub fn remove(&mut self, bodies: &Slots<Body>, index: usize, link: &Link) {
        for (key, _) in keys(bodies, link) {
            let Some(users) = self.0.get_mut(&key) else { continue };
            if let Some(place) = users.iter().rposition(|user| user.0 == index) {
                users.remove(place);
            }
            if users.is_empty() {
                self.0.remove(&key);
            }
        }
    }

    fn of(&self, key: &Key) -> &[(usize, Owner)] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

impl Scene {
    /// These links, and all that a chain of ports joins to them.
    pub fn signals_of(&self, links: &[usize]) -> Vec<usize> {
        let (mut found, mut seen) = (links.to_vec(), HashSet::<Key>::default());
        let mut known: HashSet<usize> = links.iter().copied().collect();
        let mut next = 0;
        while let Some(&link) = found.get(next) {
            next += 1;
            for (key, _) in self.links.get(link).map_or(Vec::new(), |link| keys(&self.bodies, link)) {
                if seen.insert(key) {
                    found
                        .extend(self.users.of(&key).iter().map(|user| user.0).filter(|&it| known.insert(it)));
                }
            }
        }
        found
    }

    /// Whether another link names one of this link's ports.
    pub fn shares_a_port(&self, link: usize) -> bool {
        let is_shared = |(key, _): &(Key, Owner)| self.users.of(key).iter().any(|user| user.0 != link);
        keys(&self.bodies, &self.links[link]).iter().any(is_shared)
    }

    /// Whether links are joined because a body's port lies on another port or on a free point.
    pub fn joins_by_place(&self, body: usize) -> bool {
        let tips = self.bodies.get(body).map_or(&[][..], |body| &body.tips);
        tips.iter().enumerate().filter(|(_, tip)| !tip.is_floating && tip.uses > 0).any(|(index, tip)| {
            self.users.of(&key_of(tip.point)).iter().any(|user| user.1 != Some((body, index)))
        })
    }
}

fn keys(bodies: &Slots<Body>, link: &Link) -> Vec<(Key, Owner)> {
    let mut keys = Vec::new();
    for (end, body) in link.connection.ends.iter().zip(&link.bodies) {
        keys.extend(end.point.map(|point| (key_of(point), None)));
        let Some(body) = *body else { continue };
        for index in end.port_ids().filter_map(|id| bodies[body].tip(id)) {
            let tip = &bodies[body].tips[index];
            let key = if tip.is_floating { [1, body as i64, index as i64] } else { key_of(tip.point) };
            keys.push((key, Some((body, index))));
        }
    }
    keys
}
