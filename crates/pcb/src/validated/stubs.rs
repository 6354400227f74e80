//! Wiring that the designer began, and left with a loose end.

use crate::geometry::{Boxes, Point, Segment};
use crate::items::{Item, NO_NET, Source};
use crate::model::{Board, Kind, Wiring};

/// Each end of a track that lies on nothing and each via that is used on one layer only, with its item.
pub(super) fn loose_ends(board: &Board, wiring: &Wiring, items: &[Item]) -> Vec<(u32, Point)> {
    if !board.judges_all_copper || wiring.tracks.is_empty() {
        return Vec::new();
    }
    let (index, mut found) = (Boxes::new(items.iter().map(|item| item.bounds)), Vec::new());
    for (id, item) in (0..).zip(items).filter(|(_, item)| item.is_wiring() && item.net != NO_NET) {
        let (ends, track) = match item.source {
            Source::Track(track, place) => {
                let points = &wiring.tracks[track].points;
                (
                    [
                        (place == 0).then_some(points[0]),
                        (place + 2 == points.len()).then(|| points[place + 1]),
                    ],
                    Some(track),
                )
            }
            _ => ([Some(item.anchors(board, wiring)[0]), None], None),
        };
        for end in ends.into_iter().flatten() {
            let planes =
                board.planes.iter().filter(|plane| plane.net as u32 == item.net && plane.shape.covers(end));
            let mut layers = planes.fold(0, |mask, plane| mask | 1 << plane.layer);
            index.meeting(Segment(end, end).bounds().grown(item.shape.radius), |other| {
                let other = &items[other];
                let is_itself = other.source == item.source
                    || matches!(other.source, Source::Track(it, _) if Some(it) == track);
                if other.net == item.net
                    && !is_itself
                    && other.shape.distance(Segment(end, end)) < item.shape.radius
                {
                    layers |= other.layers;
                }
            });
            let needed = if item.kind == Kind::Via { 2 } else { 1 };
            found.extend(((layers & item.layers).count_ones() < needed).then_some((id, end)));
        }
    }
    found
}
