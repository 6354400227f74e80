use blockroute_search::*;

use crate::oracle::queries;

/// Repeats a search more often than the searcher has generations.
#[track_caller]
fn allocates_only_its_path<N, C>(mut search: impl FnMut() -> Search<N, C>) {
    search();
    let counts = allocation_counter::measure(|| (0..4200).for_each(|_| assert!(search().path().is_some())));
    assert_eq!(counts.count_total, 4200);
}

#[test]
fn warm_searchers_allocate_only_the_path() {
    let mut searcher = Searcher::new();
    for (moves, weights) in [(Moves::Four, 1), (Moves::Eight, 1), (Moves::Four, 3), (Moves::Eight, 3)] {
        let weight = |(x, y)| if x == 4 && y < 5 { 0 } else { 1 + (x * y % weights) as u8 };
        let grid = Grid::from_fn(10, 6, moves, weight).unwrap();
        allocates_only_its_path(|| grid.find(&mut searcher, (0, 0), (9, 0)));
        for (_, query) in queries() {
            allocates_only_its_path(|| grid.search(&mut searcher, (0, 0), (9, 0), query));
        }
    }
    let (hexes, mut searcher) = (HexGrid::new(6, 6, Offset::OddRowsRight).unwrap(), Searcher::new());
    allocates_only_its_path(|| hexes.find(&mut searcher, Hex::new(0, 0), Hex::new(2, 4)));
    let mut searcher = GraphSearcher::new();
    for (_, query) in queries() {
        let steps = |&n: &u32| [((n + 1) % 20, 1.0), (n * 2 % 20, 1.5)];
        allocates_only_its_path(|| searcher.labels(1, steps, |_| 0.0, |&n| n == 19, query));
    }
}
