//! The steps that one net may take, and their prices.

use blockroute_search::{Cost, Space};

use super::prices::{BEND, NECK, NO_TOLL, RIGHT_ANGLE, Tariff, VIA_STEPS};
use super::route::Hop;
use super::scratch::{By, Node, Overlay};
use crate::geometry::{Point, STEPS, Spot};
use crate::grid::{Cell, Copper, Grid, TrackMap, ViaMap};
use crate::items::layers_in;

/// A via is in the way of about this many steps.
const VIA_CLASH: u32 = 2;

/// The nodes that a search may expand.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub low: (u16, u16),
    pub high: (u16, u16),
}

impl Window {
    #[inline]
    pub fn holds(&self, spot: Spot) -> bool {
        (self.low.0 <= spot.x) & (spot.x <= self.high.0) & (self.low.1 <= spot.y) & (spot.y <= self.high.1)
    }
}

pub(super) struct Maze<'a> {
    pub grid: &'a Grid<'a>,
    pub copper: &'a Copper<'a>,
    pub overlay: &'a Overlay,
    pub tariff: &'a Tariff,
    pub map: &'a TrackMap,
    pub thin: Option<&'a TrackMap>,
    pub vias: Option<&'a ViaMap>,
    pub net: u32,
    pub owner: u16,
    pub clash: Option<u32>,
    pub window: Window,
    /// The layers that a via may lead to.
    pub landings: u32,
    pub offsets: [isize; 8],
}

impl Maze<'_> {
    /// What it costs to be too near to `count` pieces at a place with some history.
    #[inline]
    fn crowding(&self, count: u32, history: u32) -> Option<u32> {
        if count == 0 { Some(0) } else { self.clash.map(|clash| count * (clash + ((clash * history) >> 6))) }
    }

    /// The price of the clashes along a line that is off the lattice.
    pub fn exact_crowding(&self, layer: u8, points: &[Point], radius: f64, history: u32) -> Option<u32> {
        let clashing =
            Hop::tracks(self.net, layer, points, radius).filter(|piece| !self.copper.has_room(piece));
        let count =
            clashing.map(|piece| 2 + (piece.segment.length() / self.grid.lattice.step).min(3.0) as u32).sum();
        self.crowding(count, history.min(4096))
    }

    #[inline]
    pub fn history(&self, index: usize) -> u32 {
        if self.clash.is_some() { self.grid.ground[index].history.into() } else { 0 }
    }

    /// Visits a step if it may be taken, and tells whether it was free.
    #[inline(always)]
    fn step(
        &self,
        node: Node,
        way: u8,
        (toll, history, bend): (u32, u32, u32),
        visit: &mut impl FnMut(Node, Cost),
    ) -> bool {
        let (way, slot) = (usize::from(way & 7), usize::from(way & 3));
        let next = (node.index as usize).wrapping_add_signed(self.offsets[way]);
        let holder = if way < 4 { node.index as usize } else { next };
        let is_open = |cell: &Cell| cell.owners[slot] == 0 || cell.owners[slot] == self.owner;
        let (mut cell, mut by) = (&self.map.cells[holder], By::Step);
        let mut price = self.tariff.steps[usize::from(node.spot.layer)][slot] * toll / NO_TOLL;
        if !is_open(cell) {
            match self.thin.map(|thin| &thin.cells[holder]).filter(|cell| is_open(cell)) {
                Some(thin) => (cell, by, price) = (thin, By::ThinStep, price * NECK),
                None => return false,
            }
        }
        price += u32::from(cell.is_in_margin(slot)) * self.tariff.margin;
        let mut count = cell.counts[slot];
        if count != 0 {
            count = count.saturating_sub(self.overlay.notes[holder].own[slot]);
        }
        let Some(crowding) = self.crowding(count.into(), history) else { return false };
        let (across, up) = STEPS[way];
        let spot = Spot {
            x: node.spot.x.wrapping_add(across as u16),
            y: node.spot.y.wrapping_add(up as u16),
            ..node.spot
        };
        visit(
            Node { index: next as u32, spot, heading: way as u8, by },
            Cost::from(price + bend + history) + Cost::from(crowding),
        );
        count == 0
    }

    /// The cheapest lane between two nodes.
    pub fn lane_between(&self, from: Node, to: Node) -> u32 {
        let next = |lane: &u32| self.map.lanes[*lane as usize].next.checked_sub(1);
        let lanes = std::iter::successors(self.map.cells[from.index as usize].lane().checked_sub(1), next);
        let priced = lanes.filter_map(|lane| Some((self.lane_price(from, lane as usize)?, lane)));
        priced
            .filter(|((end, _), _)| end.index == to.index)
            .min_by_key(|((_, price), _)| *price)
            .map_or(0, |best| best.1)
    }

    #[inline(never)]
    fn lane_price(&self, node: Node, lane: usize) -> Option<(Node, Cost)> {
        let lane = &self.map.lanes[lane];
        let (start, end) = (lane.points[1] - lane.points[0], lane.points[3] - lane.points[2]);
        let turn = if node.heading < 8 { turn_between(node.heading, start.octant()) } else { 0 };
        let index = self.grid.lattice.index(lane.to);
        let history = 2 * (self.history(node.index as usize) + self.history(index));
        let crowding = (turn <= 2)
            .then(|| self.exact_crowding(lane.to.layer, &lane.points, self.map.radius, history / 4))??;
        let plane = self.grid.ground[index].plane;
        let length =
            node.spot.distance(lane.to) * self.tariff.toll(lane.to.layer.into(), plane, self.owner) / NO_TOLL;
        let intrusion = self.tariff.price_of_intrusion(self.grid, lane.intrusion.into());
        let price = length + length / 4 + 3 * BEND + TURNS[usize::from(turn)] + history + intrusion;
        Some((
            Node { index: index as u32, spot: lane.to, heading: end.octant(), by: By::Lane },
            Cost::from(price) + Cost::from(crowding),
        ))
    }
}

/// The price of turning by each number of eighths.
pub(super) const TURNS: [u32; 5] = [0, BEND, RIGHT_ANGLE, 3 * RIGHT_ANGLE, 3 * RIGHT_ANGLE];

#[inline]
pub(crate) fn turn_between(a: u8, b: u8) -> u8 {
    let turn = a.wrapping_sub(b) & 7;
    turn.min(8 - turn)
}

impl Space for Maze<'_> {
    type Node = Node;

    fn size(&self) -> usize {
        self.map.cells.len()
    }

    #[inline]
    fn index(&self, node: Node) -> usize {
        node.index as usize
    }

    #[inline]
    fn successors(&self, node: Node, mut visit: impl FnMut(Node, Cost)) {
        if !self.window.holds(node.spot) {
            return;
        }
        let (here, layer, lattice) = (node.index as usize, usize::from(node.spot.layer), &self.grid.lattice);
        if let Some(vias) = self.vias.filter(|_| node.by != By::Via) {
            let flat = here - layer * lattice.area();
            let cell = vias.cells[flat];
            // In open space, one node in four is place enough for a via.
            let even = flat - usize::from(node.spot.x & 1) - usize::from(node.spot.y & 1) * lattice.width;
            let is_spare = even != flat
                && node.heading < 8
                && vias.cells[even].is_blank()
                && self.grid.via_history[even] == 0;
            if !is_spare && (cell.owner == 0 || cell.owner == self.owner) {
                let count = if cell.count == 0 {
                    0
                } else {
                    cell.count.wrapping_sub(self.overlay.own_vias[flat]).min(4)
                };
                let history = if self.clash.is_some() { self.grid.via_history[flat].into() } else { 0 };
                if let Some(crowding) = self.crowding(VIA_CLASH * u32::from(count), history) {
                    let margin = u32::from(vias.is_in_margin[flat]) * VIA_STEPS * self.tariff.margin;
                    for other in layers_in(self.landings & !(1 << layer)) {
                        let (index, spot) = (
                            (other * lattice.area() + flat) as u32,
                            Spot { layer: other as u8, ..node.spot },
                        );
                        let price =
                            Cost::from(self.tariff.via + margin + VIA_CLASH * history) + Cost::from(crowding);
                        visit(Node { index, spot, heading: 8, by: By::Via }, price);
                    }
                }
            }
        }
        if self.tariff.layers >> layer & 1 == 0 {
            return;
        }
        let mut lane = self.map.cells[here].lane() as usize;
        while lane != 0 {
            if let Some((next, price)) = self.lane_price(node, lane - 1) {
                visit(next, price);
            }
            lane = self.map.lanes[lane - 1].next as usize;
        }

        let (toll, history) =
            (self.tariff.toll(layer, self.grid.ground[here].plane, self.owner), self.history(here));
        // Ahead and half left or right; a right angle only where ahead is not free.
        const TRIES: [(u8, u32); 5] = [(1, BEND), (7, BEND), (0, 0), (2, RIGHT_ANGLE), (6, RIGHT_ANGLE)];
        if node.heading == 8 {
            for way in 0..8 {
                self.step(node, way, (toll, history, 0), &mut visit);
            }
            return;
        }
        for (turn, bend) in TRIES {
            if self.step(node, node.heading + turn, (toll, history, bend), &mut visit) && turn == 0 {
                break;
            }
        }
    }
}
