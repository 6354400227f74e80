//! Which pads are joined: by copper that touches, and then by planes as they will be filled.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::survey::Survey;
use crate::fill::{Fill, Pour, Sheet};
use crate::geometry::{Rect, Segment, Stop};
use crate::items::{Item, NO_NET, Source};
use crate::model::{Kind, Plane};

pub(super) const TOUCH: f64 = 1e-6;
/// A tool that joins only vertices takes them as equal within the first, and a pad's centre within the second.
const EQUAL: f64 = 1e-7;
const AT_CENTRE: f64 = 1e-4;

/// The boxes and pairs of sides, for each item, that are looked at even after a stop. Only copper that is
/// heaped up needs more.
const USUAL_WORK: usize = 30;

/// For each pad, a label that it shares with the pads that it is joined to.
pub(super) struct Contacts {
    /// With no wiring.
    pub bare: Vec<usize>,
    pub wired: Vec<usize>,
}

fn are_joined(survey: &Survey<'_>, a: &Item, b: &Item) -> bool {
    let board = survey.rules.board;
    if !board.joins_at_vertices {
        return a.shape.gap(&b.shape) <= TOUCH;
    }
    let most = if a.is_pad() || b.is_pad() { AT_CENTRE } else { EQUAL };
    let (own, theirs) = (a.anchors(board, survey.wiring), b.anchors(board, survey.wiring));
    (a.is_wiring() || b.is_wiring()) && own.iter().any(|p| theirs.iter().any(|&q| p.distance(q) <= most))
}

fn fill(survey: &Survey<'_>, plane: &Plane, limit: Option<Rect>, pour: Pour, stop: Stop<'_>) -> Option<Fill> {
    let (rules, net) = (survey.rules, plane.net as u32);
    let mut sheet = (!stop()).then(|| Sheet::new(rules.board, plane, limit, pour, stop))?;
    for item in survey.now.meeting(sheet.bounds.grown(rules.reach), 1 << plane.layer) {
        let item = &survey.now.items[item];
        match rules.clearance(net, Kind::Track, item) {
            Some(spacing) => sheet.keep_off(&item.shape, spacing.least.length),
            None if item.is_pad() => sheet.relieve(&item.shape),
            None => {}
        }
    }
    sheet.filled()
}

/// Joins the items of one net that lie on the same island of its planes.
fn join_by_fills(
    survey: &Survey<'_>,
    net: usize,
    fills: &[Fill],
    groups: &mut UnionFind<usize>,
    stop: Stop<'_>,
) {
    let mut firsts = Vec::new();
    for fill in fills.iter().take_while(|_| !stop()) {
        let first = groups.len();
        (0..fill.island_count).for_each(|_| _ = groups.new_set());
        for index in survey.now.meeting(fill.bounds, 1 << fill.layer).into_iter().take_while(|_| !stop()) {
            let item = &survey.now.items[index];
            let islands = match *item.anchors(survey.rules.board, survey.wiring) {
                _ if item.net as usize != net => continue,
                [centre] if item.is_pad() => fill.islands_at_pad(item, centre),
                [from, to] => fill.islands_along(Segment(from, to), item.shape.radius),
                ref centre => fill.island_at(centre[0], item.shape.radius).into_iter().collect(),
            };
            islands.into_iter().for_each(|island| _ = groups.union(index, first + island as usize));
        }
        let earlier = fills
            .iter()
            .zip(&firsts)
            .filter(|(other, _)| other.layer == fill.layer && other.bounds.meets(fill.bounds));
        for (other, &theirs) in earlier.take_while(|_| !stop()) {
            for (a, b) in fill.overlaps(other) {
                groups.union(first + a as usize, theirs + b as usize);
            }
        }
        firsts.push(first);
    }
}

impl Contacts {
    /// If it is stopped, pads that are joined may count as apart, but never the reverse.
    pub fn new(survey: &Survey<'_>, pads_by_net: &[Vec<usize>], stop: Stop<'_>) -> Self {
        let (board, items) = (survey.rules.board, &survey.now.items);
        let (mut groups, mut firsts) = (UnionFind::new(items.len()), vec![0; board.pads.len()]);
        for (index, item) in items.iter().enumerate() {
            if index > 0 && items[index - 1].source == item.source && item.net != NO_NET {
                groups.union(index - 1, index);
            } else if let Source::Pad(pad) = item.source {
                firsts[pad] = index;
            }
        }
        let mut work = 0;
        let mut join = |range: std::ops::Range<usize>| {
            for (later, item) in range.clone().zip(&items[range]) {
                if work > USUAL_WORK * items.len() && stop() {
                    break;
                }
                if pads_by_net.get(item.net as usize).is_some_and(|pads| pads.len() > 1) {
                    survey.now.visit(item.bounds.grown(TOUCH), item.layers, |place| {
                        let other = &items[place];
                        work += 1;
                        if place < later && other.net == item.net && !groups.equiv(place, later) {
                            work += other.shape.points.len() * item.shape.points.len();
                            _ = are_joined(survey, other, item) && groups.union(place, later);
                        }
                    });
                }
            }
            firsts.iter().map(|&first| groups.find_mut(first)).collect::<Vec<_>>()
        };
        let fixtures = items.partition_point(|item| !item.is_wiring());
        let bare = join(0..fixtures);
        join(fixtures..items.len());

        let limit =
            (!board.outline.is_empty()).then(|| Rect::around(board.outline.iter().flatten().copied()));
        let mut planes: Vec<&Plane> = board.planes.iter().collect();
        planes.sort_by_key(|plane| plane.net);
        let settings = survey.rules.settings;
        for planes in planes.chunk_by(|a, b| a.net == b.net) {
            let (net, pads) = (planes[0].net, &pads_by_net[planes[0].net]);
            // The cautious fill is on a coarser lattice, and mostly settles it.
            for pour in [Pour::cautious(settings), Pour::fullest(settings, survey.rules.least_width.length)] {
                if pads.iter().any(|&pad| !groups.equiv(firsts[pads[0]], firsts[pad])) {
                    let fills: Vec<Fill> = planes
                        .par_iter()
                        .filter_map(|plane| fill(survey, plane, limit, pour, stop))
                        .collect();
                    join_by_fills(survey, net, &fills, &mut groups, stop);
                }
            }
        }
        Self { bare, wired: firsts.iter().map(|&first| groups.find_mut(first)).collect() }
    }
}
