//! Which pads are joined: by copper that touches, and then by planes as they will be filled.

use blockroute_core::HashSet;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::stored::join_by_stored;
use super::survey::{Survey, TOUCH};
use super::thermals::{Starved, starved};
use crate::fill::{Fill, Grade};
use crate::geometry::Stop;
use crate::items::{Item, NO_NET, Source, jumpers};
use crate::model::Constraint;

/// A tool that joins only vertices takes them as equal within the first, and a pad's centre within the second.
const EQUAL: f64 = 1e-7;
const AT_CENTRE: f64 = 1e-4;

/// The boxes and pairs of sides, for each item, that are looked at even after a stop. Only copper that is
/// heaped up needs more.
const USUAL_WORK: usize = 30;

/// For each pad, a label that it shares with the pads that it is joined to.
pub(super) struct Contacts<'a> {
    /// With no wiring.
    pub bare: Vec<usize>,
    pub wired: Vec<usize>,
    /// An item of each piece of wiring that has to be joined, and reaches no pad.
    pub loose: Vec<usize>,
    pub starved: Vec<Starved>,
    /// The cautious fill of each plane.
    pub fills: Vec<Fill<'a>>,
}

pub(super) fn are_joined(survey: &Survey<'_>, a: &Item, b: &Item) -> bool {
    let board = survey.rules.board;
    if !board.joins_at_vertices {
        return a.shape.gap(&b.shape) <= TOUCH;
    }
    let most = if a.is_pad() || b.is_pad() { AT_CENTRE } else { EQUAL };
    let (own, theirs) = (a.anchors(board, survey.wiring), b.anchors(board, survey.wiring));
    (a.is_wiring() || b.is_wiring()) && own.iter().any(|p| theirs.iter().any(|&q| p.distance(q) <= most))
}

/// Fills some planes. Each fill comes with the items and islands that are joined.
fn fill<'a>(
    survey: &'a Survey<'a>,
    planes: &[usize],
    grade: Grade,
    stop: Stop<'_>,
) -> Vec<(Fill<'a>, Vec<(usize, u32)>)> {
    let (rules, items) = (survey.rules, &survey.now.items);
    let fill = |&index: &usize| {
        let plane = &rules.board.planes[index];
        let fill = Fill::new(rules, index, items.iter(), grade, stop)?;
        let near = survey.now.meeting(fill.bounds, 1 << plane.layer);
        let own = near.iter().filter(|&&item| items[item].net == fill.net).take_while(|_| !stop());
        let mut joins: Vec<(usize, u32)> = own
            .flat_map(|&item| {
                fill.islands_of(&items[item], false).into_iter().map(move |island| (item, island))
            })
            .collect();
        joins.sort_unstable();
        joins.dedup();
        Some((fill, joins))
    };
    planes.par_iter().filter_map(fill).collect()
}

/// Joins the items of a net that lie on the same island of its planes.
fn join_by_fills(fills: &[(Fill<'_>, Vec<(usize, u32)>)], groups: &mut UnionFind<usize>, stop: Stop<'_>) {
    let mut firsts = Vec::new();
    for (fill, joins) in fills {
        let first = groups.len();
        (0..fill.island_count).for_each(|_| _ = groups.new_set());
        joins.iter().for_each(|&(item, island)| _ = groups.union(item, first + island as usize));
        for ((other, _), &theirs) in
            fills.iter().zip(&firsts).filter(|(other, _)| other.0.may_overlap(fill)).take_while(|_| !stop())
        {
            for (a, b) in fill.overlaps(other) {
                groups.union(first + a as usize, theirs + b as usize);
            }
        }
        firsts.push(first);
    }
}

impl<'a> Contacts<'a> {
    /// If it is stopped, pads that are joined may count as apart, but never the reverse.
    pub fn new(survey: &'a Survey<'a>, pads_by_net: &[Vec<usize>], stop: Stop<'_>) -> Self {
        let (board, items) = (survey.rules.board, &survey.now.items);
        let (mut groups, mut firsts) = (UnionFind::new(items.len()), vec![0; board.pads.len()]);
        for (index, item) in items.iter().enumerate() {
            if index > 0 && items[index - 1].source == item.source && item.net != NO_NET {
                groups.union(index - 1, index);
            } else if let Source::Pad(pad) = item.source {
                firsts[pad] = index;
            }
        }
        jumpers(board, items).for_each(|[a, b]| _ = groups.union(a, b));
        let has_to_join = |item: &Item| {
            board.judges_all_copper && survey.rules.is_wanted.get(item.net as usize) == Some(&true)
        };
        let mut work = 0;
        let mut join = |range: std::ops::Range<usize>| {
            for (later, item) in range.clone().zip(&items[range]) {
                if work > USUAL_WORK * items.len() && stop() {
                    break;
                }
                if has_to_join(item) || pads_by_net.get(item.net as usize).is_some_and(|pads| pads.len() > 1)
                {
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

        // What has to be joined: the pads, and for some tools all wiring too.
        let mut members: Vec<Vec<usize>> =
            pads_by_net.iter().map(|pads| pads.iter().map(|&pad| firsts[pad]).collect()).collect();
        for (index, item) in items.iter().enumerate().skip(fixtures).filter(|(_, item)| has_to_join(item)) {
            members[item.net as usize].push(index);
        }
        let planes_of_open_nets = |groups: &UnionFind<usize>| -> Vec<usize> {
            let is_open: Vec<bool> =
                members.iter().map(|all| all.iter().any(|&item| !groups.equiv(all[0], item))).collect();
            (0..board.planes.len()).filter(|&plane| is_open[board.planes[plane].net]).collect()
        };
        // The cautious fill is on a coarser lattice, and mostly settles it.
        let cautious = fill(survey, &Vec::from_iter(0..board.planes.len()), Grade::Cautious, stop);
        join_by_fills(&cautious, &mut groups, stop);
        join_by_stored(survey, &planes_of_open_nets(&groups), &mut groups, stop);
        let fullest = fill(survey, &planes_of_open_nets(&groups), Grade::Fullest, stop);
        join_by_fills(&fullest, &mut groups, stop);
        // Only KiCad is known to join two pads by their spokes alone.
        for (fill, _) in fullest.iter().filter(|_| board.judges_all_copper && !stop()) {
            fill.linked_pads().into_iter().for_each(|[a, b]| _ = groups.union(firsts[a], firsts[b]));
        }
        let starved =
            if survey.rules.states(Constraint::Spokes) { starved(survey, &cautious) } else { Vec::new() };
        let wired: Vec<usize> = firsts.iter().map(|&first| groups.find_mut(first)).collect();
        let mut seen: HashSet<usize> = wired.iter().copied().collect();
        let loose = (fixtures..items.len())
            .filter(|&index| has_to_join(&items[index]) && seen.insert(groups.find_mut(index)));
        Self {
            loose: loose.collect(),
            bare,
            wired,
            starved,
            fills: cautious.into_iter().map(|it| it.0).collect(),
        }
    }
}
