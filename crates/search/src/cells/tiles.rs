//! A* for four moves at equal cost, 64 cells at a time.
//!
//! A step towards the target keeps cost plus estimate, and a step away adds two. So the search runs in
//! levels: each floods towards the target, and what it touches by a step away seeds the next.
//! Neighbours differ by at most one level, so a level's parity is all that the way back needs.

use super::steps::{manhattan, shifted};
use crate::outcome::{Outcome, Path, Search};
use crate::weights::Cell;

const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

/// The open cells, 8 x 8 to a word with a byte for each row, inside a border of blocked tiles.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    open: Vec<u64>,
    stride: usize,
}

impl Tiles {
    pub fn new(width: u32, height: u32) -> Self {
        let stride = width.div_ceil(8) as usize + 2;
        Self { open: vec![0; stride * (height.div_ceil(8) as usize + 2)], stride }
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, open: bool) {
        let (tile, bit) = self.locate(cell);
        self.open[tile] = self.open[tile] & !bit | if open { bit } else { 0 };
    }

    /// A cell's tile and bit. A coordinate of -1, wrapped, lies in the border.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, u64) {
        let (x, y) = shifted(cell, 8, 8);
        ((y / 8) as usize * self.stride + (x / 8) as usize, 1 << (y % 8 * 8 + x % 8))
    }
}

/// A tile's column in the low half and its row in the high half, the border included.
type Place = u32;
const ROW: Place = 1 << 16;

/// What a search knows of a tile's cells.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct State {
    closed: u64,
    /// Those closed at an odd level.
    odd: u64,
    /// Those that wait for an even level, and for an odd one.
    seeds: [u64; 2],
}

#[derive(Default)]
pub(crate) struct TileSearch {
    /// All zero between searches.
    states: Vec<State>,
    stacks: [Vec<u32>; 3],
}

/// A stack with room for every tile and the border to spare, so that a push can be conditional without a branch.
struct Stack<'a> {
    items: &'a mut [u32],
    len: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, item: u32) {
        self.items[self.len] = item;
        self.len += usize::from(wanted);
    }
}

/// The cells in a tile's first `count` columns.
#[inline(always)]
fn columns(count: i32) -> u64 {
    WEST_EDGE * ((1 << count.clamp(0, 8)) - 1)
}

/// The cells in a tile's first `count` rows.
#[inline(always)]
fn rows(count: i32) -> u64 {
    const ROWS: [u64; 9] = [0, !0 >> 56, !0 >> 48, !0 >> 40, !0 >> 32, !0 >> 24, !0 >> 16, !0 >> 8, !0];
    ROWS[count.clamp(0, 8) as usize]
}

/// Spreads `cells` over `free` by steps towards the target, which lies at `(x, y)` from the tile's corner.
#[inline(always)]
fn flood(mut cells: u64, free: u64, x: i32, y: i32) -> u64 {
    let (east, west) = (free & columns(x + 1) & !WEST_EDGE, free & !columns(x) & !EAST_EDGE);
    let (south, north) = (free & rows(y + 1), free & !rows(y));
    let step =
        |cells: u64| cells | cells << 1 & east | cells >> 1 & west | cells << 8 & south | cells >> 8 & north;
    loop {
        let before = step(step(step(cells)));
        cells = step(before);
        if cells == before {
            return cells;
        }
    }
}

/// One search under way.
struct Run<'a> {
    open: &'a [u64],
    states: &'a mut [State],
    stride: usize,
    /// The places of the tiles with seeds for this level, and for the next.
    now: Stack<'a>,
    next: Stack<'a>,
    /// The tiles with closed cells.
    touched: Stack<'a>,
}

impl TileSearch {
    /// Both ends must be open. The cost is the number of steps.
    pub fn find(&mut self, tiles: &Tiles, from: Cell, to: Cell) -> Search<Cell> {
        let (open, stride, size) = (tiles.open.as_slice(), tiles.stride, tiles.open.len());
        if self.states.len() < size {
            self.states = bytemuck::zeroed_vec(size);
            self.stacks = [(); 3].map(|()| vec![0; size]);
        }
        let [now, next, touched] =
            self.stacks.each_mut().map(|items| Stack { items: &mut items[..size], len: 0 });
        let mut run = Run { open, states: &mut self.states[..size], stride, now, next, touched };
        let ((start, start_bit), (target, target_bit)) = (tiles.locate(from), tiles.locate(to));
        run.states[start].seeds[0] = start_bit;
        run.now.push_if(true, (from.1 / 8 + 1) * ROW + from.0 / 8 + 1);

        let (mut level, mut peak) = (0, 1);
        let found = loop {
            let found = if level % 2 == 0 {
                run.level::<0>(to, target, target_bit)
            } else {
                run.level::<1>(to, target, target_bit)
            };
            peak = peak.max(run.now.len + run.next.len);
            if found || run.next.len == 0 {
                break found;
            }
            std::mem::swap(&mut run.now, &mut run.next);
            level += 1;
        };
        let outcome = match found {
            true => Outcome::Found(trace(tiles, run.states, from, to, level)),
            false => Outcome::Unreachable,
        };
        Search { outcome, expanded: run.clear(), peak_frontier: peak as u64 }
    }
}

impl Run<'_> {
    #[inline(always)]
    fn tile_at(&self, place: Place) -> usize {
        (place / ROW) as usize * self.stride + (place % ROW) as usize
    }

    /// Floods one level, or as much of it as it takes to close the target. Returns whether it did.
    #[inline(always)]
    fn level<const PARITY: usize>(&mut self, to: Cell, target: usize, target_bit: u64) -> bool {
        while self.now.len > 0 {
            self.now.len -= 1;
            let place = self.now.items[self.now.len];
            let x = to.0 as i32 + 8 - (place % ROW * 8) as i32;
            let y = to.1 as i32 + 8 - (place / ROW * 8) as i32;
            // Off the target's row and column of tiles only its direction matters, and constants halve the work.
            match (x, y) {
                (8.., 8..) => self.visit::<PARITY>(place, 8, 8),
                (8.., ..0) => self.visit::<PARITY>(place, 8, -1),
                (..0, 8..) => self.visit::<PARITY>(place, -1, 8),
                (..0, ..0) => self.visit::<PARITY>(place, -1, -1),
                _ => {
                    self.visit::<PARITY>(place, x, y);
                    if self.states[target].closed & target_bit != 0 {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Floods a tile from its seeds and sows those around. The target lies at `(x, y)` from its corner.
    #[inline(always)]
    fn visit<const PARITY: usize>(&mut self, place: Place, x: i32, y: i32) {
        let tile = self.tile_at(place);
        let state = &mut self.states[tile];
        let free = self.open[tile] & !state.closed;
        let cells = flood(std::mem::take(&mut state.seeds[PARITY]) & free, free, x, y);
        self.touched.push_if((state.closed == 0) & (cells != 0), tile as u32);
        state.closed |= cells;
        state.odd |= cells * PARITY as u64;

        let around = cells << 1 & !WEST_EDGE | cells >> 1 & !EAST_EDGE | cells << 8 | cells >> 8;
        self.sow::<PARITY>(tile, place, around, false);
        self.sow::<PARITY>(tile - self.stride, place - ROW, cells << 56, y < 0);
        self.sow::<PARITY>(tile + self.stride, place + ROW, cells >> 56, y > 7);
        self.sow::<PARITY>(tile - 1, place - 1, (cells & WEST_EDGE) << 7, x < 0);
        self.sow::<PARITY>(tile + 1, place + 1, (cells & EAST_EDGE) >> 7, x > 7);
    }

    #[inline(always)]
    fn sow<const PARITY: usize>(&mut self, tile: usize, place: Place, cells: u64, towards: bool) {
        let state = &mut self.states[tile];
        let cells = cells & self.open[tile] & !state.closed;
        let seeds = &mut state.seeds[if towards { PARITY } else { 1 - PARITY }];
        let is_first = (*seeds == 0) & (cells != 0);
        *seeds |= cells;
        if towards {
            self.now.push_if(is_first, place);
        } else {
            self.next.push_if(is_first, place);
        }
    }

    /// Zeroes the states, and returns the number of cells that were closed.
    #[inline(always)]
    fn clear(self) -> u64 {
        let mut closed = 0;
        for &tile in &self.touched.items[..self.touched.len] {
            closed += u64::from(std::mem::take(&mut self.states[tile as usize]).closed.count_ones());
        }
        for &place in self.now.items[..self.now.len].iter().chain(&self.next.items[..self.next.len]) {
            self.states[self.tile_at(place)] = State::default();
        }
        closed
    }
}

/// Walks back from the target, straight on for as long as it can.
fn trace(tiles: &Tiles, states: &[State], from: Cell, to: Cell, level: usize) -> Path<Cell> {
    let steps = manhattan(from, to) as usize + 2 * level;
    let mut nodes = Vec::with_capacity(steps + 1);
    let (mut cell, mut parity) = (to, level & 1);
    nodes.push(to);
    macro_rules! run {
        ($dx:expr, $dy:expr, $nearer:expr) => {
            loop {
                let (before, its_parity) = (shifted(cell, $dx, $dy), parity ^ usize::from($nearer));
                let (tile, bit) = tiles.locate(before);
                let State { closed, odd, .. } = states[tile];
                if closed & (odd ^ (its_parity as u64).wrapping_sub(1)) & bit == 0 {
                    break;
                }
                (cell, parity) = (before, its_parity);
                nodes.push(cell);
            }
        };
    }
    while cell != from {
        run!(1, 0, cell.0 < to.0);
        run!(0, 1, cell.1 < to.1);
        run!(-1, 0, cell.0 > to.0);
        run!(0, -1, cell.1 > to.1);
    }
    nodes.reverse();
    Path { nodes, cost: steps as u64 }
}
