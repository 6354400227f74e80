//! Sends the wires that made way back, once their way is free.

use super::excerpt::Scope;
use super::sheet::{Paths, Sheet, block_area, block_of, bounds};
use crate::solve::kept_wires;

impl Sheet {
    /// The nets that have made way, ascending.
    pub fn homesick(&self) -> Vec<usize> {
        let mut nets: Vec<usize> =
            self.homes.iter().filter_map(|(id, _)| self.nets.get(id).copied()).collect();
        nets.sort_unstable();
        nets
    }

    /// A net's home, if it and all wires around it would be legal.
    pub fn free_home(&self, net: usize) -> Option<Paths> {
        let home = self.homes.get(&self.problem.nets[net].id)?;
        let excerpt = self.excerpt(&Scope::from(bounds(home).union(self.entries[net].extent)));
        let paths = || {
            excerpt.nets.iter().map(|&at| if at == net { home } else { &self.entries[at].paths }.as_slice())
        };
        let kept = kept_wires(&excerpt.problem, paths()).routes;
        kept.iter()
            .map(|route| route.paths.as_slice())
            .eq(paths().filter(|paths| !paths.is_empty()))
            .then(|| home.clone())
    }

    /// Remembers the wire that a net had, unless it changed because its own blocks were edited.
    pub fn note_home(&mut self, net: usize, before: &Paths, touched: &Scope) {
        let this = &self.problem.nets[net];
        let mut blocks = this.terminals.iter().filter_map(block_of).filter_map(|id| self.blocks.get(id));
        if blocks.any(|&block| touched.covers(block_area(&self.problem.blocks[block]))) {
            self.homes.forget(&this.id);
        } else {
            self.homes.note(this.id.clone(), before, &self.entries[net].paths);
        }
    }
}
