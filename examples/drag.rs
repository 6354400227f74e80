//! An editor's drag loop, which redraws only the wires that move: `cargo run --example drag`.

use blockroute::{Block, Crossings, Editor, Error, Net, Options, Problem, Side, Terminal};

fn main() -> Result<(), Error> {
    let mut problem = Problem::new(60, 30);
    problem.rules.crossings = Crossings::Perpendicular;
    problem.blocks = vec![
        Block::new("cpu", 2, 2, 8, 6).with_port("bus", Side::East, 2),
        Block::new("ram", 24, 2, 8, 5).with_port("bus", Side::West, 2),
        Block::new("rom", 36, 14, 8, 5),
        Block::new("usb", 2, 22, 8, 5),
    ];
    problem.nets = vec![
        Net::new("data", [Terminal::port("cpu", "bus"), Terminal::port("ram", "bus")]),
        Net::new("boot", [Terminal::block("cpu"), Terminal::block("rom")]),
        Net::new("serial", [Terminal::block("cpu"), Terminal::block("usb")]),
    ];
    let mut editor = Editor::new(problem, Options::default())?;
    for route in &editor.routing().routes {
        println!("draw {}: {:?}", route.net, route.paths);
    }

    for (x, y) in [(26, 3), (30, 8), (34, 12), (46, 20)] {
        println!("the pointer is at ({x}, {y})");
        if let Err(refusal) = editor.move_block("ram", x, y) {
            println!("  ram stays: {refusal}");
            continue;
        }
        let changes = editor.reroute();
        for net in &changes.lost {
            println!("  erase {net}");
        }
        for net in changes.changed.iter().chain(&changes.gained) {
            println!("  draw {net}: {:?}", editor.paths(net).unwrap_or_default());
        }
    }
    Ok(())
}
