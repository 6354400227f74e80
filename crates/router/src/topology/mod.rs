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

use crate::geometry::Cell;
use crate::rules::RuleSet;
use crate::tuning::topology::{DRAWINGS, MOST_WALLS};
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
    let (mut weaver, mut best) = (weave::weave(scene, &mesh, monitor), Vec::new());
    for _ in 0..DRAWINGS {
        let mut jams = Vec::new();
        let drawn = draw(scene, &weaver.sketch, layer, &mut jams, monitor);
        best = std::cmp::max_by_key(drawn, best, Vec::len);
        if jams.is_empty() || !weaver.widen(&jams) {
            break;
        }
    }
    best.sort_by_key(|it| it.signal);
    (best, weaver.work)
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
        let mut corners = Vec::new();
        for [x, y] in [first.root].into_iter().chain(middle).chain([last.root]) {
            add_corner(&mut corners, [x, y, layer.into()]);
        }
        Drawn { signal: course.owner, corners, sites: [first.site, last.site] }
    });
    drawn.collect()
}
