//! What board to make, and the helpers that every kind of board uses.

use fastrand::Rng;

use crate::geometry::Cell;
use crate::model::{Error, Problem, Route, Routing};
use crate::verify::recount;

/// What board to [`generate`](crate::generate()).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// Cells from left to right.
    pub width: u32,
    /// Cells from top to bottom.
    pub height: u32,
    /// The number of layers.
    pub layers: u32,
    /// What the nets join.
    pub style: Style,
    /// The number of nets. If absent, about three a block, and more on several layers.
    pub nets: Option<u32>,
    /// The number of blocks. If absent, they cover about a seventh of the board, or less for few nets.
    pub blocks: Option<u32>,
    /// The farthest that a net's ends are apart along either axis, from 8 to 1,024 cells.
    pub reach: u32,
    /// How much the planted wires wander, from 0 to 100.
    pub winding: u32,
    /// Seeds every random choice.
    pub seed: u64,
}

impl Recipe {
    /// A well filled board of one layer, with nets between fixed ports.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            layers: 1,
            style: Style::Ports,
            nets: None,
            blocks: None,
            reach: 50,
            winding: 0,
            seed: 0,
        }
    }
}

/// What generated nets join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Fixed ports of blocks.
    #[default]
    Ports,
    /// Blocks, wherever the router chooses.
    Free,
    /// Pairs of pins whose planted wires use every cell, as in Numberlink. There are no blocks, `reach`
    /// is the wires' usual length, and `winding` plays no part.
    Puzzle,
}

pub(super) fn within<T: Into<u64>>(what: &'static str, value: T, min: T, max: T) -> Result<(), Error> {
    let (value, min, max) = (value.into(), min.into(), max.into());
    if (min..=max).contains(&value) { Ok(()) } else { Err(Error::Limit { what, value, min, max }) }
}

/// A number below `bound`. Drawing a `u64` keeps boards the same on 32-bit machines.
pub(super) fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.u64(..bound as u64) as usize
}

/// Keeps only the ends of a walk and the cells at which it turns.
pub(super) fn corners(cells: &[Cell]) -> Vec<Cell> {
    let turns = |i: usize| (0..3).filter(|&axis| cells[i - 1][axis] != cells[i + 1][axis]).count() > 1;
    (0..cells.len()).filter(|&i| i == 0 || i + 1 == cells.len() || turns(i)).map(|i| cells[i]).collect()
}

/// A routing of these routes, with its summary.
pub(super) fn counted(problem: &Problem, routes: Vec<Route>) -> Routing {
    let planted = Routing { routes, ..Routing::default() };
    Routing { summary: Some(recount(problem, &planted).summary), ..planted }
}
