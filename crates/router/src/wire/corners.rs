//! Converts between a path's cells and the corners that a routing lists.

use blockroute_core::HashMap;

use crate::geometry::{Cell, Point};

pub(crate) fn corners_of(cells: &[Point]) -> Vec<Cell> {
    let mut corners = Vec::from_iter(cells.first().map(|first| first.cell()));
    corners.extend(runs(cells).filter(|run| run.len() > 1).map(|run| run[run.len() - 1].cell()));
    corners
}

/// A path's straight runs. Each starts at the cell where the last one ends.
pub(crate) fn runs(mut cells: &[Point]) -> impl Iterator<Item = &[Point]> {
    std::iter::from_fn(move || {
        let first = cells.first()?.cell();
        let step = |at: usize| first.into_iter().zip(cells[at].cell()).map(|(a, b)| a.abs_diff(b)).max();
        // Only a straight run gets as far along one axis as it has steps, so its end can be bisected for.
        let (mut end, mut stride) = (0, 1);
        while stride > 0 {
            let is_straight = end + stride < cells.len() && step(end + stride) == Some((end + stride) as u32);
            (end, stride) = if is_straight { (end + stride, 2 * stride) } else { (end, stride / 2) };
        }
        let run = &cells[..=end];
        cells = if end + 1 == cells.len() { &[] } else { &cells[end.max(1)..] };
        Some(run)
    })
}

/// Continues a path in a straight line, and drops its last corner if that then does not turn.
pub(crate) fn add_corner(corners: &mut Vec<Cell>, corner: Cell) {
    match corners[..] {
        [.., last] if last == corner => {}
        [.., before, ref mut last] if (0..3).filter(|&axis| before[axis] != corner[axis]).count() == 1 => {
            *last = corner
        }
        _ => corners.push(corner),
    }
}

/// The corners must be those of a legal path.
pub(crate) fn cells_of(corners: &[Cell]) -> Vec<Point> {
    let steps =
        |pair: &[Cell]| (0..3).map(|axis| pair[0][axis].abs_diff(pair[1][axis]) as usize).sum::<usize>();
    let mut cells = Vec::with_capacity(1 + corners.windows(2).map(steps).sum::<usize>());
    cells.extend(corners.first().map(|&[x, y, z]| Point::new(x, y, z as u8)));
    for pair in corners.windows(2) {
        let ([x, y, z], [dx, dy, dz]) =
            (pair[0], [0, 1, 2].map(|axis| (pair[1][axis] - pair[0][axis]).signum()));
        cells.extend(
            (1..steps(pair) as i32 + 1).map(|at| Point::new(x + at * dx, y + at * dy, (z + at * dz) as u8)),
        );
    }
    cells
}

/// Where a cell has several states, a path can pass it twice, say to dodge a dear bend by vias.
pub(crate) fn without_loops(path: Vec<Point>, can_loop: bool) -> Vec<Point> {
    let turns_back = |coordinate: fn(&Point) -> u16| {
        let moves = |rises: bool| {
            path.windows(2)
                .any(|step| coordinate(&step[usize::from(rises)]) > coordinate(&step[usize::from(!rises)]))
        };
        moves(true) && moves(false)
    };
    if !can_loop || !(turns_back(|at| at.x) || turns_back(|at| at.y) || turns_back(|at| at.z.into())) {
        return path;
    }
    let last_visit: HashMap<Point, usize> = path.iter().copied().zip(0..).collect();
    let next = |&at: &usize| path.get(at + 1).map(|cell| last_visit[cell]);
    std::iter::successors(Some(last_visit[&path[0]]), next).map(|at| path[at]).collect()
}
