use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use blockroute_search::{Algorithm, Outcome, Query, Search};
use proptest::test_runner::{Config, RngSeed};

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The five algorithms, and depth-first again with a shuffle.
pub fn queries() -> impl Iterator<Item = (Algorithm, Query<'static>)> {
    let shuffled = (Algorithm::DepthFirst, Query::new(Algorithm::DepthFirst).shuffle(7));
    Algorithm::ALL.iter().map(|&algorithm| (algorithm, Query::new(algorithm))).chain([shuffled])
}

pub fn dijkstra<N: Ord + Copy>(from: N, steps: impl Fn(N) -> Vec<(N, f64)>) -> BTreeMap<N, f64> {
    let (mut costs, mut open) = (BTreeMap::new(), BTreeSet::from([(0, from)]));
    while let Some((bits, node)) = open.pop_first() {
        let cost = f64::from_bits(bits);
        costs.entry(node).or_insert_with(|| {
            open.extend(steps(node).into_iter().map(|(next, step)| ((cost + step).to_bits(), next)));
            cost
        });
    }
    costs
}

/// The right answers for one pair of ends.
pub struct Oracle<N, F> {
    ends: (N, N),
    steps: F,
    pub least_cost: Option<f64>,
    fewest_steps: Option<f64>,
}

impl<N: Ord + Copy + Debug, F: Fn(N) -> Vec<(N, f64)>> Oracle<N, F> {
    pub fn new(from: N, to: N, steps: F) -> Self {
        let least_cost = dijkstra(from, &steps).get(&to).copied();
        let unit = |node| steps(node).into_iter().map(|(next, _)| (next, 1.0)).collect();
        let fewest_steps = dijkstra(from, unit).get(&to).copied();
        Self { ends: (from, to), steps, least_cost, fewest_steps }
    }

    /// Checks that the path is real and priced rightly, and what the algorithm guarantees.
    #[track_caller]
    pub fn check<C: Copy + Debug>(&self, algorithm: Algorithm, search: &Search<N, C>, number: fn(C) -> f64) {
        let Some(least) = self.least_cost else {
            return assert!(matches!(search.outcome, Outcome::Unreachable), "{algorithm:?}: {search:?}");
        };
        let path = search.path().unwrap_or_else(|| panic!("{algorithm:?} missed a path"));
        assert_eq!((path.nodes[0], path.nodes[path.nodes.len() - 1]), self.ends);
        assert_eq!(path.nodes.iter().collect::<BTreeSet<_>>().len(), path.nodes.len());
        let step = |pair: &[N]| (self.steps)(pair[0]).into_iter().find(|step| step.0 == pair[1]).unwrap().1;
        let walked: f64 = path.nodes.windows(2).map(step).sum();
        assert!((walked - number(path.cost)).abs() < 1e-6, "{algorithm:?}: {walked} priced {:?}", path.cost);
        match algorithm {
            Algorithm::Dijkstra | Algorithm::AStar => assert!(walked < least + 1e-6, "{walked} > {least}"),
            Algorithm::BreadthFirst => assert_eq!(Some(path.nodes.len() as f64 - 1.0), self.fewest_steps),
            _ => {}
        }
    }
}
