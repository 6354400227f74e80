//! Joins lines into rings, for the board's outline and for courtyards.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Point, Shape};

/// KiCad joins ends that are this near to each other.
const GAP: f64 = 0.02;

fn square(point: Point) -> (i64, i64) {
    ((point.x / GAP).floor() as i64, (point.y / GAP).floor() as i64)
}

/// The rings that some lines make, and the chains that do not close.
pub(super) fn rings(mut lines: Vec<Vec<Point>>) -> (Vec<Vec<Point>>, Vec<Vec<Point>>) {
    // A line that is drawn twice would close a ring with itself.
    let mut seen = blockroute_core::HashSet::default();
    lines.retain(|line| {
        let key = |point: &Point| [point.x, point.y].map(|value| (value * 1000.0).round() as i64);
        let (Some(first), Some(last)) = (line.first().map(key), line.last().map(key)) else { return false };
        let sum = line.iter().map(key).fold([0, 0], |sum, key| [sum[0] + key[0], sum[1] + key[1]]);
        line.iter().any(|point| key(point) != first) && seen.insert((first.min(last), first.max(last), sum))
    });
    let is_closed = |line: &[Point]| line.len() > 3 && line[0].distance(line[line.len() - 1]) <= GAP;
    let is_large = |line: &[Point]| line.iter().any(|point| point.distance(line[0]) > 2.0 * GAP);
    let (mut rings, mut lines): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| is_closed(line) && is_large(line));
    let mut ends: HashMap<_, Vec<(usize, bool)>> = HashMap::default();
    for (index, line) in lines.iter().enumerate() {
        ends.entry(square(line[0])).or_default().push((index, false));
        ends.entry(square(line[line.len() - 1])).or_default().push((index, true));
    }
    let mut open = Vec::new();
    for first in 0..lines.len() {
        let mut chain = std::mem::take(&mut lines[first]);
        while let Some(&last) = chain.last() {
            let ((x, y), near) = (square(last), [-1, 0, 1]);
            let squares = near.into_iter().flat_map(|across| near.map(|down| (x + across, y + down)));
            let gap = |&(index, is_last): &(usize, bool)| {
                let end = if is_last { lines[index].last() } else { lines[index].first() };
                Some((end?.distance(last), index, is_last)).filter(|next| next.0 <= GAP)
            };
            let next = squares
                .filter_map(|square| ends.get(&square))
                .flatten()
                .filter_map(gap)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let closes = is_closed(&chain) && next.is_none_or(|next| next.0 >= last.distance(chain[0]));
            let Some((_, index, is_last)) = next.filter(|_| !closes) else {
                if closes {
                    rings.push(chain)
                } else {
                    open.push(chain)
                }
                break;
            };
            let mut line = std::mem::take(&mut lines[index]);
            if is_last {
                line.reverse();
            }
            chain.extend(line.into_iter().skip_while(|&point| point == last));
        }
    }
    (rings, open)
}

/// Gives a board the outline that the lines on `Edge.Cuts` make, and tells whether they make one. Copper keeps
/// away from every line in any case.
pub(super) fn set_outline(board: &mut Board, lines: Vec<Vec<Point>>) -> bool {
    let (mut rings, mut open) = rings(lines);
    let shapes: Vec<Shape> = rings.iter().map(|ring| Shape::polygon(ring.iter().copied())).collect();
    let is_inside =
        |at: Point| shapes.iter().filter(|shape| shape.is_filled && shape.covers(at)).count() % 2 == 1;
    // Where the outline itself is broken, the rings are only its cut-outs.
    let sample = board.pads.iter().step_by(board.pads.len() / 100 + 1);
    if !open.is_empty() && 2 * sample.clone().filter(|pad| is_inside(pad.at)).count() < sample.count() {
        open.append(&mut rings);
    }
    board.cutouts.extend(
        open.iter().flat_map(|line| line.windows(2)).map(|ends| Shape::path(ends.iter().copied(), 0.0)),
    );
    board.outline = rings;
    !board.outline.is_empty()
}
