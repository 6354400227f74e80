//! Splices new routes into the graph's text, so that everything else stays as it was written.

use blockroute::Side;
use blockroute::world::{Connection, Diagram, Drawing, Label, Point};
use blockroute_core::HashMap;
use serde::Serialize;
use serde_json::to_string;
use tiny_sort::stable::sort_by_key;

use super::graph::{Edge, EdgeEnd, Graph};
use super::sections::sections;
use super::splice::{Member, offset, with_members, with_parts};
use super::syntax::{Id, Place, labels};

const UNROUTED: &str = "blockroute.unrouted";
/// The keys that describe a route, and so are stale once the edge is routed again. The first is so
/// only where it names no node.
const ROUTE_KEYS: [&str; 7] =
    ["container", "sections", "junctionPoints", "sourcePoint", "targetPoint", "bendPoints", UNROUTED];

/// A slice of the graph's text, and what takes its place.
type Part<'a> = (&'a str, String);

pub fn with_sections(
    text: &str,
    graph: &Graph,
    diagram: &Diagram,
    drawing: &Drawing,
) -> serde_json::Result<String> {
    // The connections are in the order of the edges, and so are the wires and the failures.
    let (mut wires, mut failures) = (drawing.wires.iter().peekable(), drawing.unrouted.iter());
    let shapes: HashMap<&str, usize> =
        diagram.shapes.iter().map(|shape| shape.id.as_str()).zip(0..).collect();
    let mut parts: Vec<Part> = Vec::new();
    for (edge, Connection { id, locked, .. }) in graph.edges.iter().zip(&diagram.connections) {
        let mut fresh = Vec::new();
        if let Some(wire) = wires.next_if(|wire| wire.connection == *id) {
            if !locked.is_empty() {
                continue;
            }
            let mut paths = wire.paths.clone();
            for (index, end) in edge.ends.iter().enumerate().filter(|(_, end)| end.is_port) {
                let ports = &diagram.shapes[shapes[graph.nodes[end.node].id]].ports;
                if let Some(side) = ports
                    .iter()
                    .find(|port| port.is_floating && port.id == end.id.text)
                    .and_then(|it| it.side)
                {
                    parts.extend(place_port(graph, end, side, index, &mut paths)?);
                }
            }
            fresh = route_members(edge, &paths, &wire.junctions)?;
            fresh.extend(moved_labels(edge, &wire.labels)?);
        } else if let Some(failure) = failures.next() {
            fresh = route_members(edge, &failure.fallback, &[])?;
            fresh.push((UNROUTED, to_string(&failure.reason)?));
        }
        if let Some(id) = edge.new_container.and_then(|node| graph.nodes[node].element.id.as_ref()) {
            fresh.push(("container", to_string(id)?));
        }
        parts.push((
            edge.text,
            with_members(edge.text, fresh, &ROUTE_KEYS[usize::from(edge.new_container.is_none())..])?,
        ));
    }
    sort_by_key(&mut parts, |part| offset(text, part.0));
    parts.dedup_by_key(|part| offset(text, part.0));
    Ok(with_parts(text, &parts))
}

/// Puts a port that had no place outside its side, where the paths at this end of its edge reach
/// that. They then stop at the port's outer side, if they run straight for so long.
fn place_port<'a>(
    graph: &Graph<'a>,
    end: &EdgeEnd,
    side: Side,
    index: usize,
    paths: &mut [Vec<Point>],
) -> serde_json::Result<Option<Part<'a>>> {
    let node = &graph.nodes[end.node];
    let Some((port, text)) = node.ports.iter().find(|(port, _)| port.name() == end.id.text) else {
        return Ok(None);
    };
    let axis = usize::from(matches!(side, Side::North | Side::South));
    let (size, mut corner) = (port.size(), [0.0; 2]);
    let lead = if matches!(side, Side::East | Side::South) { size[axis] } else { -size[axis] };
    for path in if index == 0 { paths } else { &mut paths[index - 1..index] } {
        let [tip, next] = if index == 0 { [0, 1] } else { [path.len() - 1, path.len() - 2] };
        corner = path[tip];
        if (path[next][axis] - path[tip][axis]) / lead > 1.0 {
            path[tip][axis] += lead;
        }
    }
    corner[axis] += lead.min(0.0);
    corner[1 - axis] -= size[1 - axis] / 2.0;
    Ok(Some((text, at(text, corner, node.origin())?)))
}

/// An object with `x` and `y` set to a point, counted from `origin`.
fn at(object: &str, point: Point, origin: Point) -> serde_json::Result<String> {
    let number = |axis: usize| (point[axis] - origin[axis]).to_string();
    with_members(object, vec![("x", number(0)), ("y", number(1))], &[])
}

fn moved_labels(edge: &Edge, places: &[Label]) -> serde_json::Result<Option<Member>> {
    let mut parts = Vec::new();
    for ((_, text), place) in labels(edge.keys.labels).into_iter().zip(places) {
        parts.push((text, at(text, [place.x, place.y], edge.origin)?));
    }
    Ok(edge.keys.labels.map(|list| ("labels", with_parts(list.get(), &parts))))
}

fn route_members(edge: &Edge, paths: &[Vec<Point>], junctions: &[Point]) -> serde_json::Result<Vec<Member>> {
    let local = |&[x, y]: &Point| Place { x: x - edge.origin[0], y: y - edge.origin[1] };
    let is_legacy = edge.keys.source_point.or(edge.keys.bend_points).or(edge.keys.target_point).is_some();
    let name = |index: &usize| format!("{}_s{index}", edge.name);
    let sections: Vec<_> = (sections(edge, paths, junctions).iter().enumerate())
        .map(|(index, section)| {
            let last = section.points.len() - 1;
            let [incoming_shape, outgoing_shape] =
                section.shapes.map(|end| end.map(|end| &edge.ends[end].id));
            let [incoming_sections, outgoing_sections] =
                section.neighbours.each_ref().map(|sections| sections.iter().map(name).collect());
            SectionKeys {
                id: name(&index),
                start_point: local(&section.points[0]),
                end_point: local(&section.points[last]),
                bend_points: section.points[1..last].iter().map(local).collect(),
                incoming_shape,
                outgoing_shape,
                incoming_sections,
                outgoing_sections,
            }
        })
        .collect();
    let mut members = vec![("sections", to_string(&sections)?)];
    if !junctions.is_empty() {
        members.push(("junctionPoints", to_string(&junctions.iter().map(local).collect::<Vec<_>>())?));
    }
    if let (true, [only]) = (is_legacy, &sections[..]) {
        members.push(("sourcePoint", to_string(&only.start_point)?));
        members.push(("targetPoint", to_string(&only.end_point)?));
        members.push(("bendPoints", to_string(&only.bend_points)?));
    }
    Ok(members)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SectionKeys<'a> {
    id: String,
    start_point: Place,
    end_point: Place,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bend_points: Vec<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    incoming_shape: Option<&'a Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outgoing_shape: Option<&'a Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incoming_sections: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outgoing_sections: Vec<String>,
}
