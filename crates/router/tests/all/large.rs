//! Buses, long wires and large signals: planned ahead, and finished in stretches.

use blockroute::{
    Block, Cancel, Cause, Effort, Error, Kind, Net, Obstacle, Options, Problem, Reason, Routing, Side, Stage,
    Terminal, route, verify,
};
use proptest::prelude::*;

use crate::boards::{Case, config, keep_if_valid, magnified, problems};
use crate::moves::{mirrored, transposed};
use crate::oracle::Oracle;

fn legal(problem: &Problem, options: &Options) -> Routing {
    let routing = route(problem, options).unwrap();
    assert_eq!((verify(problem, &routing).unwrap().violations, routing.stats.dropped), (vec![], 0));
    routing
}

fn cost(problem: &Problem, routing: &Routing) -> u64 {
    routing.summary.unwrap().cost(&problem.rules)
}

#[test]
fn every_kind_is_finished_as_cheaply_as_it_was_planted_on_any_threads() {
    for &(name, kind, nets) in Kind::ALL.iter().filter(|it| it.1 != Kind::Crowded) {
        let nets = match kind {
            Kind::Switchbox => 330,
            Kind::Clearance2 | Kind::Long | Kind::Membus | Kind::Shuffled => nets / 4,
            _ => nets / 10,
        };
        let (problem, planted) = kind.generate(nets, 1).unwrap();
        let [one, many] = [1, 3].map(|threads| legal(&problem, &Options::default().with_threads(threads)));
        assert!(one.is_complete() && one == many, "{name}");
        if let Some(planted) = planted {
            assert_eq!(verify(&problem, &planted).unwrap().violations, [], "{name}");
            let percent = if problem.regions.is_empty() { 103 } else { 110 };
            assert!(cost(&problem, &one) * 100 <= cost(&problem, &planted) * percent, "{name}");
        }
    }
}

#[test]
fn a_kind_is_valid_at_any_size_or_refused() {
    for &(name, kind, _) in Kind::ALL {
        for nets in [1, 2, 3, 7, 30] {
            let (problem, planted) = kind.generate(nets, nets.into()).unwrap();
            problem.validate().unwrap();
            assert!(planted.is_none_or(|it| verify(&problem, &it).unwrap().is_legal()), "{name} {nets}");
        }
    }
    assert!(matches!(Kind::Long.generate(1_000_000, 0), Err(Error::Limit { .. })));
}

#[test]
fn a_bus_is_finished_turned_any_way_with_spread_ports_and_a_clearance() {
    for (kind, scale, clearance) in
        [(Kind::Bus, 1, 0), (Kind::Bus, 2, 1), (Kind::Wrap, 3, 0), (Kind::Wrap, 3, 1)]
    {
        let mut problem = magnified(kind.generate(24, 0).unwrap().0, scale);
        problem.rules.clearance = clearance;
        for _ in 0..4 {
            let routing = legal(&problem, &Options::default().with_effort(Effort::Draft));
            assert!(routing.is_complete() && routing.stats.evictions == 0, "{kind:?} {scale} {clearance}");
            problem = mirrored(transposed(problem));
        }
    }
}

#[test]
fn long_wires_share_out_the_gaps_in_a_wall() {
    let mut problem = Problem::new(900, 400);
    problem.board.layers = 2;
    problem.obstacles = [(0, 96), (112, 80), (208, 80), (304, 96)]
        .map(|(y, height)| Obstacle::new(430, y, 40, height))
        .into();
    problem.nets.extend(
        (0..36)
            .map(|at| Net::new(at.to_string(), [10 + at, 850 + at].map(|x| Terminal::pin(x, 165 + 2 * at)))),
    );
    let routing = legal(&problem, &Options::default().with_effort(Effort::Draft));
    assert!(
        routing.is_complete() && routing.stats.expansions < 4 * routing.summary.unwrap().length,
        "{:?}",
        routing.stats
    );
}

#[test]
fn a_wire_across_the_largest_board_is_one_line() {
    let mut problem = Problem::new(65_000, 16_000);
    problem.nets.push(Net::new("a", [Terminal::pin(0, 5), Terminal::pin(64_999, 5)]));
    let routing = legal(&problem, &Options::default());
    assert_eq!(routing.paths("a").unwrap(), [[[0, 5, 0], [64_999, 5, 0]]]);
    assert!(routing.stats.expansions < 65_000);
}

#[test]
fn a_wall_across_a_large_board_is_found_without_a_flood_of_its_cells() {
    let mut problem = Problem::new(3000, 3000);
    problem.obstacles.push(Obstacle::new(0, 1500, 3000, 1));
    problem.nets.push(Net::new("a", [Terminal::pin(10, 10), Terminal::pin(100, 2900)]));
    let routing = legal(&problem, &Options::default());
    let failure = &routing.unrouted[0];
    assert_eq!(
        (failure.reason, failure.proof.as_ref().map(|it| it.cause)),
        (Reason::Unreachable, Some(Cause::WalledIn))
    );
    assert!(routing.stats.expansions < 100_000);
}

#[test]
fn a_large_signal_is_shorter_than_its_least_spanning_tree() {
    let problem = Kind::Clock.generate(1500, 2).unwrap().0;
    let pins = problem.nets[0]
        .terminals
        .iter()
        .filter_map(|it| if let Terminal::Pin(pin) = it { Some((pin.x, pin.y)) } else { None });
    let (mut left, mut length): (Vec<_>, _) = (pins.map(|pin| (u32::MAX, pin)).collect(), 0);
    left[0].0 = 0;
    while let Some(nearest) = (0..left.len()).min_by_key(|&at| left[at].0) {
        let (distance, (x, y)) = left.swap_remove(nearest);
        length += u64::from(distance);
        left.iter_mut().for_each(|(least, pin)| *least = (pin.0.abs_diff(x) + pin.1.abs_diff(y)).min(*least));
    }
    let routing = legal(&problem, &Options::default());
    assert!(routing.is_complete() && routing.summary.unwrap().length * 100 < length * 92);
}

#[test]
fn a_cancel_stops_a_large_signal_that_is_routed_whole() {
    let (problem, cancel) = (Kind::ClockPairs.generate(3000, 0).unwrap().0, Cancel::new());
    let options = Options::sequential().with_cancel(&cancel).with_progress({
        let calls = std::sync::atomic::AtomicU32::new(0);
        move |now| {
            if now.stage == Stage::Draft && calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 0 {
                cancel.cancel();
            }
        }
    });
    assert!(legal(&problem, &options).stats.stopped);
}

/// Short nets among which the long ones must find their way, and a signal on many blocks and pins.
fn littered(mut problem: Problem, seed: u64, terminals: usize) -> Problem {
    let (mut rng, size) = (fastrand::Rng::with_seed(seed), problem.board);
    let mut places = Vec::from_iter(
        (0..size.width as i32 / 12 - 1)
            .flat_map(|x| (0..size.height as i32 / 12 - 1).map(move |y| (12 * x + 5, 12 * y + 5))),
    );
    let solids = Vec::from_iter(
        (problem.blocks.iter().map(|it| (it.x, it.y, it.width, it.height)))
            .chain(problem.obstacles.iter().map(|it| (it.x, it.y, it.width, it.height))),
    );
    places.retain(|&(x, y)| {
        !solids.iter().any(|it| {
            (it.0 - 8..it.0 + it.2 as i32 + 8).contains(&x) && (it.1 - 8..it.1 + it.3 as i32 + 8).contains(&y)
        })
    });
    rng.shuffle(&mut places);
    let (large, short) = places.split_at(terminals.min(places.len()));
    keep_if_valid(&mut problem, |problem| {
        let ends = large.iter().enumerate().map(|(at, &(x, y))| {
            let id = format!("{x},{y}");
            problem
                .blocks
                .extend((at % 3 > 0).then(|| Block::new(&id, x, y, 2, 2).with_port("p", Side::East, 1)));
            [Terminal::pin(x, y), Terminal::block(&id), Terminal::port(&id, "p")][at % 3].clone()
        });
        let ends = Vec::from_iter(ends);
        problem.nets.extend((ends.len() > 1).then(|| Net::new("large", ends)));
        let pair = |&(x, y): &(i32, i32)| {
            Net::new(format!("{x},{y}"), [Terminal::pin(x, y).on_layer(0), Terminal::pin(x + 6, y + 4)])
        };
        problem.nets.extend(short.iter().take(100).map(pair));
    });
    problem
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn stretches_are_spliced_into_legal_wires(Case(problem) in problems(6, 4), seed: u64, is_large: bool) {

        let problem = littered(magnified(problem, 30), seed, if is_large { 300 } else { 0 });
        let mut options = Options::default().with_effort(Effort::Draft);
        (options.polish, options.rip_up) = (Some(true), Some(3));
        let routing = legal(&problem, &options);
        prop_assert!(routing.routes.len() * 10 >= problem.nets.len().saturating_sub(6) * 9);
    }

    #[test]
    fn polish_finds_the_cheapest_path_across_words_of_bits(Case(problem) in problems(1, 2), walls in prop::collection::vec((0..150, 0..24, 1..9u32), 40)) {
        let (layers, rules) = (problem.board.layers, problem.rules);
        let mut problem = Problem::new(150, 24);
        (problem.board.layers, problem.rules.bend_cost, problem.rules.via_cost) = (layers, rules.bend_cost, rules.via_cost);
        problem.nets.push(Net::new("a", [Terminal::pin(146, 3).on_layer(0), Terminal::pin(2, 20).on_layer(layers - 1)]));
        if walls[0].0 % 2 == 0 {
            problem.nets[0].terminals.reverse();
        }
        for (x, y, height) in walls {
            let mut wall = Obstacle::new(x, y, 2, height);
            wall.layer = Some(height % layers);
            keep_if_valid(&mut problem, |problem| problem.obstacles.push(wall));
        }
        let routing = legal(&problem, &Options::default());
        if let Some(walk) = Oracle::new(&problem, &problem.nets[0], []).walk(1).filter(|walk| walk.is_path) {
            prop_assert_eq!(cost(&problem, &routing), walk.cost);
        }
    }
}
