//! A problem under construction, with the wiring that its nets are cut from.

use blockroute_core::Side;

use crate::geometry::Cell;
use crate::model::{Block, Error, Net, Obstacle, Port, Problem, Route, Terminal};
use crate::validated::Board;

pub(super) struct Canvas {
    pub problem: Problem,
    pub routes: Vec<Route>,
}

impl Canvas {
    /// Refuses a board past the limits before anything is put on it.
    pub fn new(width: i32, height: i32, layers: i32) -> Result<Self, Error> {
        let mut problem = Problem::new(width as u32, height as u32);
        problem.board.layers = layers as u32;
        Board::new(&problem)?;
        Ok(Self { problem, routes: Vec::new() })
    }

    pub fn block(&mut self, id: &str, [x, y, width, height]: [i32; 4]) {
        self.problem.blocks.push(Block::new(id, x, y, width as u32, height as u32));
    }

    /// Gives the last block a port on each cell of its west or east side, named by its offset.
    pub fn ports(&mut self, side: Side) {
        for block in self.problem.blocks.last_mut().into_iter() {
            block.ports.extend((0..block.height).map(|offset| Port::new(offset.to_string(), side, offset)));
        }
    }

    pub fn wall(&mut self, [x, y, width, height]: [i32; 4]) {
        self.problem.obstacles.push(Obstacle::new(x, y, width as u32, height as u32));
    }

    pub fn next_id(&self) -> String {
        format!("n{}", self.problem.nets.len())
    }

    pub fn net(&mut self, terminals: impl IntoIterator<Item = Terminal>) {
        self.problem.nets.push(Net::new(self.next_id(), terminals));
    }

    /// Adds a net with its wire. Corners may repeat.
    pub fn wired(&mut self, terminals: [Terminal; 2], corners: &[Cell]) {
        let mut corners = corners.to_vec();
        corners.dedup();
        self.routes.push(Route::new(self.next_id(), vec![corners]));
        self.net(terminals);
    }

    /// Adds a wire between pins.
    pub fn pinned(&mut self, corners: &[Cell]) {
        self.wired([corners[0], corners[corners.len() - 1]].map(pin), corners);
    }
}

pub(super) fn pin([x, y, z]: Cell) -> Terminal {
    Terminal::pin(x, y).on_layer(z as u32)
}

/// Along x on one layer, and then along y on the next.
pub(super) fn elbow([x, y]: [i32; 2], [to_x, to_y]: [i32; 2], z: i32) -> [Cell; 4] {
    [[x, y, z], [to_x, y, z], [to_x, y, z + 1], [to_x, to_y, z + 1]]
}

/// Corners on layer 0.
pub(super) fn flat(corners: &[[i32; 2]]) -> Vec<Cell> {
    corners.iter().map(|&[x, y]| [x, y, 0]).collect()
}
