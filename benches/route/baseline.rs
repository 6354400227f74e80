//! The router that one writes in an afternoon: shortest net first, one A* each, and no second try.
//!
//! It joins each net's first two terminals and knows no signals, bends, crossings or clearance.

use std::collections::HashMap;
use std::ops::Range;

use blockroute::{Block, Cell, Problem, Side, Terminal};
use pathfinding::prelude::astar;

const FREE: u32 = u32::MAX;
const CLOSED: u32 = u32::MAX - 1;

/// Routes what it can, and counts those nets.
pub fn route_once(problem: &Problem) -> usize {
    let mut grid = Grid::new(problem);
    let blocks: HashMap<&str, &Block> = problem.blocks.iter().map(|block| (&*block.id, block)).collect();
    let mut nets = Vec::new();
    for (id, net) in (0..).zip(&problem.nets) {
        let ends = [0, 1].map(|end| grid.cells_of(&net.terminals[end], &blocks));
        // Other wires keep off a fixed end from the start.
        for (end, terminal) in ends.iter().zip(&net.terminals) {
            if !matches!(terminal, Terminal::Block { .. }) {
                end.iter().for_each(|&cell| grid.set(cell, id));
            }
        }
        nets.push((id, ends));
    }
    nets.sort_by_key(|(_, [from, to])| from.first().map(|&cell| distance(cell, bounds(to))));
    nets.iter().filter(|(id, [from, to])| grid.connect(*id, from, to, problem.rules.via_cost)).count()
}

fn bounds(cells: &[Cell]) -> [(i32, i32); 2] {
    [0, 1].map(|axis| {
        cells.iter().fold((i32::MAX, 0), |(min, max), cell| (min.min(cell[axis]), max.max(cell[axis])))
    })
}

fn distance(cell: Cell, bounds: [(i32, i32); 2]) -> u32 {
    (0..2).map(|axis| cell[axis].abs_diff(cell[axis].max(bounds[axis].0).min(bounds[axis].1))).sum()
}

struct Grid {
    size: Cell,
    owners: Vec<u32>,
}

impl Grid {
    fn new(problem: &Problem) -> Self {
        let size = [problem.board.width, problem.board.height, problem.board.layers].map(u32::cast_signed);
        let mut grid = Self { size, owners: vec![FREE; size.iter().product::<i32>() as usize] };
        let blocks = problem.blocks.iter().map(|it| (it.x, it.y, it.width, it.height, None));
        let obstacles = problem.obstacles.iter().map(|it| (it.x, it.y, it.width, it.height, it.layer));
        for (left, top, width, height, layer) in blocks.chain(obstacles) {
            let span = |start: i32, cells, axis: usize| {
                start.max(0)..start.saturating_add_unsigned(cells).min(size[axis])
            };
            for z in grid.layers(layer) {
                span(top, height, 1)
                    .for_each(|y| span(left, width, 0).for_each(|x| grid.set([x, y, z], CLOSED)));
            }
        }
        grid
    }

    fn layers(&self, only: Option<u32>) -> Range<i32> {
        only.map_or(0..self.size[2], |layer| layer as i32..layer as i32 + 1)
    }

    fn index(&self, cell @ [x, y, z]: Cell) -> Option<usize> {
        let inside = (0..3).all(|axis| (0..self.size[axis]).contains(&cell[axis]));
        inside.then(|| ((z * self.size[1] + y) * self.size[0] + x) as usize)
    }

    fn set(&mut self, cell: Cell, owner: u32) {
        if let Some(index) = self.index(cell) {
            self.owners[index] = owner;
        }
    }

    fn cells_of(&self, terminal: &Terminal, blocks: &HashMap<&str, &Block>) -> Vec<Cell> {
        let (block, side, offset, layer) = match terminal {
            Terminal::Pin(pin) => return self.layers(pin.layer).map(|z| [pin.x, pin.y, z]).collect(),
            Terminal::Block { block, side, layer, .. } => (blocks[&**block], *side, None, *layer),
            Terminal::Port { block, port, .. } => {
                let block = blocks[&**block];
                let port = block.ports.iter().find(|known| known.id == *port).expect("the port exists");
                (block, Some(port.side), Some(port.offset as i32), port.layer)
            }
            _ => return Vec::new(),
        };
        let (x, y, width, height) = (block.x, block.y, block.width as i32, block.height as i32);
        let across =
            (0..width).flat_map(|k| [(Side::North, k, x + k, y - 1), (Side::South, k, x + k, y + height)]);
        let down =
            (0..height).flat_map(|k| [(Side::West, k, x - 1, y + k), (Side::East, k, x + width, y + k)]);
        let wanted = across
            .chain(down)
            .filter(|spot| side.unwrap_or(spot.0) == spot.0 && offset.unwrap_or(spot.1) == spot.1);
        wanted.flat_map(|(_, _, x, y)| self.layers(layer).map(move |z| [x, y, z])).collect()
    }

    fn connect(&mut self, net: u32, from: &[Cell], to: &[Cell], via_cost: u32) -> bool {
        // `astar` takes one start, so a node off the board leads to every cell of the first terminal.
        const START: Cell = [-9; 3];
        let is_open = |&(cell, _): &(Cell, u32)| {
            self.index(cell).is_some_and(|at| [FREE, net].contains(&self.owners[at]))
        };
        let successors = |&cell @ [x, y, z]: &Cell| {
            let entries = if cell == START { from } else { &[] }.iter().map(|&cell| (cell, 0));
            let steps = [[x - 1, y, z], [x + 1, y, z], [x, y - 1, z], [x, y + 1, z]].map(|next| (next, 1));
            entries.chain(steps).chain([([x, y, z - 1], via_cost), ([x, y, z + 1], via_cost)]).filter(is_open)
        };
        let target = bounds(to);
        let estimate = |&cell: &Cell| if cell == START { 0 } else { distance(cell, target) };
        let path = astar(&START, successors, estimate, |cell| estimate(cell) == 0 && to.contains(cell));
        path.map(|(cells, _)| cells.into_iter().for_each(|cell| self.set(cell, CLOSED))).is_some()
    }
}
