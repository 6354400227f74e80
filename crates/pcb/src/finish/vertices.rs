//! Makes copper that is joined share a vertex. Some CAD tools, LibrePCB among them, see no other joint.

use blockroute_core::HashMap;

use super::areas::cut_at_areas;
use super::sketch::Sketch;
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::items::Source;
use crate::model::{Track, Via, Wiring};
use crate::search::{Root, Route};
use crate::validated::Design;

/// Adds the routes to the wiring that stays, which gets a vertex wherever a new track starts on it.
pub(crate) fn write_out(design: &Design<'_>, routes: &[Route]) -> Wiring {
    let (mut wiring, mut tees) = (design.wiring.clone(), Vec::new());
    for (net, route) in routes.iter().enumerate() {
        let sketch = Sketch::new(net as u32, &route.pieces, &route.roots);
        // Points that differ by rounding become one, and the board's own stay as they are.
        let mut exact = HashMap::default();
        for Root { item, at, .. } in &route.roots {
            let item = &design.items[*item as usize];
            let anchor = item
                .anchors(design.rules.board, design.wiring)
                .iter()
                .find(|anchor| anchor.key() == at.key());
            let point = *exact.entry(at.key()).or_insert(*anchor.unwrap_or(at));
            if let (Source::Track(track, place), None) = (item.source, anchor)
                && (!sketch.ends_at(*at, None).is_empty() || sketch.via_at(*at).is_some())
            {
                tees.push((track, place, Segment(item.shape.points[0], point).length(), point));
            }
        }
        let mut exact = |point: Point| *exact.entry(point.key()).or_insert(point);
        for line in sketch.lines.into_iter().filter(|line| line.points.len() > 1) {
            let mut track =
                Track::new(Some(net), line.layer, 2.0 * line.radius, line.points.into_iter().map(&mut exact));
            cut_at_areas(design.rules.resolver, &mut track);
            wiring.tracks.push(track);
        }
        let padstack =
            |via: &Piece| design.rules.nets[net].padstacks[design.rules.via_size(via.net, via.radius)];
        wiring
            .vias
            .extend(sketch.vias.iter().map(|via| Via::new(Some(net), padstack(via), exact(via.segment.0))));
    }
    tees.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
    tees.dedup();
    for (track, place, _, point) in tees.into_iter().rev() {
        wiring.tracks[track].points.insert(place + 1, point);
    }
    wiring
}
