//! Shapes, and the layers that they name.

use std::ops::Range;

use blockroute_pcb::{Layer, Point, Shape};

use super::syntax::{Node, Read, brief};

const KINDS: [&str; 8] = ["circle", "circ", "rect", "polygon", "poly", "path", "polyline_path", "qarc"];
/// The corners of a round window or outline.
const ROUND_CORNERS: u32 = 96;

pub(super) fn shape_nodes<'n, 'a>(holder: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    holder.nodes.iter().filter(|node| node.is_any(&KINDS))
}

pub(super) fn points(node: &Node<'_>, first: usize, scale: f64) -> Read<Vec<Point>> {
    let point = |index: usize| Ok(Point::new(node.number(index)? * scale, node.number(index + 1)? * scale));
    (first..node.words.len()).step_by(2).map(point).collect()
}

/// A `polyline_path` lists lines, and turns where neighbours cross.
fn crossings(ends: &[Point]) -> Vec<Point> {
    let cross = |a: Point, b: Point| a.x * b.y - a.y * b.x;
    let crossing = |ends: &[Point]| {
        let (first, second) = (ends[1] - ends[0], ends[3] - ends[2]);
        let turn = cross(first, second);
        (turn.abs() > 1e-15).then(|| ends[0] + first * (cross(ends[2] - ends[0], second) / turn))
    };
    ends.windows(4).step_by(2).filter_map(crossing).collect()
}

pub(super) fn shape(node: &Node<'_>, scale: f64) -> Read<Shape> {
    if node.is("qarc") {
        return Err(node.fault("arcs are not supported; export them as straight segments"));
    }
    let (size, corners) = if node.is("rect") {
        (0.0, points(node, 1, scale)?)
    } else {
        (node.number(1)? * scale, points(node, 2, scale)?)
    };
    let shape = match corners[..] {
        [a, b] if node.is("rect") => Shape::rect(a, b),
        _ if node.is("rect") => return Err(node.fault("it takes a layer and four numbers")),
        _ if node.is_any(&["circle", "circ"]) => {
            Shape::circle(corners.first().copied().unwrap_or_default(), size)
        }
        _ if node.is("polyline_path") => Shape::path(crossings(&corners), size),
        _ if node.is("path") => Shape::path(corners, size),
        _ => {
            let mut polygon = Shape::polygon(corners);
            polygon.radius = size / 2.0;
            polygon
        }
    };
    if shape.points.is_empty() || size < 0.0 {
        Err(node.fault("it needs a size of 0 or more, and a point"))
    } else {
        Ok(shape)
    }
}

/// A shape's rim as a polygon.
pub(super) fn ring(shape: Shape) -> Vec<Point> {
    let [centre] = shape.points[..] else { return shape.points };
    let spoke = Shape::circle((shape.radius, 0.0), 0.0);
    let corner = |index: u32| {
        spoke.placed(centre, 360.0 * f64::from(index) / f64::from(ROUND_CORNERS), false).points[0]
    };
    (0..ROUND_CORNERS).map(corner).collect()
}

/// The shape that a bracket holds, with its windows, and the layers that it is on.
pub(super) fn held_shape(holder: &Node<'_>, layers: &[Layer], scale: f64) -> Read<(Range<usize>, Shape)> {
    let node = shape_nodes(holder).next().ok_or_else(|| holder.fault("a shape is missing"))?;
    let (name, mut whole) = (node.word(0, "the layer")?, shape(node, scale)?);
    for window in holder.all("window").flat_map(shape_nodes).filter(|_| whole.is_filled) {
        whole.windows.push(ring(shape(window, scale)?));
    }
    let is_every = ["signal", "pcb"].iter().any(|every| name.eq_ignore_ascii_case(every));
    let on = layer_named(layers, name).map(|layer| layer..layer + 1).or(is_every.then_some(0..layers.len()));
    Ok((on.ok_or_else(|| node.fault(format_args!("there is no layer {:?}", brief(name))))?, whole))
}

pub(super) fn layer_named(layers: &[Layer], name: &str) -> Option<usize> {
    let exact = layers.iter().position(|layer| layer.name == name);
    exact.or_else(|| layers.iter().position(|layer| layer.name.eq_ignore_ascii_case(name)))
}
