//! Joins two couples of pads that alternate in one row, as those of a USB-C socket do, with no via: one net
//! loops behind the row, and the other in front.

use super::course::{Both, Course};
use super::fans::from_pad;
use super::ports::Port;
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::tuning;

/// The lowest loop on one side of the row from a member's pad of one port to that of the other. It starts at the first.
fn arch(
    course: &Course<'_>,
    [port, twin]: [&Port; 2],
    member: usize,
    out: Point,
    is_front: bool,
) -> Option<Vec<Piece>> {
    let (design, from, to) = (course.grid.design, port.at[member], twin.at[member]);
    let (pad, layer) =
        (&design.items[port.items[member] as usize], port.layers(design).trailing_zeros() as usize);
    let (along, cut) = ((to - from).unit(), from.distance(to) / 4.0);
    let heights = (0..tuning::BRIDGE_STEPS)
        .map(|step| pad.shape.extent(from, out) + f64::from(step) * tuning::BRIDGE_STEP);
    // In front, it leaves the trunk at a right angle.
    let first = if is_front { 0.0 } else { cut };
    let arch = |height: f64| {
        let (near, far) = (from + out * height, to + out * height);
        let points = [from, near - out * first, near + along * first, far - along * cut, far - out * cut, to];
        from_pad(course, member, pad, layer, &points)
    };
    heights
        .filter(|&height| height > cut)
        .map(arch)
        .find(|pieces| pieces.iter().all(|piece| course.fits(piece)))
}

/// The loops from a port to its twin, if they are such couples. The front is the side on which `aim` lies.
pub(super) fn bridge(course: &Course<'_>, [port, twin]: [&Port; 2], aim: Point) -> Option<Both> {
    let (design, row) = (course.grid.design, Point::heading((twin.middle() - port.middle()).octant()));
    let is_in_row = |at: &Point| row.cross(*at - port.at[0]).abs() < tuning::ROUNDING / 10.0;
    let [own, theirs] = [port, twin].map(|it| row.dot(it.at[1] - it.at[0]));
    let layers = port.layers(design);
    if !port.at.iter().chain(&twin.at).all(is_in_row)
        || own * theirs <= 0.0
        || port.middle().distance(twin.middle()) > tuning::TWIN_SPREADS * port.spread()
        || layers != twin.layers(design)
        || (layers & course.layers()).count_ones() != 1
    {
        return None;
    }
    let front = row.left() * row.cross(aim - port.middle()).signum();
    // The pad that lies between the other net's two can only be left by the front.
    let [a, b] = [0, 1].map(|member| {
        let is_inner = (member == 1) == (own > 0.0);
        arch(course, [port, twin], member, if is_inner { front } else { front * -1.0 }, is_inner)
    });
    Some([a?, b?]).filter(|[a, b]| course.are_apart(a, b))
}

/// Adds a loop to a net's trunk. Where both leave the pad the same way, the loop starts where they part.
pub(super) fn graft(trunk: &mut Vec<Piece>, mut arch: Vec<Piece>) {
    let Segment(start, top) = arch[0].segment;
    let mut at = start;
    while let Some((index, end)) = trunk.iter().enumerate().find_map(|(index, piece)| {
        let Segment(from, to) = piece.segment;
        let is_along = piece.layers == arch[0].layers
            && from.key() == at.key()
            && (to - from).octant() == (top - start).octant();
        is_along.then_some((index, to))
    }) {
        if start.distance(end) > start.distance(top) + tuning::ROUNDING {
            trunk.push(Piece { segment: Segment(top, end), ..trunk[index] });
            trunk[index].segment.1 = top;
        }
        at = trunk[index].segment.1;
        if start.distance(at) >= start.distance(top) - tuning::ROUNDING {
            break;
        }
    }
    arch[0].segment.0 = at;
    trunk.extend(arch.into_iter().filter(|piece| piece.segment.0.key() != piece.segment.1.key()));
}
