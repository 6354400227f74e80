//! One lattice with all its maps.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::access::{ACCESS_LEVELS, AccessFinder, AccessId, AccessPoint};
use super::arrays::fitted;
use super::copper::{Piece, Trunk};

use super::passages::add_passages;

use super::maps::{TrackMap, ViaMap, owner_of};
use crate::geometry::{Lattice, inside_rows};
use crate::items::layers_in;
use crate::tuning;
use crate::validated::{Design, RuleSet};

/// What a node costs any net.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Site {
    /// Grows each time that nets conflict here.
    pub history: u16,
    /// The owner of the plane that lies here.
    pub plane: u16,
}

/// The maps of one rule set.
pub(crate) struct Maps {
    pub full: TrackMap,
    /// For tracks of the least width.
    pub thin: Option<TrackMap>,
    /// For the class's via, and then for the smallest if there is another.
    pub vias: Vec<ViaMap>,
}

pub(crate) struct Grid<'a> {
    pub design: &'a Design<'a>,
    /// Tells this grid from the others of the run.
    pub number: u32,
    pub lattice: Lattice,
    pub sites: Vec<Site>,
    pub via_history: Vec<u16>,
    /// For each net. Most are empty.
    pub trunks: Vec<Trunk>,
    /// For each rule set that has a net to route.
    maps: Vec<Option<Maps>>,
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
            let (full, (thin, vias)) = rayon::join(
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
            Maps { full, thin, vias }
        };
        let maps = (0..is_used.len())
            .into_par_iter()
            .map(|rule_set| is_used[rule_set].then(|| maps_of(rule_set)))
            .collect();

        let mut sites: Vec<Site> = bytemuck::zeroed_vec(lattice.size());
        let mut planes: Vec<_> = rules.board.planes.iter().collect();
        // Where planes overlap, the higher and then the smaller is the one that the designer wants to see.
        planes.sort_by_cached_key(|plane| {
            (plane.pour.map(|pour| pour.priority), std::cmp::Reverse(plane.shape.area().to_bits()))
        });
        let planes = planes.into_iter().map(|plane| (&plane.shape, plane.layer, plane.net));
        // Shelters are the local pours of a net after the last.
        let shelters = design.shelters.iter().flat_map(|shelter| {
            layers_in(shelter.layers).map(|layer| (&shelter.shape, layer, design.nets.len()))
        });
        for (shape, layer, net) in planes.chain(shelters).take_while(|_| !stop()) {
            let layer = &mut sites[layer * lattice.area()..];
            inside_rows(&lattice, shape, |run| {
                layer[run].iter_mut().for_each(|node| node.plane = owner_of(net as u32));
            });
        }
        let accesses = design.terminals.iter().map(|_| Default::default()).collect();
        (!stop()).then(|| Self {
            design,
            number,
            lattice,
            sites,
            via_history: vec![0; lattice.area()],
            trunks: design.nets.iter().map(|_| Trunk::default()).collect(),
            maps,
            accesses,
        })
    }

    /// Adds the maps and passages for the least width, as far as memory allows, and counts `pieces` in them.
    pub fn allow_narrowing<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece> + Clone) {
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
                count += 1;
            }
        }
    }

    /// The maps of a net that is to be routed.
    pub fn maps(&self, net: u32) -> &Maps {
        self.maps[self.design.rules.rule_set(net)].as_ref().expect("every net to route has maps")
    }

    /// Counts a piece in, with a `change` of 1, or out, with -1.
    pub fn count(&mut self, piece: &Piece, change: i8) {
        let (rules, lattice) = (self.design.rules, &self.lattice);
        for Maps { full, thin, vias } in self.maps.iter_mut().flatten() {
            std::iter::once(full).chain(thin).for_each(|map| map.count(rules, lattice, piece, change));
            vias.iter_mut().for_each(|map| map.count(rules, lattice, piece, change));
        }
    }

    pub fn access_points(&self, terminal: u32, level: u8) -> &[AccessPoint] {
        self.accesses[terminal as usize][usize::from(level)].get_or_init(|| {
            let (design, terminal) = (self.design, &self.design.terminals[terminal as usize]);
            let Maps { full, thin, vias } = self.maps(terminal.net);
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
