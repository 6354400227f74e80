//! Finds a way for each link, the shortest first, and then relieves the edges that have too many.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use blockroute_core::Monitor;
use blockroute_search::Searcher;
use petgraph::unionfind::UnionFind;

use super::mesh::Mesh;
use super::scene::{Access, Scene};
use super::search::{Node, Query, Way};
use super::sketch::{Crossing, Jam, Sketch, Strand};
use crate::tuning::topology::{FUTILE_RELIEFS, Prices, RELIEF, TREE_DETOUR, TREE_SLACK, WASTE, WORK};

pub(super) struct Weaver<'a> {
    scene: &'a Scene,
    pub sketch: Sketch<'a>,
    prices: Prices,
    monitor: &'a Monitor<'a>,
    searcher: Searcher<Node>,
    /// The ends that are joined.
    parts: UnionFind<u32>,
    /// A free end takes one wire, since two would meet its block at different cells.
    is_met: Vec<bool>,
    /// How often each edge has been relieved.
    history: Vec<u32>,
    /// The edges that may have too many strands.
    crowded: VecDeque<u32>,
    /// The links whose ends touch, and so need no strand.
    pub abutting: Vec<[u32; 2]>,
    pub work: u64,
    budget: u64,
    /// The part of the work that found no way.
    wasted: u64,
}

pub(super) fn weave<'a>(
    scene: &'a Scene,
    mesh: &'a Mesh,
    prices: Prices,
    monitor: &'a Monitor<'a>,
) -> Weaver<'a> {
    let lengths = Vec::from_iter(scene.links.iter().map(|link| gap(scene, link.ends)));
    let mut weaver = Weaver {
        scene,
        sketch: Sketch::new(mesh),
        prices,
        monitor,
        searcher: Searcher::new(),
        parts: UnionFind::new(scene.ends.len()),
        is_met: vec![false; scene.ends.len()],
        history: vec![0; mesh.edges.len()],
        crowded: VecDeque::new(),
        abutting: Vec::new(),
        work: 0,
        wasted: 0,
        budget: WORK[0] + WORK[1] * lengths.iter().sum::<f64>() as u64,
    };
    for link in scene.links.iter().filter(|link| !link.is_optional) {
        weaver.note_joined(link.ends);
    }
    scene.bridges.iter().for_each(|&[a, b]| _ = weaver.parts.union(a, b));
    // The bits of positive numbers sort as the numbers do.
    let mut queue = BinaryHeap::from_iter((0..).zip(lengths).map(|(link, it)| Reverse((it.to_bits(), link))));
    while let Some(Reverse((length, link))) = queue.pop().filter(|_| weaver.may_go_on(2)) {
        let ends = scene.links[link].ends;
        let [a, b] = ends.map(|end| scene.ends[end as usize]);
        if a.area.distance(b.area) <= 1 && [a, b].iter().any(|end| matches!(end.access, Access::Tip { .. })) {
            if !scene.links[link].is_optional || weaver.may_join(ends) {
                weaver.note_joined(ends);
                weaver.abutting.push(ends);
            }
        } else if scene.links[link].is_optional {
            let later = weaver.join(ends, f64::from_bits(length));
            queue.extend(later.map(|length| Reverse((length.to_bits(), link))));
        } else {
            let strand = weaver.add(ends);
            weaver.settle(strand, true);
        }
    }
    weaver.budget = weaver.budget.min(weaver.work + RELIEF);
    // What no way round could join must push through.
    for link in scene.links.iter().filter(|link| link.is_optional && scene.is_only_layer) {
        if weaver.may_join(link.ends) && weaver.may_go_on(1) {
            weaver.note_joined(link.ends);
            let strand = weaver.add(link.ends);
            weaver.settle(strand, true);
        }
    }
    weaver.relieve();
    weaver
}

/// The straight distance between two ends.
fn gap(scene: &Scene, ends: [u32; 2]) -> f64 {
    let [a, b] = ends.map(|end| scene.ends[end as usize].area);
    let [x, y] =
        [0, 1].map(|axis| f64::from((a.clip(b).range(axis)[0] - a.clip(b).range(axis)[1] - 1).max(0)));
    (x * x + y * y).sqrt()
}

impl Weaver<'_> {
    fn may_go_on(&self, budgets: u64) -> bool {
        let is_futile = !self.scene.is_only_layer && 2 * self.wasted > self.work + WASTE;
        self.work < budgets * self.budget && !is_futile && !self.monitor.poll()
    }

    /// Adds a strand with no way yet. A search starts from its first end, so that is the one with less choice.
    fn add(&mut self, mut ends: [u32; 2]) -> u32 {
        ends.sort_by_key(|&end| self.scene.ends[end as usize].area.span());
        let owner = self.scene.ends[ends[0] as usize].owner;
        self.sketch.strands.push(Strand { ends, owner, ..Strand::default() });
        self.sketch.strands.len() as u32 - 1
    }

    /// With a `ceiling` it may end at any tip of the same signal that it is not joined to yet.
    fn search(&mut self, [from, to]: [u32; 2], may_rip_up: bool, ceiling: Option<f64>) -> Option<Way> {
        let (scene, sketch, mesh) = (self.scene, &self.sketch, self.sketch.mesh);
        let owner = scene.ends[from as usize].owner;
        let is_target = |half: u32| match mesh.edges[mesh.halves[half as usize].edge as usize].tip {
            Some(tip) if ceiling.is_some() => {
                scene.ends[tip as usize].owner == owner
                    && scene.ends[tip as usize].site.is_some()
                    && !self.parts.equiv(tip, from)
            }
            Some(tip) => tip == to,
            None => mesh.access[to as usize].contains(&half),
        };
        let (length, board) = (gap(scene, [from, to]), f64::from(scene.area.span()));
        let fee = |strand: u32| {
            let victim = &sketch.strands[strand as usize];
            (victim.length + length) * self.prices.fee * f64::from(1 + victim.rip_ups)
        };
        let query = Query {
            sketch,
            owner,
            pitch: scene.pitch.into(),
            passes: &scene.passes,
            sources: &mesh.access[from as usize],
            aim: scene.ends[to as usize].area,
            is_target: &is_target,
            overflow: &|edge| {
                scene
                    .is_only_layer
                    .then(|| self.prices.overflow * board * f64::from(1 + self.history[edge as usize]))
            },
            fee: may_rip_up.then_some(&fee),
            ceiling: ceiling.unwrap_or(f64::MAX),
            work: self.budget,
        };
        let (way, work) = query.find(&mut self.searcher, &|| self.monitor.poll());
        self.work += work;
        self.wasted += if way.is_none() { work } else { 0 };
        way
    }

    fn lay(&mut self, strand: u32, way: &Way) {
        self.sketch.insert(strand, &way.steps);
        self.sketch.strands[strand as usize].length = way.length;
        self.crowded.extend(way.steps.iter().map(|step| step.0).filter(|&edge| self.sketch.excess(edge) > 0));
    }

    /// Routes a strand, and then those that it has ripped up.
    fn settle(&mut self, first: u32, may_rip_up: bool) {
        let mut queue = VecDeque::from([first]);
        while let Some(strand) = queue.pop_front() {
            let Strand { ends, rip_ups, .. } = self.sketch.strands[strand as usize];
            let mut way = self.search(
                ends,
                may_rip_up && rip_ups < self.prices.rip_ups && self.may_go_on(1) && self.scene.is_only_layer,
                None,
            );
            if let Some(Way { victims, .. }) = way.take_if(|way| !way.victims.is_empty()) {
                for victim in victims {
                    if !self.sketch.strands[victim as usize].crossings.is_empty() {
                        self.sketch.remove(victim);
                        self.sketch.strands[victim as usize].rip_ups += 1;
                        queue.push_back(victim);
                    }
                }
                way = self.search(ends, false, None);
            }
            way.into_iter().for_each(|way| self.lay(strand, &way));
        }
    }

    /// Whether every link that is needed has a strand.
    pub fn is_complete(&self) -> bool {
        self.work < 2 * self.budget
            && !self.scene.links.iter().any(|link| link.is_optional && self.may_join(link.ends))
    }

    fn is_free(&self, end: u32) -> bool {
        matches!(self.scene.ends[end as usize].access, Access::Sides { .. })
    }

    /// Whether a tree lacks a link, and could go on growing with it.
    fn may_join(&self, ends @ [a, b]: [u32; 2]) -> bool {
        let is_spent = |&end: &u32| self.is_free(end) && self.is_met[end as usize];
        !(self.parts.equiv(a, b) || self.is_free(a) && self.is_free(b) || ends.iter().any(is_spent))
    }

    fn note_joined(&mut self, ends: [u32; 2]) {
        self.parts.union(ends[0], ends[1]);
        ends.into_iter().for_each(|end| self.is_met[end as usize] = true);
    }

    /// Takes a wire's room from the fullest edge near each jam, and relieves those. Tells whether there was work left for that.
    ///
    /// The narrowest cut between two walls need not be an edge of the mesh, so only drawing finds it.
    pub fn widen(&mut self, jams: &[Jam]) -> bool {
        let Sketch { mesh, strands, crossings, loads, capacities, .. } = &mut self.sketch;
        let mut narrowed = Vec::from_iter(jams.iter().filter_map(|jam| {
            let passed = strands[jam.strand as usize].crossings.iter().map(|&it| crossings[it as usize]);
            let badness = |it: &Crossing| {
                let (edge, at) = (&mesh.edges[it.edge as usize], it.edge as usize);
                let [x, y] = [0, 1]
                    .map(|axis| (edge.at(it.share.into())[axis] - f64::from(jam.cell[axis]) - 0.5).abs());
                x.max(y) as u64
                    + u64::from(capacities[at].saturating_sub(loads[at])) * 2 * self.scene.pitch as u64
            };
            passed.filter(|it| loads[it.edge as usize] > 1).min_by_key(badness).map(|it| it.edge as usize)
        }));
        narrowed.sort_unstable();
        for alike in narrowed.chunk_by(usize::eq) {
            capacities[alike[0]] =
                capacities[alike[0]].min(loads[alike[0]]).saturating_sub(alike.len() as u32);
            self.crowded.push_back(alike[0] as u32);
        }
        self.work += crossings.len() as u64;
        self.relieve();
        !narrowed.is_empty() && self.may_go_on(2)
    }

    /// Joins two parts of a tree, if that takes about this `length`. Otherwise tells at which length to try again.
    fn join(&mut self, mut ends: [u32; 2], length: f64) -> Option<f64> {
        if !self.may_join(ends) {
            return None;
        }
        ends.sort_by_key(|&end| self.is_free(end));
        let ceiling = 2.0 * length + TREE_DETOUR[1] * f64::from(self.scene.pitch);
        let Some(way) = self.search(ends, false, Some(ceiling)) else {
            let most =
                TREE_DETOUR[0] * (gap(self.scene, ends) + TREE_DETOUR[1] * f64::from(self.scene.pitch));
            return (ceiling < most).then_some(ceiling);
        };
        if way.cost > length * TREE_SLACK[0] + TREE_SLACK[1] {
            return Some(way.cost);
        }
        let reached = [
            ends[0],
            self.sketch.mesh.edges[way.steps[way.steps.len() - 1].0 as usize].tip.unwrap_or(ends[1]),
        ];
        let owner = self.scene.ends[ends[0] as usize].owner;
        self.sketch.strands.push(Strand { ends: reached, owner, ..Strand::default() });
        self.lay(self.sketch.strands.len() as u32 - 1, &way);
        self.note_joined(reached);
        Some(length)
    }

    /// Only the outermost strands of an edge can leave it without crossing others, so those are sent elsewhere.
    fn relieve(&mut self) {
        let mut futile = vec![0; self.history.len()];
        while let Some(edge) = self.crowded.pop_front() {
            let excess = self.sketch.excess(edge);
            if excess == 0 || futile[edge as usize] >= FUTILE_RELIEFS {
                continue;
            }
            if !self.may_go_on(2) {
                return;
            }
            self.history[edge as usize] += 1;
            let order = &self.sketch.orders[edge as usize];
            for strand in
                [order[0], order[order.len() - 1]].map(|it| self.sketch.crossings[it as usize].strand)
            {
                if self.sketch.excess(edge) > 0 && !self.sketch.strands[strand as usize].crossings.is_empty()
                {
                    self.sketch.remove(strand);
                    self.settle(strand, futile[edge as usize] > 0);
                }
            }
            futile[edge as usize] += u32::from(self.sketch.excess(edge) >= excess);
            self.crowded.push_back(edge);
        }
    }
}
