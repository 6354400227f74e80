//! Seeded boards that are known to be routable, because their nets are cut from a legal wiring.

mod canvas;
mod kinds;
mod lone_layer;
mod ordered;
mod planter;
mod puzzle;
mod recipe;
mod scattered;
mod taken;

pub use kinds::Kind;
pub use recipe::{Recipe, Style};

use fastrand::Rng;

use crate::limits;
use crate::model::{Error, Problem, Routing};
use recipe::{counted, within};

const MOST_REACH: u32 = 1024;
/// A puzzle fills its board, so its cost follows the area.
const MOST_PUZZLE_CELLS: u64 = 1 << 22;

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
    let planted = counted(&problem, routes);
    Ok((problem, planted))
}
