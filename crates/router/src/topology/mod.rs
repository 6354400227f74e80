//! Routes one layer as a matter of topology, as rubber-band routers do.
//!
//! First it decides on which side of each other, and of every wall, the wires pass. They have no width
//! yet, so none can take the room that another needs. Then it draws them all at once, each as short as
//! that order allows. Neither step knows of buses, fans or doors, or of which way up the board is.

mod columns;
mod mesh;
mod rows;
mod scene;
mod search;
mod sketch;
mod weave;

use blockroute_core::Monitor;
use rayon::prelude::*;

use crate::geometry::Cell;
use crate::rules::RuleSet;
use crate::tuning::topology::{DRAWINGS, MOST_WALLS, PRICES, Prices, RETRIES};
use crate::validated::Board;
use crate::wire::{Wiring, add_corner};
use mesh::Mesh;
use scene::Scene;
use sketch::{Jam, Sketch};

/// A path between two of a signal's sites or waypoints. It has not been checked.
pub(crate) struct Drawn {
    pub signal: u32,
    pub corners: Vec<Cell>,
    /// The site at each end. A waypoint is none.
    pub sites: [Option<u32>; 2],
}

impl Drawn {
    fn new(signal: u32, way: impl IntoIterator<Item = [i32; 2]>, layer: u8, sites: [Option<u32>; 2]) -> Self {
        let mut corners = Vec::new();
        way.into_iter().for_each(|[x, y]| add_corner(&mut corners, [x, y, layer.into()]));
        Self { signal, corners, sites }
    }
}

/// Draws on `layer` what it can of `signals`, which have no wire, in ascending order. Also returns the work.
pub(crate) fn route_layer<'w>(
    board: &Board,
    rules: &RuleSet,
    wirings: impl Fn(u32) -> &'w Wiring,
    signals: &[u32],
    layer: u8,
    monitor: &Monitor<'_>,
) -> (Vec<Drawn>, u64) {
    let scene = Scene::new(board, rules, &wirings, signals, layer, false);
    let (drawn, work) = route_scene(&scene, layer, monitor);
    let steered =
        board.shapes.has_regions().then(|| Scene::new(board, rules, &wirings, signals, layer, true));
    let Some(steered) = steered.filter(|steered| steered.walls.len() > scene.walls.len()) else {
        return (drawn, work);
    };
    let (steered, more_work) = route_scene(&steered, layer, monitor);
    (std::cmp::max_by_key(drawn, steered, Vec::len), work + more_work)
}

fn route_scene(scene: &Scene, layer: u8, monitor: &Monitor<'_>) -> (Vec<Drawn>, u64) {
    let is_worthwhile = !scene.links.is_empty() && scene.walls.len() <= MOST_WALLS;
    let Some(mesh) = is_worthwhile.then(|| Mesh::new(scene, monitor)).flatten() else {
        return (Vec::new(), 0);
    };
    let attempt = |&prices: &Prices| Attempt::new(scene, &mesh, prices, layer, monitor);
    let mut best = attempt(&PRICES[0]);
    let mut work = best.work;
    for pair in PRICES[1..].chunks(2).take_while(|_| scene.is_only_layer) {
        if best.is_complete
            || best.lost * RETRIES[0] > best.drawn.len() as u64 + RETRIES[0]
            || work > RETRIES[1]
            || monitor.poll()
        {
            break;
        }
        for other in pair.par_iter().map(attempt).collect::<Vec<_>>() {
            work += other.work;
            best = std::cmp::max_by_key(other, best, |it| it.drawn.len());
        }
    }
    best.drawn.sort_by_key(|it| it.signal);
    (best.drawn, work)
}

/// What one weave has come to.
struct Attempt {
    drawn: Vec<Drawn>,
    /// The strands that are not among those.
    lost: u64,
    is_complete: bool,
    work: u64,
}

impl Attempt {
    fn new(scene: &Scene, mesh: &Mesh, prices: Prices, layer: u8, monitor: &Monitor<'_>) -> Self {
        let (mut weaver, mut drawn) = (weave::weave(scene, mesh, prices, monitor), Vec::new());
        for _ in 0..DRAWINGS {
            let mut jams = Vec::new();
            drawn =
                std::cmp::max_by_key(draw(scene, &weaver.sketch, layer, &mut jams, monitor), drawn, Vec::len);
            if jams.is_empty() || !weaver.widen(&jams) {
                break;
            }
        }
        let lost = (weaver.sketch.strands.len() - drawn.len()) as u64;
        for &ends in &weaver.abutting {
            let [first, last] = ends.map(|end| scene.ends[end as usize]);
            drawn.extend(
                scene.abutment(ends).map(|way| Drawn::new(first.owner, way, layer, [first.site, last.site])),
            );
        }
        Self { drawn, lost, is_complete: lost == 0 && weaver.is_complete(), work: weaver.work }
    }
}

fn draw(
    scene: &Scene,
    sketch: &Sketch<'_>,
    layer: u8,
    jams: &mut Vec<Jam>,
    monitor: &Monitor<'_>,
) -> Vec<Drawn> {
    let courses = rows::assign_rows(scene, sketch.bands(scene), jams, monitor).unwrap_or_default();
    let drawn = columns::assign_columns(scene, &courses, jams).map(|(course, middle)| {
        let [first, last] = course.landings;
        let way = [first.root].into_iter().chain(middle).chain([last.root]);
        Drawn::new(sketch.strands[course.strand as usize].owner, way, layer, [first.site, last.site])
    });
    drawn.collect()
}
