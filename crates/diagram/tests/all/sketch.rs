//! Short ways to write small diagrams.

use blockroute_diagram::{
    Connection, Diagram, Drawing, End, Options, Point, Report, Shape, Side, route, verify,
};

/// A square of 40.
pub fn boxed(id: &str, x: i32, y: i32) -> Shape {
    Shape::new(id, x.into(), y.into(), 40.0, 40.0)
}

/// "ab" joins the shapes a and b. A capital stands for the shape's port `p`.
pub fn pair(id: &str) -> Connection {
    let end = |letter: char| match letter.is_uppercase() {
        true => End::port(letter.to_ascii_lowercase(), "p"),
        false => End::shape(letter),
    };
    Connection::new(id, id.chars().filter(|letter| letter.is_alphabetic()).map(end))
}

pub fn joined<'a>(
    shapes: impl IntoIterator<Item = Shape>,
    pairs: impl IntoIterator<Item = &'a str>,
) -> Diagram {
    let mut diagram = Diagram::default();
    diagram.shapes.extend(shapes);
    diagram.connections.extend(pairs.into_iter().map(pair));
    diagram
}

/// Nodes on a loose square grid, each with one input and one output that lead to the next column.
pub fn flow(count: usize) -> Diagram {
    let (mut diagram, mut rng, across) = (Diagram::default(), fastrand::Rng::with_seed(7), count.isqrt());
    for k in 0..count {
        let [x, y] = [(k % across) * 260, (k / across) * 130].map(|at| at as f64 + rng.f64() * 50.0);
        let shape = Shape::new(format!("n{k}"), x, y, 150.0, 40.0);
        diagram.shapes.push(shape.with_port("in", Side::West, 20.0).with_port("out", Side::East, 20.0));
        for to in [(k + 1).wrapping_sub(across), k + 1, k + 1 + across] {
            if k % across < across - 1 && to < count && (k == 0 || rng.bool()) {
                let ends = [End::port(format!("n{k}"), "out"), End::port(format!("n{to}"), "in")];
                diagram.connections.push(Connection::new(format!("{k}-{to}"), ends));
            }
        }
    }
    diagram
}

/// Routes a diagram, all of which must come out legal.
pub fn drawn(diagram: &Diagram) -> (Drawing, Report) {
    let drawing = route(diagram, &Options::default()).unwrap();
    let report = verify(diagram, &drawing).unwrap();
    assert!(drawing.is_complete() && report.is_legal(), "{drawing:?} {report:?}");
    (drawing, report)
}

/// The path of a diagram's first connection.
pub fn path(diagram: &Diagram) -> Vec<Point> {
    drawn(diagram).0.wires[0].paths[0].clone()
}
