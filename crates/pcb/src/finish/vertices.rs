//! Makes copper that is joined share a vertex. Some CAD tools, LibrePCB among them, see no other joint.

use blockroute_core::{HashMap, HashSet};

use super::areas::cut_at_areas;
use super::sketch::{Evaluator, Sketch};
use super::widen::widest;
use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Piece};
use crate::items::{Item, Source};
use crate::model::{Kind, Track, Via, Wiring};
use crate::search::{Hop, Root, Route};
use crate::tuning;
use crate::validated::Design;

/// Copper from where a track of some radius starts in a pad to the pad's centre, as wide as it may be.
fn lead_in(
    root: &Root,
    radius: f64,
    pad: &Item,
    centre: Point,
    evaluator: &Evaluator<'_>,
) -> Option<Vec<Piece>> {
    // Where touching is joint enough, a neck is no longer than it must be.
    let may_narrow = evaluator.design.rules.board.joins_at_vertices;
    // A pad may have no ring on a layer until a track reaches its hole.
    let has_hole =
        matches!(pad.source, Source::Pad(pad) if evaluator.design.rules.board.pads[pad].hole.is_some());
    let least = match () {
        () if may_narrow => tuning::WIDENING_GRAIN,
        () if has_hole => radius,
        () => evaluator.full_radius(root.layer),
    };
    let room = |piece: &Piece| {
        // Copper within a pad is in nobody's way, however near the pad's neighbours are.
        let depth = pad.shape.depth(piece.segment);
        if depth >= radius && !evaluator.design.rules.board.judges_all_copper || evaluator.fits(piece) {
            return radius;
        }
        if may_narrow {
            widest(Piece { radius: 0.0, ..*piece }, evaluator, |wider| evaluator.fits(wider))
                .radius
                .max((depth / tuning::WIDENING_GRAIN).floor() * tuning::WIDENING_GRAIN)
        } else {
            0.0
        }
    };
    let way = |corner: Point| {
        let points = [root.at, corner, centre];
        let pieces =
            |radius: f64| Hop::tracks(evaluator.net, root.layer as u8, &points, radius).collect::<Vec<_>>();
        pieces(pieces(radius).iter().map(room).fold(radius, f64::min))
    };
    root.at.doglegs(centre).into_iter().map(way).find(|way| way.iter().all(|piece| piece.radius >= least))
}

/// Leads each track that starts in a pad on to the pad's centre.
pub(crate) fn lead_to_centres(design: &Design<'_>, copper: &mut Copper<'_>, routes: &mut [Route]) {
    let board = design.rules.board;
    for (net, Route { roots, pieces, .. }) in (0..).zip(routes) {
        let tracks = pieces.iter().filter(|piece| piece.kind == Kind::Track);
        let ends = |piece: &Piece| {
            [piece.segment.0, piece.segment.1].map(|end| ((end.key(), piece.layer()), piece.radius))
        };
        let (radii, mut led): (HashMap<_, f64>, _) = (tracks.flat_map(ends).collect(), HashSet::default());
        for root in roots {
            let (pad, place) = (&design.items[root.item as usize], (root.at.key(), root.layer));
            let centre = pad.anchors(board, design.wiring)[0];
            if !pad.is_pad()
                || centre.key() == root.at.key()
                || !(board.joins_at_vertices || pad.shape.covers(centre))
            {
                continue;
            }
            let evaluator = Evaluator::new(design, copper, net);
            let radius = radii.get(&place).copied().unwrap_or(evaluator.full_radius(root.layer));
            if led.insert((place, root.item))
                && let Some(lead) = lead_in(root, radius, pad, centre, &evaluator)
            {
                lead.iter().for_each(|piece| copper.insert(piece));
                pieces.extend(lead);
                root.at = centre;
            }
        }
    }
}

/// Adds the routes to the wiring that stays, which gets a vertex wherever a new track starts on it.
pub(crate) fn write_out(design: &Design<'_>, routes: &[Route]) -> Wiring {
    let (mut wiring, mut tees) = (design.wiring.clone(), Vec::new());
    for (net, route) in routes.iter().enumerate() {
        let Sketch { lines, vias, ends, .. } = Sketch::new(net as u32, &route.pieces, &route.roots);
        let hubs: HashSet<_> = vias.iter().map(|via| via.segment.0.key()).collect();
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
                && (ends.contains_key(&at.key()) || hubs.contains(&at.key()))
            {
                tees.push((track, place, Segment(item.shape.points[0], point).length(), point));
            }
        }
        let mut exact = |point: Point| *exact.entry(point.key()).or_insert(point);
        for line in lines.into_iter().filter(|line| line.points.len() > 1) {
            let mut track =
                Track::new(Some(net), line.layer, 2.0 * line.radius, line.points.into_iter().map(&mut exact));
            cut_at_areas(design.rules.resolver, &mut track);
            wiring.tracks.push(track);
        }
        let padstack =
            |via: &Piece| design.rules.nets[net].padstacks[design.rules.via_size(via.net, via.radius)];
        wiring.vias.extend(vias.iter().map(|via| Via::new(Some(net), padstack(via), exact(via.segment.0))));
    }
    tees.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
    tees.dedup();
    for (track, place, _, point) in tees.into_iter().rev() {
        wiring.tracks[track].points.insert(place + 1, point);
    }
    wiring
}
