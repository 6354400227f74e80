//! Finds what is legal but not clean.

use super::earlier::lies_within;
use super::report::Violation;
use super::survey::{Survey, TOLERANCE, TOUCH};
use crate::fill::Fill;
use crate::geometry::{Point, Segment, Shape};
use crate::items::{Item, NO_NET, Source};
use crate::model::{Constraint, Kind, Plane, Rule};

/// A plane, with its fill if there was time for that.
type Filled<'a> = (&'a Plane, Option<&'a Fill<'a>>);

/// The layers on which planes may touch a disc. Its centre lies no more than `outside` beyond their outlines.
fn poured(planes: &[Filled<'_>], (at, radius): (Point, f64), outside: f64) -> u32 {
    let reaches = |(plane, fill): &&Filled<'_>| {
        plane.shape.distance(Segment(at, at)) <= outside
            && !fill.is_some_and(|fill| fill.keeps_from(at, radius))
    };
    planes.iter().filter(reaches).fold(0, |mask, (plane, _)| mask | 1 << plane.layer)
}

/// The copper of an item's net that touches it.
fn touching<'s>(survey: &'s Survey<'_>, item: &'s Item) -> impl Iterator<Item = &'s Item> {
    let touches = |other: &&Item| other.source != item.source && other.shape.gap(&item.shape) <= TOUCH;
    survey.now.beside(item, TOUCH).filter(|other| other.net != NO_NET).filter(touches)
}

/// The flaws of one new via, given as its items, with the planes of its net.
fn of_via(survey: &Survey<'_>, place: usize, items: &[Item], planes: &[Filled<'_>]) -> Vec<Violation> {
    let (rules, via) = (survey.rules, &survey.wiring.vias[place]);
    let flaw = |rule: Rule, item: &Item| Violation::new(rule, rules.board, &[item], via.at);
    let is_in_pad = |item: &&Item| {
        let overlaps = |pad: &Item| pad.kind == Kind::SurfacePad && pad.shape.gap(&item.shape) < -TOLERANCE;
        touching(survey, item).any(|pad| overlaps(pad) && !rules.takes_vias(pad.thing()))
    };
    let in_planes = poured(planes, (via.at, items[0].shape.radius), 0.0);
    let used =
        |item: &Item| touching(survey, item).fold(in_planes, |mask, other| mask | other.layers) & item.layers;
    let mut found: Vec<_> = items.iter().filter(is_in_pad).map(|item| flaw(Rule::ViaInPad, item)).collect();
    // Where rules give the sizes of vias, any within them will do.
    let class = rules.class(items[0].net);
    if !rules.states(Constraint::ViaDiameter)
        && !class.vias.iter().chain(&class.small_vias).any(|&it| it == via.padstack)
    {
        found.push(flaw(Rule::UnlistedVia, &items[0]));
    }
    if items.iter().fold(0, |mask, item| mask | used(item)).count_ones() < 2 {
        found.push(flaw(Rule::LooseEnd, &items[0]));
    }
    found
}

fn loose_ends(survey: &Survey<'_>, track: &Item, planes: &[Filled<'_>]) -> Vec<Violation> {
    let is_loose = |&&end: &&Point| {
        let holds = |shape: &Shape| shape.distance(Segment(end, end)) <= track.shape.radius;
        !touching(survey, track).any(|other| holds(&other.shape))
            && poured(planes, (end, track.shape.radius), track.shape.radius) & track.layers == 0
    };
    let flaw = |&end| Violation::new(Rule::LooseEnd, survey.rules.board, &[track], end);
    track.shape.points.iter().filter(is_loose).map(flaw).collect()
}

/// The flaws of the wiring that is new, each with its segment or via. The `fills` are in the order of the planes.
pub(super) fn flaws(survey: &Survey<'_>, fills: &[Fill<'_>]) -> Vec<(Source, Violation)> {
    let board = survey.rules.board;
    let mut planes = vec![Vec::new(); board.nets.len() + 1];
    let mut fills = fills.iter().peekable();
    for (index, plane) in board.planes.iter().enumerate() {
        planes[plane.net].push((plane, fills.next_if(|fill| fill.plane == index)));
    }
    let new = survey.now.items.chunk_by(|a, b| a.source == b.source).filter(|items| survey.is_new(&items[0]));
    let of_items = |items: &[Item]| {
        let planes = &planes[board.nets.len().min(items[0].net as usize)];
        match items[0].source {
            Source::Via(place) => of_via(survey, place, items, planes),
            _ => loose_ends(survey, &items[0], planes),
        }
    };
    new.flat_map(|items| of_items(items).into_iter().map(|flaw| (items[0].source, flaw))).collect()
}

/// Whether one of the board's own segments or vias is still there, whole or cut at new vertices.
fn is_kept(survey: &Survey<'_>, old: &Item) -> bool {
    let (start, mut spans) = (old.shape.points[0], Vec::new());
    for item in survey.now.beside(old, 0.0) {
        if lies_within(old, item) {
            return true;
        }
        if old.kind == Kind::Track
            && lies_within(item, old)
            && item.shape.radius >= old.shape.radius - TOLERANCE
        {
            let [a, b] = [0, 1].map(|end| start.distance(item.shape.points[end]));
            spans.push((a.min(b), a.max(b)));
        }
    }
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let reached = spans
        .iter()
        .fold(0.0, |end: f64, span| if span.0 <= end + TOLERANCE { end.max(span.1) } else { end });
    !spans.is_empty() && reached >= start.distance(old.shape.points[1]) - TOLERANCE
}

/// The board's own wiring that is no longer there.
pub(super) fn lost(survey: &Survey<'_>) -> Vec<Violation> {
    let gone = survey.before.items.iter().filter(|old| !is_kept(survey, old));
    gone.map(|old| Violation::new(Rule::Lost, survey.rules.board, &[old], old.shape.points[0])).collect()
}
