//! The steps that one net may take, and their prices.

use blockroute_search::{Cost, Space};

use super::overlay::{By, Node, Overlay, Own};
use super::prices::NetPrices;
use super::route::Hop;
use crate::geometry::{Lattice, Point, Rect, STEPS, Spot};
use crate::grid::{Address, Grid, HOLDERS, LANES, Piece, STRIDE, Sparse, TrackMap, TrackTile, ViaMap};
use crate::items::layers_in;
use crate::tuning;

/// The nodes that a search may expand.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub low: (u16, u16),
    pub high: (u16, u16),
}

impl Window {
    /// The box round two nodes, with its sides at the ends of chunks. That takes up to a quarter of one off `padding`.
    pub fn around(lattice: &Lattice, a: Spot, b: Spot, padding: u32) -> Self {
        let span = |a: u16, b: u16, count: usize, grain: usize| {
            let low = usize::from(a.min(b)).saturating_sub(padding as usize);
            let end = usize::from(a.max(b)).saturating_add(padding as usize).min(count + grain) + 1;
            let [low, end] = [low + grain / 4, end + grain * 3 / 4].map(|it| it / grain * grain);
            (low.max(1) as u16, (end - 1).min(count - 2) as u16)
        };
        let (across, up) = (span(a.x, b.x, lattice.width, 2 * LANES), span(a.y, b.y, lattice.height, 2));
        Self { low: (across.0, up.0), high: (across.1, up.1) }
    }

    /// Its width and height, with the nodes that a step out of it reaches.
    #[inline(always)]
    fn size(&self) -> [usize; 2] {
        [usize::from(self.high.0 - self.low.0) + 3, usize::from(self.high.1 - self.low.1) + 3]
    }

    pub fn bounds(&self, lattice: &Lattice) -> Rect {
        Rect::around([self.low, self.high].map(|(x, y)| lattice.point(Spot { x, y, layer: 0 })))
    }

    #[inline]
    pub fn holds(&self, spot: Spot) -> bool {
        (self.low.0 <= spot.x) & (spot.x <= self.high.0) & (self.low.1 <= spot.y) & (spot.y <= self.high.1)
    }
}

pub(super) struct Maze<'a> {
    pub grid: &'a Grid<'a>,
    pub overlay: &'a Overlay,
    pub net_prices: &'a NetPrices,
    pub map: &'a TrackMap<'a>,
    pub thin: Option<&'a TrackMap<'a>>,
    /// The class's via, then a smaller one if the net may use it.
    pub vias: &'a [ViaMap<'a>],
    pub net: u32,
    pub owner: u16,
    pub present_cost: Option<u32>,
    /// Whether the least width is also for passing other nets.
    pub squeezes: bool,
    pub window: Window,
    /// The layers that a via may lead to.
    pub landings: u32,
    pub offsets: [isize; 8],
}

impl Maze<'_> {
    /// What it costs to be too near to `count` pieces at a place with some history.
    #[inline]
    fn congestion(&self, count: u32, history: u32) -> Option<u32> {
        if count == 0 {
            Some(0)
        } else {
            self.present_cost
                .map(|present| count * (present + (present * history / tuning::HISTORY_TO_DOUBLE)))
        }
    }

    /// What conflicts and history add to a line that is off the lattice: as much as to steps along it. The pieces
    /// `near` it may be known.
    pub fn exact_congestion(
        &self,
        (layer, points, radius): (u8, &[Point], f64),
        near: Option<&[Piece]>,
    ) -> Option<u32> {
        let (Grid { lattice, ledger, .. }, mut price) = (self.grid, 0);
        let conflicts = |piece: &Piece| match near {
            Some(near) => ledger.copper.meets_any(piece, near),
            None => !ledger.copper.has_room(piece),
        };
        for piece in Hop::tracks(self.net, layer, points, radius) {
            let has_conflict = conflicts(&piece);
            match self.present_cost {
                None if has_conflict => return None,
                None => continue,
                Some(_) => {}
            }
            for (spot, bit) in piece.bits(lattice) {
                let history = self.history(spot);
                price += history + self.congestion((has_conflict && conflicts(&bit)).into(), history)?;
            }
        }
        Some(price)
    }

    #[inline]
    fn history(&self, spot: Spot) -> u32 {
        if self.present_cost.is_some() { self.grid.history.at(spot, false).into() } else { 0 }
    }

    /// The price of a step at one width, if it may be taken, and the pieces in its way.
    #[inline(always)]
    fn step_price(
        &self,
        (map, own): (&TrackTile, &Sparse<Own<4>>),
        (tile, holder, slot): (usize, usize, usize),
        plain: u32,
        history: u32,
    ) -> Option<(u32, u8)> {
        if !map.allows(holder, slot, self.owner) {
            return None;
        }
        let cell = &map.cells[holder];
        let mut count = cell.counts[slot];
        if count != 0 {
            count = count.wrapping_add(own.get(tile).cells[holder][slot]);
        }
        let margin = if cell.is_in_margin(slot) { self.net_prices.margin } else { 0 };
        Some((plain + margin + self.congestion(count.into(), history)?, count))
    }

    /// Visits a step if it may be taken, and tells whether it was free.
    #[inline(always)]
    fn step(
        &self,
        (node, address, full): (Node, Address, &TrackTile),
        way: u8,
        (prices, history, bend): (&[u32; 4], u32, u32),
        visit: &mut impl FnMut(Node, Cost),
    ) -> bool {
        let (way, slot) = (usize::from(way & 7), usize::from(way & 3));
        let next = (node.index as usize).wrapping_add_signed(self.offsets[way]);
        let holder = address.cell - HOLDERS[way];
        let step = (address.tile, holder, slot);
        let (mut best, mut by) =
            (self.step_price((full, &self.overlay.tracks), step, prices[slot], history), By::Step);
        if let Some(thin) = self.thin
            && best.map_or_else(
                || !full.allows(holder, slot, self.owner),
                |(_, count)| self.squeezes && count != 0,
            )
            && let Some(neck) = self.step_price(
                (thin.tile(&self.grid.ledger, address.tile), &self.overlay.necks),
                step,
                prices[slot] * tuning::NECK_FACTOR,
                history,
            )
            && best.is_none_or(|best| neck < best)
        {
            (best, by) = (Some(neck), By::ThinStep);
        }
        let Some((price, count)) = best else { return false };
        let (across, up) = STEPS[way];
        let spot = Spot {
            x: node.spot.x.wrapping_add(across as u16),
            y: node.spot.y.wrapping_add(up as u16),
            ..node.spot
        };
        visit(Node { index: next as u32, spot, heading: way as u8, by }, Cost::from(price + bend + history));
        count == 0
    }

    /// The price of a via of one size at this place of a layer, if one may stand there.
    #[inline(always)]
    fn via_price(&self, size: usize, node: Node, Address { flat, cell: here, .. }: Address) -> Option<Cost> {
        let (prices, vias) = (self.net_prices, self.vias.get(size)?.tile(&self.grid.ledger, flat));
        let (cell, histories) = (vias.cells[here], &self.grid.history.vias.get(flat).cells);
        // In open space, one node in four is place enough for a via.
        let even = here - usize::from(node.spot.x & 1) - usize::from(node.spot.y & 1) * STRIDE;
        if !cell.allows(self.owner)
            || even != here && node.heading < 8 && vias.cells[even].is_blank() && histories[even] == 0
        {
            return None;
        }
        let count = if cell.count == 0 {
            0
        } else {
            cell.count
                .wrapping_add(self.overlay.vias.get(flat).cells[here][size])
                .min(tuning::MOST_VIA_CONFLICTS)
        };
        let history = if self.present_cost.is_some() { histories[here].into() } else { 0 };
        let congestion =
            self.congestion(tuning::VIA_CONFLICT_STEPS * self.grid.fineness * u32::from(count), history)?;
        let mut price =
            Cost::from(prices.via + tuning::VIA_CONFLICT_STEPS * history) + Cost::from(congestion);
        if cell.is_in_margin {
            price += Cost::from(tuning::VIA_MARGIN_STEPS * prices.margin);
        }
        Some(price)
    }

    /// Visits the other layers, by the cheaper via.
    #[inline(always)]
    fn change_layer(&self, node: Node, address: Address, visit: &mut impl FnMut(Node, Cost)) {
        let (lattice, surcharge) =
            (&self.grid.lattice, Cost::from(tuning::small_via_surcharge(self.net_prices.via)));
        let (price, by) = match (self.via_price(0, node, address), self.via_price(1, node, address)) {
            (full, Some(small)) if full.is_none_or(|full| small + surcharge < full) => {
                (small + surcharge, By::SmallVia)
            }
            (Some(full), _) => (full, By::Via),
            _ => return,
        };
        let flat = lattice.flat_index(node.spot);
        for other in layers_in(self.landings & !(1 << node.spot.layer)) {
            let (index, spot) =
                ((other * lattice.area() + flat) as u32, Spot { layer: other as u8, ..node.spot });
            visit(Node { index, spot, heading: 8, by }, price);
        }
    }

    /// The cheapest passage between two nodes.
    pub fn passage_between(&self, from: Node, to: Node) -> u32 {
        let passages = self.map.gauge.passages_from(from.spot).iter().copied();
        let priced =
            passages.filter_map(|passage| Some((self.passage_price(from, passage as usize)?, passage)));
        priced
            .filter(|((end, _), _)| end.index == to.index)
            .min_by_key(|((_, price), _)| *price)
            .map_or(0, |best| best.1)
    }

    #[inline(never)]
    fn passage_price(&self, node: Node, passage: usize) -> Option<(Node, Cost)> {
        let passage =
            Some(&self.map.gauge.passages[passage]).filter(|passage| self.window.holds(passage.to))?;
        let (start, end) = (passage.points[1] - passage.points[0], passage.points[3] - passage.points[2]);
        let turn = if node.heading < 8 { turn_between(node.heading, start.octant()) } else { 0 };
        let index = self.grid.lattice.index(passage.to);
        let is_neck = passage.radius < self.map.gauge.radii[usize::from(passage.to.layer)];
        let congestion = (turn <= 2 && (!is_neck || self.thin.is_some()))
            .then(|| self.exact_congestion((passage.to.layer, &passage.points, passage.radius), None))??;
        let middle = (passage.points[1] + passage.points[2]) * 0.5;
        let middle = self.grid.lattice.nearest(middle, passage.to.layer.into());
        let plane = self.grid.planes.at(middle);
        let length = node.spot.distance(passage.to)
            * self.net_prices.toll(passage.to.layer.into(), plane, self.owner)
            / tuning::NO_TOLL
            * if is_neck { tuning::NECK_FACTOR } else { 1 };
        let intrusion = self.net_prices.price_of_intrusion(self.grid, passage.intrusion.into());
        let price = tuning::passage_price(length) + tuning::TURNS[usize::from(turn)] + intrusion;
        Some((
            Node { index: index as u32, spot: passage.to, heading: end.octant(), by: By::Passage },
            Cost::from(price) + Cost::from(congestion),
        ))
    }
}

#[inline]
pub(crate) fn turn_between(a: u8, b: u8) -> u8 {
    let turn = a.wrapping_sub(b) & 7;
    turn.min(8 - turn)
}

impl Space for Maze<'_> {
    type Node = Node;

    fn size(&self) -> usize {
        self.window.size().iter().product::<usize>() * self.grid.lattice.layers
    }

    /// Within the window, so that a search touches little memory.
    #[inline(always)]
    fn index(&self, Node { spot, .. }: Node) -> usize {
        let (low, [width, height]) = (self.window.low, self.window.size());
        (usize::from(spot.layer) * height + usize::from(spot.y + 1 - low.1)) * width
            + usize::from(spot.x + 1 - low.0)
    }

    #[inline]
    fn successors(&self, node: Node, mut visit: impl FnMut(Node, Cost)) {
        if !self.window.holds(node.spot) {
            return;
        }
        let (grid, layer, address) =
            (self.grid, usize::from(node.spot.layer), self.grid.tiling.address(node.spot));
        if !matches!(node.by, By::Via | By::SmallVia) {
            self.change_layer(node, address, &mut visit);
        }
        if self.net_prices.layers >> layer & 1 == 0 {
            return;
        }
        let tile = self.map.tile(&grid.ledger, address.tile);
        if tile.cells[address.cell].has_passages() {
            for &passage in self.map.gauge.passages_from(node.spot) {
                if let Some((next, price)) = self.passage_price(node, passage as usize) {
                    visit(next, price);
                }
            }
        }

        let prices =
            self.net_prices.steps_on(layer, grid.planes.tile(address.tile).cells[address.cell], self.owner);
        let (here, history) = ((node, address, tile), self.history(node.spot));
        // Ahead and half left or right; a right angle only where ahead is not free.
        const TRIES: [(u8, u32); 5] = [
            (1, tuning::BEND),
            (7, tuning::BEND),
            (0, 0),
            (2, tuning::RIGHT_ANGLE),
            (6, tuning::RIGHT_ANGLE),
        ];
        if node.heading == 8 {
            for way in 0..8 {
                self.step(here, way, (prices, history, 0), &mut visit);
            }
            return;
        }
        for (turn, bend) in TRIES {
            if self.step(here, node.heading + turn, (prices, history, bend), &mut visit) && turn == 0 {
                break;
            }
        }
    }
}
