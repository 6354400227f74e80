//! Splits a wire into ELK's sections, which meet where it branches.

use blockroute::world::Point;
use tiny_sort::stable::sort_by;

use super::graph::Edge;

/// A stretch of wire, running from the sources towards the targets.
pub struct Section {
    pub points: Vec<Point>,
    /// The indexes of the edge's ends at which it starts and stops.
    pub shapes: [Option<usize>; 2],
    /// The sections that lead into it, and those that it leads into.
    pub neighbours: [Vec<usize>; 2],
}

/// A point in the tree of a wire's paths, whose root is end 0.
struct Fork {
    point: Point,
    children: Vec<usize>,
    /// The end that is here.
    end: Option<usize>,
    leads_to_target: bool,
}

pub fn sections(edge: &Edge, paths: &[Vec<Point>], junctions: &[Point]) -> Vec<Section> {
    if let [path] = paths {
        return vec![Section {
            points: path.clone(),
            shapes: [Some(0), Some(1)],
            neighbours: Default::default(),
        }];
    }
    let tree = tree(edge, paths, junctions);
    let mut sections = Vec::new();
    // Each section's first and last fork.
    let mut joints: Vec<[usize; 2]> = Vec::new();
    let mut pending: Vec<(usize, usize)> = tree[0].children.iter().rev().map(|&child| (0, child)).collect();
    while let Some((start, mut at)) = pending.pop() {
        let mut points = vec![tree[start].point, tree[at].point];
        while let ([next], None) = (&tree[at].children[..], tree[at].end) {
            at = *next;
            if matches!(points[..], [.., a, _] if a[0] == tree[at].point[0] || a[1] == tree[at].point[1]) {
                points.pop();
            }
            points.push(tree[at].point);
        }
        pending.extend(tree[at].children.iter().rev().map(|&child| (at, child)));
        let mut joint = [start, at];
        if !tree[at].leads_to_target {
            points.reverse();
            joint.reverse();
        }
        sections.push(Section {
            points,
            shapes: joint.map(|fork| tree[fork].end),
            neighbours: Default::default(),
        });
        joints.push(joint);
    }
    for (section, joint) in sections.iter_mut().zip(&joints) {
        for way in (0..2).filter(|&way| section.shapes[way].is_none()) {
            section.neighbours[way] =
                (0..joints.len()).filter(|&other| joints[other][1 - way] == joint[way]).collect();
        }
    }
    sections
}

fn tree(edge: &Edge, paths: &[Vec<Point>], junctions: &[Point]) -> Vec<Fork> {
    let fork = |point| Fork { point, children: Vec::new(), end: None, leads_to_target: false };
    let mut tree = vec![Fork { end: Some(0), ..fork(paths[0][0]) }];
    for (index, path) in paths.iter().enumerate() {
        let mut at = 0;
        for point in path.windows(2).flat_map(|pair| stops(pair[0], pair[1], junctions)) {
            at = tree[at].children.iter().copied().find(|&child| tree[child].point == point).unwrap_or_else(
                || {
                    let child = tree.len();
                    tree.push(fork(point));
                    tree[at].children.push(child);
                    child
                },
            );
            tree[at].leads_to_target |= !edge.ends[index + 1].is_source;
        }
        tree[at].end.get_or_insert(index + 1);
    }
    tree
}

/// The junctions strictly between two points, in order, and then the second point.
fn stops(from: Point, to: Point, junctions: &[Point]) -> Vec<Point> {
    let within =
        |point: &Point| (0..2).all(|k| (from[k].min(to[k])..=from[k].max(to[k])).contains(&point[k]));
    let mut stops: Vec<Point> =
        junctions.iter().copied().filter(|p| within(p) && *p != from && *p != to).collect();
    let distance = |point: &Point| (point[0] - from[0]).abs() + (point[1] - from[1]).abs();
    sort_by(&mut stops, |a, b| distance(a).total_cmp(&distance(b)));
    stops.push(to);
    stops
}
