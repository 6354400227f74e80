//! Pins the routings of generated boards, so that a change of structure is seen to change no wire.
//!
//! `UPDATE_EXPECT=1 cargo test digests` renews them. Say why in the commit.

use std::hash::Hasher;

use blockroute_pcb::{Board, Effort, Options, Plane, Settings, Shape, route};
use fastrand::Rng;

use crate::boards::{scattered_on, with};

/// Of the wiring, the open connections and the work that they took.
fn digest(board: &Board, settings: &Settings, effort: Effort) -> u64 {
    let routing = route(board, settings, &Options::default().with_effort(effort)).unwrap();
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(format!("{:?} {:?} {}", routing.wiring, routing.open, routing.stats.expansions).as_bytes());
    hasher.finish()
}

fn board(seed: u64, layers: usize, change: fn(&mut Board)) -> Board {
    let mut board = scattered_on(layers, &mut Rng::with_seed(seed));
    change(&mut board);
    board
}

#[test]
fn routings_are_as_pinned() {
    let planes: fn(&mut Board) = |board| {
        let whole = Shape::polygon(board.outline[0].clone());
        board.planes = vec![Plane::new(0, 1, whole), Plane::new(1, 0, Shape::rect((0.0, 0.0), (36.0, 20.0)))];
    };
    let half_wired: fn(&mut Board) = |board| {
        board.wiring = route(board, &Settings::default(), &Options::default()).unwrap().wiring;
        board.wiring.tracks = board.wiring.tracks.iter().step_by(2).cloned().collect();
        board.joins_at_vertices = true;
    };
    let wide: fn(&mut Board) =
        |board| board.classes.iter_mut().for_each(|class| (class.width, class.clearance) = (0.9, 0.35));
    let near_edge: fn(&mut Board) =
        |board| board.outline = vec![Shape::rect((3.0, 3.0), (34.0, 34.0)).points];
    let small_vias: fn(&mut Board) = |board| board.padstacks[0].drill = Some(0.56);
    let (plain, layers) =
        (Settings::default(), with(|s| _ = s.class_layers.insert("power".into(), vec!["L1".into()])));
    let cases = [
        ("two-layers", board(1, 2, |_| {}), &plain, Effort::Normal),
        ("draft", board(2, 4, |_| {}), &plain, Effort::Draft),
        ("best", board(3, 2, |_| {}), &plain, Effort::Best),
        ("one-layer", board(4, 1, |_| {}), &plain, Effort::Draft),
        ("planes", board(5, 2, planes), &plain, Effort::Normal),
        ("inner-plane", board(6, 4, planes), &plain, Effort::Normal),
        ("half-wired", board(7, 2, half_wired), &plain, Effort::Normal),
        ("wide", board(8, 2, wide), &plain, Effort::Normal),
        ("near-edge", board(9, 2, near_edge), &plain, Effort::Normal),
        ("small-vias", board(10, 2, small_vias), &plain, Effort::Normal),
        ("class-layers", board(11, 4, |_| {}), &layers, Effort::Normal),
    ];
    let lines = cases
        .map(|(name, board, settings, effort)| format!("{name} {:016x}\n", digest(&board, settings, effort)));
    expect_test::expect_file!["../digests.txt"].assert_eq(&lines.concat());
}
