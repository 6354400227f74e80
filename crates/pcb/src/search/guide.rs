//! Plans a link on blocks, so that the search on nodes has an estimate that knows walls, vias and conflicts.

use blockroute_search::Cost;

use super::field::{FAR, Field, Lanes, MOST_CHUNKS, Place};
use super::maze::{Maze, Window};
use crate::geometry::{Rect, Spot, below};
use crate::grid::{Address, CELLS, CLOSED, Grade, LANES, TrackMap, TrackTile, first_cell};
use crate::items::layers_in;
use crate::tuning::{self, GUIDE_UNIT};

/// The blocks that a field covers.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// The lowest block.
    row: usize,
    column: usize,
    rows: usize,
    chunks: usize,
    /// For each layer of the board, its number in the field. It is past the last if the layer is left out.
    slots: [u8; 32],
    layers: usize,
}

#[derive(Default)]
pub(super) struct Guide {
    field: Field,
    frame: Frame,
    /// A bit for each block near the net's fixed copper, layer by layer and then for vias.
    own: Vec<u16>,
}

pub(super) enum Plan {
    /// The least price of a link.
    Found(Cost),
    /// The window holds no link, or none within the budget.
    Closed,
    /// Prices are beyond what a field can count.
    Unknown,
}

fn units(cost: Cost) -> i16 {
    (cost / Cost::from(GUIDE_UNIT)).min(FAR as Cost / 4) as i16
}

/// What the grade and the history of a block add to a price, in the field's units.
#[derive(Clone, Copy)]
struct Rates {
    /// The worst grade that may be passed.
    worst: i16,
    margin: i16,
    /// The present cost for the steps of an edge or a via, and the same as a factor of the history, in 16 fractional bits.
    present: i16,
    scale: u16,
    /// All ones if history counts.
    remembers: u16,
}

impl Rates {
    fn new(maze: &Maze<'_>, [conflict_steps, margin_steps]: [u32; 2]) -> Self {
        let present = conflict_steps * maze.present_cost.unwrap_or(0) / GUIDE_UNIT;
        Self {
            worst: if maze.present_cost.is_some() { i16::from(CLOSED) - 1 } else { 1 },
            margin: units((margin_steps * maze.net_prices.margin).into()),
            present: present.min(1000) as i16,
            scale: ((present << 12) / tuning::HISTORY_TO_DOUBLE).min(u16::MAX.into()) as u16,
            remembers: if maze.present_cost.is_some() { u16::MAX } else { 0 },
        }
    }

    /// The price of the history of some blocks, and that of each piece in the way there.
    #[inline(always)]
    fn at(self, history: &[u16; LANES]) -> [Lanes; 2] {
        let mut found = [[0; LANES]; 2];
        for lane in below(LANES) {
            let history = history[lane] & self.remembers;
            let share = ((u32::from(history << 3) * u32::from(self.scale)) >> 16) as i16;
            found[0][lane] = (history / (GUIDE_UNIT as u16 / 2)) as i16;
            found[1][lane] = self.present.wrapping_add(share.min(1500) << 1);
        }
        found
    }

    #[inline(always)]
    fn prices(self, grades: &[Grade; LANES], mut plain: Lanes, [history, conflict]: &[Lanes; 2]) -> Lanes {
        for lane in below(LANES) {
            let grade = i16::from(grades[lane]);
            let extra =
                (grade >> 1).min(7).wrapping_mul(conflict[lane]).saturating_add(self.margin & -(grade & 1));
            let price = plain[lane].saturating_add(history[lane]).saturating_add(extra);
            plain[lane] = price | FAR & -i16::from(grade > self.worst);
        }
        plain
    }
}

#[inline(always)]
fn differ(a: [u16; LANES], b: [u16; LANES]) -> bool {
    let mut bits = 0;
    for lane in below(LANES) {
        bits |= a[lane] ^ b[lane];
    }
    bits != 0
}

#[inline(always)]
fn lower(old: &mut Lanes, new: Lanes, is_first: bool) {
    for lane in below(LANES) {
        old[lane] = if is_first { new[lane] } else { new[lane].min(old[lane]) };
    }
}

/// Grades anew some `lanes` of a chunk, for an owner with its `own` counts.
#[inline(never)]
fn regrade(
    tile: &TrackTile,
    (chunk, lanes): (usize, u16),
    owner: u16,
    own: &[[u8; 4]; CELLS],
    grades: &mut [[Grade; LANES]; 4],
) {
    for lane in layers_in(lanes.into()) {
        let found = tile.edges(first_cell(chunk, lane), owner, own);
        below(4).for_each(|way| grades[way][lane % LANES] = found[way]);
    }
}

impl Frame {
    fn new(maze: &Maze<'_>, layers: u32) -> Self {
        let Window { low, high } = maze.window;
        let (column, row) = (usize::from(low.0 / 2), usize::from(low.1 / 2));
        let (columns, rows) = (usize::from(high.0 / 2) + 1 - column, usize::from(high.1 / 2) + 1 - row);
        let mut slots = [u8::MAX; 32];
        layers_in(layers).zip(0..).for_each(|(layer, slot)| slots[layer] = slot);
        Self {
            row,
            column,
            rows,
            chunks: columns.div_ceil(LANES),
            slots,
            layers: layers.count_ones() as usize,
        }
    }

    /// Where the grid keeps one of its chunks.
    #[inline(always)]
    fn address(&self, maze: &Maze<'_>, layer: usize, row: usize, chunk: usize) -> Address {
        let (x, y) = (2 * (self.column + chunk * LANES), 2 * (self.row + row));
        maze.grid.tiling.address(Spot { x: x as u16, y: y as u16, layer: layer as u8 })
    }

    #[inline(always)]
    fn place(&self, spot: Spot) -> Option<Place> {
        let place = Place {
            layer: self.slots[usize::from(spot.layer & 31)].into(),
            row: usize::from(spot.y / 2).wrapping_sub(self.row),
            column: usize::from(spot.x / 2).wrapping_sub(self.column),
        };
        ((place.layer < self.layers) & (place.row < self.rows) & (place.column < self.chunks * LANES))
            .then_some(place)
    }
}

impl Guide {
    /// The chunks that a plan for this maze would cover, if there can be one.
    pub fn size(maze: &Maze<'_>) -> Option<u64> {
        let Frame { rows, chunks, layers, .. } = Frame::new(maze, maze.landings);
        let size = rows * chunks * layers;
        (chunks <= MOST_CHUNKS && (1..tuning::MOST_GUIDE_CHUNKS).contains(&size)).then_some(size as u64)
    }

    /// The price from a node to the targets, if the plan has reached it.
    #[inline(always)]
    pub fn distance(&self, spot: Spot) -> Option<Cost> {
        let distance = self.field.distance(self.frame.place(spot)?);
        (distance < FAR).then_some(distance as Cost * Cost::from(GUIDE_UNIT))
    }

    /// Plans from some nodes to others, each with its price. Also gives its work, in expansions.
    pub fn plan(
        &mut self,
        maze: &Maze<'_>,
        [sources, targets]: [&[(Spot, Cost)]; 2],
        budget: Option<Cost>,
    ) -> (Plan, u64) {
        let starts = sources.iter().fold(0, |layers, source| layers | 1 << source.0.layer);
        let layers = maze.landings | if starts & maze.net_prices.layers == 0 { starts } else { 0 };
        let frame = Frame::new(maze, layers);
        self.frame = frame;
        self.field.reset(frame.layers, frame.rows, frame.chunks);
        self.mark_own(maze);
        for layer in layers_in(layers) {
            self.price_edges::<true>(maze, maze.map, layer);
            maze.thin.into_iter().for_each(|thin| self.price_edges::<false>(maze, thin, layer));
        }
        self.price_vias(maze);
        let placed = |&(spot, price): &(Spot, Cost)| Some((frame.place(spot)?, units(price)));
        targets.iter().filter_map(placed).for_each(|(place, price)| self.field.add_target(place, price));
        let most = budget.map_or(FAR, |budget| (budget / Cost::from(GUIDE_UNIT) + 1).min(FAR as Cost) as i16);
        let (best, work) = self.field.spread(&Vec::from_iter(sources.iter().filter_map(placed)), most);
        let plan = match best {
            Some(best) => Plan::Found(best as Cost * Cost::from(GUIDE_UNIT)),
            None if most == FAR && self.field.is_near_horizon() => Plan::Unknown,
            None => Plan::Closed,
        };
        (plan, tuning::guide_work((frame.layers * frame.rows * frame.chunks) as u64, work))
    }

    /// Marks the blocks near the net's fixed copper.
    #[inline(never)]
    fn mark_own(&mut self, maze: &Maze<'_>) {
        let (Self { frame, own, .. }, design, lattice) = (self, maze.grid.design, &maze.grid.lattice);
        own.clear();
        own.resize((frame.layers + 1) * frame.rows * frame.chunks, 0);
        let mut mark = |slot: usize, y: u16, [first, last]: [u16; 2]| {
            let row = usize::from(y / 2).wrapping_sub(frame.row);
            let mut from = usize::from((first - 1) / 2).saturating_sub(frame.column);
            let to = usize::from(last / 2 + 1).saturating_sub(frame.column).min(frame.chunks * LANES);
            while from < to && row < frame.rows && slot <= frame.layers {
                let count = (to - from).min(LANES - from % LANES);
                own[(slot * frame.rows + row) * frame.chunks + from / LANES] |=
                    u16::MAX >> (LANES - count) << (from % LANES);
                from += count;
            }
        };
        let (rules, window) = (design.rules, maze.window.bounds(lattice));
        let terminals = &design.terminals[design.nets[maze.net as usize].clone()];
        let items = terminals.iter().flat_map(|it| &it.items).chain(&design.owned);
        let items = items.map(|&id| &design.items[id as usize]).filter(|item| item.owner == maze.net);
        for item in
            items.filter(|item| item.bounds.meets(window.grown(tuning::DISCOUNT_PITCHES * design.pitch)))
        {
            let tracks = layers_in(item.layers & maze.landings).map(|layer| {
                let form = rules.track_form(rules.rule_set_of(maze.net), layer);
                (usize::from(frame.slots[layer]), form, maze.map.gauge.radii[layer] + lattice.step)
            });
            for (slot, form, radius) in
                tracks.chain(maze.vias.iter().map(|it| (frame.layers, it.gauge.form, it.gauge.radius)))
            {
                let Rect { low, high } =
                    item.bounds.grown(radius + design.keep(form, item).foreign.unwrap_or(0.0));
                let (low, high) = (lattice.nearest(low, 0), lattice.nearest(high, 0));
                let rows = (low.y.max(maze.window.low.1) & !1..=high.y.min(maze.window.high.1)).step_by(2);
                rows.for_each(|y| mark(slot, y, [low.x, high.x]));
            }
        }
    }

    /// Sets the prices of a layer's edges for the full width, or lowers them to those of the least.
    #[inline(never)]
    fn price_edges<const IS_FULL: bool>(&mut self, maze: &Maze<'_>, map: &TrackMap<'_>, layer: usize) {
        let (Self { field, frame, own }, grid) = (self, maze.grid);
        let (slot, rates) = (usize::from(frame.slots[layer]), Rates::new(maze, [2, 2]));
        let factor = if IS_FULL { 2 } else { 2 * tuning::NECK_FACTOR };
        let is_allowed = maze.net_prices.layers >> layer & 1 != 0;
        let steps = maze.net_prices.steps[layer]
            .map(|step| (factor * step * tuning::PLANNED_STEP_TENTHS / 10) as u16);
        // Planes are mostly the same from one chunk to the next.
        let (mut planes, mut plain) = ([u16::MAX; LANES], [[FAR; LANES]; 4]);
        for row in 0..frame.rows {
            let edges = field.edges(slot, row);
            let own = &own[(slot * frame.rows + row) * frame.chunks..][..frame.chunks];
            for (chunk, &own) in own.iter().enumerate() {
                let at = frame.address(maze, layer, row, chunk);
                let here = grid.planes.tile(at.tile).chunks[at.chunk];
                if is_allowed && differ(here, planes) {
                    let mut tolls = [0; LANES];
                    for lane in below(LANES) {
                        tolls[lane] = maze.net_prices.toll(layer, here[lane], maze.owner) as u16;
                    }
                    for way in below(4) {
                        for lane in below(LANES) {
                            let price = tolls[lane].saturating_mul(steps[way]);
                            plain[way][lane] = (price / (tuning::NO_TOLL * GUIDE_UNIT) as u16) as i16;
                        }
                    }
                    planes = here;
                }
                let (tile, overlay) = (map.tile(&grid.ledger, at.tile), maze.overlay.tracks.get(at.tile));
                let (mut grades, lanes) =
                    (tile.grades.chunks[at.chunk], own | overlay.blocks.chunk(at.chunk));
                if lanes != 0 {
                    regrade(tile, (at.chunk, lanes), maze.owner, &overlay.cells, &mut grades);
                }
                let extras = rates.at(&grid.history.tracks.get(at.tile).chunks[at.chunk]);
                for way in below(4) {
                    lower(&mut edges[way][chunk], rates.prices(&grades[way], plain[way], &extras), IS_FULL);
                }
            }
        }
    }

    #[inline(never)]
    fn price_vias(&mut self, maze: &Maze<'_>) {
        let (Self { field, frame, own }, grid) = (self, maze.grid);
        let (rates, via) = (
            Rates::new(maze, [tuning::VIA_CONFLICT_STEPS * maze.grid.fineness, tuning::VIA_MARGIN_STEPS]),
            maze.net_prices.via,
        );
        for row in 0..frame.rows {
            let prices = field.vias(row);
            let own = &own[(frame.layers * frame.rows + row) * frame.chunks..][..frame.chunks];
            prices.fill([FAR; LANES]);
            for (size, map) in maze.vias.iter().enumerate() {
                let plain = [units((via + size as u32 * tuning::small_via_surcharge(via)).into()); LANES];
                for (chunk, (prices, &own)) in prices.iter_mut().zip(own).enumerate() {
                    let at = frame.address(maze, 0, row, chunk);
                    let (tile, overlay) = (map.tile(&grid.ledger, at.flat), maze.overlay.vias.get(at.flat));
                    let [mut grades] = tile.grades.chunks[at.chunk];
                    for lane in layers_in((own | overlay.blocks.chunk(at.chunk)).into()) {
                        let first = first_cell(at.chunk, lane);
                        grades[lane % LANES] =
                            tile.grade(first, maze.owner, |cell| overlay.cells[cell][size]);
                    }
                    let extras = rates.at(&grid.history.vias.get(at.flat).chunks[at.chunk]);
                    lower(prices, rates.prices(&grades, plain, &extras), false);
                }
            }
        }
    }
}
