//! Routes a diagram in its own units and prints it as SVG: `cargo run --example world > diagram.svg`.

use blockroute::world::{self, Connection, Diagram, End, Error, Shape};
use blockroute::{Options, Side};
use blockroute_formats::svg;

fn main() -> Result<(), Error> {
    let mut diagram = Diagram::new(8.0);
    diagram.shapes = vec![
        // These ports are closer together than the spacing.
        Shape::new("sensor", -120.5, 10.25, 60.0, 40.0).with_port("level", Side::East, 17.0).with_port(
            "heat",
            Side::East,
            20.5,
        ),
        // A shape around others lets in only the wires that end inside it.
        Shape::new("cabinet", 0.0, -30.0, 230.0, 150.0),
        Shape::new("controller", 30.0, 0.0, 70.0, 60.0).with_port("drive", Side::East, 30.0),
        Shape::new("relay", 150.0, 55.5, 50.0, 40.0),
        Shape::new("pump", 290.0, -10.0, 50.0, 50.0),
        Shape::new("alarm", 290.0, 80.0, 50.0, 30.0),
    ];
    diagram.connections = vec![
        Connection::new("level", [End::port("sensor", "level"), End::shape("controller")]),
        Connection::new("heat", [End::port("sensor", "heat"), End::side("alarm", Side::South)]),
        Connection::new("drive", [End::port("controller", "drive"), End::shape("relay"), End::shape("pump")]),
        Connection::new(
            "watchdog",
            [End::side("controller", Side::South), End::side("controller", Side::South)],
        ),
    ];

    let drawing = world::route(&diagram, &Options::default())?;

    for wire in &drawing.wires {
        eprintln!("{}: {:?}", wire.connection, wire.paths);
    }
    for failure in &drawing.unrouted {
        eprintln!("{} is {:?}", failure.connection, failure.reason);
    }
    print!("{}", svg::draw_diagram(&diagram, &drawing));
    Ok(())
}
