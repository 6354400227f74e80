//! Cuts a large diagram into districts whose wires cannot meet, and works on them side by side.
//!
//! Each cut halves a district. The links that it would sever wait until both halves are done.

use super::replicas::Replicas;
use super::router::Router;
use crate::geometry::order::sorted;
use crate::geometry::rect::{Rect, middle};
use crate::tuning::{DISTRICT_BAND, DISTRICT_LINKS, MANY_LINKS};
use crate::validated::scene::Scene;

struct District {
    area: Rect,
    links: Vec<usize>,
}

/// Does a job on the links of each district, in their order. Gives those that lie in none.
pub fn in_districts(
    router: &mut Router,
    links: &[usize],
    job: &(dyn Fn(&mut Router, &[usize]) + Sync),
) -> Vec<usize> {
    if links.len() < MANY_LINKS || router.clock.must_stop() {
        return links.to_vec();
    }
    let mut levels = vec![vec![District { area: Rect::EVERYWHERE, links: links.to_vec() }]];
    while let Some(level) = levels.last_mut().filter(|level| !level.is_empty()) {
        let halves = level.iter_mut().flat_map(|district| district.halve(router.scene)).collect();
        levels.push(halves);
    }
    let mut replicas = Replicas::new(router);
    for level in levels[1..].iter().rev() {
        let work = |router: &mut Router, number: usize| {
            router.scene.district = level[number].area;
            job(router, &level[number].links);
            true
        };
        if !router.clock.must_stop() {
            for wires in replicas.run(router, level.len(), &work) {
                replicas.lay(router, &wires);
            }
        }
    }
    levels.swap_remove(0).swap_remove(0).links
}

impl District {
    /// Hands on the links that lie well within a half, if it has many and that is most of them.
    fn halve(&mut self, scene: &Scene) -> Vec<Self> {
        if self.links.len() <= DISTRICT_LINKS {
            return Vec::new();
        }
        let influence = scene.metrics.influence();
        let room = |link: usize| {
            scene.ends_hull(link).joined(&scene.link_index.rect(link)).grown(DISTRICT_BAND * influence)
        };
        let rooms: Vec<Rect> = self.links.iter().map(|&link| room(link)).collect();
        let whole = rooms.iter().fold(Rect::NOWHERE, |hull, room| hull.joined(room));
        let axis = usize::from(whole.size(1) > whole.size(0));
        let cut = middle(sorted(&rooms, |room| [middle(room.span(axis)), 0.0])[rooms.len() / 2].span(axis));
        let mut parts = [(); 3].map(|()| Self { area: self.area, links: Vec::new() });
        (parts[0].area.hi[axis], parts[1].area.lo[axis]) = (cut - influence / 2.0, cut + influence / 2.0);
        for (&link, room) in self.links.iter().zip(&rooms) {
            parts[(0..2).find(|&half| parts[half].area.holds(room)).unwrap_or(2)].links.push(link);
        }
        let [first, second, severed] = parts;
        if 2 * severed.links.len() > rooms.len() {
            return Vec::new();
        }
        self.links = severed.links;
        vec![first, second]
    }
}
