use blockroute_search::*;
use proptest::prelude::*;

use crate::oracle::{config, dijkstra};

/// Cells in a line, each with the cost of entering it and perhaps of ending there.
struct Line(Vec<(Cost, Option<Cost>)>);

impl Space for Line {
    type Node = usize;

    fn size(&self) -> usize {
        self.0.len()
    }

    fn index(&self, node: usize) -> usize {
        node
    }

    fn successors(&self, node: usize, mut visit: impl FnMut(usize, Cost)) {
        for next in [node.wrapping_sub(1), node + 1] {
            self.0.get(next).inspect(|cell| visit(next, cell.0));
        }
    }
}

impl Goal<usize> for Line {
    fn estimate(&self, node: usize) -> Cost {
        let targets = (0..self.0.len()).filter(|&target| self.0[target].1.is_some());
        targets.map(|target| target.abs_diff(node) as Cost).min().unwrap_or(0)
    }

    fn arrival(&self, node: usize) -> Option<Cost> {
        self.0[node].1
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn many_sources_and_priced_targets_give_the_least_total(
        cells in prop::collection::vec((prop_oneof![9 => 1..4u64, 1 => 1..1u64 << 22], prop::option::weighted(0.1, 0..20u64)), 30),
        sources in prop::collection::vec((0..30usize, 0..20u64), 0..4),
    ) {
        let line = Line(cells);
        let costs = dijkstra(usize::MAX, |node| {
            let mut steps = if node == usize::MAX { sources.clone() } else { Vec::new() };
            if node != usize::MAX {
                line.successors(node, |next, cost| steps.push((next, cost)));
            }
            steps.into_iter().map(|(next, cost)| (next, cost as f64)).collect()
        });
        let least = (0..30).filter_map(|node| Some(*costs.get(&node)? as Cost + line.arrival(node)?)).min();
        let mut searcher = Searcher::new();
        let mut cost = |algorithm, limits| {
            let search = searcher.search(&line, sources.clone(), &line, Query::new(algorithm).limits(limits));
            search.into_path().map(|path| path.cost)
        };
        for algorithm in [Algorithm::Dijkstra, Algorithm::AStar] {
            prop_assert_eq!(cost(algorithm, Limits::default()), least);
            prop_assert_eq!(cost(algorithm, Limits::default().cost(15)), least.filter(|&least| least <= 15));
        }
        let inflated = cost(Algorithm::AStar, Limits::default().inflation(2.0));
        prop_assert!(least <= inflated && inflated <= least.map(|least| 2 * least));
    }
}

#[test]
fn old_searches_leave_no_trace_however_many_there_were() {
    let line = |len| Line((1..=len).map(|cell| (1, (cell == len).then_some(0))).collect());
    let (long, short, mut searcher) = (line(600), line(2), Searcher::new());
    for round in 0..13_000 {
        let line = if round % 4000 == 3000 { &long } else { &short };
        let path = searcher.astar(line, [(0, 0)], line, Limits::default()).into_path().unwrap();
        assert_eq!(path.nodes.len(), line.size());
    }
}
