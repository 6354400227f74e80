//! Turns an ELK graph into a diagram.

use blockroute::Side;
use blockroute::world::{Connection, Diagram, End, Point, Port, Shape};
use tiny_sort::stable::sort_by;

use super::Overrides;
use super::graph::{Graph, Node, refuse};
use super::syntax::Element;
use crate::Error;

pub fn diagram(graph: &Graph, overrides: &Overrides) -> Result<Diagram, Error> {
    let root = &graph.nodes[0];
    let mut diagram = Diagram::default();
    let rules = &mut diagram.rules;
    rules.spacing = match overrides.spacing {
        Some(spacing) => spacing,
        // ELK allows 0, which would put edges on top of each other.
        None => {
            distance(root, "spacing.edgeEdge")?.filter(|&spacing| spacing != 0.0).unwrap_or(rules.spacing)
        }
    };
    rules.margin = if overrides.node_spacing.is_some() {
        overrides.node_spacing
    } else {
        distance(root, "spacing.edgeNode")?
    };
    rules.crossings = overrides.crossings.unwrap_or(rules.crossings);

    let mut connected = vec![false; graph.nodes.len()];
    for edge in &graph.edges {
        let ends = edge.ends.iter().map(|end| {
            connected[end.node] = true;
            let node = graph.nodes[end.node].id;
            if end.is_port { End::port(node, &end.id.text) } else { End::shape(node) }
        });
        diagram.connections.push(Connection::new(&edge.id.text, ends));
    }
    for (node, &connected) in graph.nodes.iter().zip(&connected).skip(1) {
        if connected || node.element.size() != [0.0; 2] {
            diagram.shapes.push(shape(node)?);
        }
    }
    // As a frame, the root keeps edges on the canvas that a renderer takes from its size.
    let [width, height] = root.element.size();
    let within =
        |it: &Shape| it.x > 0.0 && it.y > 0.0 && it.x + it.width < width && it.y + it.height < height;
    if connected[0] || (root.element.id.is_some() && diagram.shapes.iter().all(within)) {
        diagram.shapes.push(shape(root)?);
    }
    align_ports(&mut diagram.shapes);
    Ok(diagram)
}

fn distance(node: &Node, key: &str) -> Result<Option<f64>, Error> {
    let parse = |text: String| {
        text.parse()
            .map_err(|_| refuse("node", node.id, format!("elk.{key} is {text:?}, which is not a number")))
    };
    node.element.option(key, 2).map(parse).transpose()
}

fn shape(node: &Node) -> Result<Shape, Error> {
    let ([x, y], [width, height]) = (node.corner, node.element.size());
    let mut shape = Shape::new(node.id, x, y, width, height);
    for element in node.element.ports.iter().flatten() {
        let port = port(&shape, node.place(element), element)?;
        shape.ports.push(port);
    }
    Ok(shape)
}

/// Edges end in the middle of a port's outer side, unless it has an anchor.
fn port(shape: &Shape, [x, y]: Point, element: &Element) -> Result<Port, Error> {
    let id = element.id.as_ref().map_or("", |id| &id.text);
    let [width, height] = element.size();
    let (right, bottom) = (shape.x + shape.width, shape.y + shape.height);
    let (middle_x, middle_y) = (x + width / 2.0, y + height / 2.0);
    let declared = element.option("port.side", 1).map(|side| side.to_ascii_uppercase());
    // How far the port is from straddling or touching each side. Algorithms that place no ports leave
    // them in a corner whatever their side, so the place counts first and the declared side second.
    let gap = |side: f64, from: f64, size: f64| (from - side).max(side - from - size).max(0.0);
    let aside = |middle: f64, from: f64, to: f64| (from - middle).max(middle - to).max(0.0);
    let (aside_x, aside_y) = (aside(middle_x, shape.x, right), aside(middle_y, shape.y, bottom));
    let choices = [
        (Side::West, "WEST", aside_y, gap(shape.x, x, width), [x, middle_y]),
        (Side::East, "EAST", aside_y, gap(right, x, width), [x + width, middle_y]),
        (Side::North, "NORTH", aside_x, gap(shape.y, y, height), [middle_x, y]),
        (Side::South, "SOUTH", aside_x, gap(bottom, y, height), [middle_x, y + height]),
    ];
    let misfit = |&(_, name, aside, gap, _): &(Side, &str, f64, f64, Point)| {
        let is_declared = declared.as_deref() == Some(name);
        let allowance = if is_declared { shape.width.min(shape.height) / 4.0 } else { 0.0 };
        (2.0 * aside + gap - allowance, !is_declared)
    };
    let better = |best, next| if misfit(&next) < misfit(&best) { next } else { best };
    let (side, .., mut point) = choices.into_iter().fold(choices[0], better);

    if let Some(text) = element.option("port.anchor", 1) {
        let numbers =
            text.split(['(', ')', '[', ']', '{', '}', ',', ';', ' ']).filter(|part| !part.is_empty());
        let Ok(&[dx, dy]) = numbers.map(str::parse).collect::<Result<Vec<f64>, _>>().as_deref() else {
            return Err(refuse(
                "port",
                id,
                format!("elk.port.anchor is {text:?}, which is not like \"(4, 2)\""),
            ));
        };
        point = [x + dx, y + dy];
    }
    // A port that hangs over a corner is met where it is in line with the side.
    let (mut along_x, mut along_y) = (point[0].max(shape.x).min(right), point[1].max(shape.y).min(bottom));
    match side {
        Side::West => along_x = point[0].min(right),
        Side::East => along_x = point[0].max(shape.x),
        Side::North => along_y = point[1].min(bottom),
        Side::South => along_y = point[1].max(shape.y),
    }
    let mut port = Port::new(id, along_x, along_y);
    port.side = Some(side);
    Ok(port)
}

/// Ports that ELK aligned differ in their last digits once offsets are summed, which would cost a jog.
fn align_ports(shapes: &mut [Shape]) {
    let largest =
        shapes.iter().flat_map(|it| [it.x, it.y, it.width, it.height]).fold(0.0, |most, v| v.abs().max(most));
    let (mut xs, mut ys): (Vec<_>, Vec<_>) =
        shapes.iter_mut().flat_map(|shape| &mut shape.ports).map(|port| (&mut port.x, &mut port.y)).unzip();
    for values in [&mut xs, &mut ys] {
        sort_by(values, |a, b| a.total_cmp(b));
        let mut first = f64::NEG_INFINITY;
        for value in values {
            if **value - first > 1e-13 * largest {
                first = **value;
            } else if value.is_finite() {
                **value = first;
            }
        }
    }
}
