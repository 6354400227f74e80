//! The shortest way for one more strand, between the others.

use blockroute_core::HashSet;
use blockroute_search::{Cost, Goal, Limits, Searcher, Space};

use super::mesh::{Edge, WALL, next};
use super::sketch::{Sketch, Step};
use crate::geometry::Rect;

/// Costs for each cell of length.
const SCALE: f64 = 64.0;

/// A gap between strands on an edge, from which the search goes on into the half-edge's triangle.
#[derive(Clone, Copy)]
pub(super) struct Node {
    half: u32,
    /// The strands before it, from the half-edge's origin.
    slot: u32,
    /// Where along the edge the way would pass.
    share: f32,
    is_last: bool,
}

pub(super) struct Query<'q> {
    pub sketch: &'q Sketch<'q>,
    pub owner: u32,
    pub pitch: f64,
    /// Each signal and fence that is open to it.
    pub passes: &'q HashSet<(u32, u32)>,
    /// The half-edges at which it may start.
    pub sources: &'q [u32],
    /// What the search heads for, and whether it may end at a half-edge along a wall.
    pub aim: Rect,
    pub is_target: &'q dyn Fn(u32) -> bool,
    /// The price of one wire too many on each edge, if there may be one.
    pub overflow: &'q dyn Fn(u32) -> Option<f64>,
    /// The price of ripping up a strand, if it may be.
    pub fee: Option<&'q dyn Fn(u32) -> f64>,
    pub ceiling: f64,
    pub work: u64,
}

pub(super) struct Way {
    pub steps: Vec<Step>,
    pub length: f64,
    pub cost: f64,
    /// The strands that it crosses. The steps hold only if there are none.
    pub victims: Vec<u32>,
}

impl Query<'_> {
    /// Also returns the work.
    pub fn find(&self, searcher: &mut Searcher<Node>, interrupt: &dyn Fn() -> bool) -> (Option<Way>, u64) {
        let slots = self
            .sources
            .iter()
            .flat_map(|&half| (0..=self.count(half as usize)).map(move |slot| (half, slot)));
        let starts = slots.filter_map(|(half, slot)| {
            let node = Node { half, slot, share: 0.0, is_last: false };
            let aim = self.nearest(self.edge(half).at(0.5));
            Some((self.placed(node, aim, aim), (SCALE * self.toll(half)?) as Cost))
        });
        let limits =
            Limits::default().cost((SCALE * self.ceiling) as Cost).expansions(self.work).interrupt(interrupt);
        let search = searcher.astar(self, starts, self, limits);
        let work = search.expanded + self.sources.len() as u64;
        let way = search.into_path().map(|mut path| {
            // A free end lies where its wire comes from.
            if let [first, second, ..] = path.nodes[..] {
                path.nodes[0] = self.placed(first, self.point(second), self.point(second));
            }
            let pairs = || path.nodes.windows(2);
            let crossed = pairs()
                .filter(|pair| pair[0].half == pair[1].half)
                .map(|pair| self.between(pair[0], pair[1]));
            Way {
                steps: path
                    .nodes
                    .iter()
                    .map(|&it| (self.edge_of(it.half), self.place(it), it.share))
                    .collect(),
                length: pairs().map(|pair| distance(self.point(pair[0]), self.point(pair[1]))).sum(),
                cost: path.cost as f64 / SCALE,
                victims: crossed.collect(),
            }
        });
        (way, work)
    }

    #[inline]
    fn edge_of(&self, half: u32) -> u32 {
        self.sketch.mesh.halves[half as usize].edge
    }

    #[inline]
    fn edge(&self, half: u32) -> &Edge {
        &self.sketch.mesh.edges[self.edge_of(half) as usize]
    }

    #[inline]
    fn count(&self, half: usize) -> u32 {
        self.sketch.orders[self.edge_of(half as u32) as usize].len() as u32
    }

    /// The strands before a node in its edge's own direction.
    #[inline]
    fn place(&self, node: Node) -> u32 {
        if self.edge(node.half).half == node.half {
            node.slot
        } else {
            self.count(node.half as usize) - node.slot
        }
    }

    /// The strand between neighbouring slots of an edge.
    fn between(&self, a: Node, b: Node) -> u32 {
        let order = &self.sketch.orders[self.edge_of(a.half) as usize];
        self.sketch.crossings[order[self.place(a).min(self.place(b)) as usize] as usize].strand
    }

    #[inline]
    fn point(&self, node: Node) -> [f64; 2] {
        self.edge(node.half).at(node.share.into())
    }

    #[inline]
    fn nearest(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let [low, high] = self.aim.range(axis);
            point[axis].clamp(low.into(), (high + 1).into())
        })
    }

    /// What one more wire on an edge costs. None fits where walls touch, or a fence is shut.
    #[inline]
    fn toll(&self, half: u32) -> Option<f64> {
        let (number, edge) = (self.edge_of(half), self.edge(half));
        if edge.fence.is_some_and(|fence| !self.passes.contains(&(self.owner, fence))) {
            return None;
        }
        let excess =
            (self.sketch.loads[number as usize] + 1).saturating_sub(self.sketch.capacities[number as usize]);
        if excess == 0 || !self.sketch.takes_room(number, self.owner) {
            return Some(0.0);
        }
        (edge.capacity > 0 && edge.tip.is_none()).then(|| (self.overflow)(number))?
    }

    /// Puts a node on the shortest line from one point over its edge to another, with room for the strands on each side.
    #[inline]
    fn placed(&self, node: Node, from: [f64; 2], to: [f64; 2]) -> Node {
        let (edge, before) = (self.edge(node.half), self.place(node));
        let ([a, b], after) = (edge.ends, self.count(node.half as usize) - before);
        let along = [b.at[0] - a.at[0], b.at[1] - a.at[1]];
        let [(near, near_off), (far, far_off)] = [from, to].map(|point| {
            let [x, y] = [point[0] - a.at[0], point[1] - a.at[1]];
            (x * along[0] + y * along[1], (x * along[1] - y * along[0]).abs() + 1e-9)
        });
        let squared = along[0] * along[0] + along[1] * along[1];
        let best = (near * far_off + far * near_off) / ((near_off + far_off) * squared);
        let room = |standoff: f64, strands: u32| standoff + f64::from(strands) * self.pitch;
        let is_wall = self.sketch.mesh.halves[node.half as usize].twin == WALL;
        let standoff = |at: usize| {
            if is_wall || edge.ends[at].owner == self.owner { 0.5 } else { edge.ends[at].standoff }
        };
        let (low, high) = (room(standoff(0), before), room(standoff(1), after));
        let share = if low + high > edge.span {
            low / (low + high)
        } else {
            best.max(low / edge.span).min(1.0 - high / edge.span)
        };
        Node { share: share as f32, ..node }
    }

    /// Leaves a triangle by a slot of one of its sides.
    #[inline]
    fn leave(&self, from: [f64; 2], half: usize, slot: u32, visit: &mut impl FnMut(Node, Cost)) {
        let twin = self.sketch.mesh.halves[half].twin;
        let node = match twin {
            WALL if (self.is_target)(half as u32) => {
                Node { half: half as u32, slot, share: 0.0, is_last: true }
            }
            WALL => return,
            _ => Node { half: twin, slot: self.count(half) - slot, share: 0.0, is_last: false },
        };
        if let Some(toll) = self.toll(node.half) {
            let node = self.placed(node, from, if node.is_last { from } else { self.nearest(from) });
            visit(node, (SCALE * (distance(from, self.point(node)) + toll)) as Cost + 1);
        }
    }
}

#[inline]
fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

impl Space for Query<'_> {
    type Node = Node;

    /// In steps, so that the searcher's memory is seldom renewed.
    fn size(&self) -> usize {
        (self.sketch.orders.len() + self.sketch.crossings.len()).next_power_of_two()
    }

    /// A slot goes by the crossing before it. It is one state from either side, so no way can cross itself.
    #[inline]
    fn index(&self, node: Node) -> usize {
        let edge = self.edge_of(node.half) as usize;
        match self.place(node).checked_sub(1) {
            Some(before) => self.sketch.orders.len() + self.sketch.orders[edge][before as usize] as usize,
            None => edge,
        }
    }

    #[inline]
    fn successors(&self, node: Node, mut visit: impl FnMut(Node, Cost)) {
        let (after, here) = (next(node.half), self.point(node));
        let (before, count) = (next(after as u32), self.count(node.half as usize));
        // Strands do not cross, so the three counts tell how many go round the corner at the origin.
        let round_origin = (count + self.count(before) - self.count(after)) / 2;
        if node.slot <= round_origin {
            self.leave(here, before, self.count(before) - node.slot, &mut visit);
        }
        if node.slot >= round_origin {
            self.leave(here, after, count - node.slot, &mut visit);
        }
        let Some(fee) = self.fee else { return };
        for slot in [node.slot.wrapping_sub(1), node.slot + 1].into_iter().filter(|&slot| slot <= count) {
            let beside = Node { slot, ..node };
            visit(beside, (SCALE * fee(self.between(node, beside))) as Cost);
        }
    }
}

impl Goal<Node> for Query<'_> {
    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let point = self.point(node);
        if node.is_last { 0 } else { (SCALE * distance(point, self.nearest(point))) as Cost }
    }

    fn arrival(&self, node: Node) -> Option<Cost> {
        node.is_last.then_some(0)
    }
}
