//! How many signals a set of cells can hold.

use std::collections::BTreeSet;

use crate::geometry::Point;

/// The number of squares that cover the cells, each too small for two signals to keep the clearance.
pub(super) fn room_in(cells: impl IntoIterator<Item = Point>, clearance: u32) -> usize {
    let mut left: BTreeSet<[i32; 3]> =
        cells.into_iter().map(Point::cell).map(|[x, y, z]| [z, y, x]).collect();
    let (reach, mut squares) = (clearance as i32, 0);
    while let Some(&[z, y, x]) = left.first() {
        let square = |from: i32| -> Vec<[i32; 3]> {
            (y..=y + reach).flat_map(|y| left.range([z, y, from]..=[z, y, from + reach])).copied().collect()
        };
        for cell in std::cmp::max_by_key(square(x - reach), square(x), Vec::len) {
            left.remove(&cell);
        }
        squares += 1;
    }
    squares
}
