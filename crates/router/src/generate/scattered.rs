//! Kinds of board whose nets lie at random.

use blockroute_core::{Crossings, HashSet};
use fastrand::Rng;

use super::canvas::{Canvas, elbow, pin};
use super::recipe::below;
use super::taken::Taken;
use crate::geometry::{Cell, Point, Rect};
use crate::model::{Error, Pin, Region, Terminal};
use crate::wire::Path;

/// `count` different numbers below `bound`.
fn sample(rng: &mut Rng, count: i32, bound: i64) -> Vec<i64> {
    let mut seen = HashSet::default();
    std::iter::repeat_with(|| rng.i64(0..bound)).filter(|&it| seen.insert(it)).take(count as usize).collect()
}

fn places(rng: &mut Rng, count: i32, side: i32) -> Vec<[i32; 2]> {
    let side = i64::from(side);
    sample(rng, count, side * side).into_iter().map(|at| [(at % side) as i32, (at / side) as i32]).collect()
}

/// An offset whose length is at least `least`, and one time in ten about seven times that or more.
fn heavy_tailed(rng: &mut Rng, least: i32, most: i32) -> [i32; 2] {
    // The power 7/8 from square roots alone, which round alike on every platform.
    let rarity = 1.0 / (1.0 - rng.f64());
    let length = ((f64::from(least) * rarity / rarity.sqrt().sqrt().sqrt()) as i32).min(most);
    let across = rng.i32(0..=length);
    [across, length - across].map(|steps| if rng.bool() { steps } else { -steps })
}

pub(super) fn long(nets: i32, side: i32, obstacles: usize, rng: &mut Rng) -> Result<Canvas, Error> {
    let mut canvas = Canvas::new(side, side, 2)?;
    let [xs, ys] = [(); 2].map(|()| sample(rng, 2 * nets, side.into()));
    let mut lines = Vec::new();
    for (x, y) in xs.chunks(2).zip(ys.chunks(2)) {
        let path = elbow([x[0] as i32, y[0] as i32], [x[1] as i32, y[1] as i32], 0);
        lines.extend(
            path.chunks(2).map(|ends| Rect::hull(ends.iter().map(|&[x, y, _]| Rect::sized(x, y, 1, 1)))),
        );
        canvas.pinned(&path);
    }
    for _ in 0..obstacles {
        let wall @ [x, y, width, height] = [0..side, 0..side, 20..200, 20..200].map(|range| rng.i32(range));
        if !lines.iter().any(|line| line.meets(Rect::sized(x, y, width as u32, height as u32))) {
            canvas.wall(wall);
        }
    }
    Ok(canvas)
}

/// The same wires on one layer, where they cross.
pub(super) fn long_crossing(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let mut canvas = Canvas::new(4 * nets, 4 * nets, 1)?;
    canvas.problem.rules.crossings = Crossings::Perpendicular;
    for route in long(nets, 4 * nets, 0, rng)?.routes {
        canvas.pinned(&Vec::from_iter(route.paths[0].iter().map(|&[x, y, _]| [x, y, 0])));
    }
    Ok(canvas)
}

pub(super) fn long_region(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let (mut canvas, third) = (long(nets, 4 * nets, 0, rng)?, 4 * nets / 3);
    canvas.problem.regions.push(Region::new(third, third, third as u32, third as u32, 5));
    Ok(canvas)
}

pub(super) fn long_waypoint(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let mut canvas = long(nets, 4 * nets, 0, rng)?;
    for (net, route) in canvas.problem.nets.iter_mut().zip(&canvas.routes) {
        let [x, y, _] = route.paths[0][1];
        net.waypoints.push(Pin::new(x, y));
    }
    Ok(canvas)
}

pub(super) fn rent(nets: i32, layers: i32, clearance: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let (side, pitch) = ((nets * (160 / layers)).isqrt().max(16), clearance + 1);
    let mut canvas = Canvas::new(side * pitch, side * pitch, layers)?;
    canvas.problem.rules.clearance = clearance as u32;
    let mut taken = Taken::new(canvas.problem.board);
    let mut offsets = Vec::from_iter((0..nets).map(|_| heavy_tailed(rng, 6, side / 2)));
    offsets.sort_by_key(|[dx, dy]| -dx.abs() - dy.abs());
    for [dx, dy] in offsets {
        let tries = (0..200).map(|_| {
            let [x, y] = [dx, dy].map(|by| rng.i32((-by).max(0)..side - by.max(0)));
            let (z, turns) = (2 * rng.i32(0..layers / 2), dx != 0 && dy != 0);
            let middle =
                elbow([x, y], [x + dx, y + dy], z).map(|[x, y, up]| [x, y, if turns { up } else { z }]);
            [&[[x, y, 0]], &middle[..], &[[x + dx, y + dy, 0]]].concat()
        });
        let cells =
            |path: &[Cell]| Vec::from_iter(Path::from_listed(path).cells().map(Point::cell)).into_iter();
        if let Some(path) = { tries }.find(|path| !cells(path).any(|cell| taken.has(cell))) {
            cells(&path).for_each(|cell| taken.take(cell));
            canvas.pinned(&Vec::from_iter(path.iter().map(|&[x, y, z]| [x * pitch, y * pitch, z])));
        }
    }
    Ok(canvas)
}

pub(super) fn clock(sinks: i32, sinks_a_net: usize, rng: &mut Rng) -> Result<Canvas, Error> {
    let side = (100 * sinks).isqrt();
    let mut canvas = Canvas::new(side, side, 2)?;
    let pins = Vec::from_iter(places(rng, sinks + 1, side).into_iter().map(|[x, y]| pin([x, y, 0])));
    pins[1..].chunks(sinks_a_net).for_each(|sinks| canvas.net(pins[..1].iter().chain(sinks).cloned()));
    Ok(canvas)
}

pub(super) fn crowded(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let side = (30 * nets).isqrt();
    let mut canvas = Canvas::new(side, side, 2)?;
    places(rng, 2 * nets, side)
        .chunks(2)
        .for_each(|ends| canvas.net(ends.iter().map(|&[x, y]| Terminal::pin(x, y))));
    Ok(canvas)
}

pub(super) fn diagram(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let across = (nets / 2).isqrt().max(2);
    let mut canvas = Canvas::new(24 * across + 12, 24 * across + 12, 1)?;
    canvas.problem.rules.crossings = Crossings::Perpendicular;
    let name = |[x, y]: [i32; 2]| format!("b{x}_{y}");
    for place in (0..across * across).map(|at| [at % across, at / across]) {
        let [x, y] = place.map(|at| 24 * at + rng.i32(8..15));
        canvas.block(&name(place), [x, y, 10, 8]);
    }
    for _ in 0..nets {
        let offset = heavy_tailed(rng, 1, across - 1);
        let from = offset.map(|by| rng.i32((-by).max(0)..across - by.max(0)));
        canvas.net(
            [from, [from[0] + offset[0], from[1] + offset[1]]].map(|place| Terminal::block(name(place))),
        );
    }
    Ok(canvas)
}

/// Rooms of eight lanes, joined as a random tree. Each net keeps to one lane through up to twelve rooms.
pub(super) fn maze(nets: i32, rng: &mut Rng) -> Result<Canvas, Error> {
    let across = (3 * nets).isqrt() + 1;
    let mut canvas = Canvas::new(9 * across, 9 * across, 2)?;
    let place = |room: usize| [room as i32 % across, room as i32 / across];
    let mut doors: Vec<Vec<usize>> = vec![Vec::new(); (across * across) as usize];
    let mut trail = vec![0];
    while let Some(&room) = trail.last() {
        let [x, y] = place(room);
        let beside = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]
            .into_iter()
            .filter(|it| it.iter().all(|at| (0..across).contains(at)));
        let new = Vec::from_iter(
            beside.map(|[x, y]| (y * across + x) as usize).filter(|&next| doors[next].is_empty()),
        );
        if new.is_empty() {
            trail.pop();
            continue;
        }
        let next = new[below(rng, new.len())];
        doors[room].push(next);
        doors[next].push(room);
        trail.push(next);
    }
    for (room, doors) in doors.iter().enumerate() {
        let [x, y] = place(room).map(|at| 9 * at);
        let walls = [
            (room + 1, [x + 8, y, 1, 8]),
            (room + across as usize, [x, y + 8, 8, 1]),
            (room, [x + 8, y + 8, 1, 1]),
        ];
        walls
            .into_iter()
            .filter(|(beyond, _)| !doors.contains(beyond))
            .for_each(|(_, wall)| canvas.wall(wall));
    }
    let mut taken = HashSet::default();
    for _ in 0..100 * i64::from(nets) {
        let (lane, mut walk) = (rng.i32(0..8), vec![below(rng, doors.len())]);
        while walk.len() < 12
            && let onward @ [_, ..] =
                &Vec::from_iter(doors[walk[walk.len() - 1]].iter().filter(|room| !walk.contains(room)))[..]
        {
            walk.push(*onward[below(rng, onward.len())]);
        }
        if canvas.routes.len() == nets as usize {
            break;
        }
        if walk.iter().all(|&room| !taken.contains(&(room, lane))) {
            taken.extend(walk.iter().map(|&room| (room, lane)));
            let cell = |room: usize, pair: &[usize]| {
                [9 * place(room)[0] + lane, 9 * place(room)[1] + lane, (pair[0].abs_diff(pair[1]) > 1).into()]
            };
            canvas.pinned(&Vec::from_iter(
                walk.windows(2).flat_map(|pair| [cell(pair[0], pair), cell(pair[1], pair)]),
            ));
        }
    }
    Ok(canvas)
}
