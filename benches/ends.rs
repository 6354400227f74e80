//! The work around routing: reading, verifying, writing and drawing.

use blockroute::{Recipe, generate, verify};
use blockroute_formats::{json, svg};
use criterion::{Criterion, Throughput};

fn ends(criterion: &mut Criterion) {
    let (problem, routing) = generate(&Recipe::new(2048, 2048)).expect("the recipe is within the limits");
    let text = json::write_problem(&problem);

    let mut group = criterion.benchmark_group("ends");
    group.sample_size(10).throughput(Throughput::Elements(problem.nets.len() as u64));
    group.bench_function("read", |b| b.iter_with_large_drop(|| json::read_problem(text.as_bytes())));
    group.bench_function("verify", |b| b.iter(|| verify(&problem, &routing)));
    group.bench_function("write", |b| b.iter(|| json::write_routing(&routing)));
    group.bench_function("draw", |b| b.iter(|| svg::draw(&problem, &routing)));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    ends(&mut criterion);
    criterion.final_summary();
}
