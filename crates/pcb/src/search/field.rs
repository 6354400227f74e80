//! The distance of each block of a window from some targets, on several layers and in eight directions.
//!
//! A* floods every pocket before it pays for a via or a conflict, at a hundred nanoseconds a node. Here rows are
//! relaxed with vector instructions, upward and downward in turns, and only where the row before has changed.

use super::vectors::with_widest;
use crate::geometry::below;
use crate::grid::LANES;
use crate::tuning;

pub(super) type Lanes = [i16; LANES];

/// The price of what is closed, and the distance of what is not reached.
pub(super) const FAR: i16 = i16::MAX;
/// A bit for each chunk of a row. A chunk is one `Lanes` of blocks.
type Chunks = u128;
pub(super) const MOST_CHUNKS: usize = Chunks::BITS as usize - 1;

/// A block, counted within the field.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub layer: usize,
    pub row: usize,
    pub column: usize,
}

#[derive(Default)]
pub(super) struct Field {
    layers: usize,
    rows: usize,
    chunks: usize,
    /// Row by row and then layer by layer, with a chunk that is never reached before each row and after the last.
    totals: Vec<Lanes>,
    /// The prices of the edges to the east, north-east, north and north-west, in the same order.
    edges: [Vec<Lanes>; 4],
    /// The price of a via, row by row.
    vias: Vec<Lanes>,
    /// For each row of each layer, what has changed since it was last passed up, down and along.
    news: Vec<[Chunks; 3]>,
    /// A block is of no use if its distance, with the straight way to the sources' box, comes to this.
    bound: i32,
    sources: [[usize; 2]; 2],
    work: u64,
}

const ALONG: usize = 2;

impl Field {
    /// Makes it a field of this size, with no target. All its prices are then to be set.
    pub fn reset(&mut self, layers: usize, rows: usize, chunks: usize) {
        (self.layers, self.rows, self.chunks) = (layers, rows, chunks);
        let size = rows * layers * (chunks + 1) + 1;
        self.totals.clear();
        self.totals.resize(size, [FAR; LANES]);
        for prices in self.edges.iter_mut().chain([&mut self.vias]).filter(|prices| prices.len() < size) {
            prices.resize(size, [FAR; LANES]);
        }
        self.news.clear();
        self.news.resize(rows * layers, [0; 3]);
    }

    #[inline(always)]
    fn start(&self, layer: usize, row: usize) -> usize {
        (row * self.layers + layer) * (self.chunks + 1) + 1
    }

    /// The prices of a row's edges. None may be negative.
    #[inline]
    pub fn edges(&mut self, layer: usize, row: usize) -> [&mut [Lanes]; 4] {
        let (start, chunks) = (self.start(layer, row), self.chunks);
        self.edges.each_mut().map(|prices| &mut prices[start..start + chunks])
    }

    #[inline]
    pub fn vias(&mut self, row: usize) -> &mut [Lanes] {
        &mut self.vias[row * self.chunks..][..self.chunks]
    }

    pub fn add_target(&mut self, Place { layer, row, column }: Place, price: i16) {
        let chunk = self.start(layer, row) + column / LANES;
        let total = &mut self.totals[chunk][column % LANES];
        *total = price.min(*total);
        self.news[row * self.layers + layer][ALONG] |= 1 << (column / LANES);
    }

    #[inline(always)]
    pub fn distance(&self, Place { layer, row, column }: Place) -> i16 {
        self.totals.as_flattened()[self.start(layer, row) * LANES + column]
    }

    /// Whether a distance is so great that further blocks may lack theirs.
    pub fn is_near_horizon(&self) -> bool {
        let is_great = |lanes: &Lanes| lanes.iter().fold(false, |any, it| any | (FAR / 2..FAR).contains(it));
        self.totals.iter().any(is_great)
    }

    /// The least price from any source, each with its own, to a target, if that is below `most`. Also the chunks
    /// that it has relaxed. Blocks that lie on no way of about that price may get too great a distance, or none.
    pub fn spread(&mut self, sources: &[(Place, i16)], most: i16) -> (Option<i16>, u64) {
        let span = |pick: fn(&Place) -> usize| {
            let all = sources.iter().map(|source| pick(&source.0));
            [all.clone().min().unwrap_or(0), all.max().unwrap_or(0)]
        };
        self.sources = [span(|place| place.column), span(|place| place.row)];
        let least = sources.iter().map(|source| i32::from(source.1)).min().unwrap_or(0);
        (self.bound, self.work) = (i32::from(most) - least, 0);
        let starts_up = self.news[..self.sources[1][0] * self.layers].iter().any(|news| news[ALONG] != 0);
        let (mut best, mut idle) = (most, 0);
        for sweep in usize::from(!starts_up).. {
            let before = self.work;
            match sweep % 2 {
                0 => self.sweep::<0>(),
                _ => self.sweep::<1>(),
            }
            let totals = sources.iter().map(|&(place, price)| self.distance(place).saturating_add(price));
            let now = totals.fold(best, i16::min);
            idle = if now < best { 0 } else { idle + u32::from(best < most) };
            if now < best {
                (best, self.bound) = (now, self.bound.min(i32::from(now) - least + tuning::PLAN_SLACK));
            }
            if self.work == before || idle == tuning::IDLE_SWEEPS {
                break;
            }
        }
        (Some(best).filter(|&best| best < most), self.work)
    }

    /// The distance from which the blocks of a chunk are of no use.
    #[inline(always)]
    fn limit(&self, row: usize, chunk: usize) -> i16 {
        let [[left, right], [low, high]] = self.sources;
        let across =
            left.saturating_sub(chunk * LANES + LANES - 1).max((chunk * LANES).saturating_sub(right));
        let up = low.saturating_sub(row).max(row.saturating_sub(high));
        let straight = (20 * across.max(up) + 8 * across.min(up)) as i32 / tuning::GUIDE_UNIT as i32;
        (self.bound - straight).clamp(0, FAR.into()) as i16
    }

    #[inline(never)]
    fn sweep<const DOWN: usize>(&mut self) {
        with_widest(
            #[inline(always)]
            || {
                for count in 0..self.rows {
                    self.relax::<DOWN>(if DOWN == 1 { self.rows - 1 - count } else { count });
                }
            },
        );
    }

    /// Brings a row into line with the one below it, or with the one above if `DOWN`, and then with itself.
    #[inline(always)]
    fn relax<const DOWN: usize>(&mut self, row: usize) {
        let (from, mut changed) = (if DOWN == 1 { row + 1 } else { row.wrapping_sub(1) }, 0);
        for layer in 0..self.layers {
            let mut news = std::mem::take(&mut self.news[row * self.layers + layer][ALONG]);
            if from < self.rows {
                let due = std::mem::take(&mut self.news[from * self.layers + layer][DOWN]);
                news |= if due == 0 { 0 } else { self.pull::<DOWN>(layer, row, from, due) };
            }
            if news != 0 {
                changed |= self.run_along(layer, row, news);
            }
        }
        if self.layers > 1 && changed != 0 {
            self.change_layers(row, changed);
        }
    }

    #[inline(always)]
    fn pull<const DOWN: usize>(&mut self, layer: usize, row: usize, from: usize, due: Chunks) -> Chunks {
        let (here, there, mut news) = (self.start(layer, row), self.start(layer, from), 0);
        for chunk in each((due | due << 1 | due >> 1) & ((1 << self.chunks) - 1)) {
            let (at, beside, [_, rising, upright, falling]) =
                ((here + chunk) * LANES, (there + chunk) * LANES, &self.edges);
            let (east, west, mut new) = (beside + 1, beside - 1, [FAR; LANES]);
            // An edge is stored with its lower block.
            let ways = match DOWN {
                1 => [(east, at, rising), (beside, at, upright), (west, at, falling)],
                _ => [(west, west, rising), (beside, beside, upright), (east, east, falling)],
            };
            for (next, edge, prices) in ways {
                new = least(new, sum(lanes_at(&self.totals, next), lanes_at(prices, edge)));
            }
            let (old, limit) = (self.totals[here + chunk], self.limit(row, chunk));
            self.totals[here + chunk] = least(old, new);
            news |= Chunks::from(is_any_less(new, least(old, [limit; LANES]))) << chunk;
            self.work += 1;
        }
        news
    }

    /// Passes the news of a row to the east and then to the west. Gives all the chunks that have changed.
    #[inline(always)]
    fn run_along(&mut self, layer: usize, row: usize, mut news: Chunks) -> Chunks {
        let start = self.start(layer, row);
        let mut due = news;
        while due != 0 {
            let chunk = due.trailing_zeros() as usize;
            due &= due - 1;
            let west = (start + chunk) * LANES - 1;
            let from_west = sum(lanes_at(&self.totals, west), lanes_at(&self.edges[0], west));
            let (totals, prices) = (&mut self.totals[start + chunk], &self.edges[0][start + chunk]);
            if is_any_less(from_west, *totals) {
                carry_east(totals, prices);
            }
            let beyond = i32::from(totals[LANES - 1]) + i32::from(prices[LANES - 1]);
            if chunk + 1 < self.chunks && beyond < self.totals[start + chunk + 1][0].into() {
                self.totals[start + chunk + 1][0] = beyond as i16;
                let bit = Chunks::from(beyond < self.limit(row, chunk + 1).into()) << (chunk + 1);
                (due, news) = (due | bit, news | bit);
            }
            self.work += 1;
        }
        due = news;
        while due != 0 {
            let chunk = due.ilog2() as usize;
            due ^= 1 << chunk;
            let prices = &self.edges[0][start + chunk];
            let from_east = sum(lanes_at(&self.totals, (start + chunk) * LANES + 1), *prices);
            let totals = &mut self.totals[start + chunk];
            if is_any_less(from_east, *totals) {
                carry_west(totals, prices);
            }
            let beyond = i32::from(totals[0]) + i32::from(self.edges[0][start + chunk - 1][LANES - 1]);
            if chunk > 0 && beyond < self.totals[start + chunk - 1][LANES - 1].into() {
                self.totals[start + chunk - 1][LANES - 1] = beyond as i16;
                let bit = Chunks::from(beyond < self.limit(row, chunk - 1).into()) << (chunk - 1);
                (due, news) = (due | bit, news | bit);
            }
        }
        let [up, down, _] = &mut self.news[row * self.layers + layer];
        (*up, *down) = (*up | news, *down | news);
        news
    }

    #[inline(always)]
    fn change_layers(&mut self, row: usize, changed: Chunks) {
        let (first, stride, mut gainers) = (self.start(0, row), self.chunks + 1, 0u32);
        for chunk in each(changed) {
            let limit = [self.limit(row, chunk); LANES];
            let layers = (0..self.layers).map(|layer| self.totals[first + layer * stride + chunk]);
            let new = sum(layers.fold([FAR; LANES], least), self.vias[row * self.chunks + chunk]);
            for layer in 0..self.layers {
                let totals = &mut self.totals[first + layer * stride + chunk];
                if is_any_less(new, least(*totals, limit)) {
                    *totals = least(*totals, new);
                    self.news[row * self.layers + layer][ALONG] |= 1 << chunk;
                    gainers |= 1 << layer;
                }
            }
        }
        for layer in crate::items::layers_in(gainers) {
            let news = std::mem::take(&mut self.news[row * self.layers + layer][ALONG]);
            self.run_along(layer, row, news);
        }
    }
}

#[inline(always)]
fn each(mut chunks: Chunks) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let chunk = (chunks != 0).then(|| chunks.trailing_zeros() as usize);
        chunks &= chunks.wrapping_sub(1);
        chunk
    })
}

/// Lets each block go by way of the one to its west.
#[inline(always)]
fn carry_east(totals: &mut Lanes, prices: &Lanes) {
    let mut total = i32::MAX;
    for lane in below(LANES) {
        total = total.min(totals[lane].into());
        totals[lane] = total as i16;
        total += i32::from(prices[lane]);
    }
}

/// The same the other way.
#[inline(always)]
fn carry_west(totals: &mut Lanes, prices: &Lanes) {
    let mut total = i32::from(totals[LANES - 1]);
    for count in below(LANES - 1) {
        let lane = LANES - 2 - count;
        total = (total + i32::from(prices[lane])).min(totals[lane].into());
        totals[lane] = total as i16;
    }
}

// These are plain loops, which compile to vector instructions where `map` and `==` on arrays do not.

#[inline(always)]
fn sum(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in below(LANES) {
        a[lane] = a[lane].saturating_add(b[lane]);
    }
    a
}

#[inline(always)]
fn least(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in below(LANES) {
        a[lane] = a[lane].min(b[lane]);
    }
    a
}

#[inline(always)]
fn is_any_less(a: Lanes, b: Lanes) -> bool {
    let mut bits = 0;
    for lane in below(LANES) {
        bits |= -i16::from(a[lane] < b[lane]);
    }
    bits != 0
}

#[inline(always)]
fn lanes_at(all: &[Lanes], first: usize) -> Lanes {
    let mut lanes = [0; LANES];
    lanes.copy_from_slice(&all.as_flattened()[first..first + LANES]);
    lanes
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;

    const SIZE: [usize; 3] = [3, 14, 3 * LANES];

    /// The least price between two places, by Dijkstra's algorithm.
    fn oracle(field: &mut Field, from: [usize; 3], to: [usize; 3]) -> Option<i16> {
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, from))]), Vec::new());
        while let Some(Reverse((price, here @ [layer, row, column]))) = queue.pop() {
            if here == to {
                return Some(price);
            }
            if seen.contains(&here) {
                continue;
            }
            seen.push(here);
            let via = field.vias(row).as_flattened()[column];
            let mut steps = Vec::from_iter((0..SIZE[0]).map(|other| (via, [other, row, column])));
            for (way, (across, up)) in crate::geometry::STEPS.into_iter().enumerate() {
                let next = [
                    layer,
                    row.wrapping_add_signed(up as isize),
                    column.wrapping_add_signed(across as isize),
                ];
                if next[1] < SIZE[1] && next[2] < SIZE[2] {
                    let [_, row, column] = if way < 4 { here } else { next };
                    steps.push((field.edges(layer, row)[way % 4].as_flattened()[column], next));
                }
            }
            queue.extend(
                steps.iter().filter(|step| step.0 < FAR).map(|step| Reverse((price + step.0, step.1))),
            );
        }
        None
    }

    #[test]
    fn a_way_is_found_where_there_is_one_and_a_tight_budget_gives_the_cheapest() {
        let (mut rng, mut field, mut counts) = (fastrand::Rng::with_seed(1), Field::default(), [0; 2]);
        for round in 0..40 {
            field.reset(SIZE[0], SIZE[1], SIZE[2] / LANES);
            for row in 0..SIZE[1] {
                field.vias(row).as_flattened_mut().fill_with(|| if rng.u8(..8) == 0 { 60 } else { FAR });
                for layer in 0..SIZE[0] {
                    for prices in field.edges(layer, row) {
                        prices
                            .as_flattened_mut()
                            .fill_with(|| if rng.u8(..3) == 0 { rng.i16(7..12) } else { FAR });
                    }
                }
            }
            let [from, to] = [(); 2].map(|()| SIZE.map(|count| rng.usize(..count)));
            let place = |[layer, row, column]: [usize; 3]| Place { layer, row, column };
            field.add_target(place(to), 0);
            let least = oracle(&mut field, from, to);
            let most = least.filter(|_| round % 2 == 0).map_or(FAR, |least| least + 1);
            let found = field.spread(&[(place(from), 0)], most).0;
            assert!(found.is_some() == least.is_some() && found >= least, "{found:?} against {least:?}");
            counts[usize::from(least.is_some())] += 1;
        }
        assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
    }
}
