//! A map of wiring density, whose size does not depend on how much is on the board.

use tiny_sort::stable::sort;

use super::board::clip;
use super::scene::{Scene, Wire};
use super::style::{CELL, put};

/// Squares along the board's longer side.
const SQUARES: u32 = 256;
/// From few wires to many.
pub(super) const SHADES: [&str; 6] = ["#dbeafe", "#b3d1fb", "#7fb0f5", "#4b8bea", "#2563cf", "#173f94"];
const SOLID: &str = "#b4bcc8";

pub(super) fn draw(svg: &mut String, scene: &Scene) {
    let board = scene.problem.board;
    let side = board.width.max(board.height).div_ceil(SQUARES).max(1);
    let [columns, rows] = [board.width, board.height].map(|cells| cells.div_ceil(side).max(1) as usize);
    let wire = wire_cells(scene, side.into(), columns, rows);
    let solid = solid_squares(scene, side.into(), columns, rows);

    // The darkest shade starts below the maximum, which one crowded square would otherwise set.
    let mut sorted: Vec<u64> = wire.iter().copied().filter(|&cells| cells > 0).collect();
    sort(&mut sorted);
    let full = sorted.get(sorted.len() * 99 / 100).copied().unwrap_or(1);
    let colour = |square: usize| match wire[square] {
        0 => solid[square].then_some(SOLID),
        cells => Some(SHADES[((cells.min(full) - 1) * SHADES.len() as u64 / full) as usize]),
    };
    let colours: Vec<_> = (0..wire.len()).map(colour).collect();
    paint(svg, &colours, &[&SHADES[..], &[SOLID]].concat(), side, columns);
}

/// Fills squares of `side` cells, row by row, with their colours from `palette`.
pub(super) fn paint(svg: &mut String, colours: &[Option<&str>], palette: &[&str], side: u32, columns: usize) {
    put!(
        svg,
        "\n<g transform=\"scale({})\" fill=\"none\" shape-rendering=\"crispEdges\">",
        i64::from(side) * CELL
    );
    for &shade in palette {
        for (y, row) in colours.chunks(columns).enumerate().filter(|(_, row)| row.contains(&Some(shade))) {
            put!(svg, "\n<path stroke=\"{shade}\" d=\"M0 {y}.5");
            let mut skipped = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] == Some(shade) {
                    put!(svg, "m{} 0h{}", std::mem::take(&mut skipped), run.len());
                } else {
                    skipped += run.len();
                }
            }
            put!(svg, "\"/>");
        }
    }
    put!(svg, "</g>");
}

pub(super) fn wire_cells(scene: &Scene, side: i64, columns: usize, rows: usize) -> Vec<u64> {
    let mut cells = vec![0; columns * rows];
    for (a, b) in scene.wires.iter().flat_map(Wire::legs) {
        let axis = usize::from(a[0] == b[0]);
        let (mut at, end) =
            ([a[0].min(b[0]), a[1].min(b[1])].map(i64::from), i64::from(a[axis].max(b[axis])));
        while at[axis] < end {
            let next = end.min((at[axis] / side + 1) * side);
            cells[(at[1] / side) as usize * columns + (at[0] / side) as usize] += (next - at[axis]) as u64;
            at[axis] = next;
        }
    }
    cells
}

/// The squares whose top left cell is in a block or obstacle.
pub(super) fn solid_squares(scene: &Scene, side: i64, columns: usize, rows: usize) -> Vec<bool> {
    let problem = scene.problem;
    let blocks = problem.blocks.iter().map(|it| clip(problem.board, it.x, it.y, it.width, it.height));
    let obstacles = problem.obstacles.iter().filter(|it| it.open_to.is_empty());
    let obstacles = obstacles.map(|it| clip(problem.board, it.x, it.y, it.width, it.height));
    let mut solid = vec![false; columns * rows];
    for edges in blocks.chain(obstacles).flatten() {
        let [left, top, right, bottom] = edges.map(|edge| ((edge + side - 1) / side) as usize);
        (top..bottom).for_each(|y| solid[y * columns..][left..right].fill(true));
    }
    solid
}
