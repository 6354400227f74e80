//! The routes of all nets, and the turns in which they change.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use blockroute_core::{HashMap, Monitor, Stats};
use rayon::prelude::*;

use super::conflicts::{Conflict, Conflicts};
use crate::grid::{Copper, Grid, Piece};
use crate::search::{LayerUse, NetState, Prices, Route, Scratch, Turn};
use crate::tuning;

pub(crate) struct Layout<'a> {
    pub grid: Grid<'a>,
    pub copper: Copper<'a>,
    pub layer_use: &'a LayerUse,
    pub monitor: &'a Monitor<'a>,
    pub routes: Vec<Arc<Route>>,
    pub states: Vec<NetState>,
    pub stats: Stats,
    conflicts: Conflicts,
    scratches: Mutex<Vec<Scratch>>,
}

impl<'a> Layout<'a> {
    /// Takes up legal routes from any other grid. They stay, but one that is ripped up here is ripped up whole.
    /// Gives nothing if the stage is stopped first.
    pub fn new(
        grid: Grid<'a>,
        layer_use: &'a LayerUse,
        monitor: &'a Monitor<'a>,
        routes: &[Arc<Route>],
        states: &[NetState],
    ) -> Option<Self> {
        let (copper, conflicts) = (Copper::new(grid.design), Conflicts::new(routes.len()));
        let (routes, states) = (routes.to_vec(), states.iter().map(NetState::for_new_grid).collect());
        let (stats, scratches) = Default::default();
        let mut layout =
            Self { grid, copper, layer_use, monitor, routes, states, stats, conflicts, scratches };
        for piece in layout.routes.iter().flat_map(|route| &route.pieces).take_while(|_| !monitor.poll()) {
            layout.grid.note(piece, 1);
            layout.copper.insert(piece);
        }
        (!monitor.poll()).then_some(layout)
    }

    pub fn nets(&self) -> impl Iterator<Item = u32> + use<'a> {
        let nets = &self.grid.design.nets;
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
            self.grid.note(piece, -1);
            self.copper.remove(piece);
        }
        for piece in route.pieces.iter().filter(differs) {
            self.conflicts.add(&self.copper, piece);
            self.grid.note(piece, 1);
            self.copper.insert(piece);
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
            self.grid.prepare(&batch);
            let results: Vec<_> =
                batch.par_iter().with_max_len(1).map(|&net| self.run(net, prices, &work)).collect();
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
                    || route.pieces.iter().all(|piece| self.copper.has_room(piece))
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
        let mut scratch = spare.unwrap_or_else(|| Scratch::new(&self.grid.lattice));
        let (old, state) = (&self.routes[net as usize], self.states[net as usize].clone());
        let Self { grid, copper, layer_use, monitor, .. } = self;
        let counted = old.pieces.clone();
        let mut turn = Turn {
            grid,
            copper,
            layer_use,
            monitor,
            prices,
            net,
            state,
            scratch: &mut scratch,
            counted,
            expansions: 0,
        };
        let route = work(&mut turn, old, self.conflicts(net));
        let route = route.filter(|route| prices.present_cost.is_some() || turn.is_legal(route));
        let (state, expansions) = turn.finish();
        pool().push(scratch);
        (route, state, expansions)
    }
}
