//! Pins the routings of generated boards, so that a change of structure is seen to change no wire.
//!
//! `UPDATE_EXPECT=1 cargo test -p blockroute digests` renews them. Say why in the commit.

use std::hash::Hasher;

use blockroute::{Crossings, Effort, Options, Problem, Recipe, Style, generate, reroute, route};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::boards::{config, options, problems};

fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// A routing, and what becomes of it when every third wire is taken away.
fn routings(problem: &Problem, options: &Options) -> Vec<u8> {
    let first = route(problem, options).unwrap();
    let mut part = first.clone();
    let mut turns = (0..3).cycle();
    part.routes.retain(|_| turns.next() != Some(0));
    serde_json::to_vec(&[first, reroute(problem, &part, options).unwrap()]).unwrap()
}

fn planted(side: u32, layers: u32, style: Style, change: fn(&mut Problem)) -> Problem {
    let mut recipe = Recipe::new(side, side);
    (recipe.layers, recipe.style, recipe.winding) = (layers, style, 30);
    recipe.reach = if style == Style::Puzzle { 10 } else { 50 };
    let (mut problem, _) = generate(&recipe).unwrap();
    change(&mut problem);
    problem
}

fn lines() -> String {
    let crossings: fn(&mut Problem) =
        |problem| (problem.rules.crossings, problem.rules.bend_cost) = (Crossings::Perpendicular, 2);
    let priorities: fn(&mut Problem) =
        |problem| problem.nets.iter_mut().zip(0..).for_each(|(net, at)| net.priority = at % 3);
    let boards = [
        ("windows", planted(400, 1, Style::Ports, |_| {}), Effort::Normal),
        ("layers", planted(96, 3, Style::Free, |problem| problem.rules.bend_cost = 1), Effort::Normal),
        ("puzzle", planted(12, 1, Style::Puzzle, |_| {}), Effort::Normal),
        ("puzzle-layers", planted(20, 2, Style::Puzzle, |_| {}), Effort::Normal),
        ("crossings", planted(64, 1, Style::Free, crossings), Effort::Normal),
        ("clearance", planted(96, 2, Style::Free, |problem| problem.rules.clearance = 1), Effort::Draft),
        ("priorities", planted(96, 1, Style::Ports, priorities), Effort::Draft),
        ("best", planted(32, 2, Style::Ports, |_| {}), Effort::Best),
    ];
    let mut lines = String::new();
    for (name, problem, effort) in boards {
        let bytes = routings(&problem, &Options::default().with_effort(effort));
        lines += &format!("{name} {:016x}\n", digest(&bytes));
    }
    let (mut runner, cases) = (TestRunner::new(config(1)), (problems(8, 5), options()));
    for batch in 0..8 {
        let cases = (0..40).map(|_| cases.new_tree(&mut runner).unwrap().current());
        let bytes: Vec<u8> = cases.flat_map(|(case, options)| routings(&case.0, &options)).collect();
        lines += &format!("rules-and-controls-{batch} {:016x}\n", digest(&bytes));
    }
    lines
}

#[test]
#[cfg_attr(not(feature = "exact"), ignore = "the solver changes some wires")]
fn routings_are_as_pinned() {
    expect_test::expect_file!["../digests.txt"].assert_eq(&lines());
}
