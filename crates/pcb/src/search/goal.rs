//! Where a search from one part of a net may end: on any other.

use blockroute_search::{Cost, Goal};

use super::guide::Guide;
use super::maze::{Maze, turn_between};
use super::overlay::Node;
use super::parts::{Endpoint, Parts, Sample};
use super::route::{Hop, Move};
use crate::grid::AccessId;
use crate::tuning;

pub(super) struct OtherParts<'a> {
    pub maze: &'a Maze<'a>,
    pub parts: &'a Parts<'a>,
    pub source: u32,
    /// The nearest place on another part.
    pub aim: Sample,
    /// What every way into the nearest part costs. Left in, it would make the search flood.
    pub rebate: Cost,
}

impl OtherParts<'_> {
    /// The price of using an endpoint, and the direction in which it leads onto the lattice.
    pub fn price(&self, endpoint: &Endpoint) -> Option<(Cost, u8)> {
        let Some(Hop { by: Move::Access(id), .. }) = endpoint.hop else { return Some((0, 8)) };
        *endpoint.price.get_or_init(|| self.access_price(id))
    }

    fn access_price(&self, id: AccessId) -> Option<(Cost, u8)> {
        let (maze, access) = (self.maze, self.maze.grid.access_point(id));
        let congestion = if access.is_inside {
            0
        } else {
            let line = (access.spot.layer, &access.points[..], access.radius);
            maze.exact_congestion(line, self.parts.near(&maze.grid.ledger.copper, id))?
        };
        let length =
            access.points[0].distance(access.points[1]) + access.points[1].distance(access.points[2]);
        let length = (10.0 * length / maze.grid.lattice.step) as u32;
        let price = if access.radius < maze.map.gauge.radii[usize::from(access.spot.layer)] {
            (length + tuning::NECK_LENGTH) * tuning::NECK_FACTOR
        } else {
            length + tuning::BEND
        };
        let is_off_layer =
            maze.grid.design.rules.nets[maze.net as usize].layers >> access.spot.layer & 1 == 0;
        let price = price + u32::from(is_off_layer) * length * tuning::NECK_FACTOR;
        let intrusion = maze.net_prices.price_of_intrusion(maze.grid, access.intrusion.into());
        Some((Cost::from(price + intrusion) + Cost::from(congestion), access.heading))
    }

    /// The cheapest endpoint of another part at a node.
    pub fn best_at(&self, node: Node) -> Option<(Cost, &Endpoint)> {
        let here = self.parts.at(node.index);
        let priced =
            here.filter(|endpoint| self.parts.part_of(endpoint) != self.source).filter_map(|endpoint| {
                let (price, heading) = self.price(endpoint)?;
                let turn =
                    if heading < 8 && node.heading < 8 { turn_between(node.heading, heading + 4) } else { 0 };
                Some((
                    price.saturating_sub(self.rebate) + Cost::from(tuning::TURNS[usize::from(turn)]),
                    endpoint,
                ))
            });
        priced.min_by_key(|(price, _)| *price)
    }
}

impl Goal<Node> for OtherParts<'_> {
    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let via = if self.aim.layers >> node.spot.layer & 1 == 0 { self.maze.net_prices.via } else { 0 };
        Cost::from(node.spot.distance(self.aim.spot) + via)
    }

    #[inline]
    fn arrival(&self, node: Node) -> Option<Cost> {
        if !self.maze.overlay.has_endpoint(node.index as usize) {
            return None;
        }
        self.best_at(node).map(|(price, _)| price)
    }
}

/// The same goal, with the estimate of a plan.
pub(super) struct Planned<'a> {
    pub goal: &'a OtherParts<'a>,
    pub guide: &'a Guide,
    /// The plan's price, which nodes that it has not reached are taken to exceed.
    pub price: Cost,
}

impl Goal<Node> for Planned<'_> {
    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        self.guide.distance(node.spot).unwrap_or_else(|| self.price + self.goal.estimate(node))
    }

    #[inline]
    fn arrival(&self, node: Node) -> Option<Cost> {
        self.goal.arrival(node)
    }
}
