//! Finds the points at which shared wires branch.

use blockroute_core::{HashMap, HashSet};

use crate::geometry::polyline::{key_of, legs};
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::validated::scene::Scene;

/// Whether each corner that has been asked about is a junction. It holds while no wire changes.
#[derive(Default)]
pub struct Junctions(HashMap<[i64; 3], bool>);

impl Junctions {
    /// A link's corners from which wire leads three or four ways.
    pub fn of(&mut self, scene: &Scene, link: usize) -> Vec<Point> {
        let branches = scene.links[link]
            .branches
            .iter()
            .filter(|branch| branch.attachments.iter().any(|it| it.joint.is_some()));
        let corners = branches.flat_map(|branch| &branch.points[1..branch.points.len() - 1]).copied();
        let mut seen = HashSet::default();
        let is_new_junction = |&corner: &Point| {
            let key = key_of(corner);
            seen.insert(key) && *self.0.entry(key).or_insert_with(|| is_junction(scene, corner))
        };
        corners.filter(is_new_junction).collect()
    }
}

fn is_junction(scene: &Scene, corner: Point) -> bool {
    let mut ways = [false; 4];
    let links = scene.link_index.find(&Rect::at(corner));
    let branches = links.iter().flat_map(|&link| &scene.links[link].branches);
    branches.flat_map(|branch| legs(&branch.points)).filter(|leg| leg.has(corner)).any(|leg| {
        let leads =
            [leg.lo[0] < corner[0], leg.hi[0] > corner[0], leg.lo[1] < corner[1], leg.hi[1] > corner[1]];
        ways = std::array::from_fn(|way| ways[way] || leads[way]);
        ways.iter().filter(|&&way| way).count() > 2
    })
}
