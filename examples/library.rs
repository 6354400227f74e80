//! Builds a problem in code, routes it and reads the wires: `cargo run --example library`.

use blockroute::{Block, Error, Net, Obstacle, Options, Problem, Side, Terminal, route};

fn main() -> Result<(), Error> {
    let mut problem = Problem::new(40, 20);
    problem.blocks.push(Block::new("cpu", 2, 2, 6, 4).with_port("clk", Side::East, 1));
    problem.blocks.push(Block::new("ram", 28, 4, 5, 5));
    problem.obstacles.push(Obstacle::new(18, 0, 2, 12));
    problem.nets.push(Net::new("data", [Terminal::block("cpu"), Terminal::side("ram", Side::South)]));
    problem.nets.push(Net::new("clock", [Terminal::port("cpu", "clk"), Terminal::block("ram")]));

    let routing = route(&problem, &Options::default())?;

    println!("clock: {:?}", routing.paths("clock"));
    for failure in &routing.unrouted {
        println!("{} is {:?}, behind {:?}", failure.net, failure.reason, failure.blockers);
    }
    Ok(())
}
