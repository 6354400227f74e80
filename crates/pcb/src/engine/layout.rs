//! The routes of all nets, and the turns in which they change.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use blockroute_core::{HashMap, Monitor, Stats, heaviest_first};

use super::conflicts::{Conflict, Conflicts};
use super::feuds::Feuds;
use crate::grid::{Grid, Piece, Spacing};
use crate::search::{LayerUse, NetState, Prices, Route, Scratch, Tree, Turn};
use crate::tuning;
use crate::validated::Design;

pub(crate) struct Layout<'a> {
    pub design: &'a Design<'a>,
    /// Each has half the step of the one before. A net moves to a finer one only if it is in trouble.
    pub grids: Vec<Grid<'a>>,
    pub layer_use: &'a LayerUse,
    pub monitor: &'a Monitor<'a>,
    pub routes: Vec<Arc<Route>>,
    pub states: Vec<NetState>,
    pub stats: Stats,
    pub(super) feuds: Feuds,
    conflicts: Conflicts,
    scratches: Mutex<Vec<Scratch>>,
}

/// The routes of nets that have no copper yet.
pub(super) fn unrouted(design: &Design<'_>) -> Vec<Arc<Route>> {
    let route = |terminals: usize| Arc::new(Route { open: terminals.saturating_sub(1), ..Route::default() });
    design.nets.iter().map(|terminals| route(terminals.len())).collect()
}

impl<'a> Layout<'a> {
    pub fn new(grid: Grid<'a>, layer_use: &'a LayerUse, states: Vec<NetState>) -> Self {
        let (design, (stats, scratches)) = (grid.design, Default::default());
        let (monitor, routes, grids) = (design.deadline.monitor, unrouted(design), vec![grid]);
        let (feuds, conflicts) = (Feuds::new(states.len()), Conflicts::new(states.len()));
        Self { design, grids, layer_use, monitor, routes, states, stats, feuds, conflicts, scratches }
    }

    /// The grid that a net's route is on.
    pub fn grid_of(&self, net: u32) -> &Grid<'a> {
        &self.grids[self.routes[net as usize].level]
    }

    pub fn finest(&self) -> &Grid<'a> {
        &self.grids[self.grids.len() - 1]
    }

    pub fn can_refine(&self) -> bool {
        let lattice = self.finest().lattice;
        self.design.pitch <= tuning::MOST_DIVISION_TO_HALVE * lattice.step
            && lattice.halved(tuning::MOST_NODES).is_some()
    }

    /// Adds a finer grid, if there can be one and the stage is not stopped first.
    pub fn add_grid(&mut self, weighs_crossings: bool) {
        let spacing = self.can_refine().then(|| Spacing::Halved(self.finest().lattice, self.grids.len()));
        if let Some(mut grid) = spacing.and_then(|spacing| Grid::new(self.design, spacing, weighs_crossings))
        {
            self.routes.iter().flat_map(|route| &route.pieces).for_each(|piece| grid.ledger.insert(piece));
            grid.trunks.clone_from(&self.finest().trunks);
            self.grids.push(grid);
            self.scratches = Mutex::default();
        }
    }

    /// Moves a net to the finest grid, with the copper that it has.
    pub fn refine(&mut self, net: u32) {
        while let [coarse, fine, ..] = &mut self.grids[self.routes[net as usize].level..] {
            let mut hops = Vec::new();
            self.routes[net as usize]
                .hops
                .iter()
                .for_each(|hop| hop.carry_over(net, coarse, fine, &mut hops));
            let route = Tree::new(fine, net, hops).into_route(fine, net);
            self.commit(net, Arc::new(route));
            self.states[net as usize] = self.states[net as usize].for_new_grid();
        }
    }

    pub fn nets(&self) -> impl Iterator<Item = u32> + use<'a> {
        let nets = &self.design.nets;
        (0..nets.len() as u32).filter(|&net| nets[net as usize].len() > 1)
    }

    pub fn open(&self) -> usize {
        self.routes.iter().map(|route| route.open).sum()
    }

    pub(super) fn conflicts(&self, net: u32) -> &[Conflict] {
        self.conflicts.of(net)
    }

    pub fn commit(&mut self, net: u32, route: Arc<Route>) {
        let old = std::mem::replace(&mut self.routes[net as usize], route.clone());
        // How often the new route has each piece, and the old one.
        let mut counts = HashMap::with_capacity_and_hasher(old.pieces.len() + 32, Default::default());
        for (side, pieces) in [&route.pieces, &old.pieces].into_iter().enumerate() {
            pieces.iter().for_each(|piece| counts.entry(piece.key()).or_insert([0u32; 2])[side] += 1);
        }
        let differs = |piece: &&Piece| counts.get(&piece.key()).is_some_and(|[new, old]| new != old);
        self.conflicts.remove(net, |piece| differs(&piece));
        for piece in old.pieces.iter().filter(differs) {
            self.grids.iter_mut().for_each(|grid| grid.ledger.remove(piece));
        }
        for piece in route.pieces.iter().filter(differs) {
            self.conflicts.add(&self.grids[0].ledger.copper, piece);
            self.grids.iter_mut().for_each(|grid| grid.ledger.insert(piece));
        }
    }

    pub fn restore(&mut self, routes: &[Arc<Route>]) {
        for (net, route) in (0..).zip(routes) {
            if !Arc::ptr_eq(route, &self.routes[net as usize]) {
                self.commit(net, route.clone());
            }
        }
    }

    /// Gives each net a turn, several at once. Nets that conflict with each other never share a batch.
    /// Where the prices allow no conflict, a route that meets another of its batch is tried again.
    pub(super) fn take_turns(
        &mut self,
        nets: impl IntoIterator<Item = u32>,
        prices: Prices,
        work: impl Fn(&mut Turn<'_>, &Route, &[Conflict]) -> Option<Route> + Sync,
    ) {
        let queue: VecDeque<u32> = nets.into_iter().collect();
        self.take_turns_by(tuning::batch_size(queue.len()), queue, prices, work);
    }

    /// The same in batches of some size.
    pub(super) fn take_turns_by(
        &mut self,
        size: usize,
        mut queue: VecDeque<u32>,
        prices: Prices,
        work: impl Fn(&mut Turn<'_>, &Route, &[Conflict]) -> Option<Route> + Sync,
    ) {
        while !queue.is_empty() && !self.monitor.poll() {
            let (mut batch, mut later) = (Vec::new(), Vec::new());
            while batch.len() < size
                && later.len() < 2 * size
                && let Some(net) = queue.pop_front()
            {
                let is_rival = self.conflicts(net).iter().any(|conflict| batch.contains(&conflict.other.net));
                if is_rival { later.push(net) } else { batch.push(net) }
            }
            Grid::keep_within(&mut self.grids, tuning::most_map_bytes(self.design.terminals.len()));
            for grid in &mut self.grids {
                let is_on_it = |net: &u32| self.routes[*net as usize].level == grid.level;
                grid.prepare(&Vec::from_iter(batch.iter().copied().filter(is_on_it)));
            }
            let last_work = |&net: &u32| self.states[net as usize].last_work;
            let results = heaviest_first(&batch, last_work, |&net| self.run(net, prices, &work));
            let counts: Vec<u64> = results.iter().map(|result| result.2).collect();
            self.stats.expansions += counts.iter().sum::<u64>();
            self.stats.serial_expansions +=
                (2 * counts.iter().max().unwrap_or(&0)).saturating_sub(counts.iter().sum());
            let mut is_first = true;
            for (net, (route, state, _)) in batch.into_iter().zip(results) {
                self.states[net as usize] = state;
                let Some(route) = route else { continue };
                if prices.present_cost.is_some()
                    || is_first
                    || route.pieces.iter().all(|piece| self.grids[0].ledger.copper.has_room(piece))
                {
                    self.commit(net, Arc::new(route));
                    is_first = false;
                } else {
                    later.push(net);
                }
            }
            later.into_iter().rev().for_each(|net| queue.push_front(net));
        }
    }

    fn run(
        &self,
        net: u32,
        prices: Prices,
        work: impl Fn(&mut Turn<'_>, &Route, &[Conflict]) -> Option<Route>,
    ) -> (Option<Route>, NetState, u64) {
        let pool = || self.scratches.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let spare = pool().pop();
        let mut scratch = spare.unwrap_or_else(|| Scratch::new(&self.finest().lattice));
        let (old, state) = (&self.routes[net as usize], self.states[net as usize].clone());
        let (Self { layer_use, monitor, .. }, grid) = (self, self.grid_of(net));
        let pieces_of = |(net, times): (u32, i8)| {
            self.routes[net as usize].pieces.iter().map(move |&piece| (piece, times))
        };
        let recounts = [(net, -1)].into_iter().chain(self.feuds.of(net)).flat_map(pieces_of).collect();
        let mut turn = Turn {
            grid,
            layer_use,
            monitor,
            prices: prices.on(grid),
            net,
            state,
            scratch: &mut scratch,
            recounts,
            expansions: 0,
        };
        let route = work(&mut turn, old, self.conflicts(net));
        let route = route.filter(|route| prices.present_cost.is_some() || turn.is_legal(route));
        let (state, expansions) = turn.finish();
        pool().push(scratch);
        (route, state, expansions)
    }
}
