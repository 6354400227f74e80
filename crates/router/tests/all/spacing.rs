//! The clearance: with crossings, under negotiation, and across the seams between windows.

use blockroute::{
    Cell, Crossings, Effort, Net, Options, Problem, Recipe, Route, Routing, Style, Terminal, generate, route,
    verify,
};
use proptest::prelude::*;

use crate::boards::{config, magnified};
use crate::oracle::cells_of;

fn spaced(side: u32, clearance: u32, ends: &[[Cell; 2]]) -> Problem {
    let mut problem = Problem::new(side, side);
    (problem.rules.crossings, problem.rules.clearance) = (Crossings::Perpendicular, clearance);
    let net =
        |(id, ends): (usize, &[Cell; 2])| Net::new(id.to_string(), ends.map(|[x, y, _]| Terminal::pin(x, y)));
    problem.nets = ends.iter().enumerate().map(net).collect();
    problem
}

/// The manual's rule, cell by cell.
fn keeps_apart(paths: [&[Cell]; 2], clearance: u32) -> bool {
    let [first, second] = paths.map(|corners| {
        let cells = cells_of(corners);
        let straight = |at: usize| {
            (0..2).find(|&axis| {
                at > 0 && at + 1 < cells.len() && cells[at - 1][axis].abs_diff(cells[at + 1][axis]) == 2
            })
        };
        Vec::from_iter((0..cells.len()).map(|at| (cells[at], straight(at))))
    });
    first.iter().all(|(a, ours)| {
        second.iter().all(|(b, theirs)| {
            (0..2).any(|axis| a[axis].abs_diff(b[axis]) > clearance)
                || ours.zip(*theirs).is_some_and(|(a, b)| a != b)
        })
    })
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn verify_exempts_wires_only_where_they_cross(places in prop::array::uniform8(0..12), clearance in 1..3u32) {
        let [a, b, c, d, e, f, g, h] = places;
        // The first has a corner that does not turn.
        let mut paths = [vec![[a, b, 0], [(a + c) / 2, b, 0], [c, b, 0], [c, d, 0]], vec![[e, f, 0], [e, h, 0], [g, h, 0]]];
        paths.iter_mut().for_each(Vec::dedup);
        let problem = spaced(12, clearance, &[[[a, b, 0], [c, d, 0]], [[e, f, 0], [g, h, 0]]]);
        let mut routing = Routing::default();
        routing.routes.extend((0..2).map(|id| Route::new(id.to_string(), vec![paths[id].clone()])));
        if problem.validate().is_ok() && problem.signals() == [0, 1] {
            prop_assert_eq!(verify(&problem, &routing).unwrap().is_legal(), keeps_apart([&paths[0], &paths[1]], clearance));
        }
    }
}

#[test]
fn a_mesh_of_wires_crosses_with_a_clearance() {
    let ends = (1..6).flat_map(|k| [[[0, 3 * k, 0], [18, 3 * k, 0]], [[3 * k, 0, 0], [3 * k, 18, 0]]]);
    let summary = route(&spaced(19, 2, &Vec::from_iter(ends)), &Options::default()).unwrap().summary.unwrap();
    assert_eq!((summary.routed, summary.length, summary.crossings), (10, 180, 25));
}

#[test]
fn a_full_board_with_a_clearance_is_finished() {
    let mut recipe = Recipe::new(14, 14);
    (recipe.layers, recipe.style, recipe.reach) = (3, Style::Puzzle, 8);
    let mut problem = magnified(generate(&recipe).unwrap().0, 2);
    problem.rules.clearance = 1;
    assert!(route(&problem, &Options::default()).unwrap().is_complete());
}

#[test]
fn windows_keep_the_clearance_across_their_seams() {
    for (layers, clearance, crossings) in
        [(1, 1, Crossings::None), (2, 5, Crossings::None), (1, 2, Crossings::Perpendicular)]
    {
        let mut recipe = Recipe::new(380 / (clearance + 1), 380 / (clearance + 1));
        recipe.layers = layers;
        let mut problem = magnified(generate(&recipe).unwrap().0, clearance + 1);
        (problem.rules.clearance, problem.rules.crossings) = (clearance, crossings);
        let [one, many] = [1, 4].map(|threads| {
            route(&problem, &Options::default().with_effort(Effort::Draft).with_threads(threads)).unwrap()
        });
        assert_eq!(verify(&problem, &one).unwrap().violations, []);
        assert!(one == many && one.stats.dropped == 0 && one.routes.len() > problem.nets.len() * 3 / 4);
        assert!(one.stats.serial_expansions < one.stats.expansions, "there was only one window");
    }
}
