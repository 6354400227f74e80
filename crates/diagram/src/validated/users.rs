//! Which links name which ports.

use blockroute_core::HashMap;

use super::body::Body;
use super::link::Link;
use super::slots::Slots;
use crate::geometry::polyline::key_of;

/// A port or a free point: by its place, or if it floats by its body and tip.
pub(super) type Key = [i64; 3];

/// A port as its body and tip; none for a free point.
pub(super) type Owner = Option<(usize, usize)>;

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

    pub(super) fn of(&self, key: &Key) -> &[(usize, Owner)] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn keys(bodies: &Slots<Body>, link: &Link) -> Vec<(Key, Owner)> {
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
