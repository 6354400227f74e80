//! Square grids.

use std::f64::consts::SQRT_2;

use crate::cells::lines::Lines;
use crate::cells::steps::{self, Steps};
use crate::cells::{jump, tiles};
use crate::outcome::Search;
use crate::query::{Observer, Query};
use crate::searcher::Searcher;
use crate::space::MAX_COST;
use crate::weights::{Cell, GridError, Weights};

/// The steps that a path may take on a [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Across and down.
    Four,
    /// Diagonals too, at the root of two, where both cells beside the diagonal are open.
    Eight,
}

/// A square grid whose cells each have a weight: 0 is blocked, 1 to 255 open.
///
/// A step costs its length times the weight of the cell entered. An edit takes constant time, and
/// nothing is prepared between edits and searches.
#[derive(Clone, Debug)]
pub struct Grid {
    moves: Moves,
    weights: Weights,
    // The open cells again, as bits in the three shapes that the fast paths read.
    tiles: tiles::Tiles,
    rows: Lines,
    columns: Lines,
}

impl Grid {
    /// A grid whose cells all have weight 1.
    ///
    /// # Errors
    /// [`GridError::TooLarge`].
    pub fn new(width: u32, height: u32, moves: Moves) -> Result<Self, GridError> {
        Self::from_fn(width, height, moves, |_| 1)
    }

    /// A grid that asks `weight` for each cell, row by row.
    ///
    /// # Errors
    /// [`GridError::TooLarge`].
    pub fn from_fn(
        width: u32,
        height: u32,
        moves: Moves,
        mut weight: impl FnMut(Cell) -> u8,
    ) -> Result<Self, GridError> {
        let mut grid = Self {
            moves,
            weights: Weights::new(width.into(), height.into())?,
            tiles: tiles::Tiles::new(width, height),
            rows: Lines::new(width, height),
            columns: Lines::new(height, width),
        };
        for y in 0..height {
            for x in 0..width {
                grid.set((x, y), weight((x, y)))?;
            }
        }
        Ok(grid)
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.weights.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.weights.height
    }

    /// The steps that a path may take.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Changes the steps that a path may take.
    pub fn set_moves(&mut self, moves: Moves) {
        self.moves = moves;
    }

    /// The cell's weight: 0 if it is blocked or off the grid.
    #[inline]
    pub fn weight(&self, cell: Cell) -> u8 {
        self.weights.get(cell)
    }

    /// Gives a cell a weight; 0 blocks it.
    ///
    /// # Errors
    /// [`GridError::OffGrid`].
    #[inline]
    pub fn set(&mut self, (x, y): Cell, weight: u8) -> Result<(), GridError> {
        if !self.weights.contains((x, y)) {
            return Err(GridError::OffGrid(x.into(), y.into()));
        }
        self.weights.set((x, y), weight);
        self.tiles.set((x, y), weight != 0);
        self.rows.set(x, y, weight != 0);
        self.columns.set(y, x, weight != 0);
        Ok(())
    }

    /// Finds a cheapest path by the fastest method for this grid. An end that is blocked or off the
    /// grid is unreachable.
    ///
    /// The method, the figures and the choice among equal paths may change between releases:
    ///
    /// | Moves | Weights | Method | `expanded` counts | `peak_frontier` counts |
    /// |---|---|---|---|---|
    /// | 4 | all equal | A* on 8 x 8 bit tiles | cells | tiles, between levels of cost |
    /// | 8 | all equal | jump point search on bit rows | jump points | jump points |
    /// | 4 | mixed | A* on a ring of buckets | cells | cells |
    /// | 8 | mixed | A* on buckets | cells | cells |
    pub fn find(&self, searcher: &mut Searcher<Cell>, from: Cell, to: Cell) -> Search<Cell, f64> {
        if self.weight(from) == 0 || self.weight(to) == 0 {
            return Search::UNREACHABLE;
        }
        let uniform = self.weights.least() == self.weights.greatest();
        let weight = f64::from(self.weights.least());
        let terrain = jump::Terrain { weights: &self.weights, rows: &self.rows, columns: &self.columns };
        let fast = searcher.fast_paths.get_or_insert_default();
        match self.moves {
            Moves::Four if uniform => {
                fast.tiles.find(&self.tiles, from, to).priced(|path| path.cost as f64 * weight)
            }
            Moves::Eight if uniform => {
                fast.jump.find::<true>(terrain, from, to).priced(|path| path.cost * weight)
            }
            Moves::Eight if jump::fits(&self.weights) => {
                fast.jump.find::<false>(terrain, from, to).priced(|path| self.cost(&path.nodes))
            }
            Moves::Four => fast.buckets.find(&self.weights, from, to).priced(|path| path.cost as f64),
            Moves::Eight => self.search(searcher, from, to, Query::default()),
        }
    }

    /// Searches cell by cell with the query's algorithm, limits and observer. The estimate is the
    /// distance on an empty grid times the least weight.
    ///
    /// With eight moves, a path dearer than 1.6 billion counts as absent.
    pub fn search(
        &self,
        searcher: &mut Searcher<Cell>,
        from: Cell,
        to: Cell,
        mut query: Query<'_, impl Observer<Cell>>,
    ) -> Search<Cell, f64> {
        if self.weight(from) == 0 || self.weight(to) == 0 {
            return Search::UNREACHABLE;
        }
        let search = match self.moves {
            Moves::Four => {
                let steps = Steps::<false> { weights: &self.weights, to };
                searcher.search(&steps, [(from, 0)], &steps, query)
            }
            Moves::Eight => {
                query.limits.cost = query.limits.cost.saturating_mul(steps::STRAIGHT).min(MAX_COST);
                let steps = Steps::<true> { weights: &self.weights, to };
                searcher.search(&steps, [(from, 0)], &steps, query)
            }
        };
        search.priced(|path| self.cost(&path.nodes))
    }

    fn cost(&self, cells: &[Cell]) -> f64 {
        let (mut straight, mut diagonal) = (0, 0);
        for pair in cells.windows(2) {
            let is_diagonal = pair[0].0 != pair[1].0 && pair[0].1 != pair[1].1;
            *(if is_diagonal { &mut diagonal } else { &mut straight }) += u64::from(self.weight(pair[1]));
        }
        straight as f64 + diagonal as f64 * SQRT_2
    }
}
