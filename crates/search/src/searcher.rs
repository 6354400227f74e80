//! The reusable search kernel for spaces with dense indexes and integer costs.

use std::fmt;

use crate::cells::FastPaths;
use crate::limits::{Limits, WEIGHT_BITS};
use crate::marks::{COST_MASK, Marks};
use crate::outcome::{Outcome, Path, Search};
use crate::query::{Algorithm, Event, Observer, Query};
use crate::queue::{NONE, Queue};
use crate::space::{Cost, Goal, Space};

/// Owns a search's memory, so that later searches allocate nothing but their path.
///
/// One searcher serves any number of spaces, of any size, one search at a time.
pub struct Searcher<Node> {
    marks: Marks,
    queue: Queue<Node>,
    shuffled: Vec<(Node, Cost)>,
    pub(crate) fast_paths: Option<Box<FastPaths>>,
}

impl<Node> fmt::Debug for Searcher<Node> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").finish_non_exhaustive()
    }
}

impl<Node: Copy> Default for Searcher<Node> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Node: Copy> Searcher<Node> {
    /// A searcher that takes its memory at the first search.
    pub fn new() -> Self {
        Self { marks: Marks::default(), queue: Queue::new(), shuffled: Vec::new(), fast_paths: None }
    }

    /// Takes the memory for a space of `size` nodes now, where a search would abort without it.
    /// Tells whether it could be had. It is only touched where searches go.
    #[must_use]
    pub fn try_reserve(&mut self, size: usize) -> bool {
        self.marks.try_reserve(size)
    }

    /// Finds the cheapest path from any source, each with its starting cost, to the goal.
    ///
    /// # Panics
    /// May panic if the space gives an index that is not below its size.
    pub fn astar<S: Space<Node = Node>>(
        &mut self,
        space: &S,
        sources: impl IntoIterator<Item = (Node, Cost)>,
        goal: &impl Goal<Node>,
        limits: Limits<'_>,
    ) -> Search<Node> {
        self.run::<true>(space, sources, goal, Query::default().limits(limits))
    }

    /// Like [`astar`](Self::astar), with any algorithm and an optional observer.
    ///
    /// Depth-first, breadth-first and greedy search end at the first target that they meet.
    pub fn search<S: Space<Node = Node>>(
        &mut self,
        space: &S,
        sources: impl IntoIterator<Item = (Node, Cost)>,
        goal: &impl Goal<Node>,
        query: Query<'_, impl Observer<Node>>,
    ) -> Search<Node> {
        match query.algorithm {
            Algorithm::AStar => self.run::<true>(space, sources, goal, query),
            _ => self.run::<false>(space, sources, goal, query),
        }
    }

    /// The loop of all five algorithms. `ASTAR` compiles the other four out of it.
    fn run<const ASTAR: bool>(
        &mut self,
        space: &impl Space<Node = Node>,
        sources: impl IntoIterator<Item = (Node, Cost)>,
        goal: &impl Goal<Node>,
        mut query: Query<'_, impl Observer<Node>>,
    ) -> Search<Node> {
        let (algorithm, mut shuffler) =
            if ASTAR { (Algorithm::AStar, None) } else { (query.algorithm, query.shuffler()) };
        let (marks, closed) = self.marks.begin(space.size());
        let (queue, limits, observer) = (&mut self.queue, query.limits, &mut query.observer);
        queue.clear();
        let mut ceiling = limits.cost;
        macro_rules! reach {
            ($node:expr, $cost:expr, $parent:expr, $depth:expr) => {
                if $cost <= ceiling {
                    let algorithm = if ASTAR { Algorithm::AStar } else { algorithm };
                    let mark = &mut marks[space.index($node)];
                    let wanted = match algorithm {
                        Algorithm::DepthFirst => *mark != closed,
                        Algorithm::BreadthFirst => *mark < closed - COST_MASK,
                        _ => closed - 1 - $cost > *mark,
                    };
                    if wanted {
                        let estimate = if algorithm.uses_estimate() { goal.estimate($node) } else { 0 };
                        if estimate <= ceiling - $cost {
                            *mark = closed - 1 - $cost;
                            let key = match algorithm {
                                Algorithm::DepthFirst => 0,
                                Algorithm::BreadthFirst => $depth,
                                Algorithm::Greedy => estimate,
                                _ => $cost + ((estimate * limits.weight) >> WEIGHT_BITS),
                            };
                            queue.push(key, $node, $parent);
                            observer.observe(Event::Reached, &$node);
                        }
                    }
                }
            };
        }
        for (node, cost) in sources {
            reach!(node, cost, NONE, 0);
        }

        let seeks_least_cost = matches!(algorithm, Algorithm::Dijkstra | Algorithm::AStar);
        let mut best: Option<(Cost, u32)> = None;
        let (mut expanded, mut next_check) = (0, limits.next_check(0));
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
                if cost + extra <= key || !seeks_least_cost {
                    break;
                }
                ceiling = cost + extra - 1;
            }
            if expanded == next_check {
                if limits.must_stop(expanded, queue.entries.len()) {
                    return Search { outcome: Outcome::Stopped, expanded, peak_frontier: queue.peak() };
                }
                next_check = limits.next_check(expanded);
            }
            expanded += 1;
            observer.observe(Event::Expanded, &node);
            if !ASTAR && let Some(shuffler) = &mut shuffler {
                space.successors(node, |next, step| self.shuffled.push((next, cost.saturating_add(step))));
                shuffler.shuffle(&mut self.shuffled);
                for (next, cost) in self.shuffled.drain(..) {
                    reach!(next, cost, entry, key + 1);
                }
                continue;
            }
            space.successors(
                node,
                #[inline(always)]
                |next, step| {
                    let cost = cost.saturating_add(step);
                    reach!(next, cost, entry, key + 1);
                },
            );
        }
        let outcome = best.map_or(Outcome::Unreachable, |(cost, entry)| {
            Outcome::Found(Path { nodes: collect_reversed(queue.ancestors(entry)), cost })
        });
        Search { outcome, expanded, peak_frontier: queue.peak() }
    }
}

/// Turns a walk from the target back to the source into a path, in one allocation.
pub(crate) fn collect_reversed<'a, Node: Clone + 'a>(
    back: impl Iterator<Item = &'a Node> + Clone,
) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(back.clone().count());
    nodes.extend(back.cloned());
    nodes.reverse();
    nodes
}
