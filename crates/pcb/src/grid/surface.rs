//! One lattice with all its maps.

use std::sync::OnceLock;

use blockroute_core::HashMap;
use rayon::prelude::*;

use super::access::{ACCESS_LEVELS, AccessFinder, AccessId, AccessPoint};
use super::arrays::fitted;
use super::copper::{Piece, Trunk};
use super::maps::{Passage, TrackMap, ViaMap};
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
    /// How many of its steps make one of the first lattice. What is not paid by the step is multiplied by it.
    pub fineness: u32,
    pub sites: Sites,
    /// For each net. Most are empty.
    pub trunks: Vec<Trunk>,
    /// For each rule set that has a net to route.
    maps: Vec<Option<Maps>>,
    /// The pieces that have come, with 1, and gone, with -1. A map counts them when a net is about to use it.
    changes: Vec<(Piece, i8)>,
    /// For each terminal and level. After the last level come those that routes have brought from a coarser grid.
    accesses: Vec<[OnceLock<Vec<AccessPoint>>; ACCESS_LEVELS as usize + 1]>,
    most_nodes: usize,
}

fn can_narrow(own: &RuleSet) -> bool {
    own.radii.iter().zip(&own.least_radii).any(|(full, least)| *full > least + tuning::LEAST_NARROWING)
}

/// How a grid's lattice is chosen.
#[derive(Clone, Copy)]
pub(crate) enum Spacing {
    /// This step, if memory allows.
    Step(f64),
    /// About this step, so that the lattice fits the largest ball grid array.
    Fitted(f64),
    /// Another lattice with a node between each two, or as it is if it is very fine or memory is short.
    Halved(Lattice),
}

impl<'a> Grid<'a> {
    /// A grid whose track maps have at most `most_nodes` in all. The nets of `narrowing` may use the least width.
    /// Gives nothing if the stage is stopped first.
    pub fn new(
        design: &'a Design<'a>,
        number: u32,
        (spacing, most_nodes): (Spacing, usize),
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
        let count = |sets: &[bool]| sets.iter().filter(|&&is| is).count();
        let most = most_nodes / (count(&is_used) + count(&narrows)).max(1);
        let over = |(bounds, step)| Lattice::new(bounds, step, rules.board.layers.len(), most);
        let lattice = match spacing {
            Spacing::Step(step) => over((design.bounds, step)),
            Spacing::Fitted(step) => over(fitted(design, step).unwrap_or((design.bounds, step))),
            Spacing::Halved(fine) if design.pitch > tuning::MOST_DIVISION_TO_HALVE * fine.step => fine,
            Spacing::Halved(coarse) => coarse.divided(2, most).unwrap_or(coarse),
        };
        let spare_maps = (most_nodes / lattice.size()).saturating_sub(count(&is_used));
        narrows.iter_mut().filter(|narrows| **narrows).skip(spare_maps).for_each(|narrows| *narrows = false);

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
            fineness: tuning::fineness(design.pitch / lattice.step),
            sites,
            trunks: design.nets.iter().map(|_| Trunk::default()).collect(),
            maps,
            changes: Vec::new(),
            most_nodes,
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
            if thin.is_none() && can_narrow(own) && (count + 1) * lattice.size() <= self.most_nodes {
                let map = thin.insert(TrackMap::new(design, lattice, full.rule_set, &own.least_radii));
                let pieces = pieces.clone().take_while(|_| !design.deadline.is_due());
                pieces.for_each(|piece| map.count(design.rules, lattice, piece, 1));
                add_passages(design, lattice, full, [false, true]);
                map.bridge(lattice, &full.passages);
                count += 1;
            }
        }
    }

    /// The nodes of all its maps for the full width.
    pub fn nodes(&self) -> usize {
        self.lattice.size() * self.maps.iter().flatten().count()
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
        maps.full.passages.push(passage);
        maps.full.passages.len() as u32 - 1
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
