//! Which links are joined into signals by the ports that they name.

use blockroute_core::HashSet;

use super::scene::Scene;
use super::users::{Key, Owner, keys};
use crate::geometry::polyline::key_of;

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
