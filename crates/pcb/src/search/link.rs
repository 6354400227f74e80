//! Finds a path between two parts of a net.

use blockroute_search::{Cost, Outcome};

use super::attempt::Attempt;
use super::goal::OtherParts;
use super::maze::{Maze, Window};
use super::overlay::{By, Node};
use super::parts::{Parts, Sample};
use super::prices::NetPrices;
use super::route::{Hop, Move};
use super::scratch::Scratch;
use super::turn::Turn;
use crate::geometry::Spot;
use crate::grid::owner_of;
use crate::tuning;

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

impl Turn<'_> {
    /// A path from one of two parts, or else the part that has none.
    ///
    /// A search towards a pocket floods everything round it, where one from the pocket is soon out or soon
    /// over. So a search that takes long is tried from the other end.
    pub(super) fn link(
        &mut self,
        parts: &Parts<'_>,
        net_prices: &NetPrices,
        ends: Ends,
        budget: Option<Cost>,
    ) -> Result<Link, u32> {
        let (a, b) = (ends[0].1.spot, ends[1].1.spot);
        let near = a.distance(b) / 10;
        let padding = tuning::window_padding(near, self.state.rip_ups, self.prices.seeks_detours);
        let [within_budget, forward, backward] = tuning::search_limits(near);
        let mut window = self.window(a, b, padding);
        if budget.is_some() {
            return self
                .search(parts, net_prices, ends, window, budget, within_budget)
                .map_err(|_| ends[0].0);
        }
        let tries = [(ends, forward), ([ends[1], ends[0]], backward), (ends, u64::MAX)];
        let mut is_whole = false;
        for (ends, most) in tries {
            loop {
                match self.search(parts, net_prices, ends, window, None, most) {
                    Ok(link) => return Ok(link),
                    Err(Miss::Tired) => break,
                    Err(Miss::Closed) if is_whole => return Err(ends[0].0),
                    Err(Miss::Closed) => (window, is_whole) = (self.window(a, b, u32::MAX), true),
                }
            }
        }
        Err(ends[0].0)
    }

    /// The box round two nodes, with the copper in it counted as the net sees it.
    fn window(&mut self, a: Spot, b: Spot, padding: u32) -> Window {
        let window = Window::around(&self.grid.lattice, a, b, padding);
        let bounds =
            window.bounds(&self.grid.lattice).grown(tuning::DISCOUNT_PITCHES * self.grid.design.pitch);
        for (piece, times) in self
            .recounts
            .extract_if(.., |(piece, _)| piece.segment.bounds().grown(piece.radius).meets(bounds))
        {
            self.scratch.overlay.recount(self.grid, self.net, &piece, times);
        }
        window
    }

    /// A path from one part to any other, within `most` expansions.
    fn search(
        &mut self,
        parts: &Parts<'_>,
        net_prices: &NetPrices,
        [(source, _), (partner, aim)]: Ends,
        window: Window,
        budget: Option<Cost>,
        most: u64,
    ) -> Result<Link, Miss> {
        let (grid, maps, Scratch { searcher, overlay, guide }) =
            (self.grid, self.grid.maps(self.net), &mut *self.scratch);
        let maze = Maze {
            grid,
            overlay,
            net_prices,
            map: &maps.full,
            thin: maps.thin.as_ref().filter(|_| self.state.may_narrow),
            vias: &maps.vias[..maps.vias.len().min(if self.state.may_shrink { 2 } else { 1 })],
            net: self.net,
            owner: owner_of(self.net),
            present_cost: self.prices.present_cost,
            squeezes: self.prices.squeezes,
            window,
            landings: net_prices.layers | if aim.layers & net_prices.layers == 0 { aim.layers } else { 0 },
            offsets: grid.lattice.offsets(),
        };
        let mut goal = OtherParts { maze: &maze, parts, source, aim, rebate: 0 };
        let endpoints = |part: u32| {
            let all = parts.list[part as usize]
                .endpoints
                .iter()
                .map(|&endpoint| &parts.endpoints[endpoint as usize]);
            all.filter(|endpoint| window.holds(endpoint.spot))
        };
        if endpoints(partner).all(|endpoint| endpoint.hop.is_some()) {
            let prices = endpoints(partner).filter_map(|endpoint| goal.price(endpoint));
            goal.rebate = prices.map(|(price, _)| price).min().ok_or(Miss::Closed)?;
        }
        let starts: Vec<_> = endpoints(source)
            .filter_map(|endpoint| {
                let ((price, heading), spot) = (goal.price(endpoint)?, endpoint.spot);
                Some((
                    Node { index: grid.lattice.index(spot) as u32, spot, heading, by: By::Step },
                    price,
                    endpoint,
                ))
            })
            .collect();
        let sources: Vec<(Node, Cost)> = starts.iter().map(|start| (start.0, start.1)).collect();
        let others = (0..parts.list.len() as u32).filter(|&part| part != source).flat_map(endpoints);
        let attempt = Attempt {
            goal: &goal,
            sources: &sources,
            weight: self.prices.astar_weight + self.state.extra_weight.min(self.prices.extra_weight),
            budget: budget.map(|budget| budget.saturating_sub(goal.rebate)),
            most,
            interrupt: &|| self.monitor.poll(),
        };
        let (outcome, expanded) = attempt.run(searcher, guide, others);
        self.expansions += expanded;
        let path = match outcome {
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
                By::Via => Move::Via(0),
                By::SmallVia => Move::Via(1),
                By::Passage => Move::Passage(maze.passage_between(ends[0], ends[1])),
            };
            Hop { from: ends[0].spot, to: ends[1].spot, by }
        };
        let hops = start.2.hop.into_iter().chain(path.nodes.windows(2).map(hop)).chain(end.hop).collect();
        let link = Link { hops, from: source, to: parts.part_of(end), cost: path.cost + goal.rebate };
        let is_slow = expanded > tuning::SLOW_SEARCH;
        self.state.extra_weight = (self.state.extra_weight
            + if is_slow { tuning::WEIGHT_RISE } else { -tuning::WEIGHT_FALL })
        .clamp(0.0, self.prices.extra_weight);
        Ok(link)
    }
}
