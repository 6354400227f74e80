//! Kinds of board whose wires fit only in the right order.

use blockroute_core::{Side, shuffle};
use fastrand::Rng;

use super::canvas::{Canvas, elbow, flat};
use crate::model::{Error, Port, Route, Terminal};

fn bus_wire(canvas: &mut Canvas, wire: i32, corners: &[[i32; 2]]) {
    let ports = ["a", "b"].map(|block| Terminal::port(block, wire.to_string()));
    canvas.wired(ports, &flat(corners));
}

/// Down one passage, up a second and down a third, each with a quarter to spare.
pub(super) fn bus(wires: i32) -> Result<Canvas, Error> {
    let passage = wires * 5 / 4 + 2;
    let (walls, bottom) = ([2 + passage, 3 + 2 * passage], 3 * passage - wires);
    let mut canvas = Canvas::new(walls[1] + passage + 3, 3 * passage, 1)?;
    canvas.block("a", [0, 0, 2, wires]);
    canvas.ports(Side::East);
    canvas.block("b", [walls[1] + passage + 1, bottom, 2, wires]);
    canvas.ports(Side::West);
    canvas.wall([walls[0], 0, 1, 2 * passage]);
    canvas.wall([walls[1], passage, 1, 2 * passage]);
    for wire in 0..wires {
        let xs = [2, walls[0] - 1 - wire, walls[0] + 1 + wire, walls[1] + wires - wire, walls[1] + passage];
        let ys = [wire, 2 * passage + wire, wire, bottom + wire];
        bus_wire(
            &mut canvas,
            wire,
            &Vec::from_iter((0..4).flat_map(|run| [[xs[run], ys[run]], [xs[run + 1], ys[run]]])),
        );
    }
    Ok(canvas)
}

pub(super) fn wrap(wires: i32) -> Result<Canvas, Error> {
    let mut canvas = Canvas::new(7 * wires, 5 * wires, 1)?;
    for (id, x, side) in [("a", 2 * wires, Side::West), ("b", 4 * wires, Side::East)] {
        canvas.block(id, [x, 2 * wires, wires, wires]);
        canvas.ports(side);
    }
    for wire in 0..wires {
        let (near, far, y) = (2 * wires - 1, 5 * wires, 2 * wires + wire);
        let over = [[near - wire, y], [near - wire, near - wire], [far + wire, near - wire], [far + wire, y]];
        bus_wire(&mut canvas, wire, &[&[[near, y]], &over[..], &[[far, y]]].concat());
    }
    Ok(canvas)
}

/// Through pins three cells apart, each of which leaves for the nearer connector on the first free lane beside its row.
pub(super) fn ball_grid(pins: i32) -> Result<Canvas, Error> {
    let depth = (pins.isqrt() / 2).max(1);
    let side = 6 * depth + 20;
    let mut canvas = Canvas::new(side, side, (depth + 1) / 2)?;
    canvas.block("west", [0, 0, 2, side]);
    canvas.block("east", [side - 2, 0, 2, side]);
    for (y, ring) in (0..2 * depth).flat_map(|row| (0..depth).map(move |ring| (11 + 3 * row, ring))) {
        let (z, lane) = (ring / 2, y + 1 - 2 * (ring % 2));
        for (id, x, end) in [("west", 11 + 3 * ring, 2), ("east", side - 12 - 3 * ring, side - 3)] {
            canvas.wired(
                [Terminal::pin(x, y), Terminal::block(id)],
                &[[x, y, z], [x, lane, z], [end, lane, z]],
            );
        }
    }
    Ok(canvas)
}

/// Each net drops from the top to the first row that is free, and from there to the bottom.
pub(super) fn channel(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let mut bottoms = Vec::from_iter(0..nets);
    bottoms.sort_by_cached_key(|&at| at + rng.i32(0..50) + rng.i32(0..50));
    let mut spans = Vec::from_iter((0..).zip(bottoms).map(|(top, bottom)| [2 * top, 2 * bottom + 1]));
    spans.sort_by_key(|&[top, bottom]| top.min(bottom));
    let mut free_from: Vec<i32> = Vec::new();
    let row_for = |&[top, bottom]: &[i32; 2]| {
        let row = free_from.iter().position(|&x| x <= top.min(bottom)).unwrap_or(free_from.len());
        free_from.resize(free_from.len().max(row + 1), 0);
        free_from[row] = top.max(bottom) + 1;
        row as i32 + 1
    };
    let rows = Vec::from_iter(spans.iter().map(row_for));
    let height = free_from.len() as i32 + 2;
    let mut canvas = Canvas::new(2 * nets, height, 2)?;
    for ([top, bottom], y) in spans.into_iter().zip(rows) {
        canvas.pinned(&[&[[top, 0, 1], [top, y, 1]], &elbow([top, y], [bottom, height - 1], 0)[..]].concat());
    }
    Ok(canvas)
}

pub(super) fn switchbox(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let (mut canvas, mut columns) = (Canvas::new(nets + 2, nets + 2, 2)?, Vec::from_iter(1..=nets));
    shuffle(rng, &mut columns);
    for (y, x) in (1..).zip(columns) {
        let [side, end] = [(); 2].map(|()| i32::from(rng.bool()) * (nets + 1));
        canvas.pinned(&elbow([side, y], [x, end], 0));
    }
    Ok(canvas)
}

/// Each line has a row of its own above eight chips, and drops from there to the same port of each.
pub(super) fn memory_bus(lines: i32) -> Result<Canvas, Error> {
    const CHIPS: i32 = 8;
    let (step, top) = (2 * lines + 10, 2 * lines + 10);
    let mut canvas = Canvas::new(CHIPS * step + 10, top + 20, 2)?;
    for chip in 0..CHIPS {
        canvas.block(&format!("m{chip}"), [10 + chip * step, top, 2 * lines, 10]);
        let ports = (0..lines as u32).map(|line| Port::new(line.to_string(), Side::North, 2 * line));
        canvas.problem.blocks[chip as usize].ports.extend(ports);
    }
    for line in 0..lines {
        let (y, x) = (top - 2 - line, |chip: i32| 10 + chip * step + 2 * line);
        let mut paths =
            Vec::from_iter((1..CHIPS).map(|chip| elbow([x(chip - 1), y], [x(chip), top - 1], 0).to_vec()));
        paths[0].splice(..0, [[x(0), top - 1, 1], [x(0), y, 1]]);
        canvas.routes.push(Route::new(canvas.next_id(), paths));
        canvas.net((0..CHIPS).map(|chip| Terminal::port(format!("m{chip}"), line.to_string())));
    }
    Ok(canvas)
}
