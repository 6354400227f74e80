//! Shapes, and the layers that they name.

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

pub(super) fn has_square_ends(node: &Node<'_>) -> bool {
    node.has("aperture_type", "square")
}

/// A path that is drawn with a square pen, as a rectangle for each segment.
fn squared(path: &Shape) -> Vec<Shape> {
    let rectangle = |a: Point, b: Point| {
        let length = a.distance(b);
        let along = if length > 0.0 { (b - a) * (1.0 / length) } else { Point::new(1.0, 0.0) } * path.radius;
        let side = Point::new(-along.y, along.x);
        Shape::polygon([a - along - side, b + along - side, b + along + side, a - along + side])
    };
    match path.points[..] {
        [only] => vec![rectangle(only, only)],
        _ => path.points.windows(2).map(|ends| rectangle(ends[0], ends[1])).collect(),
    }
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

/// The layer of a name, or those that one of Specctra's own words stands for.
fn layers_meant(node: &Node<'_>, layers: &[Layer]) -> Read<Vec<usize>> {
    let (name, all) = (node.word(0, "the layer")?, 0..layers.len());
    match (layer_named(layers, name), &*name.to_ascii_lowercase()) {
        (Some(layer), _) => Ok(vec![layer]),
        (None, "signal" | "pcb") => Ok(all.collect()),
        (None, "power") => Ok(all.filter(|&layer| layers[layer].is_power).collect()),
        _ => Err(node.fault(format_args!("there is no layer {:?}", brief(name)))),
    }
}

/// A shape that a bracket holds, with its windows.
pub(super) struct Held {
    pub shape: Shape,
    pub layers: Vec<usize>,
    /// Whether it is on `signal`, which tools write for every layer.
    pub is_on_signal: bool,
}

/// Every shape that a bracket holds. There is at least one.
pub(super) fn held_shapes(holder: &Node<'_>, layers: &[Layer], scale: f64) -> Read<Vec<Held>> {
    let (mut held, is_alone) = (Vec::new(), shape_nodes(holder).nth(1).is_none());
    let windows: Vec<&Node<'_>> = holder.all("window").flat_map(shape_nodes).collect();
    for node in shape_nodes(holder) {
        let (name, mut whole) = (node.word(0, "the layer")?, shape(node, scale)?);
        let is_on_signal = name.eq_ignore_ascii_case("signal") && layer_named(layers, name).is_none();
        for window in windows.iter().filter(|window| is_alone || window.words.first() == node.words.first()) {
            let window = ring(shape(window, scale)?);
            // Of several shapes, a window is cut from those that hold it.
            whole
                .windows
                .extend((whole.is_filled && (is_alone || spans(&whole.points, &window))).then_some(window));
        }
        let shapes = if has_square_ends(node) && !whole.is_filled { squared(&whole) } else { vec![whole] };
        let on = layers_meant(node, layers)?;
        held.extend(shapes.into_iter().map(|shape| Held { shape, layers: on.clone(), is_on_signal }));
    }
    if held.is_empty() { Err(holder.fault("a shape is missing")) } else { Ok(held) }
}

/// Whether the box round some corners holds some others.
fn spans(outer: &[Point], inner: &[Point]) -> bool {
    let ways: [fn(&Point) -> f64; 4] = [|p| p.x, |p| -p.x, |p| p.y, |p| -p.y];
    let farthest = |points: &[Point], way| points.iter().map(way).fold(f64::MIN, f64::max);
    ways.into_iter().all(|way| farthest(inner, way) <= farthest(outer, way))
}

pub(super) fn layer_named(layers: &[Layer], name: &str) -> Option<usize> {
    let exact = layers.iter().position(|layer| layer.name == name);
    exact.or_else(|| layers.iter().position(|layer| layer.name.eq_ignore_ascii_case(name)))
}
