//! Gives signals that run close together different colours.

use super::scene::{Scene, Wire};

/// Signals are close if they enter the same square of the board, which is at least this many cells wide.
const SQUARE: u32 = 8;
/// Squares along the board's longer side, which bounds the work for one leg.
const MOST_SQUARES: u32 = 256;

/// For each signal in turn, the one of `colours` (at most 16) that is least seen along its way.
pub(super) fn assign<'a>(
    scene: &Scene,
    signals: impl Iterator<Item = &'a [&'a Wire<'a>]>,
    colours: usize,
) -> Vec<usize> {
    let board = scene.problem.board;
    let side = board.width.max(board.height).div_ceil(MOST_SQUARES).max(SQUARE) as usize;
    let [columns, rows] = [board.width, board.height].map(|cells| cells as usize / side + 1);
    let mut seen = vec![0u16; columns * rows];
    let choose = |(turn, signal): (usize, &[&Wire])| {
        let mut squares = Vec::new();
        for (a, b) in signal.iter().flat_map(|wire| wire.legs()) {
            let span =
                |axis: usize| a[axis].min(b[axis]) as usize / side..=a[axis].max(b[axis]) as usize / side;
            squares.extend(span(0).map(|x| a[1] as usize / side * columns + x));
            squares.extend(span(1).map(|y| y * columns + a[0] as usize / side));
        }
        let clashes =
            |colour: &usize| squares.iter().filter(|&&square| seen[square] >> colour & 1 != 0).count();
        // Ties go round the palette, so that all of it is used.
        let colour = (turn..turn + colours).map(|next| next % colours).min_by_key(clashes).unwrap_or(0);
        squares.iter().for_each(|&square| seen[square] |= 1 << colour);
        colour
    };
    signals.enumerate().map(choose).collect()
}
