//! Tries every way to wire a tiny board. `verify` judges each; nothing is shared with the router.

use blockroute::{Cell, Crossings, Net, Problem, Reason, Route, Routing, Terminal, Unrouted, verify};

use crate::oracle::Oracle;

type Paths = Vec<Vec<Cell>>;

struct Wire {
    paths: Paths,
    /// Two bits a cell, for running across and down. Two signals never hold the same bit.
    claims: u128,
}

pub struct Exhaustive<'a> {
    problem: &'a Problem,
    /// Each net's wires that are legal alone, but for those that only add cells to another.
    wires: Vec<Vec<Wire>>,
    /// Whether two nets are of one signal.
    joined: Vec<Vec<bool>>,
}

impl<'a> Exhaustive<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut this = Self { problem, wires: Vec::new(), joined: Vec::new() };
        for (at, net) in problem.nets.iter().enumerate() {
            let signal = Oracle::new(problem, net, []).signal();
            this.joined.push(problem.nets.iter().map(|other| signal.contains(&*other.id)).collect());
            let mut wires: Vec<Wire> = this.trees(net).into_iter().map(|paths| this.wire(paths)).collect();
            wires.sort_by_key(|wire| wire.claims.count_ones());
            // Within a signal it also matters on which layer a port is met.
            let ends = |wire: &Wire| {
                let ends = wire.paths.iter().map(|path| path[path.len() - 1]).chain([wire.paths[0][0]]);
                ends.filter(|_| signal.len() > 1).collect::<Vec<Cell>>()
            };
            let mut kept: Vec<Wire> = Vec::new();
            for wire in wires {
                let is_needless =
                    kept.iter().any(|it| it.claims & !wire.claims == 0 && ends(it) == ends(&wire));
                if !is_needless && this.is_legal(&[(at, &wire)]) {
                    kept.push(wire);
                }
            }
            this.wires.push(kept);
        }
        this
    }

    fn trees(&self, net: &Net) -> Vec<Paths> {
        let oracle = Oracle::new(self.problem, net, []);
        let cells = |terminal| oracle.ends(terminal).into_iter().map(|end| end.0).collect::<Vec<Cell>>();
        let mut trees = vec![Paths::new()];
        for (at, terminal) in net.terminals.iter().enumerate().skip(1) {
            let pins = net.terminals[..at].iter().filter(|it| matches!(it, Terminal::Pin(_)));
            let given: Vec<Cell> =
                if at == 1 { cells(&net.terminals[0]) } else { pins.flat_map(cells).collect() };
            let mut grown = Vec::new();
            for tree in trees {
                let (mut paths, earlier) = (Vec::new(), tree.concat());
                for &start in earlier.iter().chain(&given).filter(|&&cell| oracle.is_open(cell)) {
                    walk(&oracle, &mut vec![start], &earlier, &cells(terminal), &mut paths);
                }
                grown.extend(paths.into_iter().map(|path| [&tree[..], &[path]].concat()));
            }
            trees = grown;
        }
        trees
    }

    fn wire(&self, paths: Paths) -> Wire {
        let (board, mut claims) = (self.problem.board, 0);
        let may_cross = self.problem.rules.crossings == Crossings::Perpendicular;
        for path in &paths {
            for (at, &[x, y, z]) in path.iter().enumerate() {
                let is_inner = may_cross && at > 0 && at + 1 < path.len();
                let axis =
                    (0..2).find(|&axis| is_inner && path[at - 1][axis].abs_diff(path[at + 1][axis]) == 2);
                let cell = (z * board.height as i32 + y) * board.width as i32 + x;
                claims |= axis.map_or(3, |axis| 1 << axis) << (2 * cell);
            }
        }
        Wire { paths, claims }
    }

    fn is_legal(&self, chosen: &[(usize, &Wire)]) -> bool {
        let mut routing = Routing::default();
        for (at, net) in self.problem.nets.iter().enumerate() {
            match chosen.iter().find(|it| it.0 == at) {
                Some((_, wire)) => routing.routes.push(Route::new(&net.id, wire.paths.clone())),
                None => routing.unrouted.push(Unrouted::new(&net.id, Reason::Congested)),
            }
        }
        verify(self.problem, &routing).unwrap().is_legal()
    }

    /// Whether some legal routing has all of `nets`.
    pub fn fits(&self, nets: &[usize]) -> bool {
        let mut nets = nets.to_vec();
        nets.sort_by_key(|&net| self.wires[net].len());
        self.extend(&mut Vec::new(), &nets)
    }

    fn extend<'s>(&'s self, chosen: &mut Vec<(usize, &'s Wire)>, nets: &[usize]) -> bool {
        let Some((&net, rest)) = nets.split_first() else { return true };
        self.wires[net].iter().any(|wire| {
            let is_apart =
                chosen.iter().all(|&(other, it)| self.joined[net][other] || it.claims & wire.claims == 0);
            chosen.push((net, wire));
            let fits = is_apart && self.is_legal(chosen) && self.extend(chosen, rest);
            chosen.pop();
            fits
        })
    }
}

/// Every way from the end of `path` to one of `ends` that keeps off itself and `earlier`.
fn walk(oracle: &Oracle, path: &mut Vec<Cell>, earlier: &[Cell], ends: &[Cell], found: &mut Paths) {
    let here = path[path.len() - 1];
    if ends.contains(&here) {
        found.push(path.clone());
    }
    for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
        let mut next = here;
        next[axis] += step;
        if oracle.is_open(next) && !path.contains(&next) && !earlier.contains(&next) {
            path.push(next);
            walk(oracle, path, earlier, ends, found);
            path.pop();
        }
    }
}
