//! Turns an edge into a connection.

use blockroute::world::{Connection, End, LabelSize, Point};

use super::graph::{Edge, EdgeEnd, Graph};
use super::options::{Overrides, Settings};
use super::syntax::{Place, Section, labels};
use crate::Error;

pub fn connection(graph: &Graph, edge: &Edge, overrides: &Overrides) -> Result<Connection, Error> {
    let settings = edge.keys.settings();
    let end = |end: &EdgeEnd| {
        let node = graph.nodes[end.node].id;
        match end.is_port {
            true => End::port(node, &end.id.text),
            false => End::any_port(
                node,
                settings.ids(if end.is_source { "blockroute.sourcePorts" } else { "blockroute.targetPorts" }),
            ),
        }
    };
    let absolute = |[x, y]: Point| [x + edge.origin[0], y + edge.origin[1]];
    let mut connection = Connection::new(&edge.name, edge.ends.iter().map(end));
    let waypoints = settings.points("blockroute.waypoints", "like \"(4, 2; 8, 2)\"")?;
    connection.waypoints = waypoints.into_iter().map(absolute).collect();
    connection.priority = settings.number("blockroute.priority")?.unwrap_or(0.0) as i32;
    let is_own = edge.parent > 0 && edge.ends.iter().all(|end| end.node == edge.parent);
    let is_group = graph.nodes[edge.parent].element.children.as_ref().is_some_and(|it| !it.is_empty());
    connection.inside = is_own && is_group
        || edge.ends.iter().all(|end| end.node == 0)
        || settings.is_on("elk.insideSelfLoops.yo");
    if overrides.keep_routes == Some(true) || settings.is_on("elk.noLayout") {
        let paths = drawn_paths(edge).into_iter();
        connection.locked = paths.map(|path| path.into_iter().map(absolute).collect()).collect();
    }
    if connection.locked.is_empty() {
        for (label, _) in labels(edge.keys.labels) {
            let mut size = LabelSize::new(label.width, label.height);
            size.along = along(label.settings());
            connection.labels.push(size);
        }
    }
    Ok(connection)
}

fn along(label: Settings) -> Option<f64> {
    match label.text("elk.edgeLabels.placement")?.to_ascii_uppercase().as_str() {
        "TAIL" => Some(0.0),
        "HEAD" => Some(1.0),
        _ => None,
    }
}

/// The route that an edge has, as a path from where it starts to each other loose end.
fn drawn_paths(edge: &Edge) -> Vec<Vec<Point>> {
    let keys = &edge.keys;
    let mut sections: Vec<Vec<Point>> = Vec::new();
    let mut add = |start: Option<Place>, bends: Option<Vec<Place>>, end: Option<Place>| {
        let places =
            start.zip(end).map(|(start, end)| [vec![start], bends.unwrap_or_default(), vec![end]].concat());
        sections.extend(places.map(|places| places.iter().map(|place| [place.x, place.y]).collect()));
    };
    match keys.sections.and_then(|text| serde_json::from_str::<Vec<Section>>(text.get()).ok()) {
        Some(drawn) => drawn.into_iter().for_each(|it| add(it.start_point, it.bend_points, it.end_point)),
        None => {
            let place = |text: Option<&serde_json::value::RawValue>| serde_json::from_str(text?.get()).ok();
            let bends = keys.bend_points.and_then(|text| serde_json::from_str(text.get()).ok());
            add(place(keys.source_point), bends, place(keys.target_point));
        }
    }
    let is_first = |section: &&Vec<Point>| sections.iter().all(|other| other.last() != section.first());
    let Some(first) = sections.iter().find(is_first).or(sections.first()) else { return Vec::new() };
    let (mut paths, mut pending) = (Vec::new(), vec![vec![first[0]]]);
    while let Some(path) = pending.pop() {
        let (tip, count) = (path.last(), sections.len());
        sections.retain_mut(|section| {
            if section.last() == tip && section.first() != tip {
                section.reverse();
            }
            let goes_on = section.first() == tip;
            pending.extend(goes_on.then(|| [&path, &section[1..]].concat()));
            !goes_on
        });
        paths.extend((sections.len() == count).then_some(path));
    }
    // The edge's text stays as it is, so these serve only to keep the others away.
    paths.append(&mut sections);
    paths.resize(edge.ends.len() - 1, paths[0].clone());
    paths
}
