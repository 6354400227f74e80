//! Converts between a path's cells and the corners that a routing lists.

use crate::base::{Cell, Point};

pub(crate) fn corners_of(cells: &[Point]) -> Vec<Cell> {
    let turns =
        cells.windows(3).filter(|run| run[0].axis_to(run[1]) != run[1].axis_to(run[2])).map(|run| run[1]);
    let last = cells.last().filter(|_| cells.len() > 1);
    cells.first().copied().into_iter().chain(turns).chain(last.copied()).map(Point::cell).collect()
}

/// The corners must be those of a legal path.
pub(crate) fn cells_of(corners: &[Cell]) -> Vec<Point> {
    let mut cells = Vec::new();
    for &[x, y, z] in corners {
        extend_to(&mut cells, Point::new(x, y, z as u8));
    }
    cells
}

/// Continues `cells` in a straight line to `to`.
pub(super) fn extend_to(cells: &mut Vec<Point>, to: Point) {
    let Some(&(mut at)) = cells.last() else {
        return cells.push(to);
    };
    while at != to {
        at = at.towards(to);
        cells.push(at);
    }
}
