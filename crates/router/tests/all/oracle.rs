//! A plain Dijkstra search for one net among given wires, written cell by cell from the rules.

use std::collections::{HashMap, HashSet};

use blockroute::{Block, Cell, Crossings, Net, Problem, Route, Side, Terminal};
use pathfinding::prelude::dijkstra;

const VIA: usize = 2;

/// A cheapest walk. Only one that visits no cell twice is a legal path.
pub struct Walk {
    pub cost: u64,
    pub is_path: bool,
}

pub struct Oracle<'a> {
    problem: &'a Problem,
    net: &'a Net,
    wires: Vec<&'a Route>,
    /// Cells of or near other signals, each with the axis along which it may be crossed, if any.
    foreign: HashMap<Cell, Option<usize>>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, net: &'a Net, wires: impl IntoIterator<Item = &'a Route>) -> Self {
        let mut oracle = Self { problem, net, wires: wires.into_iter().collect(), foreign: HashMap::new() };
        let signal = oracle.signal();
        let mut claims = Vec::new();
        for other in problem.nets.iter().filter(|other| !signal.contains(&*other.id)) {
            let pins = other.terminals.iter().filter(|terminal| matches!(terminal, Terminal::Pin(_)));
            claims.extend(pins.flat_map(|pin| oracle.ends(pin)).map(|(cell, _)| (cell, None)));
        }
        for route in oracle.wires.iter().filter(|route| !signal.contains(&*route.net)) {
            for cells in route.paths.iter().map(|path| cells_of(path)) {
                claims.extend([(cells[0], None), (cells[cells.len() - 1], None)]);
                for three in cells.windows(3) {
                    let straight = (0..2).find(|&axis| three[0][axis].abs_diff(three[2][axis]) == 2);
                    let may_cross = problem.rules.crossings == Crossings::Perpendicular;
                    claims.push((three[1], straight.filter(|_| may_cross).map(|axis| 1 - axis)));
                }
            }
        }
        let gap = problem.rules.clearance as i32;
        for ([x, y, z], across) in claims {
            for near in (-gap..=gap).flat_map(|dx| (-gap..=gap).map(move |dy| [x + dx, y + dy, z])) {
                let known = oracle.foreign.entry(near).or_insert(across);
                *known = across.filter(|_| *known == across);
            }
        }
        oracle
    }

    pub fn signal(&self) -> HashSet<&'a str> {
        let is_shared = |a: &Terminal, b: &Terminal| match (a, b) {
            (Terminal::Pin(_), Terminal::Pin(_)) => self.ends(a).iter().any(|end| self.ends(b).contains(end)),
            _ => matches!(a, Terminal::Port { .. }) && a == b,
        };
        let neighbours = |id: &&str| {
            let net = self.problem.nets.iter().find(|net| net.id == *id).unwrap();
            let touches =
                |other: &&Net| other.terminals.iter().any(|a| net.terminals.iter().any(|b| is_shared(a, b)));
            self.problem.nets.iter().filter(touches).map(|other| &*other.id).collect::<Vec<_>>()
        };
        pathfinding::prelude::bfs_reach(&*self.net.id, neighbours).collect()
    }

    fn block(&self, id: &str) -> &'a Block {
        self.problem.blocks.iter().find(|block| block.id == id).unwrap()
    }

    /// A terminal's cells, each with the side of the block that it is on.
    pub fn ends(&self, terminal: &Terminal) -> Vec<(Cell, Option<Side>)> {
        let layers =
            |only: Option<u32>| (0..self.problem.board.layers).filter(move |&z| only.unwrap_or(z) == z);
        let (block, side, offset, layer) = match terminal {
            Terminal::Pin(pin) => {
                return layers(pin.layer).map(|z| ([pin.x, pin.y, z as i32], None)).collect();
            }
            Terminal::Block { block, side, layer, .. } => (self.block(block), *side, None, *layer),
            Terminal::Port { block, port, .. } => {
                let port = self.block(block).ports.iter().find(|known| known.id == *port).unwrap();
                (
                    self.block(block),
                    Some(port.side),
                    Some(port.offset as i32),
                    port.layer.or(self.layer_met(terminal)),
                )
            }
            _ => unreachable!(),
        };
        let (x, y, w, h) = (block.x, block.y, block.width as i32, block.height as i32);
        let mut spots = Vec::new();
        (0..w).for_each(|k| spots.extend([(Side::North, k, x + k, y - 1), (Side::South, k, x + k, y + h)]));
        (0..h).for_each(|k| spots.extend([(Side::West, k, x - 1, y + k), (Side::East, k, x + w, y + k)]));
        spots.retain(|spot| side.unwrap_or(spot.0) == spot.0 && offset.unwrap_or(spot.1) == spot.1);
        spots
            .iter()
            .flat_map(|&(side, _, x, y)| layers(layer).map(move |z| ([x, y, z as i32], Some(side))))
            .collect()
    }

    fn layer_met(&self, port: &Terminal) -> Option<u32> {
        self.wires.iter().find_map(|route| {
            let net = self.problem.nets.iter().find(|net| net.id == route.net)?;
            Some(match net.terminals.iter().position(|terminal| terminal == port)? {
                0 => route.paths[0][0][2] as u32,
                k => route.paths[k - 1].last()?[2] as u32,
            })
        })
    }

    pub fn is_open(&self, cell @ [_, _, z]: Cell) -> bool {
        let (board, layer) = (self.problem.board, z as u32);
        within(cell, 0, 0, board.width, board.height)
            && layer < board.layers
            && (self.net.layers.is_empty() || self.net.layers.contains(&layer))
            && !self.problem.blocks.iter().any(|it| within(cell, it.x, it.y, it.width, it.height))
            && !self.problem.obstacles.iter().any(|it| {
                within(cell, it.x, it.y, it.width, it.height)
                    && it.layer.unwrap_or(layer) == layer
                    && !it.open_to.contains(&self.net.id)
            })
    }

    /// Whether the net may have the cell to itself.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.is_open(cell) && !self.foreign.contains_key(&cell)
    }

    /// Whether a step along `axis` may have an end in `cell`.
    fn may_step(&self, cell: Cell, axis: usize, lead_outs: &[(Cell, usize)]) -> bool {
        let m = self.problem.rules.margin;
        let in_margin = |it: &Block| {
            let around = within(cell, it.x - m as i32, it.y - m as i32, it.width + 2 * m, it.height + 2 * m);
            let level_with = [
                within([it.x, cell[1], 0], it.x, it.y, 1, it.height),
                within([cell[0], it.y, 0], it.x, it.y, it.width, 1),
            ];
            around && axis != VIA && !level_with[axis]
        };
        self.is_open(cell)
            && self.foreign.get(&cell).is_none_or(|&across| across == Some(axis))
            && !self.problem.blocks.iter().any(in_margin)
            && !lead_outs.iter().any(|&(held, along)| held == cell && along != axis)
    }

    fn lead_out(&self, terminal: &Terminal, ([x, y, z], side): (Cell, Option<Side>)) -> Vec<(Cell, usize)> {
        let (Terminal::Port { .. }, Some(side)) = (terminal, side) else { return Vec::new() };
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][side as usize];
        (0..self.problem.rules.lead_out as i32)
            .map(|k| ([x + k * dx, y + k * dy, z], axis_of(side)))
            .collect()
    }

    /// The cheapest walk from terminal 0 to terminal `to`. Waypoints, soft costs and crossings' prices are left out.
    pub fn walk(&self, to: usize) -> Option<Walk> {
        let (first, last) = (&self.net.terminals[0], &self.net.terminals[to]);
        let ends = |terminal| {
            let mut ends = self.ends(terminal);
            ends.retain(|(cell, _)| self.is_open(*cell) && !self.foreign.contains_key(cell));
            ends
        };
        let block_of = |terminal: &'a Terminal| match terminal {
            Terminal::Block { block, .. } | Terminal::Port { block, .. } => Some(block),
            _ => None,
        };
        let is_port = matches!(last, Terminal::Port { .. });
        let one_port = is_port && first == last;
        let one_block = block_of(first).is_some() && block_of(first) == block_of(last);

        let mut walks = Vec::new();
        for start in ends(first) {
            let mut targets = ends(last);
            targets.retain(|end| if one_port { end.0 == start.0 } else { !one_block || end.0 != start.0 });
            // A port's lead-out lies on the layer where it is met, so each layer needs its own search.
            for targets in targets.chunks(if is_port { 1 } else { usize::MAX }) {
                let lead_outs = [self.lead_out(first, start), self.lead_out(last, targets[0])].concat();
                walks.extend(self.search(start, targets, &lead_outs));
            }
        }
        walks.into_iter().min_by_key(|walk| (walk.cost, !walk.is_path))
    }

    fn search(
        &self,
        start: (Cell, Option<Side>),
        targets: &[(Cell, Option<Side>)],
        lead_outs: &[(Cell, usize)],
    ) -> Option<Walk> {
        let rules = &self.problem.rules;
        let turn = |from: usize, to: usize| if from + to == 1 { rules.bend_cost.into() } else { 0u64 };
        let terminals = self.problem.nets.iter().flat_map(|net| &net.terminals);
        let through: Vec<_> =
            terminals.filter(|it| matches!(it, Terminal::Pin(pin) if pin.layer.is_none())).collect();
        // A state is a cell and the axis by which it was entered; `None` is the goal.
        let successors = |state: &Option<(Cell, usize)>| {
            let (cell, heading) = state.unwrap();
            let arrivals = targets.iter().filter(|end| end.0 == cell);
            let mut next: Vec<_> =
                arrivals.map(|end| (None, turn(heading, end.1.map_or(VIA, axis_of)))).collect();
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut to = cell;
                to[axis] += step;
                if self.may_step(cell, axis, lead_outs) && self.may_step(to, axis, lead_outs) {
                    let price = match axis {
                        VIA if through.contains(&&Terminal::pin(cell[0], cell[1])) => 0,
                        VIA => rules.via_cost.into(),
                        _ => 1 + turn(heading, axis),
                    };
                    next.push((Some((to, axis)), price));
                }
            }
            next
        };
        let (states, cost) =
            dijkstra(&Some((start.0, start.1.map_or(VIA, axis_of))), successors, Option::is_none)?;
        let cells: HashSet<Cell> = states.iter().flatten().map(|state| state.0).collect();
        Some(Walk { cost, is_path: cells.len() + 1 == states.len() })
    }
}

fn axis_of(side: Side) -> usize {
    usize::from(matches!(side, Side::North | Side::South))
}

fn within([x, y, _]: Cell, left: i32, top: i32, width: u32, height: u32) -> bool {
    (left..left + width as i32).contains(&x) && (top..top + height as i32).contains(&y)
}

/// Every cell of a path that is given by its corners.
pub fn cells_of(corners: &[Cell]) -> Vec<Cell> {
    let mut cells = vec![corners[0]];
    for corner in corners {
        while let Some(&at) = cells.last().filter(|at| *at != corner) {
            cells.push(std::array::from_fn(|axis| at[axis] + (corner[axis] - at[axis]).signum()));
        }
    }
    cells
}
