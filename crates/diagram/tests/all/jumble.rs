//! Random diagrams whose shapes overlap, nest and touch, with every kind of end and rule.

use blockroute_diagram::{
    Access, Connection, Crossings, Diagram, End, Label, LabelSize, Outline, Port, Shape, Sharing, Side,
};
use fastrand::Rng;

pub struct Jumble {
    pub rng: Rng,
    /// On a lattice, shapes touch, and ports coincide.
    lattice: Option<f64>,
    size: f64,
    made: usize,
}

impl Jumble {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let lattice = [None, Some(10.0), Some(20.0), Some(3.3)][rng.usize(..4)];
        Self { size: [150.0, 300.0, 600.0][rng.usize(..3)], rng, lattice, made: 0 }
    }

    pub fn length(&mut self, most: f64) -> f64 {
        let length = self.rng.f64() * most;
        self.lattice.map_or(length, |step| (length / step).round() * step)
    }

    pub fn point(&mut self) -> [f64; 2] {
        [self.length(self.size), self.length(self.size)]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn side(&mut self) -> Side {
        Side::ALL[self.rng.usize(..4)]
    }

    fn id(&mut self, letter: char) -> String {
        self.made += 1;
        format!("{letter}{}", self.made)
    }

    pub fn shape(&mut self) -> Shape {
        let ([x, y], most) = (self.point(), if self.one_in(6) { 250.0 } else { 70.0 });
        let mut shape = Shape::new(self.id('s'), x, y, self.length(most), self.length(most));
        shape.outline =
            [Outline::Ellipse, Outline::Diamond].get(self.rng.usize(..10)).copied().unwrap_or_default();
        shape.access = [Access::Open, Access::Closed].get(self.rng.usize(..12)).copied();
        for number in 0..self.rng.usize(..4) {
            let (id, side) = (format!("p{number}"), self.side());
            if self.one_in(8) {
                shape.ports.push(Port::floating(id, side));
                continue;
            }
            let length = if matches!(side, Side::East | Side::West) { shape.height } else { shape.width };
            shape = shape.with_port(id, side, length * f64::from(self.rng.u8(..=4)) / 4.0);
            if side == Side::East {
                shape.ports[number].x += [0.0, 5.0, -shape.width / 2.0][self.rng.usize(..3)];
            }
        }
        if self.one_in(4) {
            shape.labels.push(Label::new(x - 5.0, y - 14.0, self.length(80.0), 12.0));
        }
        shape
    }

    fn end(&mut self, shapes: &[Shape]) -> End {
        let shape = &shapes[self.rng.usize(..shapes.len())];
        match (self.rng.u8(..12), self.rng.choice(&shape.ports)) {
            (0..6, Some(port)) => End::port(&shape.id, &port.id),
            (6, Some(_)) => End::any_port(&shape.id, shape.ports.iter().map(|port| &port.id)),
            (7, _) => End::side(&shape.id, self.side()),
            (8, _) => End::point(self.point()[0], self.point()[1]),
            _ => End::shape(&shape.id),
        }
    }

    pub fn connection(&mut self, shapes: &[Shape]) -> Connection {
        let count = if self.one_in(8) { self.rng.usize(3..6) } else { 2 };
        let mut connection = Connection::new(self.id('c'), (0..count).map(|_| self.end(shapes)));
        connection.priority = self.rng.i32(-1..2);
        connection.inside = self.one_in(10);
        if count == 2 && self.one_in(8) {
            connection.waypoints = (0..self.rng.usize(1..3)).map(|_| self.point()).collect();
        }
        if self.one_in(6) {
            connection.labels.push(LabelSize::new(30.0, 10.0));
        }
        connection
    }

    pub fn diagram(&mut self) -> Diagram {
        let mut diagram = Diagram::new([3.0, 10.0, 10.0, 25.0][self.rng.usize(..4)]);
        let rules = &mut diagram.rules;
        rules.sharing =
            [Sharing::Signal, Sharing::None].get(self.rng.usize(..5)).copied().unwrap_or_default();
        rules.containers = if self.one_in(4) { Access::Closed } else { Access::Open };
        rules.crossings = if self.one_in(8) { Crossings::None } else { Crossings::Perpendicular };
        rules.straighten = if self.one_in(5) { 4.0 } else { 0.0 };
        diagram.shapes = (0..self.rng.usize(2..14)).map(|_| self.shape()).collect();
        diagram.connections = (0..self.rng.usize(1..14)).map(|_| self.connection(&diagram.shapes)).collect();
        diagram
    }
}

/// The seeds of a property test; `BLOCKROUTE_SEEDS` asks for more of them.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("BLOCKROUTE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
