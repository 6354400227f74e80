//! Finds the points at which a signal branches.

use tiny_sort::stable::sort_by;

use super::Point;
use super::geometry::{Rect, meeting_pairs};
use super::trace::Line;

/// For each line of one signal, its corners from which the signal leads three or four ways.
pub fn junctions(lines: &[Line]) -> Vec<Vec<Point>> {
    if lines.len() == 1 {
        return vec![Vec::new()];
    }
    let order = |a: &Point, b: &Point| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    let mut corners: Vec<Point> = lines.iter().flat_map(|line| &line.points).copied().collect();
    sort_by(&mut corners, order);
    corners.dedup();

    // Joining the segments that lie on each other keeps a large fan-out from being quadratic.
    let mut rects: Vec<Rect<f64>> = corners.iter().map(|&corner| Rect::at(corner)).collect();
    for axis in 0..2 {
        let mut segments: Vec<Rect<f64>> = (lines.iter().flat_map(|line| line.points.windows(2)))
            .filter(|pair| pair[0][axis] == pair[1][axis])
            .map(|pair| Rect::at(pair[0]).joined(&Rect::at(pair[1])))
            .collect();
        sort_by(&mut segments, |a, b| order(&[a.lo[axis], a.lo[1 - axis]], &[b.lo[axis], b.lo[1 - axis]]));
        segments.dedup_by(|next, kept| {
            let meets = kept.meets(next);
            if meets {
                *kept = kept.joined(next);
            }
            meets
        });
        rects.append(&mut segments);
    }
    let mut ways = vec![0; corners.len()];
    for (corner, segment) in meeting_pairs(&rects).into_iter().filter(|&(corner, _)| corner < corners.len()) {
        let Rect { lo, hi } = rects[segment];
        ways[corner] += usize::from(lo != corners[corner]) + usize::from(hi != corners[corner]);
    }
    let branches =
        |point: &&Point| corners.binary_search_by(|corner| order(corner, point)).is_ok_and(|k| ways[k] > 2);
    lines.iter().map(|line| line.points.iter().filter(branches).copied().collect()).collect()
}
