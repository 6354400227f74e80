//! A* for four moves at equal cost, 64 cells at a time.
//!
//! A step towards the target keeps cost plus estimate, and a step away adds two. So the search runs in
//! levels: each floods towards the target, and what it touches by a step away seeds the next.
//! Neighbours differ by at most one level, so a level's parity is all that the way back needs.

use super::Cell;
use super::steps::{manhattan, shifted};
use crate::outcome::{Outcome, Path, Search};

const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

/// The open cells, 8 x 8 to a word with a byte for each row, inside a border of blocked tiles.
#[derive(Clone, Debug)]
pub(super) struct Tiles {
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

/// The cells of a tile that are closed, and those that wait as seeds, by the parity of their level.
type State = [[u64; 2]; 2];
const CLOSED: usize = 0;
const SEEDS: usize = 1;

#[derive(Default)]
pub(super) struct TileSearch {
    /// All zero between searches.
    states: Vec<State>,
    /// The tiles that hold seeds of this level, and of the next.
    stacks: [Vec<Place>; 2],
    touched: Vec<u32>,
}

/// A stack with room for every tile and one more, so that a push can be conditional without a branch.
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
        let before = step(step(cells));
        cells = step(before);
        if cells == before {
            return cells;
        }
    }
}

impl TileSearch {
    /// Both ends must be open. The cost is the number of steps.
    pub fn find(&mut self, tiles: &Tiles, from: Cell, to: Cell) -> Search<Cell> {
        let (open, stride) = (tiles.open.as_slice(), tiles.stride);
        if self.states.len() < open.len() {
            self.states = vec![[[0; 2]; 2]; open.len()];
            self.stacks = [vec![0; open.len() + 1], vec![0; open.len() + 1]];
            self.touched = vec![0; open.len() + 1];
        }
        let states = &mut self.states[..open.len()];
        let [mut now, mut next] = self.stacks.each_mut().map(|items| Stack { items, len: 0 });
        let mut touched = Stack { items: &mut self.touched, len: 0 };
        let tile_at = |place: Place| (place / ROW) as usize * stride + (place % ROW) as usize;
        let ((start, start_bit), (target, target_bit)) = (tiles.locate(from), tiles.locate(to));
        states[start][SEEDS][0] = start_bit;
        now.push_if(true, (from.1 / 8 + 1) * ROW + from.0 / 8 + 1);

        let (mut level, mut expanded, mut peak) = (0, 0, 1);
        let found = loop {
            if now.len == 0 {
                if next.len == 0 {
                    break false;
                }
                std::mem::swap(&mut now, &mut next);
                peak = peak.max(now.len);
                level += 1;
            }
            now.len -= 1;
            let place = now.items[now.len];
            let (tile, parity) = (tile_at(place), level & 1);
            let state = &mut states[tile];
            let closed = state[CLOSED][0] | state[CLOSED][1];
            let free = open[tile] & !closed;
            let seeds = std::mem::take(&mut state[SEEDS][parity]) & free;
            if seeds == 0 {
                continue;
            }
            let x = to.0 as i32 + 8 - (place % ROW * 8) as i32;
            let y = to.1 as i32 + 8 - (place / ROW * 8) as i32;
            let cells = flood(seeds, free, x, y);
            state[CLOSED][parity] |= cells;
            touched.push_if(closed == 0, tile as u32);
            expanded += u64::from(cells.count_ones());
            if tile == target && cells & target_bit != 0 {
                break true;
            }

            let mut seed = |tile: usize, place: Place, cells: u64, towards: bool| {
                let state = &mut states[tile];
                let cells = cells & open[tile] & !(state[CLOSED][0] | state[CLOSED][1]);
                let seeds = &mut state[SEEDS][parity ^ usize::from(!towards)];
                let is_first = (*seeds == 0) & (cells != 0);
                *seeds |= cells;
                now.push_if(is_first & towards, place);
                next.push_if(is_first & !towards, place);
            };
            let around = cells << 1 & !WEST_EDGE | cells >> 1 & !EAST_EDGE | cells << 8 | cells >> 8;
            seed(tile, place, around, false);
            seed(tile - stride, place - ROW, cells << 56, y < 0);
            seed(tile + stride, place + ROW, cells >> 56, y > 7);
            seed(tile - 1, place - 1, (cells & WEST_EDGE) << 7, x < 0);
            seed(tile + 1, place + 1, (cells & EAST_EDGE) >> 7, x > 7);
        };

        let outcome =
            if found { Outcome::Found(trace(tiles, states, from, to, level)) } else { Outcome::Unreachable };
        let waiting = now.items[..now.len].iter().chain(&next.items[..next.len]);
        waiting.for_each(|&place| states[tile_at(place)] = State::default());
        touched.items[..touched.len].iter().for_each(|&tile| states[tile as usize] = State::default());
        Search { outcome, expanded, peak_frontier: peak.max(now.len + next.len) as u64 }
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
                if states[tile][CLOSED][its_parity] & bit == 0 {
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
