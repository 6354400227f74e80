//! Generated boards.

use std::collections::HashSet;

use blockroute::{Error, Options, Recipe, Style, generate, route, verify};
use proptest::prelude::*;

use crate::boards::config;
use crate::oracle::cells_of;

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn the_planted_routing_is_complete_and_legal(
        size in (2..70u32, 1..70u32, 1..4u32), style in 0..3usize, reach in 8..60u32, winding in 0..=100u32, seed: u64,
    ) {
        let style = [Style::Ports, Style::Free, Style::Puzzle][style];
        let most = if style == Style::Puzzle { 12 } else { u32::MAX };
        let mut recipe = Recipe::new(size.0.min(most), size.1.min(most));
        (recipe.layers, recipe.style, recipe.reach, recipe.winding, recipe.seed) = (size.2, style, reach, winding, seed);
        let (problem, planted) = generate(&recipe).unwrap();
        prop_assert_eq!(verify(&problem, &planted).unwrap().violations, []);
        prop_assert!(planted.is_complete());
        if style == Style::Puzzle {
            let cells: HashSet<_> = planted.routes.iter().flat_map(|route| cells_of(&route.paths[0])).collect();
            prop_assert_eq!(cells.len() as u32, recipe.width * recipe.height * recipe.layers);
        }
        prop_assert_eq!(generate(&recipe).unwrap(), (problem, planted));
    }
}

#[test]
fn the_seed_changes_the_board() {
    let mut recipe = Recipe::new(64, 64);
    let first = generate(&recipe).unwrap().0;
    recipe.seed = 1;
    assert_ne!(generate(&recipe).unwrap().0, first);
}

#[test]
fn a_vast_sparse_board_gets_the_counts_asked_for_and_routes() {
    let mut recipe = Recipe::new(16_384, 16_384);
    (recipe.blocks, recipe.nets) = (Some(2_000), Some(1_000));
    let (problem, _) = generate(&recipe).unwrap();
    assert_eq!((problem.blocks.len(), problem.nets.len()), (2_000, 1_000));
    assert!(route(&problem, &Options::default()).unwrap().is_complete());
}

#[test]
fn what_cannot_fit_is_refused() {
    let mut crowded = Recipe::new(30, 30);
    crowded.nets = Some(5_000);
    for recipe in [crowded, Recipe::new(1_000_000, 1_000_000), Recipe::new(0, 5)] {
        assert!(matches!(generate(&recipe), Err(Error::Limit { .. })), "{recipe:?}");
    }
}
