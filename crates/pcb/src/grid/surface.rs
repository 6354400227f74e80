//! One lattice with all its maps.

use std::sync::OnceLock;

use blockroute_core::HashMap;
use rayon::prelude::*;

use super::access::{ACCESS_LEVELS, AccessFinder, AccessId, AccessPoint};
use super::arrays::fitted;
use super::copper::{Piece, Trunk};
use super::maps::{TrackMap, ViaMap};
use super::passages::add_passages;
use super::sites::Sites;
use crate::geometry::Lattice;
use crate::tuning;
use crate::validated::{Design, RuleSet};

/// The maps of one rule set.
pub(crate) struct Maps {
    pub full: TrackMap,
    /// For tracks of the least width.
    pub thin: Option<TrackMap>,
    /// For the class's via, and then for the smallest if there is another.
    pub vias: Vec<ViaMap>,
    /// How many of the grid's changes they hold.
    counted: usize,
}

impl Maps {
    /// Counts the pieces that have come and gone, but for those that have done both.
    fn catch_up(&mut self, design: &Design<'_>, lattice: &Lattice, changes: &[(Piece, i8)]) {
        let changes = &changes[std::mem::replace(&mut self.counted, changes.len())..];
        let (mut places, mut sums) =
            (HashMap::with_capacity_and_hasher(changes.len(), Default::default()), Vec::new());
        for &(piece, change) in changes {
            let place = *places.entry((piece.key(), piece.net)).or_insert(sums.len());
            sums.extend((place == sums.len()).then_some((piece, 0)));
            sums[place].1 += change;
        }
        let due = || sums.iter().filter(|sum| sum.1 != 0).take_while(|_| !design.deadline.is_due());
        let tracks = |map: &mut TrackMap| {
            due().for_each(|(piece, change)| map.count(design.rules, lattice, piece, *change));
            map.refresh(lattice);
        };
        let Self { full, thin, vias, .. } = self;
        let mut others = || {
            thin.iter_mut().for_each(tracks);
            for map in vias.iter_mut() {
                due().for_each(|(piece, change)| map.count(design.rules, lattice, piece, *change));
                map.refresh(lattice);
            }
        };
        if sums.len() < tuning::MANY_CHANGES {
            tracks(full);
            others();
        } else {
            rayon::join(|| tracks(full), others);
        }
    }
}

pub(crate) struct Grid<'a> {
    pub design: &'a Design<'a>,
    /// Tells this grid from the others of the run.
    pub number: u32,
    pub lattice: Lattice,
    pub sites: Sites,
    /// For each net. Most are empty.
    pub trunks: Vec<Trunk>,
    /// For each rule set that has a net to route.
    maps: Vec<Option<Maps>>,
    /// The pieces that have come, with 1, and gone, with -1. A map counts them when a net is about to use it.
    changes: Vec<(Piece, i8)>,
    accesses: Vec<[OnceLock<Vec<AccessPoint>>; ACCESS_LEVELS as usize]>,
}

fn can_narrow(own: &RuleSet) -> bool {
    own.radii.iter().zip(&own.least_radii).any(|(full, least)| *full > least + tuning::LEAST_NARROWING)
}

impl<'a> Grid<'a> {
    /// A grid with `step` between nodes, if memory allows, or with about that if it `fits_arrays`. The nets of
    /// `narrowing` may use the least width. Gives nothing if the stage is stopped first.
    pub fn new(
        design: &'a Design<'a>,
        number: u32,
        (step, fits_arrays): (f64, bool),
        narrowing: &[u32],
    ) -> Option<Self> {
        let stop = || design.deadline.monitor.poll();
        let rules = design.rules;
        let (mut is_used, mut narrows) =
            (vec![false; rules.rule_sets.len()], vec![false; rules.rule_sets.len()]);
        for net in design.unjoined_nets() {
            is_used[rules.rule_set(net as u32)] = true;
        }
        for rule_set in narrowing.iter().map(|&net| rules.rule_set(net)) {
            narrows[rule_set] = can_narrow(&rules.rule_sets[rule_set]);
        }
        let count = is_used.iter().chain(&narrows).filter(|&&is| is).count().max(1);
        let (bounds, step) =
            fits_arrays.then(|| fitted(design, step)).flatten().unwrap_or((design.bounds, step));
        let lattice = Lattice::new(bounds, step, rules.board.layers.len(), tuning::MOST_NODES / count);

        let track_map = |rule_set: usize, radii: &[f64]| {
            let mut map = TrackMap::new(design, &lattice, rule_set, radii);
            add_passages(design, &lattice, &mut map, [true, narrows[rule_set]]);
            map
        };
        let maps_of = |rule_set: usize| {
            let own = &rules.rule_sets[rule_set];
            let (full, (mut thin, vias)) = rayon::join(
                || track_map(rule_set, &own.radii),
                || {
                    let thin = narrows[rule_set]
                        .then(|| TrackMap::new(design, &lattice, rule_set, &own.least_radii));
                    let sizes = (0..own.vias.len()).filter(|&size| size == 0 || size + 1 == own.vias.len());
                    (
                        thin,
                        sizes
                            .map(|size| {
                                ViaMap::new(design, &lattice, rules.via_form(own, size), own.vias[size])
                            })
                            .collect(),
                    )
                },
            );
            thin.iter_mut().for_each(|thin| thin.bridge(&lattice, &full.passages));
            Maps { full, thin, vias, counted: 0 }
        };
        let maps = (0..is_used.len())
            .into_par_iter()
            .map(|rule_set| is_used[rule_set].then(|| maps_of(rule_set)))
            .collect();

        let sites = Sites::new(design, lattice);
        let accesses = design.terminals.iter().map(|_| Default::default()).collect();
        (!stop()).then(|| Self {
            design,
            number,
            lattice,
            sites,
            trunks: design.nets.iter().map(|_| Trunk::default()).collect(),
            maps,
            changes: Vec::new(),
            accesses,
        })
    }

    /// Adds the maps and passages for the least width, as far as memory allows, and counts `pieces` in them.
    pub fn allow_narrowing<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece> + Clone) {
        let narrows =
            |maps: &Maps| maps.thin.is_none() && can_narrow(&self.design.rules.rule_sets[maps.full.rule_set]);
        if self.maps.iter().flatten().any(narrows) {
            self.catch_up(|_| true);
        }
        let (design, lattice) = (self.design, &self.lattice);
        let mut count: usize =
            self.maps.iter().flatten().map(|maps| 1 + usize::from(maps.thin.is_some())).sum();
        for Maps { full, thin, .. } in self.maps.iter_mut().flatten() {
            let own = &design.rules.rule_sets[full.rule_set];
            if thin.is_none() && can_narrow(own) && (count + 1) * lattice.size() <= tuning::MOST_NODES {
                let map = thin.insert(TrackMap::new(design, lattice, full.rule_set, &own.least_radii));
                let pieces = pieces.clone().take_while(|_| !design.deadline.is_due());
                pieces.for_each(|piece| map.count(design.rules, lattice, piece, 1));
                add_passages(design, lattice, full, [false, true]);
                map.bridge(lattice, &full.passages);
                count += 1;
            }
        }
    }

    /// The maps of a net that is to be routed.
    pub fn maps(&self, net: u32) -> &Maps {
        self.maps[self.design.rules.rule_set(net)].as_ref().expect("every net to route has maps")
    }

    /// Notes a piece that has come, with a `change` of 1, or gone, with -1.
    pub fn note(&mut self, piece: &Piece, change: i8) {
        self.changes.push((*piece, change));
    }

    /// Brings the maps of some nets up to date, as they must be for any search.
    pub fn prepare(&mut self, nets: &[u32]) {
        let (rules, is_long) = (self.design.rules, self.changes.len() > tuning::MOST_CHANGES);
        self.catch_up(|rule_set| is_long || nets.iter().any(|&net| rules.rule_set(net) == rule_set));
    }

    fn catch_up(&mut self, is_due: impl Fn(usize) -> bool) {
        let due: Vec<&mut Maps> =
            self.maps.iter_mut().flatten().filter(|maps| is_due(maps.full.rule_set)).collect();
        due.into_par_iter().for_each(|maps| maps.catch_up(self.design, &self.lattice, &self.changes));
        if self.maps.iter().flatten().all(|maps| maps.counted == self.changes.len()) {
            self.changes.clear();
            self.maps.iter_mut().flatten().for_each(|maps| maps.counted = 0);
        }
    }

    pub fn access_points(&self, terminal: u32, level: u8) -> &[AccessPoint] {
        self.accesses[terminal as usize][usize::from(level)].get_or_init(|| {
            let (design, terminal) = (self.design, &self.design.terminals[terminal as usize]);
            let Maps { full, thin, vias, .. } = self.maps(terminal.net);
            AccessFinder {
                design,
                lattice: &self.lattice,
                map: full,
                thin: thin.as_ref(),
                vias,
                terminal,
                level,
            }
            .access_points()
        })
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
