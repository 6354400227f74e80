//! Joins the parts of a net, the smallest to its nearest neighbour first.

use blockroute::base::Monitor;
use blockroute_search::{Cost, Limits, MAX_COST, Outcome};

use super::goal::OtherParts;
use super::memory::Memory;
use super::parts::{Part, Parts, Sample};
use super::prices::{Prices, Tariff, Terrain};
use super::route::{Hop, Move, Route};
use super::scratch::{By, Node, Scratch};
use super::space::{Maze, Window};
use super::tree::Tree;
use crate::geometry::Rect;
use crate::grid::{Copper, EXIT_LEVELS, Grid, Piece, Spot, owner_of};
use crate::model::Kind;

/// One net's turn.
pub(crate) struct Job<'a> {
    pub grid: &'a Grid<'a>,
    pub copper: &'a Copper<'a>,
    pub terrain: &'a Terrain,
    pub monitor: &'a Monitor<'a>,
    pub prices: Prices,
    pub net: u32,
    pub memory: Memory,
    pub scratch: &'a mut Scratch,
    /// The net's pieces that the grid counts, and that the overlay does not yet discount.
    pub counted: Vec<Piece>,
    pub expansions: u64,
}

/// A path to another part.
struct Link {
    hops: Vec<Hop>,
    part: u32,
    cost: Cost,
}

impl<'a> Job<'a> {
    fn tariff(&self) -> Tariff {
        self.terrain.tariff(self.grid.design, self.net, &self.prices, self.memory.may_cut_planes)
    }

    pub fn price(&self, pieces: &[Piece]) -> u64 {
        self.tariff().price(self.grid, pieces)
    }

    /// The route that keeps some hops and joins what they leave apart. With a `budget`, it gives up at the
    /// first connection that is too dear.
    pub fn rework(&mut self, kept: &Tree, mut budget: Option<Cost>) -> Route {
        let mut parts = Parts::new(self.grid, self.net, kept, &mut self.scratch.overlay);
        for part in 0..parts.list.len() as u32 {
            for terminal in parts.list[part as usize].terminals.clone() {
                let mut has_exit = false;
                for level in 0..=self.memory.terminals[terminal as usize].level {
                    has_exit |= parts.add_exits(part, terminal, level, &mut self.scratch.overlay);
                }
                while !has_exit && self.memory.terminals[terminal as usize].level + 1 < EXIT_LEVELS {
                    has_exit = self.add_level(&mut parts, part, terminal);
                }
            }
        }
        let mut is_done: Vec<bool> = parts.list.iter().map(|part| part.samples.is_empty()).collect();
        let mut tariff = self.tariff();
        while let Some(source) = (0..is_done.len())
            .filter(|&part| !is_done[part])
            .min_by_key(|&part| parts.list[part].accesses.len().min(parts.list[part].samples.len() * 8))
        {
            let island = |part: &Part| self.memory.terminals[part.terminals[0] as usize].island;
            let own = island(&parts.list[source]);
            let source = source as u32;
            let Some((start, aim, partner)) = parts.nearest(source, tariff.via, |part| island(part) == own)
            else {
                is_done[source as usize] = true;
                continue;
            };
            let near = start.spot.distance(aim.spot) / 10;
            let mut margin =
                knob!("WIN", 30) as u32 + near / 3 + self.memory.tries.min(50) * knob!("WINT", 4) as u32;
            let link = loop {
                let window = self.window(start.spot, aim.spot, margin);
                match self.search(&parts, &tariff, (source, partner), aim, window, budget) {
                    Err(true) if budget.is_none() && margin < u16::MAX.into() => margin = u16::MAX.into(),
                    found => break found,
                }
            };
            match link {
                Ok(link) => {
                    budget = budget.map(|budget| budget.saturating_sub(link.cost));
                    parts.merge(source, link.part);
                    link.hops
                        .into_iter()
                        .for_each(|hop| parts.add_hop(link.part, hop, false, &mut self.scratch.overlay));
                    is_done[source as usize] = true;
                }
                Err(_) if budget.is_some() || self.monitor.is_stopped() => break,
                Err(_) if self.loosen(&mut parts, [(source, start), (partner, aim)]) => {
                    tariff = self.tariff()
                }
                Err(_) => {
                    is_done[source as usize] = true;
                    if self.prices.clash.is_some() {
                        let terminals = &parts.list[source as usize].terminals;
                        terminals
                            .iter()
                            .for_each(|&each| self.memory.terminals[each as usize].island = terminals[0] + 1);
                    }
                }
            }
        }
        Tree::new(self.grid, self.net, parts.finish(&mut self.scratch.overlay))
            .into_route(self.grid, self.net)
    }

    /// Whether a route clashes with nothing. The maps only steer; exact geometry decides.
    pub fn is_legal(&self, route: &Route) -> bool {
        let vias: Vec<&Piece> = route.pieces.iter().filter(|piece| piece.kind == Kind::Via).collect();
        let is_apart = |(index, a): (usize, &&Piece)| {
            vias[..index].iter().all(|b| !a.clashes(b, self.grid.design.rules))
        };
        route.pieces.iter().all(|piece| self.copper.has_room(piece)) && vias.iter().enumerate().all(is_apart)
    }

    /// Ends the turn, and gives what the net has learnt and the work done.
    pub fn finish(self) -> (Memory, u64) {
        self.scratch.overlay.clear_discounts();
        (self.memory, self.expansions)
    }

    fn add_level(&mut self, parts: &mut Parts<'_>, part: u32, terminal: u32) -> bool {
        let level = &mut self.memory.terminals[terminal as usize].level;
        *level += 1;
        parts.add_exits(part, terminal, *level, &mut self.scratch.overlay)
    }

    /// Allows one more thing to a net that found no way, and tells whether there was one.
    fn loosen(&mut self, parts: &mut Parts<'_>, ends: [(u32, Sample); 2]) -> bool {
        for most in 1..EXIT_LEVELS {
            let mut is_loosened = false;
            for (part, sample) in ends {
                let own = &parts.list[part as usize].terminals;
                for terminal in
                    if own.len() <= 4 { own.clone() } else { sample.terminal.into_iter().collect() }
                {
                    if self.memory.terminals[terminal as usize].level < most {
                        is_loosened |= self.add_level(parts, part, terminal);
                    }
                }
            }
            if is_loosened
                || self.terrain.has_whole_planes()
                    && !std::mem::replace(&mut self.memory.may_cut_planes, true)
            {
                return true;
            }
        }
        self.grid.maps(self.net).thin.is_some() && !std::mem::replace(&mut self.memory.may_narrow, true)
    }

    /// The box round two nodes, with the net's own copper in it discounted.
    fn window(&mut self, a: Spot, b: Spot, margin: u32) -> Window {
        let (lattice, margin) = (&self.grid.lattice, margin.min(u16::MAX.into()) as u16);
        let low = |a: u16, b: u16| a.min(b).saturating_sub(margin).max(1);
        let high = |a: u16, b: u16, count: usize| a.max(b).saturating_add(margin).min(count as u16 - 2);
        let window = Window {
            low: (low(a.x, b.x), low(a.y, b.y)),
            high: (high(a.x, b.x, lattice.width), high(a.y, b.y, lattice.height)),
        };
        let corners = [window.low, window.high].map(|(x, y)| lattice.point(Spot { x, y, layer: 0 }));
        let bounds = Rect::around(corners).grown(4.0 * self.grid.design.pitch);
        for piece in
            self.counted.extract_if(.., |piece| piece.segment.bounds().grown(piece.radius).meets(bounds))
        {
            self.scratch.overlay.discount(self.grid, &piece);
        }
        window
    }

    /// A path from one part to any other. The error tells whether a larger window might hold one.
    fn search(
        &mut self,
        parts: &Parts<'_>,
        tariff: &Tariff,
        (source, partner): (u32, u32),
        aim: Sample,
        window: Window,
        budget: Option<Cost>,
    ) -> Result<Link, bool> {
        let (grid, maps, Scratch { searcher, overlay }) =
            (self.grid, self.grid.maps(self.net), &mut *self.scratch);
        let maze = Maze {
            grid,
            copper: self.copper,
            overlay,
            tariff,
            map: &maps.full,
            thin: maps.thin.as_ref().filter(|_| self.memory.may_narrow),
            vias: maps.vias.as_ref(),
            net: self.net,
            owner: owner_of(self.net),
            clash: self.prices.clash,
            window,
            landings: tariff.layers | if aim.layers & tariff.layers == 0 { aim.layers } else { 0 },
            offsets: grid.lattice.offsets(),
        };
        let mut goal = OtherParts { maze: &maze, parts, memory: &self.memory, source, aim, rebate: 0 };
        let accesses = |part: u32| {
            let all =
                parts.list[part as usize].accesses.iter().map(|&access| &parts.accesses[access as usize]);
            all.filter(|access| window.holds(access.spot))
        };
        if accesses(partner).all(|access| access.hop.is_some()) {
            let prices = accesses(partner).filter_map(|access| goal.price(access));
            goal.rebate = prices.map(|(price, _)| price).min().ok_or(false)?;
        }
        let starts: Vec<_> = accesses(source)
            .filter_map(|access| {
                let ((price, heading), spot) = (goal.price(access)?, access.spot);
                Some((
                    Node { index: grid.lattice.index(spot) as u32, spot, heading, by: By::Step },
                    price,
                    access,
                ))
            })
            .collect();
        let poll = || self.monitor.poll();
        let ceiling = budget.map_or(MAX_COST, |budget| budget.saturating_sub(goal.rebate));
        let limits = Limits::default().inflation(self.prices.haste).cost(ceiling).interrupt(&poll);
        let search = searcher.astar(&maze, starts.iter().map(|start| (start.0, start.1)), &goal, limits);
        self.expansions += search.expanded;
        let Outcome::Found(path) = search.outcome else { return Err(!self.monitor.is_stopped()) };

        let (first, last) = (path.nodes[0], path.nodes[path.nodes.len() - 1]);
        let start = starts.iter().filter(|start| start.0.index == first.index).min_by_key(|start| start.1);
        let (start, (_, end)) = start.zip(goal.best_at(last)).ok_or(false)?;
        let hop = |ends: &[Node]| {
            let by = match ends[1].by {
                By::Step => Move::Step,
                By::ThinStep => Move::ThinStep,
                By::Via => Move::Via,
                By::Lane => Move::Lane(maze.lane_between(ends[0], ends[1])),
            };
            Hop { from: ends[0].spot, to: ends[1].spot, by }
        };
        let hops = start.2.hop.into_iter().chain(path.nodes.windows(2).map(hop)).chain(end.hop).collect();
        Ok(Link { hops, part: parts.part_of(end), cost: path.cost + goal.rebate })
    }
}
