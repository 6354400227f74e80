//! The rules' prices in search units.

use blockroute_search::Cost;

use crate::board::Board;
use crate::problem::Direction;

/// The cost of one step. Tolls can be fractions of it.
pub(crate) const STEP: u32 = 8;

#[derive(Clone)]
pub(crate) struct Prices {
    /// For each layer, a step along x and along y.
    pub steps: Vec<[Cost; 2]>,
    pub bend: Cost,
    pub via: Cost,
    pub crossing: Cost,
}

impl Prices {
    pub fn new(board: &Board) -> Self {
        let rules = &board.rules;
        let units = |price: u32| Cost::from(price) * Cost::from(STEP);
        let (along, against) = (units(1), units(1 + rules.wrong_way_cost));
        let steps = (0..board.layer_count()).map(|layer| match rules.directions.get(layer) {
            Some(Direction::Horizontal) => [along, against],
            Some(Direction::Vertical) => [against, along],
            _ => [along, along],
        });
        Self {
            steps: steps.collect(),
            bend: units(rules.bend_cost),
            via: units(rules.via_cost),
            crossing: units(rules.crossing_cost),
        }
    }
}
