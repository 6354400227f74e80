//! Gives a pad the connections to its plane that a rule asks for, where other copper has cut off spokes.

use super::evaluator::Evaluator;
use crate::geometry::Segment;
use crate::grid::{Copper, Piece};
use crate::items::Source;
use crate::model::{Track, Wiring};
use crate::validated::Design;
use crate::verify::Starved;

/// The widest track along a line that fits, of the class's width, the spokes' and the least.
fn fitted(line: Segment, pad: &Starved, evaluator: &Evaluator<'_>) -> Option<Piece> {
    let rule_set = evaluator.design.rules.rule_set_of(pad.net);
    let (full, least) = (rule_set.radii[pad.layer], rule_set.least_radii[pad.layer]);
    let radii = [full, (pad.width / 2.0).clamp(least, full), least];
    let mut pieces = radii.into_iter().map(|radius| Piece::track(pad.net, pad.layer, line, radius));
    pieces.find(|piece| line.0.key() != line.1.key() && evaluator.fits(piece))
}

/// A track that passes over the fill gets a vertex there. Failing that, a new one leads into the fill, or else
/// along a spoke. Tells whether the wiring changed.
pub(crate) fn feed_pads(
    design: &Design<'_>,
    copper: &mut Copper<'_>,
    wiring: &mut Wiring,
    pads: &[Starved],
) -> bool {
    let (mut vertices, before) = (Vec::new(), wiring.tracks.len());
    for pad in pads.iter().filter(|pad| design.rules.resolver.is_wanted[pad.net as usize]) {
        let evaluator = Evaluator::new(design, copper, pad.net);
        let crossings = pad.crossings.iter().filter_map(|&(source, at)| match source {
            Source::Track(track, place) if track >= design.wiring.tracks.len() => Some((track, place, at)),
            _ => None,
        });
        let crossings: Vec<_> = crossings.take(pad.needed - pad.found).collect();
        let short = pad.needed - pad.found - crossings.len();
        let fitting = |lines: &[Segment], most: usize| -> Vec<Piece> {
            lines.iter().filter_map(|&line| fitted(line, pad, &evaluator)).take(most).collect()
        };
        let mut pieces = fitting(&pad.leads, short);
        if pieces.len() < short {
            pieces = fitting(&pad.backings, if pad.found == 0 { usize::MAX } else { short });
        }
        vertices.extend(crossings);
        for piece in pieces {
            copper.insert(&piece);
            let points = [piece.segment.0, piece.segment.1];
            wiring.tracks.push(Track::new(Some(pad.net as usize), pad.layer, 2.0 * piece.radius, points));
        }
    }
    // One vertex in a segment at a time, since its place in the track is all that names it.
    vertices.sort_by_key(|&(track, place, _)| (track, place));
    vertices.dedup_by_key(|&mut (track, place, _)| (track, place));
    vertices.iter().rev().for_each(|&(track, place, at)| wiring.tracks[track].points.insert(place + 1, at));
    !vertices.is_empty() || wiring.tracks.len() > before
}
