//! The pieces of a net that are still to be joined, and the nodes at which each can be reached.

use std::cell::OnceCell;

use blockroute_core::HashMap;
use blockroute_search::Cost;

use super::overlay::Overlay;
use super::route::{Hop, Move};
use super::tree::Tree;
use crate::geometry::{Rect, Spot};
use crate::grid::{ACCESS_LEVELS, AccessId, Copper, Grid, Piece};
use crate::items::{all_layers, layers_in};
use crate::tuning;

/// A node at which a path may start or end.
pub(super) struct Endpoint {
    pub spot: Spot,
    /// The hop that joins the node to its part, if it is not on it already.
    pub hop: Option<Hop>,
    /// The price of its access point, which holds for a whole turn.
    pub price: OnceCell<Option<(Cost, u8)>>,
    /// The part that it was first added to.
    part: u32,
    /// One more than the next endpoint at the same node.
    next: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub spot: Spot,
    pub layers: u32,
    pub terminal: Option<u32>,
}

#[derive(Default)]
pub(super) struct Part {
    /// Counted within the net.
    pub terminals: Vec<u32>,
    pub endpoints: Vec<u32>,
    pub samples: Vec<Sample>,
}

pub(super) struct Parts<'a> {
    grid: &'a Grid<'a>,
    first_terminal: u32,
    /// A part that has joined another is empty.
    pub list: Vec<Part>,
    /// The part that each has become.
    heirs: Vec<u32>,
    pub endpoints: Vec<Endpoint>,
    /// One more than the first endpoint at each node that has any.
    firsts: HashMap<u32, u32>,
    pub hops: Vec<Hop>,
    /// For each terminal and level, other nets' pieces near its access points, if those are few.
    near: Vec<[OnceCell<Option<Vec<Piece>>>; ACCESS_LEVELS as usize]>,
}

impl<'a> Parts<'a> {
    /// The parts that some hops make. Hops that hold no terminal are dropped.
    pub fn new(grid: &'a Grid<'a>, net: u32, tree: &Tree, overlay: &mut Overlay) -> Self {
        let first_terminal = grid.design.nets[net as usize].start as u32;
        let (list, heirs) = (Vec::new(), Vec::new());
        let near = vec![Default::default(); tree.terminals];
        let (endpoints, hops) =
            (Vec::with_capacity(2 * tree.hops.len() + 64), Vec::with_capacity(tree.hops.len() + 64));
        let firsts =
            HashMap::with_capacity_and_hasher(tree.hops.len() + 16 * tree.terminals + 64, Default::default());
        let mut parts = Self { grid, first_terminal, list, heirs, endpoints, firsts, hops, near };
        let labels = tree.components();
        let mut places = vec![u32::MAX; labels.len()];
        for terminal in 0..tree.terminals {
            let place = &mut places[labels[terminal] as usize];
            if *place == u32::MAX {
                *place = parts.list.len() as u32;
                parts.heirs.push(*place);
                parts.list.push(Part::default());
            }
            parts.list[*place as usize].terminals.push(terminal as u32);
        }
        for (hop, ends) in tree.hops.iter().zip(&tree.ends) {
            let part = places[labels[ends[0] as usize] as usize];
            if part != u32::MAX {
                let is_loose = ends.iter().any(|&end| tree.degrees[end as usize] == 1);
                parts.add_hop(part, *hop, is_loose, overlay);
            }
        }
        parts
    }

    fn add_endpoint(&mut self, part: u32, spot: Spot, hop: Option<Hop>, overlay: &mut Overlay) {
        let node = self.grid.lattice.index(spot);
        overlay.add_endpoint(node);
        let next = self.firsts.insert(node as u32, self.endpoints.len() as u32 + 1).unwrap_or(0);
        self.list[part as usize].endpoints.push(self.endpoints.len() as u32);
        self.endpoints.push(Endpoint { spot, hop, price: OnceCell::new(), part, next });
    }

    pub fn add_hop(&mut self, part: u32, hop: Hop, is_sampled: bool, overlay: &mut Overlay) {
        let follows = self.hops.last().is_some_and(|last| last.to == hop.from);
        if !follows && hop.from != hop.to {
            self.add_endpoint(part, hop.from, None, overlay);
        }
        self.add_endpoint(part, hop.to, None, overlay);
        let mut layers = 1 << hop.to.layer;
        if hop.is_via() {
            layers = all_layers(self.grid.design.rules.board);
            for layer in layers_in(layers & !(1 << hop.from.layer | 1 << hop.to.layer)) {
                let to = Spot { layer: layer as u8, ..hop.to };
                self.add_endpoint(part, to, Some(Hop { to, ..hop }), overlay);
            }
        }
        if is_sampled || hop.is_via() || self.hops.len().is_multiple_of(tuning::SAMPLE_EVERY) {
            self.list[part as usize].samples.push(Sample { spot: hop.to, layers, terminal: None });
        }
        self.hops.push(hop);
    }

    /// Adds one level of a terminal's access points, and tells whether there were any.
    pub fn add_access_points(&mut self, part: u32, terminal: u32, level: u8, overlay: &mut Overlay) -> bool {
        let accesses = self.grid.access_points(self.first_terminal + terminal, level);
        for (index, access) in (0..).zip(accesses) {
            let by = Move::Access(AccessId { terminal: self.first_terminal + terminal, level, index });
            self.add_endpoint(
                part,
                access.spot,
                Some(Hop { from: access.spot, to: access.spot, by }),
                overlay,
            );
            let (spot, samples) = (access.spot, &mut self.list[part as usize].samples);
            let is_like = |last: &&mut Sample| {
                last.terminal == Some(terminal) && last.spot.distance(spot) < tuning::SAMPLE_SPREAD
            };
            match samples.iter_mut().rev().take(tuning::SAMPLES_COMPARED).find(is_like) {
                Some(last) => last.layers |= 1 << spot.layer,
                None => samples.push(Sample { spot, layers: 1 << spot.layer, terminal: Some(terminal) }),
            }
        }
        !accesses.is_empty()
    }

    /// The pieces that an access point may conflict with, where one look-up serves its whole level.
    pub fn near(&self, copper: &Copper<'_>, id: AccessId) -> Option<&[Piece]> {
        let find = || {
            let (design, accesses) = (self.grid.design, self.grid.access_points(id.terminal, id.level));
            let terminal = &design.terminals[id.terminal as usize];
            (terminal.items.len() <= design.rules.board.layers.len() && accesses.len() > 2).then(|| {
                let (layers, radius) = accesses.iter().fold((0, 0.0), |(layers, radius), it| {
                    (layers | 1 << it.spot.layer, it.radius.max(radius))
                });
                let bounds = Rect::around(accesses.iter().flat_map(|access| access.points));
                copper.near(bounds.grown(radius), layers, terminal.net)
            })
        };
        self.near[(id.terminal - self.first_terminal) as usize][usize::from(id.level)]
            .get_or_init(find)
            .as_deref()
    }

    #[inline]
    pub fn part_of(&self, endpoint: &Endpoint) -> u32 {
        self.heirs[endpoint.part as usize]
    }

    /// The endpoints at a node.
    #[inline]
    pub fn at(&self, node: u32) -> impl Iterator<Item = &Endpoint> {
        let get = |number: u32| self.endpoints.get((number as usize).wrapping_sub(1));
        std::iter::successors(self.firsts.get(&node).and_then(|&first| get(first)), move |endpoint| {
            get(endpoint.next)
        })
    }

    pub fn merge(&mut self, from: u32, into: u32) {
        let Part { terminals, endpoints, samples } = std::mem::take(&mut self.list[from as usize]);
        let part = &mut self.list[into as usize];
        part.terminals.extend(terminals);
        part.endpoints.extend(endpoints);
        part.samples.extend(samples);
        self.heirs.iter_mut().filter(|heir| **heir == from).for_each(|heir| *heir = into);
    }

    /// The nearest samples of a part and of any that `is_partner`, with that partner.
    pub fn nearest(
        &self,
        from: u32,
        via: u32,
        is_partner: impl Fn(usize, &Part) -> bool,
    ) -> Option<(Sample, Sample, u32)> {
        let own = &self.list[from as usize].samples;
        let corner = |pick: fn(u16, u16) -> u16| {
            own.iter().map(|s| (s.spot.x, s.spot.y)).reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)))
        };
        let (low, high) = corner(u16::min).zip(corner(u16::max))?;
        let (mut least, mut nearest) = (u32::MAX, None);
        for (index, part) in (0..).zip(&self.list).filter(|&(index, part)| {
            index != from && !part.samples.is_empty() && is_partner(index as usize, part)
        }) {
            for theirs in &part.samples {
                let boxed = Spot {
                    x: theirs.spot.x.clamp(low.0, high.0),
                    y: theirs.spot.y.clamp(low.1, high.1),
                    layer: 0,
                };
                if boxed.distance(theirs.spot) >= least {
                    continue;
                }
                if own.len() > tuning::MANY_SAMPLES && self.grid.design.deadline.is_due() {
                    return nearest;
                }
                for mine in own {
                    let distance = mine.spot.distance(theirs.spot)
                        + if mine.layers & theirs.layers == 0 { via } else { 0 };
                    if distance < least {
                        (least, nearest) = (distance, Some((*mine, *theirs, index)));
                    }
                }
            }
        }
        nearest
    }

    /// Gives the hops, and takes the endpoints off the overlay.
    pub fn finish(self, overlay: &mut Overlay) -> Vec<Hop> {
        self.endpoints
            .iter()
            .for_each(|endpoint| overlay.clear_endpoints(self.grid.lattice.index(endpoint.spot)));
        self.hops
    }
}
