//! The cheapest path among fixed wires, found 64 cells at a time.
//!
//! Most of polish is showing that there is no cheaper path, for which A* must visit every cell of the
//! box between the ends. Here level L holds, as bits, all that A* would reach with an estimated total
//! of at most L steps above the least. A step towards the targets stays on its level, so a whole row
//! of them is one operation. It needs whole prices, and no tolls or crossings.

use std::ops::Range;

use blockroute_search::Cost;

use super::bits::{Bits, Vacancy};
use crate::geometry::{Cell, Layers, Point, Rect};
use crate::rules::STEP;
use crate::search::{Miss, Query, Spot, Turn};
use crate::tuning::wave::{MOST_LEVELS, MOST_WORDS, WORDS_AN_EXPANSION};
use crate::window::Window;
use crate::wire::Path;

pub(super) struct Wave {
    pub vacancy: Vacancy,
    bend: usize,
    via: usize,
    open: Bits,
    /// The box around the targets.
    goal: Rect,
    /// For each word of a row, the cells that a step enters for nothing from the left and from the
    /// right, and those in the goal's columns.
    columns: Vec<[u64; 3]>,
    /// For each level and word, the cells reached heading along x and along y. Empty levels come first.
    reached: Vec<[u64; 2]>,
    /// For each layer and row, the first level on which nothing that has changed so far can change it.
    settled: Vec<usize>,
}

impl Wave {
    /// There is none where the rules need more than it can do.
    pub fn new(window: &Window<'_>) -> Option<Self> {
        let rules = &window.rules;
        let [bend, via] = [rules.bend, rules.via].map(|price| (price / Cost::from(STEP)) as usize);
        let is_even = rules.steps.as_flattened().iter().all(|&step| step == Cost::from(STEP));
        let is_plain = !rules.footprint.is_crossable
            && rules.margin + rules.lead_out == 0
            && !window.board.shapes.is_tolled(window.area);
        let vacancy = (is_even && is_plain && (via > 0 || rules.steps.len() == 1))
            .then(|| Vacancy::new(&window.raster))??;
        Some(Self {
            vacancy,
            bend,
            via,
            open: Bits::default(),
            goal: Rect::EMPTY,
            columns: Vec::new(),
            reached: Vec::new(),
            settled: Vec::new(),
        })
    }

    /// As [`find`](crate::search::find) under the turn's ceiling, unless that would be quicker.
    pub fn find(&mut self, turn: &mut Turn<'_, '_>, query: &Query<'_>) -> Option<Result<Path, Miss>> {
        let steps = (turn.manner.ceiling / Cost::from(STEP)).min(1 << 20) as u32;
        let hull = |spots: &[Spot], near: Rect| {
            Rect::hull(spots.iter().map(|spot| Rect::at(spot.at)).filter(|cell| cell.distance(near) <= steps))
        };
        let last = hull(query.ends[1], Rect::EVERYWHERE);
        let first = hull(query.ends[0], last);
        let hulls = [first, hull(query.ends[1], first)];
        if hulls.iter().any(|hull| hull.is_empty()) {
            return Some(Err(Miss::Enclosed));
        }
        let to = usize::from(hulls[1].span() <= hulls[0].span());
        self.goal = hulls[to];
        let away = |spot: &Spot| Rect::at(spot.at).distance(hulls[to]) as i32;
        let least = query.ends[1 - to].iter().map(away).min()?;
        let top = steps as i32 - least;
        let area = hull(query.ends[1 - to], self.goal)
            .union(self.goal)
            .grown(top.max(0) as u32 / 2)
            .clip(query.area);
        // A layer beyond those of all ends takes a via there and one back.
        let (beyond, ends) = (
            (top.max(0) as usize / (2 * self.via).max(1)).min(64) as u8,
            layers_of(query.ends.into_iter().flatten()),
        );
        let used = Layers {
            low: ends.low.saturating_sub(beyond),
            high: (ends.high + beyond).min(turn.window.board.layers.high),
        };
        let words = (area.width() as usize / 64 + 1) * area.height() as usize * used.iter().len();
        if !(0..MOST_LEVELS).contains(&top) || words * (top as usize + 2) > MOST_WORDS {
            return None;
        }

        self.vacancy.open_to(turn.window, turn.member, area, used, &mut self.open);
        let usable = |spots: &[Spot]| {
            Vec::from_iter(
                spots.iter().copied().filter(|it| area.holds(it.at) && self.open.has(it.at.cell())),
            )
        };
        let (sources, mut targets) = (usable(query.ends[1 - to]), usable(query.ends[to]));
        let anchored = sources.iter().filter(|spot| spot.anchored).map(|spot| &spot.at);
        anchored
            .chain(query.avoid)
            .filter(|&&at| area.holds(at) && used.holds(at.z))
            .for_each(|at| self.open.set(at.cell(), false));
        let stops: Vec<Point> = targets.iter().filter(|spot| spot.anchored).map(|spot| spot.at).collect();
        targets.retain(|spot| hulls[to].holds(spot.at));
        self.start();
        if targets.is_empty() {
            return Some(Err(Miss::Enclosed));
        }
        let Layers { low, high } = layers_of(targets.iter());
        let (low, high) = (low - used.low, high - used.low);
        let path = (0..=top as usize).find_map(|level| {
            turn.worker.charge((4 + words / WORDS_AN_EXPANSION) as u64);
            // From farther layers, the vias back would cost too much.
            let vias = (top as usize - level) / self.via.max(1);
            let layers = usize::from(low).saturating_sub(vias)..usize::from(high) + vias + 1;
            let starting = sources.iter().filter(|&spot| away(spot) - least == level as i32);
            match self.open.words {
                1 => self.rise::<true>(level, layers, starting),
                _ => self.rise::<false>(level, layers, starting),
            }
            let mut arrivals =
                targets.iter().flat_map(|spot| headings(spot).map(|axis| (spot.at.cell(), axis)));
            arrivals
                .find(|&(cell, axis)| self.has(Some(level), cell, axis))
                .map(|(cell, axis)| self.trace(level, cell, axis, area))
        });
        let Some(mut path) = path else { return Some(Err(Miss::Enclosed)) };
        // Wire that is there already may be touched only to end.
        path.drain(..path.iter().rposition(|&cell| stops.contains(&cell)).unwrap_or(0));
        if to == 1 {
            path.reverse();
        }
        Some(Ok(Path::through(path).without_loops()))
    }

    fn start(&mut self) {
        let (goal, left) = (self.goal, self.open.origin[0]);
        let below =
            |x: i32, word: usize| !u64::MAX.unbounded_shl((x - left - 64 * word as i32).max(0) as u32);
        let masks = |word: usize| {
            [
                below(goal.x0 + 1, word),
                !below(goal.x1, word),
                below(goal.x1 + 1, word) & !below(goal.x0, word),
            ]
        };
        self.columns.clear();
        self.columns.extend((0..self.open.words).map(masks));
        self.reached.clear();
        self.reached.resize(self.open.data.len(), [0; 2]);
        self.settled.clear();
        self.settled.resize(self.open.data.len() / self.open.words, 0);
    }

    fn has(&self, level: Option<usize>, cell: Cell, axis: usize) -> bool {
        let (word, bit) = self.open.locate(cell);
        level.is_some_and(|level| self.reached[(level + 1) * self.open.data.len() + word][axis] & bit != 0)
    }

    /// Adds a level, on which `sources` start. Only `layers` change. Most boxes are narrow, with one word a row.
    fn rise<'s, const IS_NARROW: bool>(
        &mut self,
        level: usize,
        layers: Range<usize>,
        sources: impl Iterator<Item = &'s Spot>,
    ) {
        let (Bits { rows, words, origin, .. }, size, is_free_to_turn) =
            (&self.open, self.open.data.len(), self.bend == 0);
        let (rows, words, layer) = (*rows, if IS_NARROW { 1 } else { *words }, rows * words);
        self.reached.extend_from_within(level * size..);
        let (earlier, now) = self.reached.split_at_mut((level + 1) * size);
        let back = |levels: usize| &earlier[(level + 1).saturating_sub(levels.max(1)) * size..][..size];
        let (one_back, two_back, turning, climbing) = (back(1), back(2), back(self.bend), back(self.via));
        for spot in sources {
            let (word, bit) = self.open.locate(spot.at.cell());
            headings(spot).for_each(|axis| now[word][axis] |= bit);
            self.settled[word / words] = self.settled[word / words].max(level + 1);
        }
        let [top, bottom] = self.goal.range(1).map(|y| (y - origin[1]) as usize);
        for z in layers.take_while(|z| z * layer < size) {
            // Each row comes after the one from which it is entered for nothing.
            for turn in 0..rows {
                let y = if turn < top {
                    turn
                } else if turn < top + rows - bottom - 1 {
                    rows - 1 - (turn - top)
                } else {
                    turn + bottom + 1 - rows
                };
                let row = z * rows + y;
                if self.settled[row] <= level {
                    continue;
                }
                let (start, is_level) = (row * words, (top..=bottom).contains(&y));
                let down = |cells: &[[u64; 2]], at: usize| if y > 0 { cells[at - words][1] } else { 0 };
                let up = |cells: &[[u64; 2]], at: usize| if y + 1 < rows { cells[at + words][1] } else { 0 };
                let mut gained = [0; 2];
                for (word, at) in (start..start + words).enumerate() {
                    let sideways = |cells: &[[u64; 2]]| {
                        let before = if word > 0 { cells[at - 1][0] >> 63 } else { 0 };
                        let after = if word + 1 < words { cells[at + 1][0] << 63 } else { 0 };
                        cells[at][0] << 1 | before | cells[at][0] >> 1 | after
                    };
                    let stacked = |at: usize| climbing.get(at).map_or(0, |[x, y]| x | y);
                    let landing = stacked(at.wrapping_sub(layer)) | stacked(at + layer);
                    let along_x = landing | sideways(two_back) | sideways(one_back) & self.columns[word][2];
                    let mut along_y = landing | down(two_back, at) | up(two_back, at);
                    along_y |= if is_level { down(one_back, at) | up(one_back, at) } else { 0 };
                    along_y |=
                        if y <= top { down(now, at) } else { 0 } | if y >= bottom { up(now, at) } else { 0 };
                    let open = self.open.data[at];
                    let x = now[at][0] | turning[at][1] | along_x & open;
                    let y = now[at][1] | turning[at][0] | along_y & open;
                    now[at] = if is_free_to_turn { [x | y; 2] } else { [x, y] };
                    (0..2).for_each(|axis| gained[axis] |= now[at][axis] ^ one_back[at][axis]);
                }
                if gained != [0; 2] {
                    let mut unsettle = |row: usize, price: usize| {
                        if let Some(settled) = self.settled.get_mut(row) {
                            *settled = (*settled).max(level + price + 1);
                        }
                    };
                    [row.wrapping_sub(1), row, row + 1]
                        .into_iter()
                        .for_each(|row| unsettle(row, self.bend.max(2)));
                    unsettle(row.wrapping_sub(rows), self.via);
                    unsettle(row + rows, self.via);
                }
                if gained[0] != 0 {
                    slide(
                        &mut now[start..start + words],
                        &self.open.data[start..start + words],
                        &self.columns[..words],
                        is_free_to_turn,
                    );
                }
            }
        }
    }

    /// The path back to a source from a cell that is first reached on `level`.
    fn trace(&self, mut level: usize, mut cell: Cell, mut axis: usize, area: Rect) -> Vec<Point> {
        let point = |[x, y, z]: Cell| Point::new(x, y, z as u8);
        let away = |[x, y, _]: Cell| Rect::sized(x, y, 1, 1).distance(self.goal) as usize;
        let layers = (self.open.data.len() / self.open.rows / self.open.words) as i32;
        let mut path = vec![point(cell)];
        while self.open.has(cell) {
            while self.has(level.checked_sub(1), cell, axis) {
                level -= 1;
            }
            // Straight on comes first. Each move is its axis, its sign, the heading before it, and the price of turning.
            let flat = [(axis, 0), (1 - axis, self.bend)]
                .into_iter()
                .flat_map(|(axis, turn)| [-1, 1].map(|by| (axis, by, axis, turn)));
            let mut moves =
                flat.chain([-1, 1].into_iter().flat_map(|by| [0, 1].map(|heading| (2, by, heading, 0))));
            let Some(earlier) = moves.find_map(|(along, by, heading, turn)| {
                let mut from = cell;
                from[along] += by;
                let is_inside = area.covers(Rect::sized(from[0], from[1], 1, 1))
                    && (0..layers).contains(&(from[2] - self.open.origin[2]));
                let price = turn + if along == 2 { self.via } else { 1 + away(cell) - away(from) };
                let level = level.checked_sub(price).filter(|_| is_inside)?;
                self.has(Some(level), from, heading).then_some((level, from, heading))
            }) else {
                break;
            };
            (level, cell, axis) = earlier;
            path.push(point(cell));
        }
        path
    }
}

fn layers_of<'s>(spots: impl Iterator<Item = &'s Spot>) -> Layers {
    Layers::hull(spots.map(|spot| Layers::only(spot.at.z)))
}

/// The axes along which a path may leave a spot, or arrive at it, without a bend.
fn headings(spot: &Spot) -> impl Iterator<Item = usize> {
    (0..2).filter(|&axis| spot.stub.is_none_or(|stub| stub as usize == axis))
}

/// Carries the cells of a row that head along x as far towards the goal as they are free to go.
#[inline(always)]
fn slide(row: &mut [[u64; 2]], open: &[u64], columns: &[[u64; 3]], is_free_to_turn: bool) {
    let mut carry = 0;
    for ((cells, open), masks) in row.iter_mut().zip(open).zip(columns) {
        let free = open & masks[0];
        let entered = (cells[0] << 1 | carry) & free;
        // A sum's carry runs through the free cells above each one that is entered.
        cells[0] |= entered | (entered.wrapping_add(free) ^ free) & free;
        carry = cells[0] >> 63;
    }
    carry = 0;
    for ((cells, open), masks) in row.iter_mut().zip(open).zip(columns).rev() {
        let mut free = open & masks[1];
        let mut entered = (cells[0] >> 1 | carry) & free;
        if entered != 0 {
            for shift in [1, 2, 4, 8, 16, 32] {
                entered |= entered >> shift & free;
                free &= free >> shift;
            }
        }
        cells[0] |= entered;
        carry = cells[0] << 63;
        cells[1] |= if is_free_to_turn { cells[0] } else { 0 };
    }
}
