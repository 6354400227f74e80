//! Finds the points at which shared wires branch.

use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::scene::state::Scene;

/// A link's corners from which wire leads three or four ways.
pub fn junctions(scene: &Scene, link: usize) -> Vec<Point> {
    let mut junctions = Vec::new();
    for line in
        scene.links[link].lines.iter().filter(|line| line.docks.iter().any(|dock| dock.joint.is_some()))
    {
        for &corner in &line.points[1..line.points.len() - 1] {
            let mut ways = [false; 4];
            for other in scene.link_atlas.find(&Rect::at(corner)) {
                let lines = scene.links[other].lines.iter();
                for leg in lines.flat_map(|line| legs(&line.points)).filter(|leg| leg.has(corner)) {
                    let leads = [
                        leg.lo[0] < corner[0],
                        leg.hi[0] > corner[0],
                        leg.lo[1] < corner[1],
                        leg.hi[1] > corner[1],
                    ];
                    ways = std::array::from_fn(|way| ways[way] || leads[way]);
                }
            }
            if ways.iter().filter(|&&way| way).count() > 2 && !junctions.contains(&corner) {
                junctions.push(corner);
            }
        }
    }
    junctions
}
