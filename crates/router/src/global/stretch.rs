//! Clips a long wire to a window, where each connected part of it is a small signal of its own,
//! and splices what became of those back in.
//!
//! So a window's work follows its own size, and many windows can work on one wire at once.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;
use smallvec::{SmallVec, smallvec};

use super::bitmap::{Bitmap, Layout};
use super::line::flat_line;
use super::shelves::{Shelves, among};
use crate::geometry::{Axis, Layers, Point, Rect};
use crate::rules::RuleSet;
use crate::validated::{Board, Controls, Signal, SignalNet, Site, SiteKind};
use crate::window::Fixed;
use crate::wire::{Branch, Gap, Wire, Wiring};

/// A place in the whole wire.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Anchor {
    Node(u32),
    /// A branch, and one of its inner cells.
    Cut(u32, u32),
}

/// A branch, and the first and the last of some of its cells.
type Span = (u32, [u32; 2]);

/// A connected part of a wire. Where the wire goes on outside, it ends at a pin.
pub(crate) struct Stretch {
    pub id: u32,
    pub signal: Signal,
    pub wire: Wire,
    /// One for each site.
    anchors: SmallVec<[Anchor; 2]>,
    spans: SmallVec<[Span; 1]>,
}

impl Stretch {
    pub fn with(self, wire: Wire) -> Self {
        Self { wire, ..self }
    }
}

/// What a window holds of the wires that were clipped to it.
pub(crate) struct Clippings<'a> {
    board: &'a Board,
    rules: RuleSet,
    area: Rect,
    pub stretches: Vec<Stretch>,
    /// Their other cells and pins that bear on the window.
    pub backdrop: Vec<Fixed>,
    /// Where wires may cross, the straight ones for each axis. No stretch can end where there are both.
    straights: Option<Bitmap>,
}

struct Vertex {
    anchor: Anchor,
    /// Where wire meets it, if any does.
    cell: Option<Point>,
    /// Wire, or a gap, leads from it out of the window.
    is_held: bool,
    onward: Option<Axis>,
}

#[derive(Default)]
struct Graph {
    vertices: Vec<Vertex>,
    of_node: HashMap<u32, usize>,
    /// Pieces of wire, and without a span the gaps.
    edges: Vec<([usize; 2], Option<Span>)>,
}

impl Graph {
    fn node(&mut self, node: u32) -> usize {
        *self.of_node.entry(node).or_insert_with(|| {
            self.vertices.push(Vertex {
                anchor: Anchor::Node(node),
                cell: None,
                is_held: false,
                onward: None,
            });
            self.vertices.len() - 1
        })
    }

    /// The vertex at cell `at` of a branch, which is the first or the last `end` of a run in the window.
    fn tip(&mut self, number: u32, branch: &Branch, end: usize, at: usize) -> usize {
        let (cell, beyond) = (branch.path.cell(at), if end == 0 { at.wrapping_sub(1) } else { at + 1 });
        let Some(beyond) = (beyond < branch.path.len()).then(|| branch.path.cell(beyond)) else {
            let vertex = self.node(branch.ends[end]);
            self.vertices[vertex].cell = Some(cell);
            return vertex;
        };
        let (anchor, onward) = (Anchor::Cut(number, at as u32), Some(cell.axis_to(beyond)));
        self.vertices.push(Vertex { anchor, cell: Some(cell), is_held: true, onward });
        self.vertices.len() - 1
    }

    /// Adds a run of a branch's cells. Tells whether it is of any use.
    fn add_run(&mut self, number: u32, branch: &Branch, run @ [from, to]: [usize; 2]) -> bool {
        let last = branch.path.len() - 1;
        if from < to || last == 0 {
            let ends = [0, 1].map(|end| self.tip(number, branch, end, run[end]));
            self.edges.push((ends, Some((number, run.map(|at| at as u32)))));
        } else if from == 0 || to == last {
            let vertex = self.tip(number, branch, usize::from(from > 0), from);
            self.vertices[vertex].is_held = true;
        }
        from < to || from == 0 || to == last
    }

    fn add_gap(&mut self, gap: &Gap, is_inside: [bool; 2]) {
        if is_inside == [true; 2] {
            let ends = gap.ends.map(|node| self.node(node));
            return self.edges.push((ends, None));
        }
        for node in gap.ends {
            self.of_node.get(&node).into_iter().for_each(|&vertex| self.vertices[vertex].is_held = true);
        }
    }
}

impl Vertex {
    /// A junction that nothing outside depends on is none.
    fn site(&self, signal: &Signal, is_inside: impl Fn(Rect) -> bool) -> Option<Site> {
        let real = match self.anchor {
            Anchor::Node(node) => signal.sites.get(node as usize),
            Anchor::Cut(..) => None,
        };
        let Some(cell) = self.cell else { return real.copied() };
        match real {
            Some(site) if site.kind == SiteKind::Pin || !self.is_held && is_inside(site.bounds()) => {
                Some(*site)
            }
            Some(site) => Some(Site::pin(cell, site.stub(cell))),
            None => self.is_held.then(|| Site::pin(cell, self.onward)),
        }
    }
}

impl<'a> Clippings<'a> {
    /// `present` are all the wires that reach into the area.
    pub fn new<'w>(board: &'a Board, area: Rect, present: impl Iterator<Item = &'w Wire> + Clone) -> Self {
        let rules = RuleSet::new(board);
        let straights =
            (rules.footprint.is_crossable && present.clone().any(|wire| wire.is_long)).then(|| {
                let (mut straights, near) =
                    (Bitmap::new(board, |_| Layout::Squares), area.grown(rules.footprint.reach + 1));
                for branch in
                    present.flat_map(|wire| &wire.wiring.branches).filter(|it| it.bounds.meets(near))
                {
                    for line in branch.path.legs().filter(|leg| leg.area().meets(near)).filter_map(flat_line)
                    {
                        let axes = [line.axis == 0, line.axis == 1];
                        straights.fill(
                            line.area().clip(near).grown(rules.footprint.reach),
                            Layers::only(line.layer),
                            axes,
                        );
                    }
                }
                straights
            });
        Self { board, rules, area, stretches: Vec::new(), backdrop: Vec::new(), straights }
    }

    fn fix(&mut self, branch: &Branch, cells: impl Iterator<Item = usize>) {
        self.backdrop.extend(cells.map(|at| (branch.path.cell(at), branch.path.straight_axis(at))));
    }

    /// The parts of a run in the window that a stretch may have: none in a `fixed` area, and no end on a crossing.
    fn movable(&self, branch: &Branch, [from, to]: [usize; 2], fixed: &[Rect]) -> SmallVec<[[usize; 2]; 2]> {
        let last = branch.path.len() - 1;

        let can_end = |&at: &usize| {
            at == 0
                || at == last
                || self.straights.as_ref().is_none_or(|it| !it.has_both(branch.path.cell(at)))
        };
        let (mut parts, mut start) = (SmallVec::new(), from);
        let held =
            fixed.iter().filter(|area| area.meets(branch.bounds)).flat_map(|&area| branch.path.within(area));
        let mut breaks = Vec::from_iter(held.flat_map(|[first, last]| first.max(from)..=last.min(to)));
        breaks.sort_unstable();
        breaks.dedup();
        for stop in breaks.into_iter().chain([to + 1]) {
            parts.extend(
                (start..stop).find(can_end).zip((start..stop).rfind(can_end)).map(<[usize; 2]>::from),
            );
            // A gap must be able to start at the end of any branch.
            parts.extend((stop <= to && (stop == 0 || stop == last)).then_some([stop; 2]));
            start = stop + 1;
        }
        parts
    }

    /// Adds a wire in tree form, which lacks `gaps`. Each stretch's searches get `margin`.
    pub fn add(&mut self, id: u32, wire: &Wire, gaps: &[Gap], shelves: Option<&Shelves>, margin: u32) {
        let Self { board, area, .. } = *self;
        let (signal, reach) = (&board.signals[id as usize], area.grown(self.rules.footprint.reach));
        let is_inside = |place: Rect| area.covers(place.clip(board.area));
        let (mut graph, mut fixed) = (Graph::default(), self.rules.fixed_areas(signal));
        fixed.retain(|fixed| fixed.meets(area));
        let near = shelves.map(|shelves| shelves.near(reach));
        let near = |kind: usize| near.as_ref().map(|near| &near[kind][..]);
        for (number, branch) in among(&wire.wiring.branches, near(0)).filter(|(_, it)| it.bounds.meets(reach))
        {
            for run @ [mut done, to] in branch.path.within(area) {
                for part in self.movable(branch, run, &fixed) {
                    if graph.add_run(number, branch, part) {
                        self.fix(branch, std::mem::replace(&mut done, part[1] + 1)..part[0]);
                    }
                }
                self.fix(branch, done..to + 1);
            }
            for [from, to] in branch.path.within(reach).take_while(|_| reach != area) {
                let mut done = from;
                for [first, last] in
                    branch.path.within(area).filter(|inner| from <= inner[0] && inner[1] <= to)
                {
                    self.fix(branch, std::mem::replace(&mut done, last + 1)..first);
                }
                self.fix(branch, done..to + 1);
            }
        }
        for (_, gap) in
            among(gaps, near(1).filter(|_| !gaps.is_empty())).filter(|(_, gap)| gap.area().meets(area))
        {
            graph.add_gap(gap, gap.places.map(|place| place.meets(area) && is_inside(place)));
        }
        for (node, site) in among(&signal.sites, near(2)) {
            if site.area.meets(reach) && site.is_fixed() && !graph.of_node.contains_key(&node) {
                self.backdrop.extend(site.area.clip(board.area).points(site.layers).map(|cell| (cell, None)));
            }
        }

        let mut sets = UnionFind::new(graph.vertices.len());
        graph.edges.iter().for_each(|&([a, b], _)| _ = sets.union(a, b));
        let groups = sets.into_labeling();
        let sites: Vec<Option<Site>> = graph.vertices.iter().map(|it| it.site(signal, is_inside)).collect();
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&vertex| (groups[vertex], sites[vertex].is_none()));
        graph.edges.sort_by_key(|(ends, _)| groups[ends[0]]);
        let (mut edges, mut numbers) = (&graph.edges[..], vec![0; groups.len()]);
        for group in order.chunk_by(|&a, &b| groups[a] == groups[b]) {
            let own;
            (own, edges) =
                edges.split_at(edges.partition_point(|(ends, _)| groups[ends[0]] == groups[group[0]]));
            group.iter().zip(0..).for_each(|(&vertex, number)| numbers[vertex] = number);
            let pieces =
                own.iter().filter_map(|&(ends, span)| Some((ends.map(|vertex| numbers[vertex]), span?)));
            let path = |(branch, [from, to]): Span| {
                wire.wiring.branches[branch as usize].path.part(from as usize, to as usize)
            };
            let sites: SmallVec<[Site; 2]> = group.iter().map_while(|&vertex| sites[vertex]).collect();
            if sites.len() < 2 {
                for (_, (branch, [from, to])) in pieces {
                    self.fix(&wire.wiring.branches[branch as usize], from as usize..to as usize + 1);
                }
                let pins = sites.iter().filter(|it| it.is_fixed()).flat_map(|it| it.area.points(it.layers));
                let tips = group.iter().filter_map(|&vertex| graph.vertices[vertex].cell);
                self.backdrop.extend(tips.chain(pins).map(|cell| (cell, None)));
                continue;
            }
            let branches = pieces.clone().map(|(ends, span)| Branch::new(path(span), ends)).collect();
            let wiring = Wiring::tree(branches, (group.len() - sites.len()) as u32);
            let anchors = group[..sites.len()].iter().map(|&vertex| graph.vertices[vertex].anchor).collect();
            let net = SignalNet {
                index: 0,
                rank: signal.rank(),
                sites: (0..sites.len() as u32).collect(),
                controls: signal.nets[0]
                    .controls
                    .as_deref()
                    .map(|it| Box::new(Controls { waypoints: Vec::new(), ..it.clone() })),
            };
            let bounds = Rect::hull(sites.iter().map(Site::bounds)).clip(board.area);
            self.stretches.push(Stretch {
                id,
                signal: Signal { sites, nets: smallvec![net], bounds, by_net: false, is_chain: false },
                wire: wire.for_stretch(signal, wiring, margin),
                anchors,
                spans: pieces.map(|(_, span)| span).collect(),
            });
        }
    }
}

/// The wiring that the stretches were clipped from, with their wires as they are now.
pub(crate) fn splice(signal: &Signal, wiring: &Wiring, stretches: &[Stretch]) -> Wiring {
    let mut nodes = wiring.nodes(signal) as u32;
    let (mut cuts, mut branches) = (HashMap::default(), SmallVec::new());
    for stretch in stretches {
        let mut fresh = || (nodes, nodes += 1).0;
        let mut names = Vec::from_iter(stretch.anchors.iter().map(|&anchor| match anchor {
            Anchor::Node(node) => node,
            Anchor::Cut(..) => *cuts.entry(anchor).or_insert_with(&mut fresh),
        }));
        names.resize_with(stretch.wire.wiring.nodes(&stretch.signal), fresh);
        let renamed = |it: &Branch| Branch { ends: it.ends.map(|node| names[node as usize]), ..it.clone() };
        branches.extend(stretch.wire.wiring.branches.iter().map(renamed));
    }
    let mut spans: Vec<Span> = stretches.iter().flat_map(|it| it.spans.iter().copied()).collect();
    spans.sort_unstable();
    let mut spans = spans.into_iter().peekable();
    for (number, branch) in (0..).zip(&wiring.branches) {
        if spans.peek().is_none_or(|span| span.0 != number) {
            branches.push(branch.clone());
            continue;
        }
        let (mut start, last) = (0, branch.path.len() as u32 - 1);
        let mut keep = |from: u32, to: u32| {
            let node =
                |end: usize, at: u32| cuts.get(&Anchor::Cut(number, at)).copied().unwrap_or(branch.ends[end]);
            if from < to {
                branches.push(Branch::new(
                    branch.path.part(from as usize, to as usize),
                    [node(0, from), node(1, to)],
                ));
            }
        };
        while let Some((_, [from, to])) = spans.next_if(|span| span.0 == number) {
            keep(std::mem::replace(&mut start, to), from);
        }
        keep(start, last);
    }
    Wiring::tree(branches, nodes - signal.sites.len() as u32)
}
