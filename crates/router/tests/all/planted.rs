//! Large boards that are cut from a random legal wiring, under every rule and control.

use blockroute::{
    Block, Cell, Crossings, Direction, Net, Obstacle, Pin, Port, Problem, Region, Route, Routing, Side,
    Terminal,
};
use fastrand::Rng;

/// What a node of the lattice of wires holds.
#[derive(Clone, Copy, PartialEq)]
enum Node {
    Free,
    /// Another net may cross it at right angles.
    Straight(usize, usize),
    Taken,
    Margin,
    Block(usize),
}

const HEADINGS: [[i32; 3]; 4] = [[0, -1, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0]];

struct Planter {
    rng: Rng,
    problem: Problem,
    routes: Vec<Route>,
    pitch: i32,
    size: [i32; 3],
    nodes: Vec<Node>,
    /// The nodes from a block to the first at which a wire may turn.
    depth: i32,
}

fn moved(at: Cell, by: [i32; 3]) -> Cell {
    [0, 1, 2].map(|axis| at[axis] + by[axis])
}

impl Planter {
    fn index(&self, at: Cell) -> Option<usize> {
        let is_inside = (0..3).all(|axis| (0..self.size[axis]).contains(&at[axis]));
        is_inside.then(|| ((at[2] * self.size[1] + at[1]) * self.size[0] + at[0]) as usize)
    }

    fn node(&self, at: Cell) -> Node {
        self.index(at).map_or(Node::Taken, |at| self.nodes[at])
    }

    fn set(&mut self, at: Cell, node: Node) {
        let at = self.index(at).unwrap();
        self.nodes[at] = node;
    }

    fn cell(&self, [x, y, z]: Cell) -> Cell {
        [x * self.pitch, y * self.pitch, z]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn anywhere(&mut self) -> Cell {
        self.size.map(|size| self.rng.i32(0..size))
    }

    fn nodes_in(&self, [x, y, _]: Cell, [width, height]: [i32; 2], rim: i32) -> Vec<Cell> {
        let (layers, rows) = (self.size[2], y - rim..y + height + rim);
        rows.flat_map(|y| (x - rim..x + width + rim).flat_map(move |x| (0..layers).map(move |z| [x, y, z])))
            .collect()
    }

    /// The cells from just past one node to just before another.
    fn area(&self, [x, y, _]: Cell, size: [i32; 2]) -> (i32, i32, u32, u32) {
        let [width, height] = size.map(|nodes| ((nodes + 1) * self.pitch - 1) as u32);
        ((x - 1) * self.pitch + 1, (y - 1) * self.pitch + 1, width, height)
    }

    fn add_solid(&mut self, is_block: bool) {
        let (at, most) = (self.anywhere(), 3 + self.size[0].min(self.size[1]) / 8);
        let (size, rim) = ([(); 2].map(|()| self.rng.i32(2..most)), if is_block { self.depth } else { 0 });
        if self.nodes_in(at, size, rim + 1).into_iter().any(|node| self.node(node) != Node::Free) {
            return;
        }
        let ((x, y, width, height), number) = (self.area(at, size), self.problem.blocks.len());
        self.nodes_in(at, size, rim).into_iter().for_each(|node| self.set(node, Node::Margin));
        let inner = if is_block { Node::Block(number) } else { Node::Taken };
        self.nodes_in(at, size, 0).into_iter().for_each(|node| self.set(node, inner));
        match is_block {
            true => self.problem.blocks.push(Block::new(format!("b{number}"), x, y, width, height)),
            false => self.problem.obstacles.push(Obstacle::new(x, y, width, height)),
        }
    }

    /// The way straight on into a block, and the terminal there.
    fn dock(&mut self, from: Cell, heading: usize) -> Option<(Vec<Cell>, Terminal)> {
        let way =
            Vec::from_iter((1..=self.depth + 1).map(|far| moved(from, HEADINGS[heading].map(|by| by * far))));
        let (&inside, stem) = way.split_last()?;
        let Node::Block(number) = self.node(inside) else { return None };
        if stem.iter().any(|&node| self.node(node) != Node::Margin) {
            return None;
        }
        let ([x, y, z], side) = (self.cell(*stem.last().unwrap_or(&from)), Side::ALL[(heading + 2) % 4]);
        let (kind, has_layer, block) = (self.rng.u8(..4), self.rng.bool(), &mut self.problem.blocks[number]);
        let terminal = match kind {
            0 => Terminal::block(&block.id),
            1 => Terminal::side(&block.id, side),
            _ => {
                let offset = if heading.is_multiple_of(2) { x - block.x } else { y - block.y };
                let mut port = Port::new(block.ports.len().to_string(), side, offset as u32);
                port.layer = has_layer.then_some(z as u32);
                block.ports.push(port);
                Terminal::port(&block.id, (block.ports.len() - 1).to_string())
            }
        };
        Some((stem.to_vec(), terminal))
    }

    /// Takes the nodes of a random walk from `start`, which is taken already. Returns them with its last terminal.
    fn walk(&mut self, start: Cell, mut heading: usize, reach: i32) -> (Vec<Cell>, Terminal) {
        let (mut path, net) = (vec![start], self.routes.len());
        let (is_direct, mut turn) = (self.rng.bool(), 1 + 2 * self.rng.usize(..2));
        let may_cross = self.problem.rules.crossings == Crossings::Perpendicular;
        for _ in 0..self.rng.u8(1..6) {
            let (mut run, axis) = (vec![path[path.len() - 1]], heading % 2);
            let length = self.rng.usize(1..=reach as usize);
            while run.len() <= length {
                let next = moved(run[run.len() - 1], HEADINGS[heading]);
                match self.node(next) {
                    Node::Free => run.push(next),
                    Node::Straight(other, along) if may_cross && other != net && along != axis => {
                        run.push(next)
                    }
                    _ => break,
                }
            }
            while run.len() > 1 && self.node(run[run.len() - 1]) != Node::Free {
                run.pop();
            }
            for (at, &node) in run.iter().enumerate().skip(1) {
                let is_straight = self.node(node) == Node::Free && at + 1 < run.len();
                self.set(node, if is_straight { Node::Straight(net, axis) } else { Node::Taken });
            }
            path.extend(&run[1..]);
            if let Some((stem, terminal)) =
                (run.len() > 1).then(|| self.dock(path[path.len() - 1], heading)).flatten()
            {
                stem.iter().for_each(|&node| self.set(node, Node::Taken));
                return ([path, stem].concat(), terminal);
            }
            let beyond = moved(path[path.len() - 1], [0, 0, if self.rng.bool() { 1 } else { -1 }]);
            if self.node(beyond) == Node::Free {
                self.set(beyond, Node::Taken);
                path.push(beyond);
            }
            // A wire that keeps to two headings makes no detour, and so leaves the router no room to gain.
            turn = if is_direct || self.rng.bool() { 4 - turn } else { turn };
            heading = (heading + turn) % 4;
        }
        let [x, y, z] = self.cell(path[path.len() - 1]);
        (path, Terminal::pin(x, y).on_layer(z as u32))
    }

    fn add_net(&mut self, reach: i32, controls: u32) {
        let (mut start, heading) = (self.anywhere(), self.rng.usize(..4));
        if self.node(start) != Node::Free {
            return;
        }
        // It starts at the first block behind it, if it may.
        let mut behind = start;
        while self.node(moved(behind, HEADINGS[(heading + 2) % 4])) == Node::Free {
            behind = moved(behind, HEADINGS[(heading + 2) % 4]);
        }
        let (mut stem, first) = match self.dock(behind, (heading + 2) % 4) {
            Some(docked) => (start = behind, docked).1,
            None => (
                Vec::new(),
                Terminal::pin(self.cell(start)[0], self.cell(start)[1]).on_layer(start[2] as u32),
            ),
        };
        stem.reverse();
        stem.iter().chain([&start]).for_each(|&node| self.set(node, Node::Taken));
        let (trunk, last) = self.walk(start, heading, reach);
        if trunk.len() < 3 {
            return;
        }
        let mut net = Net::new(format!("n{}", self.routes.len()), [first, last]);
        let mut paths = vec![[&stem[..], &trunk].concat()];
        let inner = &trunk[1..trunk.len().saturating_sub(self.depth as usize).max(2) - 1];
        for _ in 0..if self.one_in(5) && !inner.is_empty() { self.rng.u8(1..5) } else { 0 } {
            let fork = inner[self.rng.usize(..inner.len())];
            if let Node::Straight(_, axis) = self.node(fork) {
                self.set(fork, Node::Taken);
                let heading = (axis + 1 + 2 * self.rng.usize(..2)) % 4;
                let (branch, terminal) = self.walk(fork, heading, reach);
                if branch.len() > 1 {
                    net.terminals.push(terminal);
                    paths.push(branch);
                }
            }
        }
        let paths = Vec::from_iter(paths.iter().map(|path| self.corners(path)));
        let has = |planter: &mut Self, control: u32, rarity: u32| {
            controls >> control & 1 == 1 && planter.one_in(rarity)
        };
        if has(self, 0, 3) {
            net.priority = self.rng.i32(-2..5);
        }
        if has(self, 1, 3) {
            net.layers = Vec::from_iter(paths.iter().flatten().map(|cell| cell[2] as u32));
            net.layers = (*net.layers.iter().min().unwrap()..=*net.layers.iter().max().unwrap()).collect();
        }
        if has(self, 2, 4) && !inner.is_empty() {
            let mut places = Vec::from_iter((0..self.rng.u8(1..4)).map(|_| self.rng.usize(..inner.len())));
            places.sort_unstable();
            net.waypoints =
                places.into_iter().map(|at| self.cell(inner[at])).map(|[x, y, _]| Pin::new(x, y)).collect();
            net.waypoints.dedup();
        }
        if has(self, 3, 6) {
            net.locked = paths.clone();
        }
        self.routes.push(Route::new(&net.id, paths));
        self.problem.nets.push(net);
    }

    fn corners(&self, path: &[Cell]) -> Vec<Cell> {
        let turns = |at: usize| (0..3).filter(|&axis| path[at - 1][axis] != path[at + 1][axis]).count() > 1;
        (0..path.len())
            .filter(|&at| at == 0 || at + 1 == path.len() || turns(at))
            .map(|at| self.cell(path[at]))
            .collect()
    }

    /// An obstacle that is open to the nets whose wires pass it.
    fn add_fence(&mut self) {
        let (at, size) = (self.anywhere(), [0, 1].map(|axis| self.rng.i32(2..3 + self.size[axis] / 4)));
        let (x, y, width, height) = self.area(at, size);
        let meets = |ends: &[Cell]| {
            let spans = |axis: usize, from: i32, size: u32| {
                ends[0][axis].max(ends[1][axis]) >= from
                    && ends[0][axis].min(ends[1][axis]) < from + size as i32
            };
            spans(0, x, width) && spans(1, y, height)
        };
        let passing =
            self.routes.iter().filter(|route| route.paths.iter().any(|path| path.windows(2).any(meets)));
        let mut fence = Obstacle::new(x, y, width, height);
        fence.open_to = passing.map(|route| route.net.clone()).collect();
        self.problem.obstacles.push(fence);
    }
}

/// A problem with sides in this range, and a complete routing of it.
pub fn planted(seed: u64, sides: std::ops::RangeInclusive<u32>) -> (Problem, Routing) {
    let mut rng = Rng::with_seed(seed);
    let mut problem = Problem::new(rng.u32(sides.clone()), rng.u32(sides));
    problem.board.layers = [1, 1, 2, 2, 2, 3, 4][rng.usize(..7)];
    let rules = &mut problem.rules;
    let mut rarely = |most: u32| if rng.u8(..4) == 0 { rng.u32(1..=most) } else { 0 };
    (rules.clearance, rules.margin, rules.lead_out) = (rarely(2), rarely(3), rarely(4));
    rules.crossings = if rarely(1) == 1 { Crossings::Perpendicular } else { Crossings::None };
    (rules.bend_cost, rules.via_cost) = ([1, 0, 5][rarely(2) as usize], [3, 1, 20][rarely(2) as usize]);
    let directions = [Direction::Horizontal, Direction::Vertical].into_iter().cycle();
    rules.directions = directions.take((rarely(1) * problem.board.layers) as usize).collect();
    let controls = (0..6).fold(0, |controls, control| controls | rarely(1) << control);

    let (pitch, depth) = (rules.clearance + 1, rules.margin.max(rules.lead_out));
    let size =
        [problem.board.width.div_ceil(pitch), problem.board.height.div_ceil(pitch), problem.board.layers]
            .map(|it| it as i32);
    let (nodes, depth) =
        (vec![Node::Free; size.iter().product::<i32>() as usize], depth.div_ceil(pitch) as i32);
    let mut planter = Planter { rng, problem, routes: Vec::new(), pitch: pitch as i32, size, nodes, depth };
    for _ in 0..planter.rng.u8(..40) {
        let is_block = !planter.one_in(3);
        planter.add_solid(is_block);
    }
    let reach = (size[0].max(size[1]) / [2, 4, 8, 16][planter.rng.usize(..4)]).max(4);
    // Wires are about twice the reach long, and would fill up to half of the board if none ran into another.
    let most = (size.iter().product::<i32>() / 4 / reach).clamp(4, 2000);
    for _ in 0..planter.rng.i32(4..=most) {
        planter.add_net(reach, controls);
    }
    for _ in 0..3 * (controls >> 4 & 1) {
        planter.add_fence();
    }
    for _ in 0..5 * (controls >> 5 & 1) {
        let (at, size) = (planter.anywhere(), [0, 1].map(|axis| planter.rng.i32(2..3 + size[axis] / 3)));
        let (x, y, width, height) = planter.area(at, size);
        planter.problem.regions.push(Region::new(x, y, width, height, planter.rng.u32(1..30)));
    }
    let mut routing = Routing::default();
    routing.routes = planter.routes;
    (planter.problem, routing)
}
