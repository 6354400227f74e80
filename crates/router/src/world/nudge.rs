//! Moves segments sideways until they keep the spacing and the margin, as far as there is room.
//! No segment passes another or a shape's side, so the drawing stays legal and keeps its crossings.

use super::scene::Scene;
use super::spread::{Gap, Item, Wish, spread};
use super::trace::Line;
use super::tracks::{Track, neighbours, tracks};

pub fn nudge(scene: &Scene, lines: &mut [Line]) {
    // Whether each line's first and last segments were left short of room.
    let mut cramped = vec![[false; 2]; lines.len()];
    // Moving one axis changes what faces what on the other, so each is done again.
    for axis in [0, 1, 0, 1, 0, 1] {
        let tracks = tracks(scene, lines, axis);
        let pairs = neighbours(&tracks, 0.49 * scene.spacing);
        let mut gaps: Vec<Gap> = (pairs.iter().copied())
            .map(|(lower, upper)| Gap { lower, upper, wanted: tracks[lower].room_to(&tracks[upper]) })
            .collect();
        let mut items = Vec::with_capacity(tracks.len());
        let mut stops = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            let (wish, range) = wish(scene, lines, &cramped, track, axis);
            items.push(Item { at: track.at, wish });
            if let Some(range) = range {
                let (stop, wanted) = (tracks.len() + stops.len(), scene.spacing / 2.0);
                stops.extend(range.map(|at| Item { at, wish: Wish::Fixed }));
                gaps.extend([
                    Gap { lower: stop, upper: index, wanted },
                    Gap { lower: index, upper: stop + 1, wanted },
                ]);
            }
        }
        items.append(&mut stops);
        let places = spread(&items, gaps, scene.noise / 16.0);
        for (lower, upper) in pairs {
            let (a, b) = (&tracks[lower], &tracks[upper]);
            let [from, to] = a.beside(b);
            if to - from > scene.spacing && a.is_pinched(b, places[upper] - places[lower]) {
                for &(line, first) in a.segments.iter().chain(&b.segments) {
                    cramped[line][0] |= first == 0;
                    cramped[line][1] |= first + 2 == lines[line].points.len();
                }
            }
        }
        for (track, &at) in tracks.iter().zip(&places) {
            for &(line, first) in &track.segments {
                lines[line].points[first][axis] = at;
                lines[line].points[first + 1][axis] = at;
            }
        }
    }
}

/// Where a track would like to be, and the stretch of the shapes' sides that its ends can slide on.
fn wish(
    scene: &Scene,
    lines: &[Line],
    cramped: &[[bool; 2]],
    track: &Track,
    axis: usize,
) -> (Wish, Option<[f64; 2]>) {
    let mut range: Option<[f64; 2]> = None;
    let mut pulled = [false; 2];
    // The sides on which it ends a cramped segment, which it should keep short.
    let mut urged = [false; 2];
    let mut on_solid = false;
    for &(line, first) in &track.segments {
        let Line { points, ends, .. } = &lines[line];
        let adjoining = [first.checked_sub(1).map(|before| &points[before]), points.get(first + 2)];
        let shortens = [cramped[line][0] && first == 1, cramped[line][1] && first + 3 == points.len()];
        for ((point, end), shortens) in adjoining.into_iter().zip(ends).zip(shortens) {
            match (point, end.tip) {
                (Some(point), _) => {
                    let way = usize::from(point[axis] > track.at);
                    pulled[way] = true;
                    urged[way] |= shortens;
                }
                (None, Some(_)) => return (Wish::Fixed, None),
                (None, None) => {
                    let body = &scene.bodies[end.body];
                    let [from, to] = body.rect.span(axis);
                    range = Some(range.map_or([from, to], |old| [old[0].max(from), old[1].min(to)]));
                    on_solid |= !body.is_frame();
                }
            }
        }
    }
    let wish = match (range, if urged.contains(&true) { urged } else { pulled }) {
        (Some([from, to]), _) => Wish::Near(if on_solid { from.midpoint(to) } else { track.at }),
        (None, [true, true]) => Wish::Centred,
        (None, [true, false]) => Wish::Low,
        (None, [false, true]) => Wish::High,
        (None, [false, false]) => Wish::Fixed,
    };
    (wish, range)
}
