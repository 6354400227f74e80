//! Where wires of equal cost lie, and that the order of the input has no say in it.

use blockroute::{
    Block, Crossings, Editor, Net, Options, Order, Problem, Recipe, Routing, Side, Style, Terminal, generate,
    route,
};
use proptest::prelude::*;

use crate::boards::{Case, config, options, problems};

/// Two tall blocks with the columns 5 to 15 between them, and nets from the left one down to the right one.
fn channel(nets: u32) -> Problem {
    let mut problem = Problem::new(22, 24);
    let (mut left, mut right) = (Block::new("left", 1, 1, 4, 20), Block::new("right", 16, 1, 4, 20));
    for at in 0..nets {
        let id = at.to_string();
        left = left.with_port(&id, Side::East, at);
        right = right.with_port(&id, Side::West, at + 12);
        problem.nets.push(Net::new(&id, [Terminal::port("left", &id), Terminal::port("right", &id)]));
    }
    problem.blocks = vec![left, right];
    problem
}

fn routed(problem: &Problem) -> Routing {
    route(problem, &Options::default()).unwrap()
}

/// The column of each net's longest upright segment.
fn columns(routing: &Routing) -> Vec<i32> {
    let longest = |paths: &[Vec<[i32; 3]>]| {
        paths
            .iter()
            .flat_map(|path| path.windows(2))
            .max_by_key(|ends| ends[0][1].abs_diff(ends[1][1]))
            .unwrap()[0][0]
    };
    routing.routes.iter().map(|route| longest(&route.paths)).collect()
}

#[test]
fn wires_are_centred_and_evenly_spaced() {
    assert_eq!(routed(&channel(1)).routes[0].paths, [[[5, 1, 0], [10, 1, 0], [10, 13, 0], [15, 13, 0]]]);
    assert_eq!(columns(&routed(&channel(2))), [12, 8]);
    assert_eq!(columns(&routed(&channel(3))), [13, 10, 7]);
}

#[test]
fn a_shared_trunk_is_centred() {
    let mut problem = channel(3);
    problem.nets.iter_mut().for_each(|net| net.terminals[0] = Terminal::port("left", "0"));
    problem.blocks[1].ports.iter_mut().for_each(|port| port.offset = port.offset * 3 - 26);
    let routing = routed(&problem);
    assert!(columns(&routing).iter().all(|&column| column == columns(&routing)[0]));
    assert_eq!(routing.summary.unwrap().length, 10 + 16);
}

#[test]
fn a_free_wire_meets_the_middle_of_the_sides_that_face() {
    let mut problem = Problem::new(20, 14);
    problem.blocks = vec![Block::new("a", 1, 1, 3, 8), Block::new("b", 12, 4, 3, 8)];
    problem.nets.push(Net::new("n", ["a", "b"].map(Terminal::block)));
    assert_eq!(routed(&problem).routes[0].paths, [[[4, 6, 0], [11, 6, 0]]]);
}

#[test]
fn an_edited_wire_is_centred_too() {
    let mut editor = Editor::new(channel(1), Options::default()).unwrap();
    editor.move_block("right", 12, 2).unwrap();
    editor.reroute();
    assert_eq!(columns(editor.routing()), [8]);
}

#[test]
fn a_diagram_pays_for_air_round_a_block_if_that_is_within_a_hundredth() {
    for (width, row) in [(60, 4), (300, 3)] {
        let mut problem = Problem::new(width, 20);
        problem.rules.crossings = Crossings::Perpendicular;
        problem.blocks.push(Block::new("between", 20, 5, 10, 10));
        problem.nets.push(Net::new("n", [Terminal::pin(0, 6), Terminal::pin(width as i32 - 1, 6)]));
        assert_eq!(routed(&problem).routes[0].paths[0].iter().map(|cell| cell[1]).min(), Some(row));
    }
}

fn assert_same_when_shuffled(problem: &Problem, options: &Options, seed: u64) {
    let (mut shuffled, mut rng) = (problem.clone(), fastrand::Rng::with_seed(seed));
    rng.shuffle(&mut shuffled.blocks);
    rng.shuffle(&mut shuffled.nets);
    rng.shuffle(&mut shuffled.obstacles);
    rng.shuffle(&mut shuffled.regions);
    shuffled.blocks.iter_mut().for_each(|block| rng.shuffle(&mut block.ports));
    let by_id = |problem| {
        let mut routing = route(problem, options).unwrap();
        routing.routes.sort_by(|a, b| a.net.cmp(&b.net));
        routing.unrouted.sort_by(|a, b| a.net.cmp(&b.net));
        routing.unrouted.iter_mut().for_each(|failure| failure.blockers.sort());
        routing
    };
    assert_eq!(by_id(problem), by_id(&shuffled));
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_order_of_the_input_changes_nothing(Case(problem) in problems(8, 4), mut options in options(), seed: u64) {
        if options.order == Order::Listed {
            options.order = Order::default();
        }
        assert_same_when_shuffled(&problem, &options, seed);
    }
}

#[test]
fn the_order_of_a_large_diagram_changes_nothing() {
    for style in [Style::Ports, Style::Free] {
        let mut recipe = Recipe::new(400, 300);
        recipe.style = style;
        let mut problem = generate(&recipe).unwrap().0;
        (problem.rules.crossings, problem.rules.bend_cost) = (Crossings::Perpendicular, 3);
        assert_same_when_shuffled(&problem, &Options::default(), 1);
    }
}
