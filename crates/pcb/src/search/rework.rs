//! Joins the parts of a net, the smallest to its nearest neighbour first.

use blockroute_search::Cost;

use super::link::Ends;
use super::parts::{Part, Parts};
use super::route::Route;
use super::state::Cut;
use super::tree::Tree;
use super::turn::Turn;
use crate::grid::ACCESS_LEVELS;
use crate::tuning;

impl Turn<'_> {
    /// The route that keeps some hops and joins what they leave apart. With a `budget`, it gives up at the
    /// first connection that is too dear.
    pub fn rework(&mut self, kept: &Tree, mut budget: Option<Cost>) -> Route {
        let mut parts = Parts::new(self.grid, self.net, kept, &mut self.scratch.overlay);
        for part in 0..parts.list.len() as u32 {
            let monitor = self.monitor;
            for terminal in
                parts.list[part as usize].terminals.clone().into_iter().take_while(|_| !monitor.poll())
            {
                let mut has_access = false;
                for level in 0..=self.state.terminals[terminal as usize].level {
                    has_access |= parts.add_access_points(part, terminal, level, &mut self.scratch.overlay);
                }
                while !has_access && self.state.terminals[terminal as usize].level + 1 < ACCESS_LEVELS {
                    has_access = self.add_level(&mut parts, part, terminal);
                }
            }
        }
        let mut is_done: Vec<bool> = parts.list.iter().map(|part| part.samples.is_empty()).collect();
        let mut net_prices = self.net_prices();
        while let Some(source) = (0..is_done.len()).filter(|&part| !is_done[part]).min_by_key(|&part| {
            parts.list[part]
                .endpoints
                .len()
                .min(parts.list[part].samples.len() * tuning::ENDPOINTS_PER_SAMPLE)
        }) && !self.monitor.poll()
        {
            let island = |part: &Part| self.state.terminals[part.terminals[0] as usize].island;
            let own = island(&parts.list[source]);
            let source = source as u32;
            let Some((start, aim, partner)) =
                parts.nearest(source, net_prices.via, |index, part| !is_done[index] && island(part) == own)
            else {
                is_done[source as usize] = true;
                continue;
            };
            let ends = [(source, start), (partner, aim)];
            match self.link(&parts, &net_prices, ends, budget) {
                Ok(link) => {
                    budget = budget.map(|budget| budget.saturating_sub(link.cost));
                    parts.merge(link.from, link.to);
                    link.hops
                        .into_iter()
                        .for_each(|hop| parts.add_hop(link.to, hop, false, &mut self.scratch.overlay));
                    (is_done[link.from as usize], is_done[link.to as usize]) = (true, false);
                }
                Err(_) if budget.is_some() || self.monitor.is_stopped() => break,
                Err(_) if self.loosen(&mut parts, ends) => net_prices = self.net_prices(),
                Err(stuck) => {
                    is_done[stuck as usize] = true;
                    if self.prices.present_cost.is_some() {
                        let terminals = &parts.list[stuck as usize].terminals;
                        terminals
                            .iter()
                            .for_each(|&each| self.state.terminals[each as usize].island = terminals[0] + 1);
                    }
                }
            }
        }
        Tree::new(self.grid, self.net, parts.finish(&mut self.scratch.overlay))
            .into_route(self.grid, self.net)
    }

    /// The route that keeps some hops and costs no more than about `most` in all, if there is one.
    pub fn rework_within(&mut self, kept: &Tree, most: Cost) -> Option<Route> {
        let rest = kept.clone().into_route(self.grid, self.net);
        let budget =
            most.checked_sub(self.price(&rest.pieces))? + tuning::BUDGET_PER_CONNECTION * rest.open as u64;
        Some(self.rework(kept, Some(budget)))
    }

    fn add_level(&mut self, parts: &mut Parts<'_>, part: u32, terminal: u32) -> bool {
        let level = &mut self.state.terminals[terminal as usize].level;
        *level += 1;
        parts.add_access_points(part, terminal, *level, &mut self.scratch.overlay)
    }

    /// Allows one more thing to a net that found no way, and tells whether there was one.
    fn loosen(&mut self, parts: &mut Parts<'_>, ends: Ends) -> bool {
        for most in 1..ACCESS_LEVELS {
            let mut is_loosened = false;
            for (part, sample) in ends {
                let own = &parts.list[part as usize].terminals;
                for terminal in if own.len() <= tuning::FEW_TERMINALS {
                    own.clone()
                } else {
                    sample.terminal.into_iter().collect()
                } {
                    if self.state.terminals[terminal as usize].level < most {
                        is_loosened |= self.add_level(parts, part, terminal);
                    }
                }
            }
            if is_loosened
                || self.grid.maps(self.net).vias.len() > 1
                    && !std::mem::replace(&mut self.state.may_shrink, true)
                || self.layer_use.has_whole_planes()
                    && std::mem::replace(&mut self.state.may_cut, Cut::Anything) < Cut::Anything
            {
                return true;
            }
        }
        self.grid.maps(self.net).thin.is_some() && !std::mem::replace(&mut self.state.may_narrow, true)
    }
}
