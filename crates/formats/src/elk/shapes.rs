//! Turns an ELK graph into a diagram.

use blockroute::Side;
use blockroute::world::{Access, Diagram, Label, Point, Port, Shape};

use super::connections::connection;
use super::graph::{Graph, Node};
use super::options::{Overrides, rules};
use super::ports::{align_ports, declared_side, port};
use super::syntax::{Element, labels, loose_text};
use crate::Error;

pub fn diagram(graph: &Graph, overrides: &Overrides) -> Result<Diagram, Error> {
    let root = &graph.nodes[0];
    let mut diagram = Diagram::default();
    diagram.rules = rules(root.element.settings("node"), overrides)?;
    let mut connected = vec![false; graph.nodes.len()];
    for edge in &graph.edges {
        edge.ends.iter().for_each(|end| connected[end.node] = true);
        diagram.connections.push(connection(graph, edge, overrides)?);
    }
    for (node, &connected) in graph.nodes.iter().zip(&connected).skip(1) {
        if connected || node.element.size() != [0.0; 2] || !labels(node.element.labels).is_empty() {
            diagram.shapes.push(shape(graph, node)?);
        }
    }
    // As a frame, the root keeps edges on the canvas that a renderer takes from its size.
    let [width, height] = root.element.size();
    let within =
        |it: &Shape| it.x > 0.0 && it.y > 0.0 && it.x + it.width < width && it.y + it.height < height;
    if connected[0] || (root.element.id.is_some() && diagram.shapes.iter().all(within)) {
        diagram.shapes.push(shape(graph, root)?);
    } else if !labels(root.element.labels).is_empty() {
        // Its labels are free texts, and need a shape that is in nobody's way.
        let [x, y] = diagram.shapes.iter().fold([0.0_f64; 2], |[x, y], it| [x.min(it.x), y.min(it.y)]);
        let mut bearer = Shape::new(root.id, x - diagram.rules.spacing, y - diagram.rules.spacing, 0.0, 0.0);
        bearer.access = Some(Access::Open);
        add_labels(&mut bearer, root.element, [0.0; 2]);
        diagram.shapes.push(bearer);
    }
    align_ports(&mut diagram.shapes);
    Ok(diagram)
}

fn shape(graph: &Graph, node: &Node) -> Result<Shape, Error> {
    let ([x, y], [width, height], settings) =
        (node.corner, node.element.size(), node.element.settings("node"));
    let mut shape = Shape::new(node.id, x, y, width, height);
    shape.outline =
        settings.choice("blockroute.outline", "rectangle, ellipse or diamond")?.unwrap_or_default();
    shape.access = settings.choice("blockroute.access", "open or closed")?;
    add_labels(&mut shape, node.element, node.origin());
    let (is_root, is_named) =
        (std::ptr::eq(node, &graph.nodes[0]), shape.labels.iter().any(|it| it.text.is_some()));
    shape.text = loose_text(node.element.labels).or_else(|| is_root.then(String::new));
    for (element, _) in &node.ports {
        let side = || declared_side(element).or_else(|| facing_side(graph, node, element.name()));
        if let Some(side) = (!element.is_placed()).then(side).flatten() {
            shape.ports.push(Port::floating(element.name(), side));
            continue;
        }
        let port = port(&shape, node.place(element), element)?;
        shape.ports.push(port);
        add_labels(&mut shape, element, if node.flat { [0.0; 2] } else { node.place(element) });
    }
    // Its ports' labels do not stand for its name.
    if !is_named && shape.labels.iter().any(|label| label.text.is_some()) {
        shape.text.get_or_insert_with(|| node.id.into());
    }
    Ok(shape)
}

fn add_labels(shape: &mut Shape, owner: &Element, [x, y]: Point) {
    for (label, _) in labels(owner.labels) {
        let mut placed = Label::new(x + label.x, y + label.y, label.width, label.height);
        placed.text = label.text();
        shape.labels.push(placed);
    }
}

/// The side of a node that faces the other end of the first edge on one of its ports.
fn facing_side(graph: &Graph, node: &Node, port: &str) -> Option<Side> {
    let centre = |node: &Node| [0, 1].map(|axis| node.corner[axis] + node.element.size()[axis] / 2.0);
    let other = graph.edges.iter().find_map(|edge| {
        let own = edge
            .ends
            .iter()
            .position(|end| end.is_port && end.id.text == port && graph.nodes[end.node].id == node.id)?;
        Some(&graph.nodes[edge.ends[usize::from(own == 0)].node])
    })?;
    let [dx, dy] = [0, 1].map(|axis| centre(other)[axis] - centre(node)[axis]);
    Some(match (dx.abs() >= dy.abs(), dx >= 0.0, dy >= 0.0) {
        (true, true, _) => Side::East,
        (true, false, _) => Side::West,
        (false, _, true) => Side::South,
        (false, _, false) => Side::North,
    })
}
