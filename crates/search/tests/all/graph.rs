use blockroute_search::*;
use proptest::prelude::*;

use crate::oracle::{Oracle, config, dijkstra, queries};

proptest! {
    #![proptest_config(config(300))]

    /// The estimates are random shares of the true remainder: lower bounds, but not consistent ones.
    #[test]
    fn labels_and_petgraph_agree_with_dijkstra(
        edges in prop::collection::btree_map((0..20u32, 0..20u32), 0..30u32, 0..90),
        shares in prop::collection::vec(0.0..=1.0f64, 20),
    ) {
        let steps = |node| edges.range((node, 0)..(node + 1, 0)).map(|(ends, &cost)| (ends.1, cost));
        let back = |node| edges.iter().filter(|edge| edge.0.1 == node).map(|(ends, &cost)| (ends.0, cost.into())).collect();
        let remainders = dijkstra(19, back);
        let estimate = |node: u32| remainders.get(&node).unwrap_or(&999.0) * shares[node as usize];
        let oracle = Oracle::new(0, 19, |node| steps(node).map(|(next, cost)| (next, cost.into())).collect());
        let (mut integers, mut floats) = (GraphSearcher::new(), GraphSearcher::new());
        for (algorithm, query) in queries() {
            let search = integers.labels(0, |&node| steps(node), |&node| estimate(node) as u32, |&node| node == 19, query);
            oracle.check(algorithm, &search, f64::from);
            let halves = |&node: &u32| steps(node).map(|(next, cost)| (next, f64::from(cost) / 2.0));
            let search = floats.labels(0, halves, |&node| estimate(node) / 2.0, |&node| node == 19, query);
            oracle.check(algorithm, &search, |cost| cost * 2.0);
            #[cfg(feature = "petgraph")]
            {
                let edges = edges.iter().map(|(ends, &cost)| (ends.0, ends.1, cost));
                let graph = petgraph::graphmap::DiGraphMap::<u32, u32>::from_edges(edges);
                let search = floats.petgraph(&graph, 0, |node| node == 19, |edge| f64::from(*edge.2), estimate, query);
                oracle.check(algorithm, &search, |cost| cost);
            }
        }
    }
}

#[cfg(feature = "petgraph")]
#[test]
fn undirected_graphs_with_removed_nodes_work_both_ways() {
    use petgraph::stable_graph::{NodeIndex, StableUnGraph};

    let mut graph =
        StableUnGraph::<(), i32>::from_edges([(0, 1, 1), (1, 4, 1), (2, 0, 5), (4, 2, 5), (0, 4, 11)]);
    graph.remove_node(1.into());
    let mut searcher = GraphSearcher::new();
    let mut find = |from: u32, to: u32| {
        let search = searcher.petgraph(
            &graph,
            from.into(),
            |node| node == to.into(),
            |edge| *edge.weight(),
            |_| 0,
            Query::default(),
        );
        search.into_path().map(|path| (path.cost, path.nodes))
    };
    assert_eq!(find(4, 0), Some((10, [4, 2, 0].map(NodeIndex::new).to_vec())));
    assert_eq!(find(0, 4), Some((10, [0, 2, 4].map(NodeIndex::new).to_vec())));
    assert_eq!((find(1, 0), find(99, 0), find(0, 3)), (None, None, None));
}

fn count_to_three<C: Distance>(step: C, estimate: C, limits: Limits) -> Outcome<u64, C> {
    let query = Query::default().limits(limits);
    GraphSearcher::new().labels(0, |n| [(n + 1, step)], |_| estimate, |&n| n == 3, query).outcome
}

#[test]
fn bad_numbers_are_told_from_no_path() {
    let none = Limits::default();
    assert_eq!(count_to_three(-1, 0, none), Outcome::BadCost);
    assert_eq!(count_to_three(100u8, 0, none), Outcome::BadCost);
    assert_eq!(count_to_three(f32::NAN, 0.0, none), Outcome::BadCost);
    assert_eq!(count_to_three(1.0, f64::NAN, none), Outcome::BadCost);
    assert_eq!(count_to_three(f64::INFINITY, 0.0, none), Outcome::Unreachable);
    assert!(
        matches!(count_to_three(u64::MAX / 3, u64::MAX, none), Outcome::Found(path) if path.cost == u64::MAX)
    );
}

#[test]
fn limits_end_a_search_of_an_endless_space() {
    assert_eq!(count_to_three(1.5, 0.0, Limits::default().cost(4)), Outcome::Unreachable);
    let interrupt = || true;
    for limits in [Limits::default().expansions(4096), Limits::default().interrupt(&interrupt)] {
        let search = GraphSearcher::new().labels(
            0,
            |n| [(n + 1, 1)],
            |_| 0,
            |_| false,
            Query::default().limits(limits),
        );
        assert_eq!((search.outcome, search.expanded), (Outcome::Stopped, 4096));
    }
}
