//! Moving one block by a cell, beside routing the whole diagram.

use std::time::{Duration, Instant};

use blockroute::{Block, Crossings, Editor, Net, Options, Problem, Side, Terminal, route};
use criterion::Criterion;
use fastrand::Rng;

const COLUMNS: i32 = 32;
const BLOCKS: i32 = 1000;
const NETS: usize = 1500;

/// Blocks in loose rows, and nets between ports on the sides that face: most to a neighbour, a few far.
fn diagram() -> Problem {
    let (mut problem, mut rng) = (Problem::new(520, 424), Rng::with_seed(1));
    problem.rules.crossings = Crossings::Perpendicular;
    (problem.rules.bend_cost, problem.rules.crossing_cost) = (3, 20);
    for at in 0..BLOCKS {
        let (x, y) = (6 + at % COLUMNS * 16 + rng.i32(0..3), 6 + at / COLUMNS * 13 + rng.i32(0..2));
        problem.blocks.push(Block::new(format!("b{at}"), x, y, rng.u32(9..12), rng.u32(6..10)));
    }
    while problem.nets.len() < NETS {
        let reach = match rng.u8(..100) {
            0..70 => 1,
            70..95 => 3,
            _ => 8,
        };
        let (from, dx, dy) = (rng.i32(0..BLOCKS), rng.i32(-reach..=reach), rng.i32(-reach..=reach));
        let to = from + dx + dy * COLUMNS;
        if to == from || !(0..BLOCKS).contains(&to) || !(0..COLUMNS).contains(&(from % COLUMNS + dx)) {
            continue;
        }
        let facing = if dx.abs() >= dy.abs() { 2 - dx.signum() } else { 1 + dy.signum() } as usize;
        let ends = [(from, facing), (to, facing ^ 2)].map(|(at, side)| {
            let offset = rng.u32(
                1..[problem.blocks[at as usize].width, problem.blocks[at as usize].height][side % 2] - 1,
            );
            (at as usize, format!("{side}.{offset}"), Side::ALL[side], offset)
        });
        if ends.iter().all(|(at, id, ..)| problem.blocks[*at].ports.iter().all(|port| port.id != *id)) {
            let ends = ends.map(|(at, id, side, offset)| {
                problem.blocks[at].ports.push(blockroute::Port::new(&id, side, offset));
                Terminal::port(&problem.blocks[at].id, id)
            });
            problem.nets.push(Net::new(format!("n{}", problem.nets.len()), ends));
        }
    }
    problem
}

/// Moves block after block a cell to the right, and in the next round back, until a move is allowed.
fn nudge(editor: &mut Editor, moves: &mut usize) -> Duration {
    loop {
        let blocks = &editor.problem().blocks;
        let Block { id, x, y, .. } = blocks[*moves % blocks.len()].clone();
        let x = if (*moves / blocks.len()).is_multiple_of(2) { x + 1 } else { x - 1 };
        *moves += 1;
        let start = Instant::now();
        if editor.move_block(&id, x, y).is_ok() {
            std::hint::black_box(editor.reroute());
            return start.elapsed();
        }
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

fn main() {
    let (problem, options) = (diagram(), Options::default());
    let mut editor = Editor::new(problem.clone(), options.clone()).expect("the diagram is valid");
    let (mut routings, mut nudges, mut moves) = (Vec::new(), Vec::new(), 0);

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("edit");
    group.sample_size(10).bench_function("route all", |b| {
        b.iter(|| routings.push(route(&problem, &options).expect("the diagram is valid").stats.elapsed));
    });
    group.bench_function("move one block", |b| b.iter(|| nudges.push(nudge(&mut editor, &mut moves))));
    group.finish();
    criterion.final_summary();

    // Criterion averages within a sample, so the median of single calls is taken here.
    if !routings.is_empty() && !nudges.is_empty() {
        let (routing, nudge, left) = (median(routings), median(nudges), editor.routing().unrouted.len());
        let share = routing.div_duration_f64(nudge);
        println!(
            "medians: routing {routing:.1?}, a move {nudge:.1?}, which is 1/{share:.0}; {left} nets unrouted"
        );
    }
}
