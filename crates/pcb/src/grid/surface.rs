//! One lattice with all its maps.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::access::{ACCESS_LEVELS, AccessFinder, AccessId, AccessPoint};
use super::copper::{Copper, Trunk};
use super::fitting::fitted;
use super::ledger::Ledger;
use super::maps::Maps;
use super::sites::{History, Planes};
use super::tiles::Tiling;
use super::tracks::Passage;
use crate::geometry::{Lattice, Point};
use crate::tuning;
use crate::validated::Design;

pub(crate) struct Grid<'a> {
    pub design: &'a Design<'a>,
    /// How often the first lattice was halved to make its own.
    pub level: usize,
    pub lattice: Lattice,
    pub tiling: Tiling,
    /// How many of its steps make one of the first lattice. What is not paid by the step is multiplied by it.
    pub fineness: u32,
    pub planes: Planes,
    pub history: History,
    /// A map counts its changes when a net is about to use that map.
    pub ledger: Ledger<'a>,
    /// For each net. Most are empty.
    pub trunks: Vec<Trunk>,
    /// For each rule set that has a net to route.
    maps: Vec<Option<Maps<'a>>>,
    /// For each terminal and level. After the last level come those that routes have brought from a coarser grid.
    accesses: Vec<[OnceLock<Vec<AccessPoint>>; ACCESS_LEVELS as usize + 1]>,
}

/// How a grid's lattice is chosen.
#[derive(Clone, Copy)]
pub(crate) enum Spacing {
    /// About this step, so that the lattice fits the part at a place if one is given, or else the largest ball grid array.
    Fitted(f64, Option<Point>),
    /// Another lattice with a node between each two, for a grid of this level.
    Halved(Lattice, usize),
}

impl<'a> Grid<'a> {
    /// Gives nothing if the stage is stopped first, or the lattice cannot be halved. One that `weighs_crossings`
    /// counts them [more](tuning::CROSSING_WEIGHT) than near misses.
    pub fn new(design: &'a Design<'a>, spacing: Spacing, weighs_crossings: bool) -> Option<Self> {
        let (lattice, level) = match spacing {
            Spacing::Fitted(step, place) => (fitted(design, step, place), 0),
            Spacing::Halved(coarse, level) => (coarse.halved(tuning::MOST_NODES)?, level),
        };
        let rules = design.rules;
        let mut is_used = vec![false; rules.rule_sets.len()];
        design.unjoined_nets().for_each(|net| is_used[rules.rule_set(net as u32)] = true);
        let maps_of = |(rule_set, &is_used): (usize, &bool)| {
            is_used.then(|| Maps::new(design, lattice, rule_set, weighs_crossings))
        };
        let grid = Self {
            design,
            level,
            lattice,
            tiling: Tiling::of(&lattice),
            fineness: tuning::fineness(design.pitch / lattice.step),
            planes: Planes::new(design, &lattice),
            history: History::new(&lattice),
            ledger: Ledger { copper: Copper::new(design), changes: Vec::new() },
            trunks: design.nets.iter().map(|_| Trunk::default()).collect(),
            maps: is_used.par_iter().enumerate().map(maps_of).collect(),
            accesses: design.terminals.iter().map(|_| Default::default()).collect(),
        };
        (!design.deadline.monitor.poll()).then_some(grid)
    }

    /// The maps of some nets.
    fn maps_of<'m>(
        maps: &'m mut [Option<Maps<'a>>],
        design: &Design<'_>,
        nets: &[u32],
    ) -> Vec<&'m mut Maps<'a>> {
        let is_meant = |maps: &&mut Maps<'_>| {
            nets.iter().any(|&net| design.rules.rule_set(net) == maps.full.gauge.rule_set)
        };
        maps.iter_mut().flatten().filter(is_meant).collect()
    }

    /// Adds the maps and passages with which some nets can use the least width.
    pub fn allow_narrowing(&mut self, nets: &[u32]) {
        let maps = Self::maps_of(&mut self.maps, self.design, nets);
        maps.into_par_iter().for_each(Maps::allow_narrowing);
    }

    /// The maps of a net that is to be routed.
    #[inline]
    pub fn maps(&self, net: u32) -> &Maps<'a> {
        self.maps[self.design.rules.rule_set(net)].as_ref().expect("every net to route has maps")
    }

    /// Brings the maps of some nets up to date, as they must be for any search.
    pub fn prepare(&mut self, nets: &[u32]) {
        self.maps.iter_mut().flatten().for_each(|maps| maps.idle += 1);
        Self::maps_of(&mut self.maps, self.design, nets).into_iter().for_each(|maps| maps.idle = 0);

        let (ledger, is_long) = (&self.ledger, self.ledger.changes.len() > tuning::MOST_CHANGES);
        let is_due = |maps: &Maps<'_>| is_long || maps.idle == 0 || maps.bytes() == 0;
        let is_ending = self.maps.iter().flatten().all(is_due);
        let (drawn, blank): (Vec<_>, Vec<_>) =
            self.maps.iter_mut().flatten().filter(|maps| is_due(maps)).partition(|maps| maps.bytes() > 0);
        blank.into_iter().for_each(|maps| maps.catch_up(ledger, is_ending));
        drawn.into_par_iter().for_each(|maps| maps.catch_up(ledger, is_ending));
        if is_ending {
            self.ledger.changes.clear();
        }
    }

    /// Drops the tiles of the maps that have been idle longest, until some grids have no more than `most` bytes of them.
    pub fn keep_within(grids: &mut [Self], most: usize) {
        let bytes = |grid: &Self| grid.maps.iter().flatten().map(Maps::bytes).sum::<usize>();
        while grids.iter().map(bytes).sum::<usize>() > most {
            let all = grids.iter_mut().flat_map(|grid| grid.maps.iter_mut().flatten());
            all.filter(|maps| maps.bytes() > 0)
                .max_by_key(|maps| maps.idle)
                .into_iter()
                .for_each(Maps::drop_tiles);
        }
    }

    /// Gives up the copper, and leaves a grid with the fixed things alone.
    pub fn take_copper(&mut self) -> Copper<'a> {
        Self::keep_within(std::slice::from_mut(self), 0);
        self.prepare(&[]);
        std::mem::replace(&mut self.ledger.copper, Copper::new(self.design))
    }

    pub fn access_points(&self, terminal: u32, level: u8) -> &[AccessPoint] {
        self.accesses[terminal as usize][usize::from(level)].get_or_init(|| {
            let (design, terminal) = (self.design, &self.design.terminals[terminal as usize]);
            let Maps { full, thin, vias, .. } = self.maps(terminal.net);
            AccessFinder {
                design,
                lattice: &self.lattice,
                ledger: &self.ledger,
                map: full,
                thin: thin.as_ref(),
                vias,
                terminal,
                level,
            }
            .access_points()
        })
    }

    /// Takes in an access point of a route from a coarser grid. No search is offered it.
    pub fn adopt_access(&mut self, terminal: u32, access: AccessPoint) -> AccessId {
        let slot = &mut self.accesses[terminal as usize][usize::from(ACCESS_LEVELS)];
        let mut adopted = slot.take().unwrap_or_default();
        let id = AccessId { terminal, level: ACCESS_LEVELS, index: adopted.len() as u32 };
        adopted.push(access);
        *slot = adopted.into();
        id
    }

    /// The same for a passage.
    pub fn adopt_passage(&mut self, net: u32, passage: Passage) -> u32 {
        let maps = self.maps[self.design.rules.rule_set(net)].as_mut().expect("every net to route has maps");
        maps.full.gauge.passages.push(passage);
        maps.full.gauge.passages.len() as u32 - 1
    }

    /// How much of a terminal's best plain access point lies in margins.
    pub fn least_intrusion(&self, terminal: u32) -> f32 {
        self.access_points(terminal, 0)
            .iter()
            .map(|access| access.intrusion)
            .reduce(f32::min)
            .unwrap_or(f32::MAX)
    }

    pub fn access_point(&self, id: AccessId) -> &AccessPoint {
        &self.access_points(id.terminal, id.level)[id.index as usize]
    }
}
