//! What the router may not move, and what it has to join.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::distances::Distances;
use super::margins::Margins;
use super::rules::{Form, Keep, Rules};
use super::shelters::{Shelter, shelters};
use super::stubs::loose_ends;
use crate::deadline::Deadline;
use crate::geometry::{Boxes, Buckets, Point, Rect, Region, Segment};
use crate::items::{Item, NO_NET, copper_of, fixtures_of, jumpers, outline_of};
use crate::model::{Board, Kind, Wiring};
use crate::tuning;

/// Vertices that are joined are no further apart than this, or the second where one is a pad's centre.
const SAME_VERTEX: [f64; 2] = [1e-7, 1e-4];

/// Pads of one net, with the wiring that already joins them.
pub(crate) struct Terminal {
    pub net: u32,
    /// The first is a pad, if there is one.
    pub items: Vec<u32>,
    /// The loose ends from which it is to be continued, with their items.
    pub stubs: Vec<(u32, Point)>,
}

pub(crate) struct Design<'a> {
    pub rules: &'a Rules<'a>,
    pub deadline: &'a Deadline<'a>,
    /// The wiring that stays.
    pub wiring: &'a Wiring,
    pub items: Vec<Item>,
    /// For each item, one item that stands for all that it touches.
    pub groups: Vec<u32>,
    /// The keepouts that are open to a net.
    pub owned: Vec<u32>,
    pub outline: Option<Region>,
    pub margins: Margins,
    pub shelters: Vec<Shelter>,
    /// For each net, the layers on which it has a plane.
    pub planes: Vec<u32>,
    pub bounds: Rect,
    pub terminals: Vec<Terminal>,
    /// The terminals of each net.
    pub nets: Vec<Range<usize>>,
    /// The width and clearance of the finest class that many pads have.
    pub pitch: f64,
    index: Buckets<u32>,
    distances: Distances,
}

fn are_joined(board: &Board, wiring: &Wiring, a: &Item, b: &Item) -> bool {
    if !board.joins_at_vertices {
        return a.shape.gap(&b.shape) <= 0.0;
    }
    let Some(&most) = SAME_VERTEX.get(usize::from(a.is_pad()) + usize::from(b.is_pad())) else {
        return false;
    };
    a.anchors(board, wiring).iter().any(|p| b.anchors(board, wiring).iter().any(|&q| p.distance(q) <= most))
}

fn joined_groups(board: &Board, wiring: &Wiring, items: &[Item], deadline: &Deadline<'_>) -> Vec<u32> {
    let mut groups = UnionFind::<u32>::new(items.len());
    for (index, pair) in items.windows(2).enumerate() {
        if pair[0].source == pair[1].source && pair[0].net != NO_NET {
            groups.union(index as u32, index as u32 + 1);
        }
    }
    jumpers(board, items).for_each(|[a, b]| _ = groups.union(a as u32, b as u32));
    let index = Boxes::new(items.iter().map(|item| item.bounds));
    let copper = items.iter().enumerate().filter(|(_, item)| item.net != NO_NET);
    for (later, item) in copper.take_while(|_| !deadline.is_due()) {
        index.meeting(item.bounds, |earlier| {
            let other = &items[earlier];
            if earlier < later
                && other.net == item.net
                && other.layers & item.layers != 0
                && !groups.equiv(earlier as u32, later as u32)
                && are_joined(board, wiring, other, item)
            {
                groups.union(earlier as u32, later as u32);
            }
        });
    }
    groups.into_labeling()
}

fn common_pitch(rules: &Rules<'_>, terminals: &[Terminal], nets: &[Range<usize>]) -> f64 {
    let mut counts = vec![0; rules.rule_sets.len()];
    for terminal in terminals.iter().filter(|terminal| nets[terminal.net as usize].len() > 1) {
        counts[rules.rule_set(terminal.net)] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let common =
        rules.rule_sets.iter().zip(counts).filter(|(_, count)| count * tuning::COMMON_CLASS_DIVISOR >= most);
    common.map(|(rule_set, _)| rule_set.pitch).fold(f64::MAX, f64::min) + 2.0 * tuning::ROUNDING
}

impl<'a> Design<'a> {
    /// Gives nothing if the deadline comes first.
    pub fn new(rules: &'a Rules<'a>, wiring: &'a Wiring, deadline: &'a Deadline<'a>) -> Option<Self> {
        if deadline.is_due() {
            return None;
        }
        let board = rules.board;
        let mut items = fixtures_of(board);
        items.extend(copper_of(board, wiring));
        let distances = Distances::new(rules, &mut items, &|| deadline.is_due());
        let groups = joined_groups(board, wiring, &items, deadline);

        let mut by_net: Vec<Vec<Terminal>> = board.nets.iter().map(|_| Vec::new()).collect();
        let mut places = vec![usize::MAX; items.len()];
        for (index, item) in items.iter().enumerate() {
            let Some(list) = by_net.get_mut(item.net as usize) else { continue };
            let place = &mut places[groups[index] as usize];
            if *place == usize::MAX
                && (item.is_pad() || board.judges_all_copper)
                && rules.resolver.is_wanted[item.net as usize]
            {
                *place = list.len();
                list.push(Terminal { net: item.net, items: Vec::new(), stubs: Vec::new() });
            }
            list.get_mut(*place).into_iter().for_each(|terminal| terminal.items.push(index as u32));
        }
        for (id, end) in loose_ends(board, wiring, &items) {
            let terminal =
                by_net[items[id as usize].net as usize].get_mut(places[groups[id as usize] as usize]);
            let pads = |it: &Terminal| it.items.iter().take_while(|&&id| items[id as usize].is_pad()).count();
            terminal
                .filter(|it| pads(it) <= tuning::MOST_PADS_OF_STUB)
                .into_iter()
                .for_each(|it| it.stubs.push((id, end)));
        }
        let (mut terminals, mut nets) = (Vec::new(), Vec::new());
        for list in by_net {
            nets.push(terminals.len()..terminals.len() + list.len());
            terminals.extend(list);
        }

        let outline = outline_of(board);
        let bounds = match &outline {
            Some(outline) => Rect::around(outline.edges().map(|edge| edge.0)),
            None if items.is_empty() => Rect::around([Point::default()]).grown(tuning::ROOM_WITHOUT_OUTLINE),
            None => Rect::around(items.iter().flat_map(|item| [item.bounds.low, item.bounds.high]))
                .grown(tuning::ROOM_WITHOUT_OUTLINE),
        };
        let pitch = common_pitch(rules, &terminals, &nets);
        let mut index = Buckets::new(bounds, tuning::BUCKET_PITCHES * pitch);
        for (id, item) in (0..).zip(&items).take_while(|_| !deadline.is_due()) {
            index.insert_shape(&item.shape, 0.0, id);
        }
        let margins =
            Margins::new(rules, &items, bounds, tuning::BUCKET_PITCHES * pitch, &|| deadline.is_due());
        let (outline, mut planes) = (outline.map(Region::new), vec![0; board.nets.len()]);
        board.planes.iter().for_each(|plane| planes[plane.net] |= 1 << plane.layer);
        let design = Self {
            rules,
            deadline,
            wiring,
            owned: (0..).zip(&items).filter(|(_, item)| item.owner != item.net).map(|it| it.0).collect(),
            items,
            groups,
            outline,
            margins,
            shelters: shelters(board),
            planes,
            bounds,
            terminals,
            nets,
            pitch,
            index,
            distances,
        };
        (!deadline.is_due()).then_some(design)
    }

    /// The nets that have something to join.
    pub fn unjoined_nets(&self) -> impl Iterator<Item = usize> {
        (0..self.nets.len()).filter(|&net| self.nets[net].len() > 1)
    }

    /// Whether a net may have a track here: on a layer of its class, or on the way out from its own copper.
    pub fn allows_track(&self, net: u32, layer: usize, segment: Segment) -> bool {
        if self.rules.nets[net as usize].layers >> layer & 1 != 0 {
            return true;
        }
        let reach = tuning::EXIT_PITCHES * self.rules.rule_set_of(net).pitch;
        self.index.any(segment, reach, |&id| {
            let item = &self.items[id as usize];
            let is_near = |end: Point| item.shape.distance(Segment(end, end)) < reach;
            item.net == net && item.layers >> layer & 1 != 0 && is_near(segment.0) && is_near(segment.1)
        })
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

    /// The items on any of `layers` that may meet a box.
    pub fn within(&self, bounds: Rect, layers: u32) -> impl Iterator<Item = &Item> {
        let is_there =
            move |id: usize| self.items[id].layers & layers != 0 && self.items[id].bounds.meets(bounds);
        self.index.within(bounds, is_there).map(|id| &self.items[id])
    }

    /// What new copper keeps from an item.
    #[inline]
    pub fn keep(&self, form: Form, item: &Item) -> Keep {
        self.distances.keep(form, item)
    }

    /// The same for copper of a net.
    #[inline]
    pub fn distance_to(&self, net: u32, form: Form, item: &Item) -> Option<f64> {
        let keep = self.keep(form, item);
        if item.is_open_to(self.rules.board, net, self.rules.forms[form.0].kind) {
            keep.own
        } else {
            keep.foreign
        }
    }

    /// Whether a new track or via of `net` within `radius` of a segment keeps its distance from every item.
    pub fn has_room(&self, net: u32, kind: Kind, layers: u32, segment: Segment, radius: f64) -> bool {
        let (form, bounds) = (self.rules.form(net, kind, layers, radius), segment.bounds().grown(radius));
        let wide = bounds.grown(self.rules.reach);
        !self.index.any(segment, radius + self.rules.reach, |&id| {
            let item = &self.items[id as usize];
            item.layers & layers != 0
                && item.bounds.meets(wide)
                && self.distance_to(net, form, item).is_some_and(|distance| {
                    item.bounds.meets(bounds.grown(distance))
                        && item.shape.distance(segment) < radius + distance
                })
        })
    }
}
