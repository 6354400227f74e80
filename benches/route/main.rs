//! Nets a second, beside one shortest-first pass of the `pathfinding` crate's A*.
//!
//! `BLOCKROUTE_PROBLEM=board.json cargo bench --bench route` compares the two on that file instead.

mod baseline;

use std::time::Instant;

use blockroute::{Options, Problem, Recipe, Style, generate, route};
use blockroute_formats::json;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

fn main() {
    if let Some(path) = std::env::var_os("BLOCKROUTE_PROBLEM") {
        // Cargo runs a bench from its package, but the path was typed at the workspace's root.
        let bytes =
            std::fs::read(std::path::Path::new("..").join(path)).expect("BLOCKROUTE_PROBLEM names a file");
        return compare_once(&json::read_problem(&bytes).expect("the file is a problem"));
    }
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("route");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let boards =
        [(128, 1, Style::Ports), (256, 1, Style::Ports), (256, 1, Style::Free), (256, 2, Style::Ports)];
    for (side, layers, style) in boards.into_iter().chain([(1024, 1, Style::Ports)]) {
        let mut recipe = Recipe::new(side, side);
        (recipe.layers, recipe.style) = (layers, style);
        let (problem, _) = generate(&recipe).expect("the recipe is within the limits");
        let id = |router| BenchmarkId::new(router, format!("{side}x{side}x{layers} {style:?}"));
        group.throughput(Throughput::Elements(problem.nets.len() as u64));
        group.bench_function(id("blockroute"), |b| b.iter(|| route(&problem, &Options::default())));
        // Ten samples of the baseline on the largest board would take minutes.
        if side <= 256 {
            group.bench_function(id("pathfinding"), |b| b.iter(|| baseline::route_once(&problem)));
        }
    }
    group.finish();
    criterion.final_summary();
}

/// The baseline can take most of a minute, so it runs once, and the router's time is a median.
fn compare_once(problem: &Problem) {
    let timed = |router: &dyn Fn() -> usize| {
        let start = Instant::now();
        let routed = router();
        (start.elapsed(), routed)
    };
    let ours = || route(problem, &Options::default()).expect("the problem is valid").routes.len();
    let mut runs = [(); 5].map(|()| timed(&ours));
    runs.sort();
    let results = [("blockroute", runs[2]), ("pathfinding", timed(&|| baseline::route_once(problem)))];
    for (name, (time, routed)) in results {
        println!("{name:12} {routed} of {} nets in {:.3} s", problem.nets.len(), time.as_secs_f64());
    }
    println!("blockroute is {:.1} times as fast", results[1].1.0.div_duration_f64(results[0].1.0));
}
