//! One lattice with all its maps.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::copper::Piece;
use super::exits::{EXIT_LEVELS, Exit, ExitId, Survey};

use super::lanes::add_lanes;

use super::maps::{TrackMap, ViaMap, owner_of};
use crate::design::Design;
use crate::geometry::{Lattice, inside_rows};

/// The nodes of all track maps together. At 16 bytes each, this bounds the memory.
const MOST_CELLS: usize = 20_000_000;

/// What a node costs any net.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ground {
    /// Grows each time that nets clash here.
    pub history: u16,
    /// The owner of the plane that lies here.
    pub plane: u16,
}

/// The maps of one profile.
pub(crate) struct Maps {
    pub full: TrackMap,
    /// For tracks of the least width.
    pub thin: Option<TrackMap>,
    pub vias: Option<ViaMap>,
}

pub(crate) struct Grid<'a> {
    pub design: &'a Design<'a>,
    /// Tells this grid from the others of the run.
    pub number: u32,
    pub lattice: Lattice,
    pub ground: Vec<Ground>,
    pub via_history: Vec<u16>,
    /// For each profile that has a net to route.
    maps: Vec<Option<Maps>>,
    exits: Vec<[OnceLock<Vec<Exit>>; EXIT_LEVELS as usize]>,
}

impl<'a> Grid<'a> {
    /// A grid with `step` between nodes, if memory allows. The nets of `narrowing` may use the least width.
    /// Gives nothing if the stage is stopped first.
    pub fn new(design: &'a Design<'a>, number: u32, step: f64, narrowing: &[u32]) -> Option<Self> {
        let stop = || design.deadline.monitor.poll();
        let rules = design.rules;
        let (mut is_used, mut narrows) =
            (vec![false; rules.profiles.len()], vec![false; rules.profiles.len()]);
        for net in design.unjoined_nets() {
            is_used[rules.profile(net as u32)] = true;
        }
        for profile in narrowing.iter().map(|&net| rules.profile(net)) {
            narrows[profile] = rules.profiles[profile].radius > rules.least_radius + 0.005;
        }
        let count = is_used.iter().chain(&narrows).filter(|&&is| is).count().max(1);
        let lattice = Lattice::new(design.bounds, step, rules.board.layers.len(), MOST_CELLS / count);

        let track_map = |profile: usize, radius: f64| {
            let mut map = TrackMap::new(design, &lattice, profile, radius);
            add_lanes(design, &lattice, &mut map);
            map
        };
        let maps_of = |profile: usize| {
            let own = &rules.profiles[profile];
            let (full, (thin, vias)) = rayon::join(
                || track_map(profile, own.radius),
                || {
                    let thin = narrows[profile]
                        .then(|| TrackMap::new(design, &lattice, profile, rules.least_radius));
                    (thin, own.via.map(|radius| ViaMap::new(design, &lattice, profile, radius)))
                },
            );
            Maps { full, thin, vias }
        };
        let maps = (0..is_used.len())
            .into_par_iter()
            .map(|profile| is_used[profile].then(|| maps_of(profile)))
            .collect();

        let mut ground: Vec<Ground> = bytemuck::zeroed_vec(lattice.size());
        let mut planes: Vec<_> = rules.board.planes.iter().collect();
        // Where planes overlap, the smaller is the one that the designer wants to see.
        planes.sort_by_cached_key(|plane| std::cmp::Reverse(plane.shape.area().to_bits()));
        for plane in planes.into_iter().take_while(|_| !stop()) {
            let layer = &mut ground[plane.layer * lattice.area()..];
            inside_rows(&lattice, &plane.shape, |run| {
                layer[run].iter_mut().for_each(|node| node.plane = owner_of(plane.net as u32));
            });
        }
        let exits = design.terminals.iter().map(|_| Default::default()).collect();
        (!stop()).then(|| Self {
            design,
            number,
            lattice,
            ground,
            via_history: vec![0; lattice.area()],
            maps,
            exits,
        })
    }

    /// The maps of a net that is to be routed.
    pub fn maps(&self, net: u32) -> &Maps {
        self.maps[self.design.rules.profile(net)].as_ref().expect("every net to route has maps")
    }

    /// Counts a piece in, with a `change` of 1, or out, with -1.
    pub fn count(&mut self, piece: &Piece, change: i8) {
        let (rules, lattice) = (self.design.rules, &self.lattice);
        for Maps { full, thin, vias } in self.maps.iter_mut().flatten() {
            std::iter::once(full).chain(thin).for_each(|map| map.count(rules, lattice, piece, change));
            vias.iter_mut().for_each(|map| map.count(rules, lattice, piece, change));
        }
    }

    pub fn exits(&self, terminal: u32, level: u8) -> &[Exit] {
        self.exits[terminal as usize][usize::from(level)].get_or_init(|| {
            let (design, terminal) = (self.design, &self.design.terminals[terminal as usize]);
            let Maps { full, thin, vias } = self.maps(terminal.net);
            Survey {
                design,
                lattice: &self.lattice,
                map: full,
                thin: thin.as_ref(),
                vias: vias.as_ref(),
                terminal,
                level,
            }
            .exits()
        })
    }

    /// How much of a terminal's best plain exit lies in margins.
    pub fn least_intrusion(&self, terminal: u32) -> f32 {
        self.exits(terminal, 0).iter().map(|exit| exit.intrusion).reduce(f32::min).unwrap_or(f32::MAX)
    }

    pub fn exit(&self, id: ExitId) -> &Exit {
        &self.exits(id.terminal, id.level)[id.index as usize]
    }
}
