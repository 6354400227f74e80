//! Plans a link on blocks, so that the search on nodes has an estimate that knows walls, vias and conflicts.

use std::ops::Range;

use blockroute_search::Cost;

use super::field::{FAR, Field, Lanes, MOST_CHUNKS, Place};
use super::maze::{Maze, Window};
use super::vectors::with_widest;
use crate::geometry::{Rect, Spot, below};
use crate::grid::{Address, CELLS, CHUNKS, CLOSED, Grade, LANES, TrackMap, TrackTile, first_cell};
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

/// The rows and chunks of a field that lie on one tile.
struct Part {
    first: Address,
    rows: Range<usize>,
    chunks: Range<usize>,
}

impl Part {
    /// The tile's number for a chunk of the field.
    #[inline(always)]
    fn chunk(&self, row: usize, chunk: usize) -> usize {
        (self.first.chunk + 2 * (row - self.rows.start) + chunk - self.chunks.start) % CHUNKS
    }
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
    /// Whether history counts.
    remembers: bool,
}

impl Rates {
    fn new(maze: &Maze<'_>, [conflict_steps, margin_steps]: [u32; 2]) -> Self {
        let present = conflict_steps * maze.present_cost.unwrap_or(0) / GUIDE_UNIT;
        Self {
            worst: if maze.present_cost.is_some() { i16::from(CLOSED) - 1 } else { 1 },
            margin: units((margin_steps * maze.net_prices.margin).into()),
            present: present.min(1000) as i16,
            scale: ((present << 12) / tuning::HISTORY_TO_DOUBLE).min(u16::MAX.into()) as u16,
            remembers: maze.present_cost.is_some(),
        }
    }

    /// The price of the history of some blocks, and that of each piece in the way there.
    #[inline(always)]
    fn at(self, history: Option<&[u16; LANES]>) -> [Lanes; 2] {
        let mut found = [[0; LANES], [self.present; LANES]];
        let Some(history) = history.filter(|_| self.remembers) else { return found };
        for lane in below(LANES) {
            let history = history[lane];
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
fn lower(old: &mut Lanes, new: Lanes, is_first: bool) {
    for lane in below(LANES) {
        old[lane] = if is_first { new[lane] } else { new[lane].min(old[lane]) };
    }
}

/// For each lane, the value for its number, which is below four.
#[inline(always)]
fn chosen(numbers: Lanes, value: impl Fn(usize) -> i16) -> Lanes {
    let mut found = [0; LANES];
    for number in below(4) {
        below(LANES)
            .for_each(|lane| found[lane] |= value(number) & -i16::from(numbers[lane] == number as i16));
    }
    found
}

/// For each kind of toll, the prices of a block's four edges, which count as `factor` steps.
fn step_prices(maze: &Maze<'_>, layer: usize, factor: u32) -> [[i16; 4]; 4] {
    let price = |toll: u32, step: u32| {
        let price = (toll * (factor * step * tuning::PLANNED_STEP_TENTHS / 10)).min(u16::MAX.into());
        if maze.net_prices.layers >> layer & 1 == 0 {
            FAR
        } else {
            (price / (tuning::NO_TOLL * GUIDE_UNIT)) as i16
        }
    };
    maze.net_prices.tolls[layer].map(|toll| maze.net_prices.steps[layer].map(|step| price(toll, step)))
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

    /// Its part of each tile of a layer. Memory is read fastest tile by tile.
    #[inline(always)]
    fn parts(&self, maze: &Maze<'_>, layer: usize) -> impl Iterator<Item = Part> {
        let (Self { row, column, rows, chunks, .. }, tiling) = (*self, maze.grid.tiling);
        let cuts = |first: usize, count: usize, size: usize| {
            let tiles = first / size..(first + count).div_ceil(size);
            tiles
                .map(move |tile| (tile * size).saturating_sub(first)..(tile * size + size - first).min(count))
        };
        cuts(row, rows, CHUNKS / 2).flat_map(move |rows| {
            cuts(column / LANES, chunks, 2).map(move |chunks| {
                let (x, y) = (2 * (column + chunks.start * LANES), 2 * (row + rows.start));
                let first = tiling.address(Spot { x: x as u16, y: y as u16, layer: layer as u8 });
                Part { first, rows: rows.clone(), chunks }
            })
        })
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
            with_widest(
                #[inline(always)]
                || self.price_edges::<true>(maze, maze.map, layer),
            );
            if let Some(thin) = maze.thin {
                with_widest(
                    #[inline(always)]
                    || self.price_edges::<false>(maze, thin, layer),
                );
            }
        }
        with_widest(
            #[inline(always)]
            || self.price_vias(maze),
        );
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
    #[inline(always)]
    fn price_edges<const IS_FULL: bool>(&mut self, maze: &Maze<'_>, map: &TrackMap<'_>, layer: usize) {
        let (Self { field, frame, own }, grid) = (self, maze.grid);
        let (slot, rates) = (usize::from(frame.slots[layer]), Rates::new(maze, [2, 2]));
        let plain = step_prices(maze, layer, if IS_FULL { 2 } else { 2 * tuning::NECK_FACTOR });
        let counts = if IS_FULL { &maze.overlay.tracks } else { &maze.overlay.necks };
        let kind = |plane: u16| maze.net_prices.kind_of_toll(layer, plane, maze.owner);
        for part in frame.parts(maze, layer) {
            let (tile, overlay) = (map.tile(&grid.ledger, part.first.tile), counts.get(part.first.tile));
            let (planes, history) =
                (grid.planes.tile(part.first.tile), grid.history.tracks.get(part.first.tile));
            let usual = plain[kind(planes.usual)];
            for row in part.rows.clone() {
                let edges = field.edges(slot, row);
                for chunk in part.chunks.clone() {
                    let number = part.chunk(row, chunk);
                    let mut steps = [[0; LANES]; 4];
                    below(4).for_each(|way| steps[way] = [usual[way]; LANES]);
                    if let Some(planes) = planes.of_chunk(number) {
                        let mut kinds = [0; LANES];
                        below(LANES).for_each(|lane| kinds[lane] = kind(planes[lane]) as i16);
                        below(4).for_each(|way| steps[way] = chosen(kinds, |kind| plain[kind][way]));
                    }
                    let mut grades = tile.grades.chunks[number];
                    let lanes =
                        own[(slot * frame.rows + row) * frame.chunks + chunk] | overlay.blocks.chunk(number);
                    if lanes != 0 {
                        regrade(tile, (number, lanes), maze.owner, &overlay.cells, &mut grades);
                    }
                    let extras = rates.at(history.of_chunk(number));
                    for way in below(4) {
                        lower(
                            &mut edges[way][chunk],
                            rates.prices(&grades[way], steps[way], &extras),
                            IS_FULL,
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn price_vias(&mut self, maze: &Maze<'_>) {
        let (Self { field, frame, own }, grid) = (self, maze.grid);
        let (rates, via) = (
            Rates::new(maze, [tuning::VIA_CONFLICT_STEPS * maze.grid.fineness, tuning::VIA_MARGIN_STEPS]),
            maze.net_prices.via,
        );
        (0..frame.rows).filter(|_| maze.vias.is_empty()).for_each(|row| field.vias(row).fill([FAR; LANES]));
        for (size, map) in maze.vias.iter().enumerate() {
            let plain = [units((via + size as u32 * tuning::small_via_surcharge(via)).into()); LANES];
            for part in frame.parts(maze, 0) {
                let (tile, overlay) =
                    (map.tile(&grid.ledger, part.first.flat), maze.overlay.vias.get(part.first.flat));
                let history = grid.history.vias.get(part.first.flat);
                for row in part.rows.clone() {
                    for chunk in part.chunks.clone() {
                        let number = part.chunk(row, chunk);
                        let [mut grades] = tile.grades.chunks[number];
                        let lanes = own[(frame.layers * frame.rows + row) * frame.chunks + chunk];
                        for lane in layers_in((lanes | overlay.blocks.chunk(number)).into()) {
                            let first = first_cell(number, lane);
                            grades[lane % LANES] =
                                tile.grade(first, maze.owner, |cell| overlay.cells[cell][size]);
                        }
                        let extras = rates.at(history.of_chunk(number));
                        lower(&mut field.vias(row)[chunk], rates.prices(&grades, plain, &extras), size == 0);
                    }
                }
            }
        }
    }
}
