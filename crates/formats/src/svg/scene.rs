//! A routing matched to its problem, with what the drawing needs looked up.

use std::collections::HashMap;

use blockroute::{Block, Cell, Net, Pin, Problem, Routing, Side, Terminal};

use super::style::{CELL, middle};

pub(super) struct Scene<'a> {
    pub problem: &'a Problem,
    pub routing: &'a Routing,
    /// Every net, with no paths if it has no wire.
    pub wires: Vec<Wire<'a>>,
    blocks: HashMap<&'a str, &'a Block>,
}

pub(super) struct Wire<'a> {
    pub net: &'a Net,
    /// Signals are numbered from 0 without gaps, so that they use the whole palette.
    pub signal: usize,
    pub paths: &'a [Vec<Cell>],
}

impl<'a> Scene<'a> {
    pub fn new(problem: &'a Problem, routing: &'a Routing) -> Self {
        let size = [problem.board.width, problem.board.height, problem.board.layers];
        let on_board = |cell: &Cell| {
            cell.iter().zip(size).all(|(&at, size)| u32::try_from(at).is_ok_and(|at| at < size))
        };
        let drawable = |path: &Vec<Cell>| !path.is_empty() && path.iter().all(on_board);
        let routes = routing.routes.iter().filter(|route| route.paths.iter().all(drawable));
        let paths: HashMap<&str, &[Vec<Cell>]> = routes.map(|route| (&*route.net, &*route.paths)).collect();
        let wire = |(net, signal): (&'a Net, _)| Wire {
            net,
            signal,
            paths: paths.get(&*net.id).copied().unwrap_or(&[]),
        };
        Self {
            problem,
            routing,
            wires: problem.nets.iter().zip(problem.signals()).map(wire).collect(),
            blocks: problem.blocks.iter().map(|block| (&*block.id, block)).collect(),
        }
    }

    /// About the size of the full drawing, with the board's fixtures repeated in each panel.
    pub fn estimated_bytes(&self, panels: usize) -> usize {
        let problem = self.problem;
        let blocks: usize = problem
            .blocks
            .iter()
            .map(|block| {
                180 + 2 * block.id.len() + block.text.as_ref().map_or(0, String::len) + 16 * block.ports.len()
            })
            .sum();
        let areas = 90 * (problem.obstacles.len() + problem.regions.len());
        let nets = self.wires.iter().map(|wire| {
            let pins =
                wire.net.terminals.iter().filter(|terminal| matches!(terminal, Terminal::Pin(_))).count();
            let corners: usize = wire.paths.iter().map(Vec::len).sum();
            let vias =
                wire.legs().filter(|(a, b)| a[2] != b[2]).map(|(a, b)| 1 + a[2].abs_diff(b[2]) as usize);
            (80 + wire.net.id.len() + wire.net.text.as_ref().map_or(0, |text| 240 + text.len()))
                * (1 + panels / 4)
                + 6 * corners
                + 60 * (pins * panels + vias.sum::<usize>())
        });
        let hops = self.routing.summary.map_or(0, |summary| summary.crossings.min(1 << 20) as usize);
        (blocks + areas).saturating_mul(panels).saturating_add(nets.sum::<usize>() + 24 * hops)
    }

    fn block_of(&self, terminal: &Terminal) -> Option<&'a Block> {
        match terminal {
            Terminal::Block { block, .. } | Terminal::Port { block, .. } => {
                self.blocks.get(&**block).copied()
            }
            _ => None,
        }
    }

    /// The step from a wire's end into its terminal's block.
    pub fn stub(&self, terminal: Option<&Terminal>, [x, y, _]: Cell) -> Option<[i32; 2]> {
        let block = self.block_of(terminal?)?;
        let towards = |at: i32, start: i32, size: u32| match i64::from(at) - i64::from(start) {
            ..0 => 1,
            inside if inside < size.into() => 0,
            _ => -1,
        };
        Some([towards(x, block.x, block.width), towards(y, block.y, block.height)])
    }

    /// A point that stands for a terminal, and its layer if it has one.
    pub fn anchor(&self, terminal: &Terminal) -> Option<([i64; 2], Option<u32>)> {
        if let Terminal::Pin(pin) = terminal {
            return Some(([middle(pin.x), middle(pin.y)], pin.layer));
        }
        let block = self.block_of(terminal)?;
        match terminal {
            Terminal::Port { port, .. } => {
                let port = block.ports.iter().find(|known| known.id == *port)?;
                Some((on_block(block, Some(port.side), Some(port.offset)), port.layer))
            }
            Terminal::Block { side, layer, .. } => Some((on_block(block, *side, None), *layer)),
            _ => None,
        }
    }
}

impl Wire<'_> {
    pub fn legs(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.paths.iter().flat_map(|path| path.windows(2)).map(|leg| (leg[0], leg[1]))
    }

    pub fn pins(&self) -> impl Iterator<Item = Pin> {
        self.net.terminals.iter().filter_map(|terminal| match terminal {
            Terminal::Pin(pin) => Some(*pin),
            _ => None,
        })
    }
}

/// A point on a block's outline; its middle stands in for a missing side or offset.
pub(super) fn on_block(block: &Block, side: Option<Side>, offset: Option<u32>) -> [i64; 2] {
    let [x, y] = [block.x, block.y].map(|at| i64::from(at) * CELL);
    let [width, height] = [block.width, block.height].map(|size| i64::from(size) * CELL);
    let along = |size: i64| offset.map_or(size / 2, |offset| i64::from(offset) * CELL + CELL / 2);
    match side {
        Some(Side::North) => [x + along(width), y],
        Some(Side::East) => [x + width, y + along(height)],
        Some(Side::South) => [x + along(width), y + height],
        Some(Side::West) => [x, y + along(height)],
        None => [x + width / 2, y + height / 2],
    }
}
