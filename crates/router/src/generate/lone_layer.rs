//! Kinds of board on one layer, whose wires must pass each other on the right side or cross.

use blockroute_core::{Crossings, Side, shuffle};
use fastrand::Rng;

use super::canvas::{Canvas, flat};
use crate::model::{Error, Route, Terminal};

/// Each pair lies between the pins of the one before it, along the top edge.
pub(super) fn nested(pairs: i32) -> Result<Canvas, Error> {
    let mut canvas = Canvas::new(4 * pairs, 2 * pairs + 1, 1)?;
    for pair in 0..pairs {
        let (left, right, depth) = (2 * pair, 4 * pairs - 1 - 2 * pair, pairs - 1 - pair);
        canvas.pinned(&flat(&[[left, 0], [left, depth], [right, depth], [right, 0]]));
    }
    Ok(canvas)
}

/// The pins are spread along the left and right edges, and the door in the wall between them has a row to spare for each.
pub(super) fn door(wires: i32) -> Result<Canvas, Error> {
    let (width, post) = (8 * wires + 8, 2 * wires);
    let mut canvas = Canvas::new(width, 3 * post, 1)?;
    [0, 2 * post].into_iter().for_each(|y| canvas.wall([width / 2, y, 2, post]));
    for wire in 0..wires {
        let (y, row) = (6 * wire, post + 2 * wire);
        // The further a pin is from the door, the later its wire turns towards it.
        let turn = 1 + (y - row).abs() / 2;
        let last = width - 1;
        canvas.pinned(&flat(&[
            [0, y],
            [turn, y],
            [turn, row],
            [last - turn, row],
            [last - turn, y],
            [last, y],
        ]));
    }
    Ok(canvas)
}

/// Each wire has a column of its own between the blocks, and crosses those that it must.
pub(super) fn shuffled(wires: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let (mut canvas, far) = (Canvas::new(6 * wires + 8, 3 * wires, 1)?, 6 * wires + 4);
    canvas.problem.rules.crossings = Crossings::Perpendicular;
    for (id, x, side) in [("a", 0, Side::East), ("b", far, Side::West)] {
        canvas.block(id, [x, wires / 2, 4, 2 * wires]);
        canvas.ports(side);
    }
    let mut order = Vec::from_iter(0..wires);
    shuffle(rng, &mut order);
    for (wire, arrival) in (0..).zip(order) {
        let (offsets, x) = ([2 * wire, 2 * arrival + 1], 4 + 2 * wires + wire);
        let [from, to] = offsets.map(|offset| wires / 2 + offset);
        let ports =
            [Terminal::port("a", offsets[0].to_string()), Terminal::port("b", offsets[1].to_string())];
        canvas.wired(ports, &flat(&[[4, from], [x, from], [x, to], [far - 1, to]]));
    }
    Ok(canvas)
}

/// Two nets have the rows of pins in turn. One joins its rows on the left, and the other on the right.
pub(super) fn comb(pins: i32) -> Result<Canvas, Error> {
    let across = pins.isqrt().max(2);
    let mut canvas = Canvas::new(8 * across + 8, 8 * across + 8, 1)?;
    for (top, spine, step) in [(4, 2, 8), (8, 8 * across + 6, -8)] {
        let places = (0..across * across)
            .map(|at| [spine + step / 8 * 6 + step * (at % across), top + 8 * (at / across)]);
        let places = Vec::from_iter(places);
        let path = |pair: &[[i32; 2]]| {
            let ([_, above], to @ [_, y]) = (pair[0], pair[1]);
            match (above == y, above == top) {
                (true, _) => flat(pair),
                (_, true) => flat(&[places[0], [spine, above], [spine, y], to]),
                _ => flat(&[[spine, above], [spine, y], to]),
            }
        };
        canvas.routes.push(Route::new(canvas.next_id(), places.windows(2).map(path).collect()));
        canvas.net(places.iter().map(|&[x, y]| Terminal::pin(x, y)));
    }
    Ok(canvas)
}
