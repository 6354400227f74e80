//! Proofs are true, are found where they should be, and the best effort leaves no net out needlessly.

#![cfg_attr(not(feature = "exact"), allow(unused_imports, reason = "the solver's tests are left out"))]

use std::cmp::Reverse;
use std::collections::HashSet;

use blockroute::{
    Block, Cause, Crossings, Effort, Net, Obstacle, Options, Pin, Port, Problem, Proof, Reason, Recipe,
    Routing, Side, Style, Terminal, generate, route,
};
use fastrand::Rng;

use crate::boards::{Case, keep_if_valid};
use crate::exhaustive::Exhaustive;

/// The number of random boards, unless `PROPTEST_CASES` asks for more.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// With `controls` it also has lead-outs, waypoints, fences and nets that keep to one layer.
fn tiny(seed: u64, controls: bool) -> Problem {
    let rng = &mut Rng::with_seed(seed);
    let sizes =
        [(3, 3, 1), (4, 3, 1), (4, 4, 1), (5, 3, 1), (5, 4, 1), (6, 2, 1), (3, 2, 2), (4, 2, 2), (2, 2, 3)];
    let (width, height, layers) = rng.choice(sizes).unwrap();
    let mut problem = Problem::new(width, height);
    problem.board.layers = layers;
    match rng.u8(..6) {
        0 | 1 => problem.rules.crossings = Crossings::Perpendicular,
        2 => problem.rules.clearance = 1 + rng.u32(..4) / 3,
        _ => {}
    }
    problem.rules.margin = rng.u32(..8) / 7;
    problem.rules.lead_out = if controls { rng.u32(..5).saturating_sub(2) } else { 0 };
    let place = |rng: &mut Rng| (rng.u32(..width) as i32, rng.u32(..height) as i32);
    let layer = |rng: &mut Rng| Some(rng.u32(..2 * layers)).filter(|&z| z < layers);
    for index in 0..rng.u32(..4) {
        let ((x, y), size) = (place(rng), [rng.u32(1..3), rng.u32(1..3)]);
        let mut block = Block::new(format!("b{index}"), x, y, size[0], size[1]);
        for id in ["p", "q"] {
            let side = rng.usize(..4);
            let mut port = Port::new(id, Side::ALL[side], rng.u32(..size[side % 2]));
            port.layer = layer(rng);
            block.ports.push(port);
        }
        keep_if_valid(&mut problem, |problem| problem.blocks.push(block));
    }
    for _ in 0..rng.u32(..3) + (width * height) / 20 {
        let (x, y) = place(rng);
        let mut obstacle = Obstacle::new(x, y, 1, rng.u32(1..3));
        obstacle.layer = layer(rng);
        problem.obstacles.push(obstacle);
    }
    let wanted = rng.usize(2..6);
    for index in 0..12 {
        let terminal = |rng: &mut Rng| {
            let ((x, y), block) = (place(rng), format!("b{}", rng.usize(..problem.blocks.len().max(1))));
            let terminal = match rng.u8(..if problem.blocks.is_empty() { 1 } else { 7 }) {
                0 | 1 => Terminal::pin(x, y),
                2 => return Terminal::port(block, ["p", "q"][rng.usize(..2)]),
                3 => Terminal::side(block, Side::ALL[rng.usize(..4)]),
                _ => Terminal::block(block),
            };
            layer(rng).into_iter().fold(terminal, Terminal::on_layer)
        };
        let mut net = Net::new(format!("n{index}"), (0..2 + rng.usize(..6) / 5).map(|_| terminal(rng)));
        net.priority = if seed.is_multiple_of(3) { rng.i32(0..3) } else { 0 };
        let (x, y) = place(rng);
        match rng.u8(..8) {
            0 if controls => net.layers.push(rng.u32(..layers)),
            1 if controls => net.waypoints.push(Pin::new(x, y)),
            _ => {}
        }
        if problem.nets.len() < wanted {
            keep_if_valid(&mut problem, |problem| problem.nets.push(net));
        }
    }
    if let (true, Some(obstacle), Some(net)) = (controls, problem.obstacles.get_mut(1), problem.nets.first())
    {
        obstacle.open_to.push(net.id.clone());
    }
    problem
}

/// Checks each proof, and returns their causes.
fn check_proofs(problem: &Problem, routing: &Routing, all: &Exhaustive) -> Vec<Cause> {
    let place = |id: &String| problem.nets.iter().position(|net| net.id == *id).unwrap();
    let proofs = routing.unrouted.iter().filter_map(|failure| Some((failure, failure.proof.as_ref()?)));
    let causes = proofs.map(|(failure, proof)| {
        let nets: Vec<usize> = proof.nets.iter().map(place).collect();
        assert_eq!(proof.nets[0], failure.net);
        assert!(!all.fits(&nets), "false: {proof:?} on {:?}", Case(problem.clone()));
        // Any one signal more than the capacity is too many.
        if let (Some(capacity), true) = (proof.capacity, proof.signals == nets.len() as u64) {
            assert!(
                !all.fits(&nets[..=capacity as usize]),
                "too low: {proof:?} on {:?}",
                Case(problem.clone())
            );
        }
        proof.cause
    });
    causes.collect()
}

#[test]
fn every_proof_is_true() {
    let mut causes = HashSet::new();
    for seed in seeds(600) {
        let problem = tiny(seed, seed % 2 == 0);
        let all = Exhaustive::new(&problem);
        // A poor routing leaves out nets that could be routed, which tempts a false proof.
        for options in [Options::sequential(), Options::default()] {
            causes.extend(check_proofs(&problem, &route(&problem, &options).unwrap(), &all));
        }
    }
    let cheap = [Cause::WalledIn, Cause::CrowdedBlock, Cause::NarrowGap, Cause::MustCross];
    assert!(cheap.iter().all(|cause| causes.contains(cause)), "{causes:?}");
}

#[test]
#[cfg(feature = "exact")]
fn the_best_effort_routes_the_most_nets_and_proves_it() {
    let mut causes = HashSet::new();
    for seed in seeds(400) {
        let problem = tiny(seed, false);
        let all = Exhaustive::new(&problem);
        let routing = route(&problem, &Options::default().with_effort(Effort::Best)).unwrap();
        causes.extend(check_proofs(&problem, &routing, &all));
        let merit = |nets: &[usize]| {
            [2, 1, 0].map(|it| nets.iter().filter(|&&net| problem.nets[net].priority == it).count())
        };
        let nets = || 0..problem.nets.len();
        let mut sets: Vec<Vec<usize>> =
            (0..1 << nets().len()).map(|set| nets().filter(|net| set >> net & 1 == 1).collect()).collect();
        sets.sort_by_key(|set| Reverse(merit(set)));
        let routed: Vec<usize> =
            nets().filter(|&net| routing.paths(&problem.nets[net].id).is_some()).collect();
        let best = sets.iter().find(|set| all.fits(set)).unwrap();
        assert_eq!(merit(&routed), merit(best), "{:?}", Case(problem.clone()));
        assert!(
            routing.unrouted.iter().all(|it| it.proof.is_some() || it.reason == Reason::Unreachable),
            "unproved: {:?}",
            Case(problem.clone())
        );
    }
    assert!(causes.contains(&Cause::Conflict));
}

#[test]
#[cfg(feature = "exact")]
fn puzzles_that_use_every_cell_are_finished() {
    for seed in 0..12 {
        let mut recipe = Recipe::new(20, 20);
        (recipe.style, recipe.seed) = (Style::Puzzle, seed);
        let mut options = Options::default().with_effort(Effort::Best);
        options.polish = Some(false);
        assert!(route(&generate(&recipe).unwrap().0, &options).unwrap().is_complete(), "seed {seed}");
    }
}

fn proofs(problem: &Problem) -> Vec<Proof> {
    let routing = route(problem, &Options::default().with_effort(Effort::Draft)).unwrap();
    routing.unrouted.into_iter().filter_map(|failure| failure.proof).collect()
}

fn areas(proof: &Proof) -> Vec<(i32, i32, u32, u32)> {
    proof.areas.iter().map(|it| (it.x, it.y, it.width, it.height)).collect()
}

fn pair(id: impl ToString, (x0, y0): (i32, i32), (x1, y1): (i32, i32)) -> Net {
    Net::new(id.to_string(), [Terminal::pin(x0, y0), Terminal::pin(x1, y1)])
}

#[test]
fn a_walled_in_terminal_is_found_on_a_vast_board() {
    let mut problem = Problem::new(16_384, 16_384);
    let walls = [(100, 100, 10, 1), (100, 109, 10, 1), (100, 100, 1, 10), (109, 100, 1, 10)];
    problem.obstacles = walls.map(|(x, y, width, height)| Obstacle::new(x, y, width, height)).into();
    problem.nets.push(pair("a", (150, 120), (104, 104)));
    let [proof] = &proofs(&problem)[..] else { panic!() };
    assert_eq!(
        (proof.cause, proof.terminal, areas(proof)),
        (Cause::WalledIn, Some(1), vec![(101, 101, 8, 8)])
    );
}

#[test]
fn a_crowded_block_gives_up_as_many_nets_as_it_has_too_many() {
    let mut problem = Problem::new(40, 40);
    problem.blocks = vec![Block::new("small", 0, 10, 1, 2), Block::new("large", 10, 5, 20, 20)];
    let net = |id: u32| Net::new(id.to_string(), [Terminal::block("small"), Terminal::block("large")]);
    problem.nets = (0..7).map(net).collect();
    let proofs = proofs(&problem);
    assert_eq!(proofs.len(), 3);
    for Proof { cause, block, signals, capacity, .. } in proofs {
        assert_eq!(
            (cause, block.as_deref(), signals, capacity),
            (Cause::CrowdedBlock, Some("small"), 7, Some(4))
        );
    }
}

#[test]
fn repair_ends_once_the_missing_nets_are_proved_to_be_the_fewest() {
    let mut problem = Problem::new(200, 200);
    problem.blocks = vec![Block::new("small", 50, 50, 2, 2), Block::new("large", 90, 40, 30, 30)];
    let net = |id: u32| Net::new(id.to_string(), [Terminal::block("small"), Terminal::block("large")]);
    problem.nets = (0..10).map(net).collect();
    let mut options = Options::default().with_effort(Effort::Best);
    options.polish = Some(false);
    let routing = route(&problem, &options).unwrap();
    assert_eq!(routing.routes.len(), 8);
    assert!(routing.stats.expansions < 10_000_000, "{:?}", routing.stats);
}

#[test]
fn a_narrow_gap_is_measured_under_each_rule() {
    let (none, perpendicular) = (Crossings::None, Crossings::Perpendicular);
    for (side, layers, crossings, clearance, room) in [
        (40, 1, none, 0, 3),
        (40, 2, none, 0, 6),
        (40, 1, perpendicular, 0, 3),
        (40, 1, none, 1, 2),
        (400, 1, none, 0, 3),
    ] {
        let (mut problem, middle) = (Problem::new(side, side), side as i32 / 2);
        (problem.board.layers, problem.rules.crossings, problem.rules.clearance) =
            (layers, crossings, clearance);
        problem.obstacles = vec![Obstacle::new(middle, 0, 1, 18), Obstacle::new(middle, 21, 1, side)];
        let ends = |y: i32| [(middle - 15, y), (middle + 15, y)];
        // Every other net is written from right to left.
        problem.nets = (0..8)
            .map(|at| pair(at, ends(4 + 4 * at as i32)[at % 2], ends(4 + 4 * at as i32)[1 - at % 2]))
            .collect();
        let proofs = proofs(&problem);
        assert_eq!(proofs.len() as u64, 8 - room, "{:?}", Case(problem));
        for proof in proofs {
            assert_eq!((proof.cause, proof.signals, proof.capacity), (Cause::NarrowGap, 8, Some(room)));
            assert_eq!(areas(&proof), [(middle, 18, 1, 3)]);
        }
    }
}

#[test]
fn nets_that_must_cross_are_named_without_the_others() {
    let mut frame = Problem::new(30, 30);
    frame.nets = vec![pair("across", (0, 15), (29, 15)), pair("down", (15, 0), (15, 29))];

    let mut ports = Problem::new(30, 30);
    let ids = ["n", "e", "s", "w"];
    let block = Block::new("chip", 13, 13, 4, 4);
    ports.blocks.push(ids.into_iter().zip(Side::ALL).fold(block, |it, (id, side)| it.with_port(id, side, 1)));
    let net =
        |at: usize| Net::new(ids[at], [Terminal::port("chip", ids[at]), Terminal::port("chip", ids[at + 2])]);
    ports.nets = vec![net(0), net(1)];

    let mut utilities = Problem::new(60, 60);
    utilities.blocks =
        (0..6).map(|at| Block::new(at.to_string(), 12 + at / 2 * 15, 15 + at % 2 * 25, 4, 4)).collect();
    let net = |at: u32| {
        Net::new(at.to_string(), [at / 3 * 2, at % 3 * 2 + 1].map(|it| Terminal::block(it.to_string())))
    };
    utilities.nets = (0..9).map(net).collect();

    for mut problem in [frame, ports, utilities] {
        let count = problem.nets.len();
        problem.nets.push(pair("bystander", (2, 2), (4, 2)));
        let [proof] = &proofs(&problem)[..] else { panic!("{:?}", Case(problem)) };
        assert_eq!((proof.cause, proof.nets.len()), (Cause::MustCross, count));
    }
}
