//! One search, against `pathfinding` and petgraph. Ends with a table of speed-ups.
//!
//! `SEARCH_MAPS` may name a folder of Moving AI maps to use instead of generated ones.

mod maps;

use std::cell::LazyCell;
use std::f64::consts::SQRT_2;
use std::hint::black_box;
use std::time::{Duration, Instant};

use blockroute_search::{Cell, GraphSearcher, Grid, Moves, Query, Searcher};
use criterion::{Criterion, SamplingMode};
use petgraph::graph::{NodeIndex, UnGraph};

use maps::Map;

/// Integer costs are `pathfinding`'s quickest; this many make one step.
const UNIT: u64 = 1 << 20;
const STRAIGHT: [(i32, i32); 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];
const ALL: [(i32, i32); 8] = [(0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)];

fn shifted((x, y): Cell, (dx, dy): (i32, i32)) -> Cell {
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}

fn manhattan(from: Cell, to: Cell) -> u32 {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

/// `pathfinding`'s A*, with successors that allocate nothing.
fn pathfinding_cost(grid: &Grid, from: Cell, to: Cell) -> Option<f64> {
    use pathfinding::directed::astar::astar;

    if grid.moves() == Moves::Four {
        let successors = |&cell: &Cell| {
            let steps = STRAIGHT.into_iter().map(move |step| shifted(cell, step));
            steps.map(|next| (next, u32::from(grid.weight(next)))).filter(|step| step.1 != 0)
        };
        return Some(
            black_box(astar(&from, successors, |&cell| manhattan(cell, to), |&cell| cell == to)?).1.into(),
        );
    }
    let diagonal = (UNIT as f64 * SQRT_2) as u64;
    let successors = |&cell: &Cell| {
        let is_open = move |step| grid.weight(shifted(cell, step)) != 0;
        let is_straight = |(dx, dy)| dx * dy == 0;
        ALL.into_iter()
            .filter(move |&step| {
                is_open(step) && (is_straight(step) || (is_open((step.0, 0)) && is_open((0, step.1))))
            })
            .map(move |step| {
                let (next, length) = (shifted(cell, step), if is_straight(step) { UNIT } else { diagonal });
                (next, length * u64::from(grid.weight(next)))
            })
    };
    let octile = |cell: &Cell| {
        let (across, down) = (u64::from(cell.0.abs_diff(to.0)), u64::from(cell.1.abs_diff(to.1)));
        across.max(down) * UNIT + across.min(down) * (diagonal - UNIT)
    };
    Some(black_box(astar(&from, successors, octile, |&cell| cell == to)?).1 as f64 / UNIT as f64)
}

/// A node for every cell, row by row, and edges with float costs between open ones.
fn graph_of(grid: &Grid) -> UnGraph<Cell, f64> {
    let mut graph = UnGraph::default();
    for cell in (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| (x, y))) {
        let node = graph.add_node(cell);
        for before in [shifted(cell, (0, -1)), shifted(cell, (-1, 0))] {
            if grid.weight(cell) != 0 && grid.weight(before) != 0 {
                graph.add_edge(
                    node_at(grid, before),
                    node,
                    f64::from(grid.weight(cell) + grid.weight(before)) / 2.0,
                );
            }
        }
    }
    graph
}

fn node_at(grid: &Grid, (x, y): Cell) -> NodeIndex {
    (y * grid.width() + x).into()
}

/// The best time a query, in seconds, and the sum of the costs found.
#[derive(Clone, Copy)]
struct Timing {
    seconds: f64,
    costs: f64,
}

/// Times one contender on all of a map's queries, unless criterion's filter leaves it out.
fn time(
    criterion: &mut Criterion,
    [case, contender]: [&str; 2],
    map: &Map,
    mut find: impl FnMut(Cell, Cell) -> Option<f64>,
) -> Option<Timing> {
    let mut best: Option<Timing> = None;
    let mut group = criterion.benchmark_group(case);
    group.sampling_mode(SamplingMode::Flat).bench_function(format!("{}/{contender}", map.name), |bencher| {
        bencher.iter(|| {
            let start = Instant::now();
            let costs = map.queries.iter().filter_map(|&(from, to)| find(from, to)).sum();
            let seconds = start.elapsed().as_secs_f64() / map.queries.len() as f64;
            best = Some(Timing { seconds: best.map_or(seconds, |best| best.seconds.min(seconds)), costs });
        });
    });
    best
}

fn race_on_grid(criterion: &mut Criterion, case: &str, map: &Map) -> Option<(Timing, Timing)> {
    let mut searcher = Searcher::new();
    let ours = time(criterion, [case, "blockroute"], map, |from, to| {
        Some(black_box(map.grid.find(&mut searcher, from, to)).path()?.cost)
    });
    ours.zip(time(criterion, [case, "pathfinding"], map, |from, to| pathfinding_cost(&map.grid, from, to)))
}

fn race_on_graph(criterion: &mut Criterion, case: &str, map: &Map) -> Option<(Timing, Timing)> {
    let (graph, mut searcher) = (LazyCell::new(|| graph_of(&map.grid)), GraphSearcher::new());
    let [ours, theirs] = [("blockroute", true), ("petgraph", false)].map(|(contender, is_ours)| {
        time(criterion, [case, contender], map, |from, to| {
            let (graph, start, goal) = (&*graph, node_at(&map.grid, from), node_at(&map.grid, to));
            let (is_goal, estimate) = (|node| node == goal, |node| f64::from(manhattan(graph[node], to)));
            if is_ours {
                let search = searcher.petgraph(
                    graph,
                    start,
                    is_goal,
                    |edge| *edge.weight(),
                    estimate,
                    Query::default(),
                );
                Some(black_box(search).path()?.cost)
            } else {
                Some(
                    black_box(petgraph::algo::astar(graph, start, is_goal, |edge| *edge.weight(), estimate)?)
                        .0,
                )
            }
        })
    });
    ours.zip(theirs)
}

type Race = fn(&mut Criterion, &str, &Map) -> Option<(Timing, Timing)>;
type Case = (&'static str, fn(Map) -> Map, Race);

const CASES: [Case; 6] = [
    ("four-moves", |map| map, race_on_grid),
    ("eight-moves", Map::with_diagonals, race_on_grid),
    ("weights", Map::with_weights, race_on_grid),
    ("eight-weights", |map| map.with_weights().with_diagonals(), race_on_grid),
    ("short", Map::with_short_queries, race_on_grid),
    ("graph", Map::with_weights, race_on_graph),
];

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(200))
        .configure_from_args();
    let (maps, mut table) = (maps::load(), String::new());
    for (case, prepare, race) in CASES {
        let mut logarithms = Vec::new();
        for map in maps.iter().cloned().map(prepare) {
            let Some((ours, theirs)) = race(&mut criterion, case, &map) else { continue };
            assert!(
                (ours.costs - theirs.costs).abs() <= 1e-6 * ours.costs,
                "{case}: costs differ on {}",
                map.name
            );
            let (speed_up, micros) =
                (theirs.seconds / ours.seconds, [ours, theirs].map(|timing| timing.seconds * 1e6));
            table += &format!(
                "{case:<14} {:<20} {:>10.2} {:>10.2} {speed_up:>9.1}\n",
                map.name, micros[0], micros[1]
            );
            logarithms.push(speed_up.ln());
        }
        if !logarithms.is_empty() {
            let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
            table += &format!("{case:<14} {:<42} {mean:>9.1}\n\n", "geometric mean");
        }
    }
    criterion.final_summary();
    println!(
        "\n{:<14} {:<20} {:>10} {:>10} {:>9}\n{table}",
        "case", "map", "ours, µs", "theirs, µs", "speed-up"
    );
}
