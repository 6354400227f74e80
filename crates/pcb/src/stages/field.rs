//! The routes of all nets, and the turns in which they change.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use blockroute_core::{HashMap, Monitor};
use rayon::prelude::*;

use super::clashes::{Clash, clashes_of};
use crate::grid::{Copper, Grid, Piece};
use crate::maze::{Job, Memory, Prices, Route, Scratch, Terrain};
use crate::model::Stats;

/// The most nets that are routed at once. It is fixed, so that threads change nothing.
const MOST_AT_ONCE: usize = 16;

/// The pieces that only the old route has, and those that only the new one has.
fn difference<'p>(old: &'p [Piece], new: &'p [Piece]) -> (Vec<&'p Piece>, Vec<&'p Piece>) {
    let key = |piece: &Piece| (piece.segment.0.key(), piece.segment.1.key(), piece.layers);
    let mut places: HashMap<_, usize> = old.iter().map(key).zip(0..).collect();
    let (mut stays, mut added) = (vec![false; old.len()], Vec::new());
    for piece in new {
        match places.remove(&key(piece)).filter(|&place| old[place] == *piece) {
            Some(place) => stays[place] = true,
            None => added.push(piece),
        }
    }
    (old.iter().zip(stays).filter(|(_, stays)| !stays).map(|(piece, _)| piece).collect(), added)
}

pub(crate) struct Field<'a> {
    pub grid: Grid<'a>,
    pub copper: Copper<'a>,
    pub terrain: &'a Terrain,
    pub monitor: &'a Monitor<'a>,
    pub routes: Vec<Arc<Route>>,
    pub memories: Vec<Memory>,
    pub stats: Stats,
    /// For each net, unless its neighbours have changed since.
    clashes: Vec<Option<Vec<Clash>>>,
    scratches: Mutex<Vec<Scratch>>,
}

impl<'a> Field<'a> {
    /// Takes up routes from any other grid. They stay, but one that is ripped up here is ripped up whole.
    /// Gives nothing if the stage is stopped first.
    pub fn new(
        grid: Grid<'a>,
        terrain: &'a Terrain,
        monitor: &'a Monitor<'a>,
        routes: &[Arc<Route>],
        memories: &[Memory],
    ) -> Option<Self> {
        let (copper, clashes) = (Copper::new(grid.design), vec![None; routes.len()]);
        let (routes, memories) = (routes.to_vec(), memories.iter().map(Memory::for_new_grid).collect());
        let (stats, scratches) = Default::default();
        let mut field = Self { grid, copper, terrain, monitor, routes, memories, stats, clashes, scratches };
        for piece in field.routes.iter().flat_map(|route| &route.pieces).take_while(|_| !monitor.poll()) {
            field.grid.count(piece, 1);
            field.copper.insert(piece);
        }
        (!monitor.poll()).then_some(field)
    }

    pub fn nets(&self) -> impl Iterator<Item = u32> + use<'a> {
        let nets = &self.grid.design.nets;
        (0..nets.len() as u32).filter(|&net| nets[net as usize].len() > 1)
    }

    pub fn open(&self) -> usize {
        self.routes.iter().map(|route| route.open).sum()
    }

    pub(super) fn clashes(&mut self, net: u32) -> &[Clash] {
        self.clashes[net as usize].get_or_insert_with(|| clashes_of(&self.copper, &self.routes[net as usize]))
    }

    pub fn commit(&mut self, net: u32, route: Arc<Route>) {
        let old = std::mem::replace(&mut self.routes[net as usize], route.clone());
        let (gone, added) = difference(&old.pieces, &route.pieces);
        for (piece, change) in gone.into_iter().map(|p| (p, -1)).chain(added.into_iter().map(|p| (p, 1))) {
            // Only searches read the counts.
            if !self.grid.design.deadline.is_due() {
                self.grid.count(piece, change);
            }
            if change > 0 {
                self.copper.insert(piece)
            } else {
                self.copper.remove(piece)
            }
            self.copper.any_clash(piece, |other| {
                self.clashes[other.net as usize] = None;
                false
            });
        }
        self.clashes[net as usize] = None;
    }

    pub fn restore(&mut self, routes: &[Arc<Route>]) {
        for (net, route) in (0..).zip(routes) {
            if !Arc::ptr_eq(route, &self.routes[net as usize]) {
                self.commit(net, route.clone());
            }
        }
    }

    /// Gives each net a turn, several at once. Nets that clash with each other never share a batch.
    /// Where the prices allow no clash, a route that meets another of its batch is tried again.
    pub(super) fn take_turns(
        &mut self,
        nets: impl IntoIterator<Item = u32>,
        prices: Prices,
        turn: impl Fn(&mut Job<'_>, &Route, &[Clash]) -> Option<Route> + Sync,
    ) {
        let mut queue: VecDeque<u32> = nets.into_iter().collect();
        let size = (queue.len() / 6).clamp(2, MOST_AT_ONCE);
        while !queue.is_empty() && !self.monitor.poll() {
            let (mut batch, mut later) = (Vec::new(), Vec::new());
            while batch.len() < size
                && later.len() < 2 * size
                && let Some(net) = queue.pop_front()
            {
                let is_rival = self.clashes(net).iter().any(|clash| batch.contains(&clash.other.net));
                if is_rival { later.push(net) } else { batch.push(net) }
            }
            let results: Vec<_> =
                batch.par_iter().with_max_len(1).map(|&net| self.run(net, prices, &turn)).collect();
            let work: Vec<u64> = results.iter().map(|result| result.2).collect();
            self.stats.expansions += work.iter().sum::<u64>();
            self.stats.serial_expansions +=
                (2 * work.iter().max().unwrap_or(&0)).saturating_sub(work.iter().sum());
            let mut is_first = true;
            for (net, (route, memory, _)) in batch.into_iter().zip(results) {
                self.memories[net as usize] = memory;
                let Some(route) = route else { continue };
                if prices.clash.is_some()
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
        turn: impl Fn(&mut Job<'_>, &Route, &[Clash]) -> Option<Route>,
    ) -> (Option<Route>, Memory, u64) {
        let pool = || self.scratches.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let spare = pool().pop();
        let mut scratch = spare.unwrap_or_else(|| Scratch::new(&self.grid.lattice));
        let (old, memory) = (&self.routes[net as usize], self.memories[net as usize].clone());
        let Self { grid, copper, terrain, monitor, .. } = self;
        let counted = old.pieces.clone();
        let mut job = Job {
            grid,
            copper,
            terrain,
            monitor,
            prices,
            net,
            memory,
            scratch: &mut scratch,
            counted,
            expansions: 0,
        };
        let route = turn(&mut job, old, self.clashes[net as usize].as_deref().unwrap_or_default());
        let route = route.filter(|route| prices.clash.is_some() || job.is_legal(route));
        let (memory, work) = job.finish();
        pool().push(scratch);
        (route, memory, work)
    }
}
