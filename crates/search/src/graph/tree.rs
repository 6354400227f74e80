//! The loop of all five algorithms where costs are not small integers or nodes have no index.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::distance::{Distance, is_valid};
use crate::limits::WEIGHT_BITS;
use crate::outcome::{Outcome, Path, Search};
use crate::query::{Algorithm, Event, Observer, Query};
use crate::queue::NONE;
use crate::searcher::collect_reversed;
use crate::space::MAX_COST;

/// The ticket of a node that has been expanded.
const CLOSED: u32 = 0;

pub(super) struct Record<Node, C> {
    pub node: Node,
    cost: C,
    parent: u32,
    /// Names the node's newest heap entry; the others are stale.
    ticket: u32,
}

pub(super) struct Tree<Node, C> {
    records: Vec<Record<Node, C>>,
    /// A key, a ticket and a record's number. Tickets count down, so equal keys leave last in, first out.
    heap: BinaryHeap<Reverse<u128>>,
    shuffled: Vec<(Node, C)>,
}

impl<Node: Clone, C: Distance> Tree<Node, C> {
    pub fn new() -> Self {
        Self { records: Vec::new(), heap: BinaryHeap::new(), shuffled: Vec::new() }
    }

    /// `number` finds a node's record, or notes that it will be the next one.
    pub fn search<I: Iterator<Item = (Node, C)>>(
        &mut self,
        start: Node,
        mut number: impl FnMut(&Node, &[Record<Node, C>]) -> u32,
        mut successors: impl FnMut(&Node) -> I,
        mut estimate: impl FnMut(&Node) -> C,
        mut is_goal: impl FnMut(&Node) -> bool,
        mut query: Query<'_, impl Observer<Node>>,
    ) -> Search<Node, C> {
        let Self { records, heap, shuffled } = self;
        let (algorithm, limits, mut shuffler, zero) =
            (query.algorithm, query.limits, query.shuffler(), C::default());
        // An inflated search would reopen nodes wholesale, and leave their descendants' costs stale.
        let may_reopen = algorithm == Algorithm::AStar && limits.weight == 1 << WEIGHT_BITS;
        records.clear();
        heap.clear();
        let (mut ticket, mut overflowed) = (u32::MAX, false);
        let (mut expanded, mut next_check, mut peak) = (0, limits.next_check(0), 0);

        let outcome = 'search: {
            macro_rules! reach {
                ($node:expr, $base:expr, $step:expr, $parent:expr, $depth:expr) => {
                    'reach: {
                        if !is_valid($step) {
                            break 'search Outcome::BadCost;
                        }
                        let Some(cost) = $base.plus($step) else {
                            overflowed |= !$step.is_infinite();
                            break 'reach;
                        };
                        if limits.cost != MAX_COST && cost.exceeds(limits.cost) {
                            break 'reach;
                        }
                        let (slot, parent) = (number(&$node, records), $parent);
                        match records.get_mut(slot as usize) {
                            None => records.push(Record { node: $node, cost, parent, ticket }),
                            Some(record) if record.yields_to(cost, algorithm, may_reopen) => {
                                (record.cost, record.parent, record.ticket) = (cost, parent, ticket);
                            }
                            Some(_) => break 'reach,
                        }
                        let node = &records[slot as usize].node;
                        let remaining = if algorithm.uses_estimate() { estimate(node) } else { zero };
                        if !is_valid(remaining) {
                            break 'search Outcome::BadCost;
                        }
                        let key = match algorithm {
                            Algorithm::DepthFirst => 0,
                            Algorithm::BreadthFirst => $depth,
                            Algorithm::Greedy => zero.key(remaining, limits.weight),
                            _ => cost.key(remaining, limits.weight),
                        };
                        heap.push(Reverse(
                            u128::from(key) << 64 | u128::from(ticket) << 32 | u128::from(slot),
                        ));
                        ticket -= 1;
                        query.observer.observe(Event::Reached, node);
                    }
                };
            }
            reach!(start, zero, zero, NONE, 0);

            while let Some(Reverse(entry)) = heap.pop() {
                peak = peak.max(heap.len() + 1);
                let (key, slot) = ((entry >> 64) as u64, entry as u32);
                let record = &mut records[slot as usize];
                if record.ticket != (entry >> 32) as u32 {
                    continue;
                }
                record.ticket = CLOSED;
                let base = record.cost;
                if is_goal(&record.node) {
                    let back = std::iter::successors(records.get(slot as usize), |record| {
                        records.get(record.parent as usize)
                    });
                    let nodes = collect_reversed(back.map(|record| &record.node));
                    break 'search Outcome::Found(Path { nodes, cost: base });
                }
                if expanded == next_check {
                    if limits.must_stop(expanded, !ticket as usize) {
                        break 'search Outcome::Stopped;
                    }
                    next_check = limits.next_check(expanded);
                }
                expanded += 1;
                query.observer.observe(Event::Expanded, &record.node);
                let steps = successors(&record.node);
                if let Some(shuffler) = &mut shuffler {
                    shuffled.extend(steps);
                    shuffler.shuffle(shuffled);
                    for (next, step) in shuffled.drain(..) {
                        reach!(next, base, step, slot, key + 1);
                    }
                } else {
                    for (next, step) in steps {
                        reach!(next, base, step, slot, key + 1);
                    }
                }
            }
            if overflowed { Outcome::BadCost } else { Outcome::Unreachable }
        };
        Search { outcome, expanded, peak_frontier: peak as u64 }
    }
}

impl<Node, C: Distance> Record<Node, C> {
    /// Whether a new way to this node, at `cost`, replaces the old one.
    #[inline(always)]
    fn yields_to(&self, cost: C, algorithm: Algorithm, may_reopen: bool) -> bool {
        match algorithm {
            Algorithm::DepthFirst => self.ticket != CLOSED,
            Algorithm::BreadthFirst => false,
            _ => cost < self.cost && (may_reopen || self.ticket != CLOSED),
        }
    }
}
