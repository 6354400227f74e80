use std::collections::BTreeSet;

use blockroute_search::*;
use fastrand::Rng;
use proptest::prelude::*;

use crate::oracle::{Oracle, config, dijkstra, queries};

fn steps(grid: &Grid, (x, y): Cell) -> Vec<(Cell, f64)> {
    let at = |dx, dy| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
    let offsets = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)));
    offsets
        .filter(|&(dx, dy)| (dx, dy) != (0, 0) && (dx * dy == 0 || grid.moves() == Moves::Eight))
        .filter(|&(dx, dy)| [at(dx, dy), at(dx, 0), at(0, dy)].iter().all(|&cell| grid.weight(cell) > 0))
        .map(|(dx, dy)| (at(dx, dy), f64::from(dx).hypot(dy.into()) * f64::from(grid.weight(at(dx, dy)))))
        .collect()
}

fn grids() -> impl Strategy<Value = (Grid, Rng)> {
    let sizes = prop_oneof![(1..40u32, 1..40u32), (50..200u32, 1..12u32), (1..12u32, 50..200u32)];
    let weights = prop_oneof![4 => Just(1..=1), 1 => Just(3..=3), 1 => Just(1..=8), 1 => Just(2..=255u8), 1 => Just(254..=255)];
    (sizes, weights, prop_oneof![0..4u8, 0..45u8], any::<bool>(), any::<u64>()).prop_map(
        |((width, height), weights, blocked, eight, seed)| {
            let mut rng = Rng::with_seed(seed);
            let weight = |_| if rng.u8(..100) < blocked { 0 } else { rng.u8(weights.clone()) };
            (
                Grid::from_fn(width, height, if eight { Moves::Eight } else { Moves::Four }, weight).unwrap(),
                rng,
            )
        },
    )
}

fn any_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    (rng.u32(..grid.width()), rng.u32(..grid.height()))
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_algorithm_keeps_its_guarantee_across_edits(cases in [grids(), grids()]) {
        let mut searcher = Searcher::new();
        for (mut grid, mut rng) in cases {
            for _ in 0..3 {
                let (from, to) = (any_cell(&grid, &mut rng), any_cell(&grid, &mut rng));
                let weight = grid.weight(from).max(grid.weight(to)).max(1);
                for (cell, weight) in [(any_cell(&grid, &mut rng), 0), (from, weight), (to, weight)] {
                    grid.set(cell, weight).unwrap();
                }
                let oracle = Oracle::new(from, to, |cell| steps(&grid, cell));
                oracle.check(Algorithm::AStar, &grid.find(&mut searcher, from, to), |cost| cost);
                for (algorithm, query) in queries() {
                    oracle.check(algorithm, &grid.search(&mut searcher, from, to, query), |cost| cost);
                }
            }
        }
    }

    #[test]
    fn the_fast_paths_are_exact_for_every_target((grid, mut rng) in grids()) {
        let (from, mut searcher) = (any_cell(&grid, &mut rng), Searcher::new());
        let costs = dijkstra(from, |cell| steps(&grid, cell));
        for to in (0..grid.width()).flat_map(|x| (0..grid.height()).map(move |y| (x, y))) {
            let found = grid.find(&mut searcher, from, to).into_path().map_or(-1.0, |path| path.cost);
            let least = costs.get(&to).filter(|_| grid.weight(from) > 0).unwrap_or(&-1.0);
            prop_assert!((found - least).abs() < 1e-6, "{from:?} to {to:?}: {found}, not {least}");
        }
    }
}

#[test]
fn ends_off_the_grid_and_empty_grids_are_unreachable() {
    for (width, height) in [(0, 0), (0, 5), (3, 3)] {
        let mut grid = Grid::new(width, height, Moves::Eight).unwrap();
        for cell in [(3, 0), (u32::MAX, u32::MAX)] {
            assert_eq!(grid.find(&mut Searcher::new(), (0, 0), cell).outcome, Outcome::Unreachable);
            let search = grid.search(&mut Searcher::new(), cell, (0, 0), Query::default());
            assert_eq!(search.outcome, Outcome::Unreachable);
            assert_eq!(grid.set(cell, 1), Err(GridError::OffGrid(cell.0.into(), cell.1.into())));
        }
    }
}

#[test]
fn sizes_are_served_up_to_the_limit_and_refused_past_it() {
    for (width, height) in [(MAX_SIDE + 1, 1), (20_000, 20_000), (u32::MAX, u32::MAX)] {
        assert!(matches!(Grid::new(width, height, Moves::Four), Err(GridError::TooLarge { .. })));
    }
    for (moves, first_weight) in [(Moves::Four, 1), (Moves::Eight, 1), (Moves::Four, 2), (Moves::Eight, 2)] {
        for end in [(MAX_SIDE - 1, 0), (0, MAX_SIDE - 1)] {
            let mut grid = Grid::new(end.0 + 1, end.1 + 1, moves).unwrap();
            grid.set(end, first_weight).unwrap();
            let path = grid.find(&mut Searcher::new(), end, (0, 0)).into_path().unwrap();
            assert_eq!((path.cost, path.nodes.len()), (f64::from(MAX_SIDE - 1), MAX_SIDE as usize));
        }
    }
}

#[test]
fn a_cost_limit_is_in_steps_with_either_moves() {
    for moves in [Moves::Four, Moves::Eight] {
        let grid = Grid::new(9, 9, moves).unwrap();
        let within = |cost| {
            let query = Query::default().limits(Limits::default().cost(cost));
            grid.search(&mut Searcher::new(), (0, 0), (8, 0), query).path().is_some()
        };
        assert_eq!((within(7), within(8)), (false, true));
    }
}

#[test]
fn a_plain_on_a_weighted_grid_is_crossed_and_not_flooded() {
    let mut grid = Grid::new(200, 200, Moves::Four).unwrap();
    grid.set((199, 0), 5).unwrap();
    let search = grid.find(&mut Searcher::new(), (0, 0), (199, 199));
    assert_eq!(search.path().unwrap().cost, 398.0);
    assert!(search.expanded < 2000, "{}", search.expanded);
}

#[test]
fn a_seed_fixes_the_depth_first_path() {
    let grid = Grid::new(12, 12, Moves::Four).unwrap();
    let path = |seed| {
        let query = Query::new(Algorithm::DepthFirst).shuffle(seed);
        grid.search(&mut Searcher::new(), (0, 0), (11, 11), query).into_path().unwrap()
    };
    assert_eq!(path(1), path(1));
    assert_ne!(path(1), path(2));
}

#[test]
fn the_observer_sees_what_the_figures_count() {
    let grid = Grid::from_fn(20, 20, Moves::Four, |(x, y)| u8::from(x != 9 || y == 18)).unwrap();
    for (algorithm, query) in queries() {
        let (mut frontier, mut expanded, mut peak) = (BTreeSet::new(), 0, 0);
        let observer = |event, &cell: &Cell| {
            if event == Event::Expanded {
                assert!(frontier.remove(&cell));
                expanded += 1;
            } else {
                frontier.insert(cell);
                peak = peak.max(frontier.len() as u64);
            }
        };
        let search = grid.search(&mut Searcher::new(), (2, 2), (17, 2), query.observer(observer));
        assert_eq!(search.expanded, expanded);
        assert!(search.peak_frontier >= peak);
        assert!(algorithm != Algorithm::BreadthFirst || search.peak_frontier == peak);
    }
}
