//! Seeded boards that are known to be routable, because their nets are cut from a legal wiring.

mod planter;
mod puzzle;
mod taken;

use fastrand::Rng;

use crate::{Cell, Error, Problem, Routing, limits, verify};

const MOST_REACH: u32 = 1024;
/// A puzzle fills its board, so its cost follows the area.
const MOST_PUZZLE_CELLS: u64 = 1 << 22;

/// What board to [`generate`].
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

/// Makes a problem and a complete routing of it. The same recipe gives the same board.
///
/// Time and memory follow the nets and blocks, and not the area.
///
/// # Errors
///
/// [`Error::Limit`] if a number is out of range, or if that many blocks or nets do not fit.
///
/// ```
/// use blockroute::{Recipe, generate, verify};
///
/// let mut recipe = Recipe::new(128, 128);
/// recipe.nets = Some(100);
/// let (problem, planted) = generate(&recipe)?;
/// assert_eq!(planted.routes.len(), 100);
/// assert!(verify(&problem, &planted)?.is_legal());
/// # Ok::<(), blockroute::Error>(())
/// ```
pub fn generate(recipe: &Recipe) -> Result<(Problem, Routing), Error> {
    within("the width", recipe.width, 1, limits::SIDE)?;
    within("the height", recipe.height, 1, limits::SIDE)?;
    within("the number of layers", recipe.layers, 1, limits::LAYERS)?;
    let cells = u64::from(recipe.width) * u64::from(recipe.height) * u64::from(recipe.layers);
    within("the number of cells", cells, 1u64, limits::CELLS)?;
    within("the number of nets", recipe.nets.unwrap_or(0), 0, limits::ITEMS as u32)?;
    within("the number of blocks", recipe.blocks.unwrap_or(0), 0, limits::ITEMS as u32)?;
    within("the reach", recipe.reach, 8, MOST_REACH)?;
    within("the winding", recipe.winding, 0, 100)?;

    let mut problem = Problem::new(recipe.width, recipe.height);
    problem.board.layers = recipe.layers;
    problem.rules.bend_cost = 0;
    let mut rng = Rng::with_seed(recipe.seed);
    let routes = if recipe.style == Style::Puzzle {
        within("the number of a puzzle's cells", cells, 2u64, MOST_PUZZLE_CELLS)?;
        puzzle::plant(recipe, &mut rng, &mut problem)?
    } else {
        planter::plant(recipe, &mut rng, &mut problem)?
    };
    let mut planted = Routing { routes, ..Routing::default() };
    planted.summary = Some(verify::recount(&problem, &planted).summary);
    Ok((problem, planted))
}

fn within<T: Into<u64>>(what: &'static str, value: T, min: T, max: T) -> Result<(), Error> {
    let (value, min, max) = (value.into(), min.into(), max.into());
    if (min..=max).contains(&value) { Ok(()) } else { Err(Error::Limit { what, value, min, max }) }
}

/// A number below `bound`. Drawing a `u64` keeps boards the same on 32-bit machines.
fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.u64(..bound as u64) as usize
}

/// Keeps only the ends of a walk and the cells at which it turns.
fn corners(cells: &[Cell]) -> Vec<Cell> {
    let turns = |i: usize| (0..3).filter(|&axis| cells[i - 1][axis] != cells[i + 1][axis]).count() > 1;
    (0..cells.len()).filter(|&i| i == 0 || i + 1 == cells.len() || turns(i)).map(|i| cells[i]).collect()
}
