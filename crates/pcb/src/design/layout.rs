//! What the router may not move, and what it has to join.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::items::{Item, NO_NET, Source, copper_of, fixtures_of, near_pairs, outline_of};
use super::rules::{MARGIN, Rules};
use crate::geometry::{Buckets, Point, Rect, Segment, Shape};
use crate::model::{Kind, Wiring};

/// Room round the pads of a board that has no outline.
const OPEN_MARGIN: f64 = 5.0;

/// Pads of one net, with the wiring that already joins them.
pub(crate) struct Terminal {
    pub net: u32,
    /// The first is a pad.
    pub items: Vec<u32>,
}

pub(crate) struct Design<'a> {
    pub rules: &'a Rules<'a>,
    /// The wiring that stays.
    pub wiring: &'a Wiring,
    pub items: Vec<Item>,
    /// For each item, one item that stands for all that it touches.
    pub groups: Vec<u32>,
    pub outline: Option<Shape>,
    pub bounds: Rect,
    pub terminals: Vec<Terminal>,
    /// The terminals of each net.
    pub nets: Vec<Range<usize>>,
    /// The width and clearance of the finest class that many pads have.
    pub pitch: f64,
    index: Buckets<u32>,
}

fn touching_groups(items: &[Item]) -> Vec<u32> {
    let mut groups = UnionFind::<u32>::new(items.len());
    for (index, pair) in items.windows(2).enumerate() {
        if pair[0].source == pair[1].source && pair[0].net != NO_NET {
            groups.union(index as u32, index as u32 + 1);
        }
    }
    near_pairs(items, 0.0, |a, b| {
        if items[a].net == items[b].net
            && items[a].net != NO_NET
            && items[a].shape.gap(&items[b].shape) <= 0.0
        {
            groups.union(a as u32, b as u32);
        }
    });
    groups.into_labeling()
}

fn common_pitch(rules: &Rules<'_>, terminals: &[Terminal], nets: &[Range<usize>]) -> f64 {
    let mut counts = vec![0; rules.profiles.len()];
    for terminal in terminals.iter().filter(|terminal| nets[terminal.net as usize].len() > 1) {
        counts[rules.profile(terminal.net)] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let common = rules.profiles.iter().zip(counts).filter(|(_, count)| count * 4 >= most);
    common.map(|(profile, _)| profile.pitch()).fold(f64::MAX, f64::min) + 2.0 * MARGIN
}

impl<'a> Design<'a> {
    pub fn new(rules: &'a Rules<'a>, wiring: &'a Wiring) -> Self {
        let board = rules.board;
        let mut items = fixtures_of(board);
        items.extend(copper_of(board, wiring));
        let groups = touching_groups(&items);

        let mut by_net: Vec<Vec<Terminal>> = board.nets.iter().map(|_| Vec::new()).collect();
        let mut places = vec![usize::MAX; items.len()];
        for (index, item) in items.iter().enumerate() {
            let Some(list) = by_net.get_mut(item.net as usize) else { continue };
            let place = &mut places[groups[index] as usize];
            if *place == usize::MAX
                && matches!(item.source, Source::Pad(_))
                && rules.nets[item.net as usize].is_wanted
            {
                *place = list.len();
                list.push(Terminal { net: item.net, items: Vec::new() });
            }
            list.get_mut(*place).into_iter().for_each(|terminal| terminal.items.push(index as u32));
        }
        let (mut terminals, mut nets) = (Vec::new(), Vec::new());
        for list in by_net {
            nets.push(terminals.len()..terminals.len() + list.len());
            terminals.extend(list);
        }

        let outline = outline_of(board);
        let bounds = match &outline {
            Some(outline) => Rect::around(outline.edges().map(|edge| edge.0)),
            None if items.is_empty() => Rect::around([Point::default()]).grown(OPEN_MARGIN),
            None => Rect::around(items.iter().flat_map(|item| [item.bounds.low, item.bounds.high]))
                .grown(OPEN_MARGIN),
        };
        let pitch = common_pitch(rules, &terminals, &nets);
        let mut index = Buckets::new(bounds, 4.0 * pitch);
        for (id, item) in items.iter().enumerate() {
            match item.shape.points[..] {
                [a, b] => index.insert(Segment(a, b), item.shape.radius, id as u32),
                _ => index.insert_box(item.bounds, id as u32),
            }
        }
        Self { rules, wiring, items, groups, outline, bounds, terminals, nets, pitch, index }
    }

    pub fn is_on_board(&self, point: Point) -> bool {
        self.outline.as_ref().is_none_or(|outline| outline.encloses(point))
    }

    /// The items on any of `layers` whose boxes come within `reach` of a segment's, each once.
    pub fn near(&self, segment: Segment, reach: f64, layers: u32) -> Vec<u32> {
        let (bounds, mut found) = (segment.bounds().grown(reach), Vec::new());
        self.index.for_each(segment, reach, |&id| {
            let item = &self.items[id as usize];
            if item.layers & layers != 0 && item.bounds.meets(bounds) {
                found.push(id);
            }
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether a new track or via of `net` within `radius` of a segment keeps its distance from every item.
    pub fn has_room(&self, net: u32, kind: Kind, layers: u32, segment: Segment, radius: f64) -> bool {
        let (profile, bounds) = (self.rules.profile(net), segment.bounds().grown(radius));
        let wide = bounds.grown(self.rules.reach);
        !self.index.any(segment, radius + self.rules.reach, |&id| {
            let item = &self.items[id as usize];
            item.layers & layers != 0
                && item.bounds.meets(wide)
                && self.rules.distance_to(net, profile, kind, item).is_some_and(|distance| {
                    item.bounds.meets(bounds.grown(distance))
                        && item.shape.distance(segment) < radius + distance
                })
        })
    }
}
