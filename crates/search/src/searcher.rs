//! The reusable search kernel.

use crate::limits::{Limits, WEIGHT_BITS};
use crate::outcome::{Outcome, Path, Search};
use crate::queue::{NONE, Queue};
use crate::space::{Cost, Goal, Space};

/// A mark holds a generation above these bits and an inverted cost in them, so one comparison
/// tells whether a node is new to this search or reached more cheaply.
const COST_BITS: u32 = 52;
const GENERATIONS: u64 = 1 << (u64::BITS - COST_BITS);
const INTERRUPT_EVERY: u64 = 4096;
/// Leaves room for the successors of one more batch of expansions in 32-bit entry numbers.
const MAX_ENTRIES: usize = 1 << 31;

/// Owns a search's memory, so that later searches allocate nothing but their path.
pub struct Searcher<Node> {
    marks: Vec<u64>,
    generation: u64,
    queue: Queue<Node>,
}

impl<Node: Copy> Default for Searcher<Node> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Node: Copy> Searcher<Node> {
    /// A searcher that takes its memory at the first search.
    pub fn new() -> Self {
        Self { marks: Vec::new(), generation: 0, queue: Queue::new() }
    }

    /// Finds the cheapest path from any source, each with its starting cost, to the goal.
    pub fn astar<S: Space<Node = Node>>(
        &mut self,
        space: &S,
        sources: impl IntoIterator<Item = (Node, Cost)>,
        goal: &impl Goal<Node>,
        limits: Limits<'_>,
    ) -> Search<Node> {
        let closed = self.begin(space.size());
        let (marks, queue) = (self.marks.as_mut_slice(), &mut self.queue);
        let mut ceiling = limits.cost;
        macro_rules! reach {
            ($node:expr, $cost:expr, $parent:expr) => {
                if $cost <= ceiling {
                    let mark = &mut marks[space.index($node)];
                    if closed - 1 - $cost > *mark {
                        let estimate = goal.estimate($node);
                        if estimate <= ceiling - $cost {
                            *mark = closed - 1 - $cost;
                            let key = $cost + ((estimate * limits.weight) >> WEIGHT_BITS);
                            queue.push(key, $node, $parent);
                        }
                    }
                }
            };
        }
        for (node, cost) in sources {
            reach!(node, cost, NONE);
        }

        let mut best: Option<(Cost, u32)> = None;
        let (mut expanded, mut next_check) = (0, limits.expansions.min(INTERRUPT_EVERY));
        while let Some((key, entry)) = queue.pop() {
            if best.is_some_and(|(cost, _)| cost <= key) {
                break;
            }
            let node = queue.entries[entry as usize].node;
            let mark = std::mem::replace(&mut marks[space.index(node)], closed);
            if mark == closed {
                continue;
            }
            let cost = closed - 1 - mark;
            if let Some(extra) = goal.arrival(node)
                && cost.saturating_add(extra) <= ceiling
            {
                best = Some((cost + extra, entry));
                if cost + extra <= key {
                    break;
                }
                ceiling = cost + extra - 1;
            }
            if expanded == next_check {
                if expanded == limits.expansions
                    || queue.entries.len() > MAX_ENTRIES
                    || limits.interrupt.is_some_and(|interrupt| interrupt())
                {
                    return Search { outcome: Outcome::Stopped, expanded };
                }
                next_check = limits.expansions.min(expanded + INTERRUPT_EVERY);
            }
            expanded += 1;
            space.successors(
                node,
                #[inline(always)]
                |next, step| {
                    let cost = cost.saturating_add(step);
                    reach!(next, cost, entry);
                },
            );
        }
        let outcome = best.map_or(Outcome::Unreachable, |(cost, entry)| {
            Outcome::Found(Path { nodes: self.trace(entry), cost })
        });
        Search { outcome, expanded }
    }

    /// Forgets the last search, and returns the mark of a node closed in the new one.
    fn begin(&mut self, size: usize) -> u64 {
        self.generation += 1;
        if self.marks.len() < size || self.generation == GENERATIONS {
            // Fresh zeroed memory costs nothing until it is touched.
            self.marks = vec![0; size];
            self.generation = 1;
        }
        self.queue.clear();
        self.generation << COST_BITS | ((1 << COST_BITS) - 1)
    }

    fn trace(&self, last: u32) -> Vec<Node> {
        let entries = &self.queue.entries;
        let back =
            std::iter::successors(Some(&entries[last as usize]), |entry| entries.get(entry.parent as usize));
        let mut nodes = vec![entries[last as usize].node; back.clone().count()];
        for (node, entry) in nodes.iter_mut().rev().zip(back) {
            *node = entry.node;
        }
        nodes
    }
}
