//! Boards that are known to have a complete routing are finished, whatever their kind and however they are put.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use blockroute::{
    Block, Cancel, Effort, Kind, Net, Obstacle, Options, Pin, Problem, Region, Routing, Side, Stage,
    Terminal, route, verify,
};

use crate::moves::{doubled, mirrored, shuffled, transposed, with_margin};
use crate::planted::planted;

#[track_caller]
fn finished(problem: &Problem, effort: Effort, name: &str) -> Routing {
    let routing = route(problem, &Options::default().with_effort(effort)).unwrap();
    assert_eq!(verify(problem, &routing).unwrap().violations, [], "{name}");
    assert!(routing.is_complete(), "{name}: {:?}", routing.unrouted[0]);
    routing
}

/// `BLOCKROUTE_SEEDS=400` runs the full-sized survey.
#[test]
fn boards_cut_from_a_legal_wiring_are_finished() {
    let seeds = std::env::var("BLOCKROUTE_SEEDS").ok().map(|count| count.parse().unwrap());
    let mut unfinished = Vec::new();
    for seed in 0..seeds.unwrap_or(24) {
        let (problem, wiring) = planted(seed, 100..=if seeds.is_some() { 1500 } else { 300 });
        assert_eq!(verify(&problem, &wiring).unwrap().violations, [], "seed {seed}");
        let routing = route(&problem, &Options::default()).unwrap();
        assert_eq!(
            (verify(&problem, &routing).unwrap().violations, routing.stats.dropped),
            (vec![], 0),
            "seed {seed}"
        );
        unfinished.extend((!routing.is_complete()).then_some(seed));
    }
    assert!(unfinished.len() as u64 <= seeds.unwrap_or(0) / 100, "{unfinished:?}");
}

/// It has waypoints beside other stops, legs that run side by side, and a net with two ends on one block.
#[test]
fn one_layer_is_drawn_whole_whatever_its_nets_are_like() {
    let routing = finished(&planted(388, 100..=1500).0, Effort::Draft, "seed 388");
    assert_eq!(routing.stats.evictions, 0);
}

#[test]
fn a_finished_board_stays_finished_however_it_is_put() {
    let kinds =
        [(Kind::Nested, 70), (Kind::Door, 30), (Kind::Membus, 16), (Kind::Shuffled, 24), (Kind::Comb, 300)];
    let kinds = kinds.map(|(kind, nets)| (format!("{kind:?}"), kind.generate(nets, 1).unwrap().0));
    let random = (100..104).map(|seed| (format!("seed {seed}"), planted(seed, 100..=160).0));
    for (name, problem) in kinds.into_iter().chain(random) {
        let moves = [mirrored, transposed, |it| with_margin(it, 7), doubled, shuffled];
        for (number, change) in moves.into_iter().enumerate() {
            finished(&change(problem.clone()), Effort::Normal, &format!("{name}, move {number}"));
        }
    }
}

/// Pins spread along the board's edges, each joined to the chip in its middle.
fn fan_out(side: i32, terminal: impl Fn(Side, i32) -> Terminal) -> Problem {
    let (mut problem, corner) = (Problem::new(5 * side as u32, 5 * side as u32), 2 * side);
    let mut chip = Block::new("chip", corner, corner, side as u32, side as u32);
    for (facing, offset) in
        Side::ALL.into_iter().flat_map(|facing| (0..side).map(move |offset| (facing, offset)))
    {
        let (along, edge) = (
            side / 2 + 4 * offset,
            if matches!(facing, Side::North | Side::West) { 3 } else { 5 * side - 4 },
        );
        let pin = if matches!(facing, Side::North | Side::South) {
            Terminal::pin(along, edge)
        } else {
            Terminal::pin(edge, along)
        };
        chip = chip.with_port(format!("{facing:?}{offset}"), facing, offset as u32);
        problem.nets.push(Net::new(format!("{facing:?}{offset}"), [terminal(facing, offset), pin]));
    }
    problem.blocks.push(chip);
    problem
}

#[test]
fn a_chip_with_no_cell_to_spare_fans_out_without_rip_up_whatever_its_terminals_are() {
    let terminals: [fn(Side, i32) -> Terminal; 3] = [
        |side, offset| Terminal::port("chip", format!("{side:?}{offset}")),
        |side, _| Terminal::side("chip", side),
        |_, _| Terminal::block("chip"),
    ];
    for (number, terminal) in terminals.into_iter().enumerate() {
        assert_eq!(finished(&fan_out(50, terminal), Effort::Draft, &number.to_string()).stats.evictions, 0);
    }
}

#[test]
fn wires_share_out_two_doors_that_have_no_row_to_spare() {
    let mut problem = Problem::new(400, 240);
    problem.obstacles =
        [(0, 30), (50, 40), (110, 130)].map(|(y, height)| Obstacle::new(200, y, 2, height)).into();
    problem
        .nets
        .extend((0..40).map(|at| Net::new(at.to_string(), [0, 399].map(|x| Terminal::pin(x, 6 * at)))));
    assert_eq!(finished(&problem, Effort::Draft, "doors").stats.evictions, 0);
}

#[test]
fn a_bus_is_finished_on_a_second_layer_and_under_every_control() {
    let changes: [fn(&mut Problem); 7] = [
        |it| {
            it.obstacles.push(Obstacle::new(0, 60, 100, 20));
            it.obstacles[2].open_to = it.nets.iter().map(|net| net.id.clone()).collect();
        },
        |it| it.board.layers = 2,
        |it| it.rules.lead_out = 1,
        |it| it.regions.push(Region::new(30, 0, 60, 100, 4000)),
        |it| it.nets.iter_mut().zip(0..).for_each(|(net, at)| net.priority = at % 5),
        |it| (it.board.layers = 3, it.nets.iter_mut().for_each(|net| net.layers = vec![1])).1,
        |it| it.nets[20].waypoints.push(Pin::new(80, 110)),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut problem = Kind::Bus.generate(40, 0).unwrap().0;
        change(&mut problem);
        finished(&problem, Effort::Normal, &number.to_string());
    }
}

#[test]
fn nets_with_a_common_free_end_are_routed_as_a_greatest_flow() {
    use pathfinding::directed::edmonds_karp::edmonds_karp_sparse;
    for seed in 0..12 {
        let (mut rng, mut problem) = (fastrand::Rng::with_seed(seed), Problem::new(14, 12));
        problem.blocks.push(Block::new("sink", 13, 0, 1, 12));
        problem.board.layers = 2;
        let mut cells = Vec::from_iter((0..12).flat_map(|x| (0..12).map(move |y| (x, y))));
        rng.shuffle(&mut cells);
        let (pins, walls) = (&cells[..24], &cells[24..44]);
        problem.obstacles.extend(walls.iter().map(|&(x, y)| Obstacle::new(x, y, 1, 1)));
        let net = |&(x, y): &(i32, i32)| {
            Net::new(format!("{x},{y}"), [Terminal::pin(x, y), Terminal::block("sink")])
        };
        problem.nets.extend(pins.iter().map(net));

        // A cell is entered at one vertex and left at another, so that it carries one wire.
        let (source, sink, mut arcs) = ((-1, 0, 0, 0), (-2, 0, 0, 0), Vec::new());
        for (x, y, z) in (0..13).flat_map(|x| (0..12).flat_map(move |y| [(x, y, 0), (x, y, 1)])) {
            if pins.contains(&(x, y)) {
                arcs.push(((x, y, 2, 0), (x, y, z, 1)));
                arcs.extend((z == 0).then_some((source, (x, y, 2, 0))));
            } else if !walls.contains(&(x, y)) {
                arcs.push(((x, y, z, 0), (x, y, z, 1)));
            }
            let around =
                [(x - 1, y, z), (x + 1, y, z), (x, y - 1, z), (x, y + 1, z), (x, y, 1 - z)].into_iter();
            arcs.extend(
                around
                    .filter(|it| it.0 >= 0)
                    .map(|(u, v, w)| ((x, y, z, 1), if u == 13 { sink } else { (u, v, w, 0) })),
            );
        }
        let vertices = Vec::from_iter(std::collections::BTreeSet::from_iter(
            arcs.iter().flat_map(|&(from, to)| [from, to]),
        ));
        let (_, most, _) =
            edmonds_karp_sparse(&vertices, &source, &sink, arcs.iter().map(|&arc| (arc, 1_i32)));
        let routing = route(&problem, &Options::default().with_effort(Effort::Draft)).unwrap();
        assert_eq!((routing.routes.len() as i32, routing.stats.dropped), (most, 0), "seed {seed}");
    }
}

#[test]
fn a_control_on_long_wires_takes_no_search_of_the_board() {
    let changes: [fn(&mut Problem); 4] = [
        |it| it.regions.push(Region::new(300, 300, 600, 600, 5)),
        |it| it.nets.iter_mut().for_each(|net| net.layers = vec![0, 1]),
        |it| {
            it.nets
                .iter_mut()
                .zip(0..)
                .for_each(|(net, at)| net.waypoints.push(Pin::new(1200 + at, 1200 + 2 * at)))
        },
        |it| it.nets.iter_mut().zip(0..).for_each(|(net, at)| net.priority = at),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut problem = Kind::Long.generate(60, 0).unwrap().0;
        problem = crate::boards::magnified(problem, 10);
        (problem.board.width, problem.board.height) = (1400, 1400);
        change(&mut problem);
        let routing = finished(&problem, Effort::Normal, &number.to_string());
        assert!(
            routing.stats.expansions < 10 * routing.summary.unwrap().length,
            "{number}: {:?}",
            routing.stats
        );
    }
}

#[test]
fn a_long_wire_goes_round_a_dear_region() {
    for layers in [1, 2] {
        let mut problem = Problem::new(1500, 900);
        problem.board.layers = layers;
        problem.regions.push(Region::new(400, 300, 700, 300, 10));
        problem.nets.extend(
            (0..4).map(|at| Net::new(at.to_string(), [10, 1490].map(|x| Terminal::pin(x, 400 + 5 * at)))),
        );
        for route in finished(&problem, Effort::Normal, "region").routes {
            let is_clear = |run: &[[i32; 3]]| {
                let span = |axis: usize| (run[0][axis].min(run[1][axis]), run[0][axis].max(run[1][axis]));
                span(0).1 < 400 || span(0).0 >= 1100 || span(1).1 < 300 || span(1).0 >= 600
            };
            assert!(route.paths[0].windows(2).all(is_clear), "{layers} layers: {route:?}");
        }
    }
}

/// Each has a tree whose stretches could turn in front of its own port, or a leg that could shut in the next.
#[test]
fn long_wires_keep_their_lead_outs_and_waypoints_through_rip_up() {
    for seed in [226, 381] {
        finished(&planted(seed, 100..=1500).0, Effort::Normal, &seed.to_string());
    }
}

#[test]
fn a_cancel_during_a_later_approach_keeps_the_best_of_the_earlier_ones() {
    let mut problem = Problem::new(200, 200);
    problem.nets.push(Net::new("across", [Terminal::pin(0, 100), Terminal::pin(199, 100)]));
    problem.nets.push(Net::new("down", [Terminal::pin(100, 0), Terminal::pin(100, 199)]));
    let (cancel, was_repaired) = (Cancel::new(), AtomicBool::new(false));
    let mut options = Options::default().with_cancel(&cancel).with_progress(move |now| {
        if was_repaired.fetch_or(now.stage == Stage::Repair, Relaxed) && now.stage == Stage::Draft {
            cancel.cancel();
        }
    });
    // With more, repair would go on to prove that the nets must cross, and no other approach be tried.
    options.candidates = Some(2);
    let routing = route(&problem, &options).unwrap();
    assert_eq!((routing.routes.len(), routing.stats.stopped), (1, true));
}
