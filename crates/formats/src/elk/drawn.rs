//! The routes that a graph's edges already have.

use blockroute::Reason;
use blockroute::world::{Diagram, Drawing, Failure, Label, Point, Wire};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::graph::{Edge, Graph};
use super::syntax::{Element, Place, Section, labels};
use crate::json;

/// Each edge's route as a wire. One that has none, or is marked as unrouted, is a failure.
pub fn drawing(graph: &Graph, diagram: &Diagram) -> Drawing {
    let mut drawing = Drawing::default();
    for (edge, connection) in graph.edges.iter().zip(&diagram.connections) {
        let paths = paths(graph, edge);
        if paths.is_empty() || edge.keys.unrouted.is_some() {
            let mut failure =
                Failure::new(&connection.id, parsed(edge.keys.unrouted).unwrap_or(Reason::Stopped));
            failure.fallback = paths;
            drawing.unrouted.push(failure);
            continue;
        }
        let mut wire = Wire::new(&connection.id, paths);
        let junctions: Vec<Place> = parsed(edge.keys.junction_points).unwrap_or_default();
        wire.junctions = junctions.iter().map(|place| absolute(edge, place)).collect();
        for (label, _) in labels(edge.keys.labels) {
            let [x, y] = absolute(edge, &Place { x: label.x, y: label.y });
            wire.labels.push(Label::new(x, y, label.width, label.height));
        }
        drawing.wires.push(wire);
    }
    drawing
}

/// An edge's route in the root's coordinates, as a path from its first end to each other one.
pub fn paths(graph: &Graph, edge: &Edge) -> Vec<Vec<Point>> {
    let mut sections = sections(edge);
    if sections.is_empty() || sections.len() == 1 && edge.ends.len() == 2 {
        return sections;
    }
    let boxes: Vec<[Point; 2]> = (0..edge.ends.len()).map(|end| end_box(graph, edge, end)).collect();
    let tips = sections.iter().map(|it| it[0]).chain(sections.iter().map(|it| it[it.len() - 1]));
    let mut reached = vec![vec![nearest(tips, boxes[0], |&tip| tip)]];
    let mut next = 0;
    while let Some(path) = reached.get(next).cloned() {
        sections.retain_mut(|section| {
            if section.last() == path.last() && section.first() != path.last() {
                section.reverse();
            }
            let goes_on = section.first() == path.last();
            reached.extend(goes_on.then(|| [&path, &section[1..]].concat()));
            !goes_on
        });
        next += 1;
    }
    // Sections that are not joined to the rest still keep other edges away.
    reached.append(&mut sections);
    boxes[1..]
        .iter()
        .map(|&end| nearest(reached[1..].iter(), end, |path| path[path.len() - 1]).clone())
        .collect()
}

fn sections(edge: &Edge) -> Vec<Vec<Point>> {
    let keys = &edge.keys;
    let legacy = || Section {
        start_point: parsed(keys.source_point),
        bend_points: parsed(keys.bend_points),
        end_point: parsed(keys.target_point),
    };
    let points = |section: Section| {
        let places =
            [vec![section.start_point?], section.bend_points.unwrap_or_default(), vec![section.end_point?]];
        Some(places.iter().flatten().map(|place| absolute(edge, place)).collect())
    };
    parsed(keys.sections).unwrap_or_else(|| vec![legacy()]).into_iter().filter_map(points).collect()
}

/// The corner and size of the port or node at an end.
fn end_box(graph: &Graph, edge: &Edge, end: usize) -> [Point; 2] {
    let (end, node) = (&edge.ends[end], &graph.nodes[edge.ends[end].node]);
    let is_named = |port: &&Element| end.is_port && port.name() == end.id.text && port.is_placed();
    match node.ports.iter().map(|(port, _)| port).find(is_named) {
        Some(port) => [node.place(port), port.size()],
        None => [node.corner, node.element.size()],
    }
}

/// Of one item or more, the first whose point is nearest to a box's outline.
fn nearest<T>(items: impl Iterator<Item = T>, [corner, size]: [Point; 2], point: impl Fn(&T) -> Point) -> T {
    let distance = |item: &T| {
        let beyond =
            |axis: usize| (point(item)[axis] - corner[axis] - size[axis] / 2.0).abs() - size[axis] / 2.0;
        beyond(0).max(beyond(1)).abs()
    };
    items.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("an edge with a route has a section")
}

fn absolute(edge: &Edge, place: &Place) -> Point {
    [place.x + edge.origin[0], place.y + edge.origin[1]]
}

fn parsed<T: DeserializeOwned>(text: Option<&RawValue>) -> Option<T> {
    json::from_str(text?.get()).ok()
}
