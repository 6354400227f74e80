//! Something to draw for a connection that has no legal wire.

use crate::geometry::polyline::distance;
use crate::geometry::rect::{middle, normal, oriented, outward};
use crate::model::connection::Point;
use crate::validated::access::AccessPoint;
use crate::validated::scene::Scene;

/// Plain orthogonal paths from a link's first end to each other, with no regard for what is between.
pub fn fallback(scene: &Scene, link: usize) -> Vec<Vec<Point>> {
    (1..scene.links[link].bodies.len()).map(|end| path(scene, link, end)).collect()
}

fn path(scene: &Scene, link: usize, end: usize) -> Vec<Point> {
    let waypoints = &scene.links[link].connection.waypoints;
    let tip = |access: &AccessPoint| access.point(middle(access.attachment.span));
    let stub = |access: &AccessPoint| AccessPoint {
        depth: access.depth + outward(access.heading) * scene.metrics.margin,
        ..*access
    };
    let [starts, stops] = scene.accesses(link, end);
    let length = |[a, b]: &[&AccessPoint; 2]| {
        let [from, to] = [a, b].map(|access| tip(&stub(access)));
        distance(from, *waypoints.first().unwrap_or(&to))
            + waypoints.last().map_or(0.0, |&last| distance(last, to))
    };
    let pairs = starts.iter().flat_map(|a| stops.iter().map(move |b| [a, b]));
    let Some([start, stop]) = pairs.min_by(|a, b| length(a).total_cmp(&length(b))) else { return Vec::new() };

    let axis = normal(start.heading);
    let mut path = vec![tip(start)];
    let stations =
        [tip(&stub(start))].into_iter().chain(waypoints.iter().copied()).chain([tip(&stub(stop)), tip(stop)]);
    for to in stations {
        let from = path[path.len() - 1];
        let turn = middle([from[axis], to[axis]]);
        for point in [oriented(axis, turn, from[1 - axis]), oriented(axis, turn, to[1 - axis]), to] {
            // Unlike a wire, it may turn back on itself, and those corners stay.
            if matches!(path[..], [.., a, b] if (a[0] == point[0] || a[1] == point[1])
                && distance(a, b) + distance(b, point) <= distance(a, point) + scene.metrics.noise)
            {
                path.pop();
            }
            if path.last() != Some(&point) {
                path.push(point);
            }
        }
    }
    path
}
