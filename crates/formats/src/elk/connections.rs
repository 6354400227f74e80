//! Turns an edge into a connection.

use blockroute::world::{Arrow, Connection, End, LabelSize, Point};

use super::drawn;
use super::graph::{Edge, EdgeEnd, Graph};
use super::options::{Overrides, Settings};
use super::syntax::{labels, loose_text};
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
    let allows_inside =
        |end: &EdgeEnd| graph.nodes[end.node].element.settings("node").is_on("elk.insideSelfLoops.activate");
    let is_group = graph.nodes[edge.parent].element.children.as_ref().is_some_and(|it| !it.is_empty());
    connection.inside = is_own && is_group
        || edge.ends.iter().all(|end| end.node == 0)
        || settings.is_on("elk.insideSelfLoops.yo") && edge.ends.iter().all(allows_inside);
    if overrides.keep_routes == Some(true) || settings.is_on("elk.noLayout") {
        connection.locked = drawn::paths(graph, edge);
    }
    if connection.locked.is_empty() {
        for (label, _) in labels(edge.keys.labels) {
            let mut size = LabelSize::new(label.width, label.height);
            size.along = along(label.settings());
            size.inline = label.settings().is_on("elk.edgeLabels.inline");
            size.text = label.text();
            connection.labels.push(size);
        }
        connection.text = loose_text(edge.keys.labels);
    }
    if settings.text("elk.edge.type").is_some_and(|kind| kind.eq_ignore_ascii_case("undirected")) {
        connection.arrow = Some(Arrow::None);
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
