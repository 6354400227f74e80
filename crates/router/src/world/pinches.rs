//! Finds where nudging could not make room, away from the wires' own ends, and prices those cells.

use super::geometry::{Rect, oriented};
use super::grid::Grid;
use super::scene::Scene;
use super::tolls::region;
use super::trace::Line;
use super::tracks::{Track, neighbours, tracks};
use crate::{Region, limits};

#[derive(Default)]
pub struct Pinches {
    /// The length of each pinch times the share of its room that is missing, summed.
    pub badness: f64,
    /// The signals to reroute, in order.
    pub signals: Vec<usize>,
    pub tolls: Vec<Region>,
}

/// `traced` holds the same lines as `nudged`, while they were still in their cells.
pub fn pinches(scene: &Scene, grid: &Grid, traced: &[Line], nudged: &[Line]) -> Pinches {
    let mut found = Pinches::default();
    for axis in 0..2 {
        let tracks = tracks(scene, nudged, axis);
        for (lower, upper) in neighbours(&tracks, 0.0) {
            let (lower, upper) = (&tracks[lower], &tracks[upper]);
            let share = (upper.at - lower.at) / lower.room_to(upper);
            if !lower.is_pinched(upper, upper.at - lower.at) {
                continue;
            }
            let common = lower.beside(upper);
            let stretch = |track: &Track| {
                let [from, to] = open_span(scene, nudged, track, axis)?;
                Some([from.max(common[0]), to.min(common[1])]).filter(|[from, to]| from < to)
            };
            let Some((track, [from, to])) = [upper, lower]
                .into_iter()
                .filter_map(|track| Some((track, stretch(track)?)))
                .max_by(|a, b| (a.1[1] - a.1[0]).total_cmp(&(b.1[1] - b.1[0])))
            else {
                continue;
            };
            let (line, first) = track.segments[0];
            let at = traced[line].points[first][axis];
            let cells = grid.cover(&Rect { lo: oriented(axis, at, from), hi: oriented(axis, at, to) });
            // Enough to pay for stepping aside and back.
            let cost = scene.rules.bend_cost.saturating_mul(4) / cells.size()[1 - axis] + 2;
            found.tolls.push(region(cells, cost.min(limits::REGION_COST)));
            found.signals.push(nudged[line].signal);
            found.badness += (to - from) * (1.0 - share);
        }
    }
    found.signals.sort_unstable();
    found.signals.dedup();
    found
}

/// The part of a wire's track that is far enough from its ends to be somewhere else.
fn open_span(scene: &Scene, lines: &[Line], track: &Track, axis: usize) -> Option<[f64; 2]> {
    let near = scene.margin + scene.spacing;
    let [mut from, mut to] = track.span;
    for &(line, first) in &track.segments {
        let points = &lines[line].points;
        let last = points.len() - 1;
        for (end, next) in
            [(0, 1), (last, last - 1)].into_iter().filter(|&(end, next)| end.min(next) == first)
        {
            let (end, next) = (points[end][1 - axis], points[next][1 - axis]);
            if end < next {
                from = from.max(end + near);
            } else {
                to = to.min(end - near);
            }
        }
    }
    (!track.is_wall()).then_some([from, to])
}

/// Two links whose wires lie on each other, the one to give way first. Only ports that are in line on
/// the corners of touching shapes force that, as they are in different bands.
pub fn overlap(scene: &Scene, lines: &[Line]) -> Option<[usize; 2]> {
    (0..2).find_map(|axis| {
        let mut tracks = tracks(scene, lines, axis);
        tracks.retain(|track| !track.is_wall());
        neighbours(&tracks, 0.0).into_iter().find_map(|(lower, upper)| {
            let (lower, upper) = (&tracks[lower], &tracks[upper]);
            let [from, to] = lower.beside(upper);
            let [a, b] = [lower, upper].map(|track| &lines[track.segments[0].0]);
            let rank = |line: &Line| scene.links[line.link].connection.priority;
            (a.signal != b.signal && upper.at - lower.at <= scene.noise && to - from > scene.noise)
                .then(|| if rank(a) < rank(b) { [a.link, b.link] } else { [b.link, a.link] })
        })
    })
}
