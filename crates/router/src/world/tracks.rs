//! The parallel segments of a drawing along one axis, and which of them are neighbours.

use std::collections::BTreeMap;

use tiny_sort::stable::{sort, sort_by};

use super::geometry::{normal, outward, sides};
use super::scene::Scene;
use super::trace::Line;

/// The share of the margin that a wire accepts where more would take a detour.
const LEAST_MARGIN: f64 = 0.5;

/// Something with one coordinate on the axis: a side of a shape, a port, or the segments of a signal
/// that lie on each other and so move together.
pub struct Track {
    pub at: f64,
    /// Its extent on the other axis.
    pub span: [f64; 2],
    /// The room that it asks of wires below and above it.
    pub room: [f64; 2],
    /// Its segments, each as a line and the index of its first point. A wall has none.
    pub segments: Vec<(usize, usize)>,
}

impl Track {
    pub fn is_wall(&self) -> bool {
        self.segments.is_empty()
    }

    /// The stretch along which it runs beside another; backwards if there is none.
    pub fn beside(&self, other: &Self) -> [f64; 2] {
        [self.span[0].max(other.span[0]), self.span[1].min(other.span[1])]
    }

    /// Whether `distance` up to `above` is little enough to be worth a detour.
    pub fn is_pinched(&self, above: &Self, distance: f64) -> bool {
        distance < self.room_to(above) * if self.is_wall() || above.is_wall() { LEAST_MARGIN } else { 0.999 }
    }

    /// The distance wanted from this track up to `above`.
    pub fn room_to(&self, above: &Self) -> f64 {
        if above.is_wall() { above.room[0] } else { self.room[1] }
    }
}

/// Every track, in ascending order.
pub fn tracks(scene: &Scene, lines: &[Line], axis: usize) -> Vec<Track> {
    let mut pieces = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        for (first, pair) in
            line.points.windows(2).enumerate().filter(|(_, pair)| pair[0][axis] == pair[1][axis])
        {
            let (a, b) = (pair[0][1 - axis], pair[1][1 - axis]);
            // Adding zero turns -0 into 0, which would sort apart.
            pieces.push((line.signal, pair[0][axis] + 0.0, [a.min(b), a.max(b)], (index, first)));
        }
    }
    sort_by(&mut pieces, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2[0].total_cmp(&b.2[0])));
    let mut tracks: Vec<Track> = Vec::new();
    let mut last_signal = None;
    for (signal, at, span, segment) in pieces {
        match tracks.last_mut() {
            Some(track) if last_signal == Some(signal) && track.at == at && span[0] <= track.span[1] => {
                track.span[1] = track.span[1].max(span[1]);
                track.segments.push(segment);
            }
            _ => tracks.push(Track { at, span, room: [scene.spacing; 2], segments: vec![segment] }),
        }
        last_signal = Some(signal);
    }
    add_walls(scene, axis, &mut tracks);
    sort_by(&mut tracks, |a, b| a.at.total_cmp(&b.at));
    tracks
}

fn add_walls(scene: &Scene, axis: usize, tracks: &mut Vec<Track>) {
    let mut add = |at, span, room| tracks.push(Track { at, span, room, segments: Vec::new() });
    for (_, body) in scene.visible() {
        // Between a solid's sides are only wires that end on it or pass its ends.
        let within = if body.is_frame() { scene.margin } else { scene.spacing / 2.0 };
        let facing = |side| if outward(side) > 0 { [within, scene.margin] } else { [scene.margin, within] };
        for side in sides(axis) {
            add(body.rect.edge(side), body.rect.span(1 - axis), facing(side));
        }
        for tip in body.solid_tips() {
            let (at, across, edge) = (tip.point[axis], tip.point[1 - axis], body.rect.edge(tip.side));
            if normal(tip.side) == axis && tip.protrudes {
                add(at, [across; 2], facing(tip.side));
            } else if normal(tip.side) != axis && !tip.used {
                add(at, [across.min(edge), across.max(edge)], [scene.spacing; 2]);
            }
        }
    }
}

/// Each two tracks that see each other when lengthened by `reach` at both ends, the lower first, in
/// ascending order of the upper. Keeping these in order keeps all tracks that face each other so.
pub fn neighbours(tracks: &[Track], reach: f64) -> Vec<(usize, usize)> {
    // The last track seen at each place, from its key up to the next key.
    let mut skyline = BTreeMap::<i64, Option<usize>>::from([(i64::MIN, None)]);
    let (mut pairs, mut seen) = (Vec::new(), Vec::new());
    for (upper, track) in tracks.iter().enumerate() {
        let (from, to) = (ordered(track.span[0] - reach), ordered(track.span[1] + reach) + 1);
        let [first, after] =
            [from, to].map(|key| skyline.range(..=key).next_back().and_then(|(_, &track)| track));
        seen.extend(first);
        while let Some((&key, &lower)) = skyline.range(from..to).next() {
            seen.extend(lower);
            skyline.remove(&key);
        }
        skyline.extend([(from, Some(upper)), (to, after)]);
        sort(&mut seen);
        seen.dedup();
        pairs.extend(seen.drain(..).map(|lower| (lower, upper)));
    }
    pairs
}

/// An integer that sorts as the number does.
fn ordered(number: f64) -> i64 {
    let magnitude = number.abs().to_bits() as i64;
    if number < 0.0 { -magnitude } else { magnitude }
}
