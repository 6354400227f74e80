//! Random small boards, crowded enough that rules meet and nets compete.

use std::fmt;

use blockroute::{
    Block, Crossings, Direction, Effort, Net, Obstacle, Options, Order, Pin, Port, Problem, Region, Rules,
    Side, Terminal,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A problem that prints as JSON, so that a failing one can be pasted into a file.
#[derive(Clone)]
pub struct Case(pub Problem);

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&self.0).unwrap())
    }
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen the search.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn options() -> impl Strategy<Value = Options> {
    let effort = prop_oneof![4 => Just(Effort::Normal), 2 => Just(Effort::Draft)];
    let order = prop_oneof![Just(Order::Shortest), Just(Order::Listed), Just(Order::Random)];
    let stages = (
        option::weighted(0.2, 0..3u32),
        option::weighted(0.2, 1..3u32),
        option::weighted(0.2, any::<bool>()),
    );
    (effort, 0..4u64, order, stages).prop_map(|(effort, seed, order, stages)| {
        let mut options = Options::default().with_effort(effort).with_seed(seed);
        options.order = order;
        (options.rip_up, options.candidates, options.polish) = stages;
        options
    })
}

/// Numbers that are wrapped into range once the board is known.
type Pick = u32;
type Area = (Pick, Pick, u32, u32, Option<Pick>);
type End = (u8, Pick, Pick, Option<Pick>);

fn pick() -> impl Strategy<Value = Pick> {
    0..840u32
}

fn area() -> impl Strategy<Value = Area> {
    (pick(), pick(), 1..5u32, 1..5u32, option::weighted(0.4, pick()))
}

fn sometimes<T: fmt::Debug + Default>(
    chance: f64,
    value: impl Strategy<Value = T>,
) -> impl Strategy<Value = T> {
    option::weighted(chance, value).prop_map(Option::unwrap_or_default)
}

fn rules() -> impl Strategy<Value = Rules> {
    let direction = prop_oneof![Just(Direction::Any), Just(Direction::Horizontal), Just(Direction::Vertical)];
    let prices = (0..5u32, 0..6u32, 0..12u32);
    let controls = (sometimes(0.25, 1..3u32), sometimes(0.3, 1..4u32), sometimes(0.2, vec(direction, 1..4)));
    (0..7u32, prices, controls).prop_map(|(spacing, prices, controls)| {
        let mut rules = Rules::default();
        match spacing {
            0 | 1 => {}
            2 | 3 => rules.crossings = Crossings::Perpendicular,
            6 => (rules.crossings, rules.clearance) = (Crossings::Perpendicular, 1 + prices.2 % 2),
            wide => rules.clearance = wide - 3,
        }
        (rules.bend_cost, rules.via_cost, rules.crossing_cost) = prices;
        (rules.margin, rules.lead_out, rules.directions) = controls;
        rules
    })
}

/// Valid problems with up to `nets` nets of up to `terminals` terminals, under any rules and controls.
pub fn problems(nets: usize, terminals: usize) -> impl Strategy<Value = Case> {
    let port = (0..4usize, pick(), option::weighted(0.3, pick()));
    let end = || (0..6u8, pick(), pick(), option::weighted(0.3, pick()));
    let ends = prop_oneof![2 => vec(end(), 2), 1 => vec(end(), 2..=terminals)];
    let controls =
        (sometimes(0.2, -1..3), sometimes(0.12, vec(pick(), 1..3)), sometimes(0.12, vec(end(), 1..3)));
    (
        (3..15u32, 3..13u32, prop_oneof![2 => Just(1), 1 => 2..4u32]),
        rules(),
        vec((area(), vec(port, 0..4)), 0..6),
        vec((area(), sometimes(0.3, vec(pick(), 1..3))), 0..4),
        sometimes(0.2, vec((area(), 0..9u32), 1..3)),
        vec((ends, controls), 1..=nets),
    )
        .prop_map(|((width, height, layers), rules, blocks, obstacles, regions, nets)| {
            let mut problem = Problem::new(width, height);
            (problem.board.layers, problem.rules) = (layers, rules);
            problem.rules.directions.truncate(layers as usize);
            let place = |(x, y, w, h, layer): Area| {
                ((x % width) as i32, (y % height) as i32, w, h, layer.map(|z| z % layers))
            };

            for (index, (area, ports)) in blocks.into_iter().enumerate() {
                let (x, y, width, height, _) = place(area);
                let mut block = Block::new(format!("b{index}"), x, y, width, height);
                for (index, (side, offset, layer)) in ports.into_iter().enumerate() {
                    let mut port =
                        Port::new(format!("p{index}"), Side::ALL[side], offset % [width, height][side % 2]);
                    port.layer = layer.map(|z| z % layers);
                    block.ports.push(port);
                }
                keep_if_valid(&mut problem, |problem| problem.blocks.push(block));
            }
            for (index, (ends, (priority, allowed, waypoints))) in nets.into_iter().enumerate() {
                let mut net =
                    Net::new(format!("n{index}"), ends.into_iter().map(|end| terminal(&problem, end)));
                net.priority = priority;
                net.layers = allowed.iter().map(|z| z % layers).collect();
                net.waypoints = waypoints.into_iter().map(|end| pin(&problem, end)).collect();
                keep_if_valid(&mut problem, |problem| problem.nets.push(net));
            }
            for (area, open_to) in obstacles {
                let (x, y, width, height, layer) = place(area);
                let mut obstacle = Obstacle::new(x - 1, y - 1, width, height);
                obstacle.layer = layer;
                obstacle.open_to = open_to
                    .iter()
                    .filter_map(|&net| nth(&problem.nets, net))
                    .map(|net| net.id.clone())
                    .collect();
                keep_if_valid(&mut problem, |problem| problem.obstacles.push(obstacle));
            }
            for (area, cost) in regions {
                let (x, y, width, height, layer) = place(area);
                let mut region = Region::new(x - 1, y - 1, width + 2, height + 2, cost);
                region.layer = layer;
                problem.regions.push(region);
            }
            Case(problem)
        })
}

/// The same problem with each cell `scale` times as wide, so that its shapes count as large.
pub fn magnified(mut problem: Problem, scale: u32) -> Problem {
    let place = |x: &mut i32, y: &mut i32| (*x, *y) = (*x * scale as i32, *y * scale as i32);
    let size = |width: &mut u32, height: &mut u32| (*width, *height) = (*width * scale, *height * scale);
    size(&mut problem.board.width, &mut problem.board.height);
    for block in &mut problem.blocks {
        place(&mut block.x, &mut block.y);
        size(&mut block.width, &mut block.height);
        block.ports.iter_mut().for_each(|port| port.offset *= scale);
    }
    for obstacle in &mut problem.obstacles {
        place(&mut obstacle.x, &mut obstacle.y);
        size(&mut obstacle.width, &mut obstacle.height);
    }
    for net in &mut problem.nets {
        let pins = net.terminals.iter_mut().filter_map(|terminal| match terminal {
            Terminal::Pin(pin) => Some(pin),
            _ => None,
        });
        pins.chain(&mut net.waypoints).for_each(|pin| place(&mut pin.x, &mut pin.y));
    }
    problem
}

pub fn keep_if_valid(problem: &mut Problem, change: impl FnOnce(&mut Problem)) {
    let mut changed = problem.clone();
    change(&mut changed);
    if changed.validate().is_ok() {
        *problem = changed;
    }
}

fn nth<T>(items: &[T], pick: Pick) -> Option<&T> {
    items.get(pick as usize % items.len().max(1))
}

fn pin(problem: &Problem, (_, x, y, layer): End) -> Pin {
    let mut pin = Pin::new((x % problem.board.width) as i32, (y % problem.board.height) as i32);
    pin.layer = layer.map(|z| z % problem.board.layers);
    pin
}

fn terminal(problem: &Problem, end @ (kind, first, second, layer): End) -> Terminal {
    let block = nth(&problem.blocks, first);
    let port = block.and_then(|block| nth(&block.ports, second));
    let mut pins = problem.nets.iter().flat_map(|net| &net.terminals).filter_map(|terminal| match terminal {
        Terminal::Pin(pin) => Some(Terminal::pin(pin.x, pin.y)),
        _ => None,
    });
    let terminal = match (kind, block, port, pins.nth(second as usize % 3)) {
        (1, _, _, Some(shared)) => shared,
        (2 | 3, Some(block), Some(port), _) => Terminal::port(&block.id, &port.id),
        (4, Some(block), _, _) => Terminal::side(&block.id, Side::ALL[second as usize % 4]),
        (5, Some(block), _, _) => Terminal::block(&block.id),
        _ => Terminal::Pin(pin(problem, end)),
    };
    match layer {
        Some(layer) => terminal.on_layer(layer % problem.board.layers),
        None => terminal,
    }
}
