//! Where in its pad a track ends: at the centre, or beside it where that saves a tiny jog.

use blockroute_core::{HashMap, HashSet};

use super::evaluator::Evaluator;
use super::sketch::Sketch;
use super::widen::widest;
use crate::geometry::{Point, Segment};
use crate::grid::{Copper, Piece};
use crate::items::{Item, Source};
use crate::model::Kind;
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

/// Leads each of a net's tracks that starts in a pad on to the pad's centre.
pub(super) fn lead_to_centres(design: &Design<'_>, copper: &mut Copper<'_>, net: u32, route: &mut Route) {
    let (board, Route { roots, pieces, .. }) = (design.rules.board, route);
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
        if led.contains(&(place, root.item)) {
            root.at = centre;
        } else if let Some(lead) = lead_in(root, radius, pad, centre, &evaluator) {
            lead.iter().for_each(|piece| copper.insert(piece));
            pieces.extend(lead);
            led.insert((place, root.item));
            root.at = centre;
        }
    }
}

/// Leaves out each tiny segment with which a track starts well within a pad, for a tool that joins copper
/// wherever it touches. Gives the net's pieces if there is any.
pub(super) fn without_tiny_leads(design: &Design<'_>, net: u32, route: &mut Route) -> Option<Vec<Piece>> {
    let (board, count) = (design.rules.board, route.roots.len());
    let mut sketch = Sketch::new(net, &route.pieces, &route.roots);
    for index in 0..count {
        let root = route.roots[index];
        let item = &design.items[root.item as usize];
        let Source::Pad(pad) = item.source else { continue };
        if sketch.via_at(root.at).is_some() {
            continue;
        }
        for (line, is_last) in sketch.ends_at(root.at, Some(root.layer)) {
            let mut arm = sketch.lines[line].starting_from(is_last);
            let [start, at, _, ..] = arm.points[..] else { continue };
            // A pad may have no ring on a layer until a track reaches its hole.
            let is_held = board.pads[pad].hole.as_ref().is_none_or(|hole| hole.covers(at))
                && item.shape.depth(Segment(at, at)) >= arm.radius.min(tuning::INTO_PAD);
            if start.key() == root.at.key() && start.distance(at) < tuning::tiny(arm.radius) && is_held {
                arm.points.remove(0);
                sketch.lines[line] = arm.starting_from(is_last);
                route.roots.push(Root { at, ..root });
            }
        }
    }
    (route.roots.len() > count).then(|| sketch.pieces())
}
