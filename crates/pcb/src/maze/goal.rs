//! Where a search from one part of a net may end: on any other.

use blockroute_search::{Cost, Goal};

use super::memory::Memory;
use super::parts::{Access, Parts, Sample};
use super::prices::{BEND, NECK};
use super::route::{Hop, Move};
use super::scratch::Node;
use super::space::{Maze, TURNS, turn_between};

pub(super) struct OtherParts<'a> {
    pub maze: &'a Maze<'a>,
    pub parts: &'a Parts<'a>,
    pub memory: &'a Memory,
    pub source: u32,
    /// The nearest place on another part.
    pub aim: Sample,
    /// What every way into the nearest part costs. Left in, it would make the search flood.
    pub rebate: Cost,
}

impl OtherParts<'_> {
    /// The price of using an access, and the direction in which it leads onto the lattice.
    pub fn price(&self, access: &Access) -> Option<(Cost, u8)> {
        let Some(Hop { by: Move::Exit(id), .. }) = access.hop else { return Some((0, 8)) };
        let (maze, exit) = (self.maze, self.maze.grid.exit(id));
        let history = maze.clash.and_then(|_| self.memory.exit_history.get(&id).copied()).unwrap_or(0);
        let crowding = if exit.is_inside {
            0
        } else {
            maze.exact_crowding(exit.spot.layer, &exit.points, exit.radius, history / 4)?
        };
        let length = exit.points[0].distance(exit.points[1]) + exit.points[1].distance(exit.points[2]);
        let length = (10.0 * length / maze.grid.lattice.step) as u32;
        let price = if exit.radius < maze.map.radius { (length + 20) * NECK } else { length + BEND };
        let is_off_layer = maze.grid.design.rules.nets[maze.net as usize].layers >> exit.spot.layer & 1 == 0;
        let price = price + u32::from(is_off_layer) * length * NECK;
        let intrusion = maze.tariff.price_of_intrusion(maze.grid, exit.intrusion.into());
        Some((Cost::from(price + intrusion + history) + Cost::from(crowding), exit.heading))
    }

    /// The cheapest access to another part at a node.
    pub fn best_at(&self, node: Node) -> Option<(Cost, &Access)> {
        let here = self.parts.at(self.maze.overlay.notes[node.index as usize].access);
        let priced = here.filter(|access| self.parts.part_of(access) != self.source).filter_map(|access| {
            let (price, heading) = self.price(access)?;
            let turn =
                if heading < 8 && node.heading < 8 { turn_between(node.heading, heading + 4) } else { 0 };
            Some((price.saturating_sub(self.rebate) + Cost::from(TURNS[usize::from(turn)]), access))
        });
        priced.min_by_key(|(price, _)| *price)
    }
}

impl Goal<Node> for OtherParts<'_> {
    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let via = if self.aim.layers >> node.spot.layer & 1 == 0 { self.maze.tariff.via } else { 0 };
        Cost::from(node.spot.distance(self.aim.spot) + via)
    }

    #[inline]
    fn arrival(&self, node: Node) -> Option<Cost> {
        if self.maze.overlay.notes[node.index as usize].access == 0 {
            return None;
        }
        self.best_at(node).map(|(price, _)| price)
    }
}
