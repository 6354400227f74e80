//! Joins the parts of a net, the smallest to its nearest neighbour first.

use blockroute_search::Cost;

use super::job::Job;
use super::link::Ends;
use super::parts::{Part, Parts};
use super::route::Route;
use super::tree::Tree;
use crate::grid::EXIT_LEVELS;

impl Job<'_> {
    /// The route that keeps some hops and joins what they leave apart. With a `budget`, it gives up at the
    /// first connection that is too dear.
    pub fn rework(&mut self, kept: &Tree, mut budget: Option<Cost>) -> Route {
        let mut parts = Parts::new(self.grid, self.net, kept, &mut self.scratch.overlay);
        for part in 0..parts.list.len() as u32 {
            let monitor = self.monitor;
            for terminal in
                parts.list[part as usize].terminals.clone().into_iter().take_while(|_| !monitor.poll())
            {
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
            && !self.monitor.poll()
        {
            let island = |part: &Part| self.memory.terminals[part.terminals[0] as usize].island;
            let own = island(&parts.list[source]);
            let source = source as u32;
            let Some((start, aim, partner)) =
                parts.nearest(source, tariff.via, |index, part| !is_done[index] && island(part) == own)
            else {
                is_done[source as usize] = true;
                continue;
            };
            let ends = [(source, start), (partner, aim)];
            match self.link(&parts, &tariff, ends, budget) {
                Ok(link) => {
                    budget = budget.map(|budget| budget.saturating_sub(link.cost));
                    parts.merge(link.from, link.to);
                    link.hops
                        .into_iter()
                        .for_each(|hop| parts.add_hop(link.to, hop, false, &mut self.scratch.overlay));
                    (is_done[link.from as usize], is_done[link.to as usize]) = (true, false);
                }
                Err(_) if budget.is_some() || self.monitor.is_stopped() => break,
                Err(_) if self.loosen(&mut parts, ends) => tariff = self.tariff(),
                Err(stuck) => {
                    is_done[stuck as usize] = true;
                    if self.prices.clash.is_some() {
                        let terminals = &parts.list[stuck as usize].terminals;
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

    fn add_level(&mut self, parts: &mut Parts<'_>, part: u32, terminal: u32) -> bool {
        let level = &mut self.memory.terminals[terminal as usize].level;
        *level += 1;
        parts.add_exits(part, terminal, *level, &mut self.scratch.overlay)
    }

    /// Allows one more thing to a net that found no way, and tells whether there was one.
    fn loosen(&mut self, parts: &mut Parts<'_>, ends: Ends) -> bool {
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
}
