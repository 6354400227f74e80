//! The proof that shapes wall an end in: a ring of them, each touching the next, that parts it from another.

use blockroute_core::HashMap;

use crate::geometry::order::distinct;
use crate::geometry::rect::{Rect, greater, lesser, middle};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::validated::scene::Scene;

/// Closed bodies that no wire of a link can pass between.
pub struct Ring {
    /// The end inside it; none for a waypoint.
    pub end: Option<usize>,
    /// Ascending.
    pub bodies: Vec<usize>,
}

/// A ring that parts a link's first end from another end or from a waypoint.
pub fn ring(scene: &Scene, link: usize, must_stop: &dyn Fn() -> bool) -> Option<Ring> {
    let this = Some(&scene.links[link]).filter(|link| !link.is_locked())?;
    let ends = (0..this.bodies.len()).map(|end| (Some(end), places(scene, link, end)));
    let stations: Vec<_> = ends.chain(this.connection.waypoints.iter().map(|&it| (None, vec![it]))).collect();
    // A wire may enter a shape that touches one of its ends or waypoints.
    let spots = stations.iter().flat_map(|(_, places)| places).map(|&place| Rect::at(place));
    let mut passable = Vec::new();
    for spot in spots.chain((0..this.bodies.len()).map(|end| scene.end_rect(link, end))) {
        let spot = spot.grown(10.0 * scene.metrics.noise);
        passable.extend(
            scene.body_index.find(&spot).into_iter().filter(|&it| scene.bodies[it].rect.meets(&spot)),
        );
    }
    let walls = Walls { scene, passable: distinct(&passable), must_stop };
    let first = &stations[0].1;
    stations[1..].iter().take_while(|_| !must_stop()).find_map(|(end, places)| {
        let bodies = walls.parting([first[0], places[0]])?;
        let holds = |&point: &Point| {
            let steps = bodies.iter().zip(bodies.iter().cycle().skip(1));
            steps.fold(false, |is_odd, (&from, &to)| is_odd ^ walls.passes_left_of(from, to, point))
        };
        let holds_first = holds(&first[0]);
        (first.iter().all(|it| holds(it) == holds_first) && places.iter().all(|it| holds(it) != holds_first))
            .then(|| Ring { end: if holds_first { Some(0) } else { *end }, bodies: distinct(&bodies) })
    })
}

/// Points from which every place where an end's wire may stop can be reached without passing a wall.
fn places(scene: &Scene, link: usize, end: usize) -> Vec<Point> {
    let (this, mut places) = (&scene.links[link], Vec::new());
    if let Some(body) = this.bodies[end].map(|body| &scene.bodies[body]) {
        let tips = this.connection.ends[end].port_ids().filter_map(|id| body.tip(id));
        places.extend(tips.map(|tip| body.tips[tip].point));
    }
    if places.is_empty() || scene.rules.sharing == Sharing::None {
        places.push(scene.end_rect(link, end).lo);
    }
    places
}

struct Walls<'a> {
    scene: &'a Scene,
    /// Ascending.
    passable: Vec<usize>,
    must_stop: &'a dyn Fn() -> bool,
}

impl Walls<'_> {
    fn touching(&self, area: &Rect) -> Vec<usize> {
        let area = area.grown(self.scene.metrics.noise);
        let mut bodies = self.scene.body_index.find(&area);
        bodies.retain(|index| {
            let body = &self.scene.bodies[*index];
            !body.is_open && body.rect.meets(&area) && self.passable.binary_search(index).is_err()
        });
        bodies
    }

    /// A ring, in its order, that holds one of two points and not the other.
    ///
    /// Such a ring crosses the rays to the left of the points an odd number of times. So there is one
    /// exactly if a wall can be reached from another with both an odd and an even number.
    fn parting(&self, [a, b]: [Point; 2]) -> Option<Vec<usize>> {
        let corner = [b[0], a[1]];
        // For each wall, the one from which it was reached, and whether the number so far is odd.
        let mut reached = HashMap::<usize, (usize, bool)>::default();
        for root in [a, b].into_iter().flat_map(|point| self.touching(&Rect::between(point, corner))) {
            if reached.contains_key(&root) {
                continue;
            }
            reached.insert(root, (root, false));
            let (mut queue, mut next) = (vec![root], 0);
            while let Some(&from) = queue.get(next).filter(|_| !(self.must_stop)()) {
                next += 1;
                for to in self.touching(&self.scene.bodies[from].rect) {
                    let is_odd = reached[&from].1
                        ^ self.passes_left_of(from, to, a)
                        ^ self.passes_left_of(from, to, b);
                    match reached.get(&to) {
                        Some(known) if known.1 != is_odd => return Some(cycle(&reached, [from, to])),
                        Some(_) => {}
                        None => {
                            reached.insert(to, (from, is_odd));
                            queue.push(to);
                        }
                    }
                }
            }
        }
        None
    }

    /// Whether the way from one wall's centre to another's, through their common part, crosses the
    /// ray to the left of a point an odd number of times.
    fn passes_left_of(&self, from: usize, to: usize, point: Point) -> bool {
        let rects = [from, to].map(|body| self.scene.bodies[body].rect);
        let common =
            middle([greater(rects[0].lo[1], rects[1].lo[1]), lesser(rects[0].hi[1], rects[1].hi[1])]);
        let crosses =
            |rect: &Rect| (middle(rect.span(1)) > point[1]) != (common > point[1]) && rect.hi[0] < point[0];
        crosses(&rects[0]) != crosses(&rects[1])
    }
}

/// The ways from two walls back to where those meet, as one ring.
fn cycle(reached: &HashMap<usize, (usize, bool)>, walls: [usize; 2]) -> Vec<usize> {
    let [mut first, mut second] = walls.map(|wall| {
        let back = |wall: &usize| Some(reached[wall].0).filter(|from| from != wall);
        std::iter::successors(Some(wall), back).collect::<Vec<_>>()
    });
    let shared = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a == b).count();
    first.truncate(first.len() + 1 - shared);
    second.truncate(second.len() - shared);
    first.extend(second.iter().rev());
    first
}
