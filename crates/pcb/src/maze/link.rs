//! Finds a path between two parts of a net.

use blockroute_search::{Cost, Limits, MAX_COST, Outcome};

use super::goal::OtherParts;
use super::job::Job;
use super::parts::{Parts, Sample};
use super::prices::Tariff;
use super::route::{Hop, Move};
use super::scratch::{By, Node, Scratch};
use super::space::{Maze, Window};
use crate::geometry::{Rect, Spot};
use crate::grid::owner_of;

/// The steps by which a window passes its two ends, and what each of a net's first rip-ups adds.
const MARGIN: u32 = 30;
const MARGIN_PER_TRY: u32 = 4;
const MOST_TRIES: u32 = 25;
/// The expansions that a search should need, and what each step between its ends adds.
const PATIENCE: u64 = 6000;
const PATIENCE_PER_STEP: u64 = 60;
/// A net hurries more after a search with this many expansions.
const SLOW_SEARCH: u64 = 2500;

/// Two parts, each with its sample that is nearest to the other.
pub(super) type Ends = [(u32, Sample); 2];

/// A path from one part to another.
pub(super) struct Link {
    pub hops: Vec<Hop>,
    pub from: u32,
    pub to: u32,
    pub cost: Cost,
}

enum Miss {
    /// The window holds no path.
    Closed,
    /// The search ran out of expansions.
    Tired,
}

impl Job<'_> {
    /// A path from one of two parts, or else the part that has none.
    ///
    /// A search towards a pocket floods everything round it, where one from the pocket is soon out or soon
    /// over. So a search that takes long is tried from the other end.
    pub(super) fn link(
        &mut self,
        parts: &Parts<'_>,
        tariff: &Tariff,
        ends: Ends,
        budget: Option<Cost>,
    ) -> Result<Link, u32> {
        let (a, b) = (ends[0].1.spot, ends[1].1.spot);
        let near = a.distance(b) / 10;
        let margin = MARGIN + near / 3 + self.memory.tries.min(MOST_TRIES) * MARGIN_PER_TRY;
        let patience = PATIENCE + u64::from(near) * PATIENCE_PER_STEP;
        let mut window = self.window(a, b, margin);
        if budget.is_some() {
            return self.search(parts, tariff, ends, window, budget, 6 * patience).map_err(|_| ends[0].0);
        }
        let tries = [(ends, 8 * patience), ([ends[1], ends[0]], 2 * patience), (ends, u64::MAX)];
        let mut is_whole = false;
        for (ends, most) in tries {
            loop {
                match self.search(parts, tariff, ends, window, None, most) {
                    Ok(link) => return Ok(link),
                    Err(Miss::Tired) => break,
                    Err(Miss::Closed) if is_whole => return Err(ends[0].0),
                    Err(Miss::Closed) => (window, is_whole) = (self.window(a, b, u32::MAX), true),
                }
            }
        }
        Err(ends[0].0)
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

    /// A path from one part to any other, within `most` expansions.
    fn search(
        &mut self,
        parts: &Parts<'_>,
        tariff: &Tariff,
        [(source, _), (partner, aim)]: Ends,
        window: Window,
        budget: Option<Cost>,
        most: u64,
    ) -> Result<Link, Miss> {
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
            goal.rebate = prices.map(|(price, _)| price).min().ok_or(Miss::Closed)?;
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
        let limits = Limits::default()
            .inflation(self.prices.haste + self.memory.hurry.min(self.prices.hurry))
            .cost(ceiling)
            .expansions(most)
            .interrupt(&poll);
        let search = searcher.astar(&maze, starts.iter().map(|start| (start.0, start.1)), &goal, limits);
        self.expansions += search.expanded;
        let expanded = search.expanded;
        let path = match search.outcome {
            Outcome::Found(path) => path,
            Outcome::Stopped => return Err(Miss::Tired),
            _ => return Err(Miss::Closed),
        };

        let (first, last) = (path.nodes[0], path.nodes[path.nodes.len() - 1]);
        let start = starts.iter().filter(|start| start.0.index == first.index).min_by_key(|start| start.1);
        let (start, (_, end)) = start.zip(goal.best_at(last)).ok_or(Miss::Closed)?;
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
        let link = Link { hops, from: source, to: parts.part_of(end), cost: path.cost + goal.rebate };
        let is_slow = expanded > SLOW_SEARCH;
        self.memory.hurry =
            (self.memory.hurry + if is_slow { 0.3 } else { -0.05 }).clamp(0.0, self.prices.hurry);
        Ok(link)
    }
}
