//! Random diagrams whose shapes overlap, nest and touch, with every kind of end and rule.

use blockroute_diagram::{
    Access, Connection, Crossings, Diagram, Direction, Edit, End, Label, LabelSize, Outline, Port, Rules,
    Shape, Sharing, Side,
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

/// What the editor is tried on.
impl Jumble {
    /// A jumble; or one with a pocket of walls; or shapes apart whose wires cannot all avoid crossing.
    pub fn diagram_to_edit(&mut self) -> Diagram {
        let mut diagram = self.diagram();
        match self.rng.u8(..6) {
            0 => {
                let walls = [
                    (0, 0, 120, 10),
                    (0, 110, 120, 10),
                    (0, 10, 10, 100),
                    (110, 0, 10, 120),
                    (50, 50, 20, 20),
                ];
                for (x, y, width, height) in walls {
                    let [x, y, width, height] = [x - 130, y, width, height].map(f64::from);
                    diagram.shapes.push(Shape::new(self.id('w'), x, y, width, height));
                }
                let ends = [&diagram.shapes[0], &diagram.shapes[diagram.shapes.len() - 1]]
                    .map(|it| End::shape(&it.id));
                diagram.connections.push(Connection::new("out", ends));
            }
            1 => {
                let apart = |k: u8| {
                    Shape::new(
                        format!("k{k}"),
                        f64::from(k % 3) * 150.0,
                        f64::from(k / 3) * 150.0,
                        50.0,
                        50.0,
                    )
                };
                let across = |k: u8| {
                    Connection::new(format!("x{k}"), [k % 3, 3 + k / 3].map(|k| End::shape(format!("k{k}"))))
                };
                (diagram.shapes, diagram.connections) =
                    ((0..6).map(apart).collect(), (0..9).map(across).collect());
                diagram.rules.crossings = Crossings::None;
            }
            _ => diagram.shapes.iter_mut().for_each(|shape| self.round(shape)),
        }
        diagram
    }

    fn round(&mut self, shape: &mut Shape) {
        shape.outline =
            [Outline::Ellipse, Outline::Diamond].get(self.rng.usize(..5)).copied().unwrap_or(shape.outline);
        if self.one_in(3) {
            shape.ports.push(Port::floating("f", self.side()));
        }
    }

    fn rules(&mut self) -> Rules {
        let mut rules = self.diagram().rules;
        rules.direction = [Direction::Right, Direction::Down, Direction::Left, Direction::Up]
            .get(self.rng.usize(..8))
            .copied();
        rules.margin = self.one_in(3).then(|| self.length(20.0));
        rules.min_spacing = self.one_in(3).then(|| self.rng.f64() * rules.spacing);
        [rules.bend_cost, rules.crossing_cost, rules.container_cost] =
            [6, 14, 6].map(|most| self.rng.u32(..most));
        rules
    }

    /// Paths as a user might draw them: from a port or from anywhere, with needless points and slants.
    fn drawn_by_hand(&mut self, connection: &Connection, shapes: &[Shape]) -> Vec<Vec<[f64; 2]>> {
        let mut place = |end: &End| {
            let shape = shapes.iter().find(|shape| shape.id == end.shape);
            let port =
                shape.and_then(|shape| shape.ports.iter().find(|port| Some(&port.id) == end.port.as_ref()));
            port.map(|port| [port.x, port.y]).or(end.point).unwrap_or_else(|| self.point())
        };
        let places: Vec<_> = connection.ends.iter().map(&mut place).collect();
        let ([x, y], [turn, level]) = (places[0], self.point());
        let mut path = |&last: &[f64; 2]| {
            let mut path =
                vec![[x, y], [(x + turn) / 2.0, y], [turn, y], [turn, level], [last[0], level], last];
            path.remove(self.rng.usize(1..5));
            path
        };
        places[1..].iter().map(&mut path).collect()
    }

    /// Any kind of edit. Some are invalid.
    pub fn edit(&mut self, diagram: &Diagram) -> Edit {
        let Diagram { shapes, connections, .. } = diagram;
        let Some(old) = self.rng.choice(shapes) else { return Edit::AddShape { shape: self.shape() } };
        let (shape, id) =
            (old.id.clone(), self.rng.choice(connections).map_or("none".into(), |it| it.id.clone()));
        let ([x, y], children) = (self.point(), self.rng.bool());
        match self.rng.u8(..24) {
            0 | 1 if shapes.len() < 20 => {
                let mut shape = self.shape();
                self.round(&mut shape);
                Edit::AddShape { shape }
            }
            2 if shapes.len() > 6 => Edit::RemoveShape { id: shape, children },
            3 => Edit::ResizeShape { id: shape, width: self.length(120.0), height: self.length(120.0) },
            4 => Edit::SetShape { shape: renamed(self.shape(), shape) },
            5 => {
                let mut shape = old.clone();
                shape.outline = [Outline::Rectangle, Outline::Ellipse, Outline::Diamond][self.rng.usize(..3)];
                shape.access = [Access::Open, Access::Closed].get(self.rng.usize(..3)).copied();
                Edit::SetShape { shape }
            }
            6..9 => {
                let ids = (0..self.rng.u8(1..4))
                    .map(|_| shapes[self.rng.usize(..shapes.len())].id.clone())
                    .collect();
                let [dx, dy] = [0; 2].map(|_| self.length(30.0) - self.length(30.0));
                Edit::MoveShapes { ids, dx, dy, children }
            }
            9..13 if connections.len() < 20 => Edit::AddConnection { connection: self.connection(shapes) },
            13 => Edit::RemoveConnection { id },
            14 => {
                let mut connection = self.connection(shapes);
                connection.id = id;
                if self.one_in(3) {
                    connection.locked = self.drawn_by_hand(&connection, shapes);
                }
                for end in connection.ends.iter_mut().filter(|end| end.point.is_some()) {
                    end.side = self.rng.bool().then(|| self.side());
                }
                Edit::SetConnection { connection }
            }
            15 => Edit::SetWaypoints { id, waypoints: (0..self.rng.u8(..3)).map(|_| self.point()).collect() },
            16 | 17 => Edit::SetLocked { id, locked: !self.one_in(3) },
            18 if children => Edit::SetRules { rules: self.rules() },
            19 => Edit::Batch { edits: (0..self.rng.u8(..4)).map(|_| self.edit(diagram)).collect() },
            _ => Edit::MoveShape { id: shape, x, y },
        }
    }
}

fn renamed(mut shape: Shape, id: String) -> Shape {
    shape.id = id;
    shape
}

/// The seeds of a property test. `BLOCKROUTE_SEEDS` asks for more of them, as a count or as `first..end`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(asked) = std::env::var("BLOCKROUTE_SEEDS") else { return 0..usual };
    let (first, end) = asked.split_once("..").unwrap_or(("0", &asked));
    first.parse().unwrap()..end.parse().unwrap()
}
