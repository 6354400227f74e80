//! How long nets are.

use crate::geometry::{Point, Segment};
use crate::model::{Board, Pad, Track, Wiring};
use crate::tuning;

pub(super) fn segments(track: &Track) -> impl Iterator<Item = Segment> {
    track.points.windows(2).map(|ends| Segment(ends[0], ends[1]))
}

/// The tracks of each net.
pub(super) fn tracks_by_net<'a>(board: &Board, wiring: &'a Wiring) -> Vec<Vec<&'a Track>> {
    let mut tracks = vec![Vec::new(); board.nets.len()];
    wiring.tracks.iter().for_each(|track| track.net.into_iter().for_each(|net| tracks[net].push(track)));
    tracks
}

/// What a signal saves by going straight from a pad's centre to where a track leaves the pad.
fn shortcut(pad: &Pad, track: &Track) -> f64 {
    let is_at = |end: Option<&Point>| end.is_some_and(|end| end.distance(pad.at) < tuning::ROUNDING);
    let shape = pad.copper.iter().find(|(layer, _)| *layer == track.layer).map(|(_, shape)| shape);
    let (Some(shape), true) = (shape, is_at(track.points.first()) || is_at(track.points.last())) else {
        return 0.0;
    };
    let mut points = track.points.clone();
    if !is_at(points.first()) {
        points.reverse();
    }
    let Some(outside) = points.iter().position(|&point| !shape.covers(point)).filter(|&it| it > 1) else {
        return 0.0;
    };
    let (last, way) = (points[outside - 1], (points[outside] - points[outside - 1]).unit());
    let exit = last + way * shape.extent(last, way);
    let inside: f64 = points[..outside].windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    inside + last.distance(exit) - pad.at.distance(exit)
}

/// The length of each net's tracks. A net that `is_ruled` is measured as KiCad's check does it: straight
/// within its pads, and with each via's height between the layers that it joins.
pub(super) fn lengths_of(board: &Board, wiring: &Wiring, is_ruled: &[bool]) -> Vec<f64> {
    let tracks = tracks_by_net(board, wiring);
    let mut lengths: Vec<f64> =
        tracks.iter().map(|own| own.iter().fold(0.0, |sum, it| sum + it.length())).collect();
    let ruled = |net: Option<usize>| net.filter(|&net| is_ruled[net]);
    for (pad, net) in board.pads.iter().filter_map(|pad| Some((pad, ruled(pad.net)?))) {
        lengths[net] -= tracks[net].iter().map(|track| shortcut(pad, track)).sum::<f64>();
    }
    for (via, net) in wiring.vias.iter().filter_map(|via| Some((via, ruled(via.net)?))) {
        let radius = board.padstacks[via.padstack].radius();
        let joined =
            tracks[net].iter().filter(|track| track.points.iter().any(|at| at.distance(via.at) < radius));
        let depths = joined.map(|track| board.layers[track.layer].depth);
        let (top, bottom) =
            depths.fold((f64::MAX, 0.0f64), |(top, bottom), it| (top.min(it), bottom.max(it)));
        lengths[net] += (bottom - top).max(0.0);
    }
    lengths
}
