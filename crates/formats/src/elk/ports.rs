//! Turns ELK's ports, which are boxes, into the points at which edges end.

use blockroute::Side;
use blockroute::world::{Point, Port, Shape};
use tiny_sort::stable::sort_by;

use super::syntax::Element;
use crate::Error;

/// The side that a port's options name.
pub fn declared_side(element: &Element) -> Option<Side> {
    element.settings("port").choice("elk.port.side", "a side").ok()?
}

/// Edges end in the middle of a port's outer side, unless it has an anchor.
pub fn port(shape: &Shape, [x, y]: Point, element: &Element) -> Result<Port, Error> {
    let settings = element.settings("port");
    let [width, height] = element.size();
    let (right, bottom) = (shape.x + shape.width, shape.y + shape.height);
    let (middle_x, middle_y) = (x + width / 2.0, y + height / 2.0);
    let declared = declared_side(element);
    // How far the port is from straddling or touching each side. Algorithms that place no ports leave
    // them in a corner whatever their side, so the place counts first, unless the port lies deep.
    let gap = |side: f64, from: f64, size: f64| (from - side).max(side - from - size).max(0.0);
    let aside = |middle: f64, from: f64, to: f64| (from - middle).max(middle - to).max(0.0);
    let (aside_x, aside_y) = (aside(middle_x, shape.x, right), aside(middle_y, shape.y, bottom));
    let choices = [
        (Side::West, aside_y, gap(shape.x, x, width), [x, middle_y]),
        (Side::East, aside_y, gap(right, x, width), [x + width, middle_y]),
        (Side::North, aside_x, gap(shape.y, y, height), [middle_x, y]),
        (Side::South, aside_x, gap(bottom, y, height), [middle_x, y + height]),
    ];
    let is_deep = settings.text("elk.port.borderOffset").is_some()
        || shape.x < x && x + width < right && shape.y < y && y + height < bottom;
    let allowance = if is_deep { shape.width.max(shape.height) } else { shape.width.min(shape.height) / 4.0 };
    let misfit = |&(side, aside, gap, _): &(Side, f64, f64, Point)| {
        let is_declared = declared == Some(side);
        (2.0 * aside + gap - if is_declared { allowance } else { 0.0 }, !is_declared)
    };
    let better = |best, next| if misfit(&next) < misfit(&best) { next } else { best };
    let (side, .., mut point) = choices.into_iter().fold(choices[0], better);

    if let Some([dx, dy]) = settings.points("elk.port.anchor", "like \"(4, 2)\"")?.first() {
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
    let mut port = Port::new(element.name(), along_x, along_y);
    port.side = Some(side);
    Ok(port)
}

/// Ports that ELK aligned differ in their last digits once offsets are summed, which would cost a jog.
pub fn align_ports(shapes: &mut [Shape]) {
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
