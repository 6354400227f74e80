//! Scatters blocks, then lays wires between near ones for as long as there is room.

use std::array::from_fn;

use blockroute_core::{HashMap, Side};
use blockroute_search::{Cost, Goal, Limits, Searcher, Space};
use fastrand::Rng;

use super::recipe::{Recipe, Style, below, corners, within};
use super::taken::Taken;
use crate::geometry::Cell;
use crate::limits;
use crate::model::{Block, Error, Net, Port, Problem, Route, Terminal};

const CELLS_A_BLOCK: u64 = 340;
const BLOCK_SIDES: std::ops::RangeInclusive<i32> = 3..=12;
/// Free cells between two blocks, so that no cell is beside both.
const GAP: i32 = 2;
/// Failures in a row after which the board counts as full.
const PATIENCE: u32 = 1_000;
const STEP: Cost = 4;
const VIA: Cost = 3 * STEP;
/// The extra price of a cell beside a block, which a later net might have ended on.
const HUGGING: Cost = 5 * STEP;

pub(super) fn plant(recipe: &Recipe, rng: &mut Rng, problem: &mut Problem) -> Result<Vec<Route>, Error> {
    let usual_blocks = (u64::from(recipe.width) * u64::from(recipe.height) / CELLS_A_BLOCK).max(2);
    let enough_blocks = recipe.nets.map_or(usual_blocks, |nets| usual_blocks.min(u64::from(nets).max(2)));
    let blocks = recipe.blocks.map_or(enough_blocks, u64::from);

    let [taken, fringe] = [problem.board; 2].map(Taken::new);
    let site = Site { taken, fringe, spots: Vec::new(), spot_at: HashMap::default() };
    let mut planter = Planter { recipe, problem, rng, site, searcher: Searcher::new() };
    let placed = repeat(blocks, || planter.place_block(blocks < usual_blocks / 2));
    within("the number of blocks on this board", recipe.blocks.map_or(0, u64::from), 0, placed)?;

    // Each layer after the first adds a little less room than the first has.
    let usual_nets = placed * (7 + 22 * u64::from(recipe.layers)) / 10;
    let nets = recipe.nets.map_or(usual_nets.min(limits::ITEMS as u64), u64::from);
    let mut routes = Vec::new();
    let laid =
        repeat(if placed < 2 { 0 } else { nets }, || planter.lay_net().map(|route| routes.push(route)));
    within("the number of nets on this board", recipe.nets.map_or(0, u64::from), 0, laid)?;
    Ok(routes)
}

/// Tries until there are `wanted` successes or no hope of more, and counts them.
fn repeat(wanted: u64, mut attempt: impl FnMut() -> Option<()>) -> u64 {
    (0..wanted).take_while(|_| (0..PATIENCE).any(|_| attempt().is_some())).count() as u64
}

/// A place beside a block.
#[derive(Clone, Copy)]
struct Spot {
    block: u32,
    side: Side,
    offset: u8,
    at: [i32; 2],
}

/// What is on the board so far.
struct Site {
    taken: Taken,
    /// The spots, on layer 0: quicker to ask than `spot_at`.
    fringe: Taken,
    spots: Vec<Spot>,
    spot_at: HashMap<[i32; 2], u32>,
}

impl Site {
    fn spot(&self, [x, y, _]: Cell) -> Option<Spot> {
        self.fringe.has([x, y, 0]).then(|| self.spots[self.spot_at[&[x, y]] as usize])
    }
}

struct Planter<'a> {
    recipe: &'a Recipe,
    problem: &'a mut Problem,
    rng: &'a mut Rng,
    site: Site,
    searcher: Searcher<Cell>,
}

impl Planter<'_> {
    fn size(&self) -> Cell {
        [self.recipe.width, self.recipe.height, self.recipe.layers].map(u32::cast_signed)
    }

    fn place_block(&mut self, sparse: bool) -> Option<()> {
        let (board, reach, block) = (self.size(), self.recipe.reach as i32, self.problem.blocks.len() as u32);
        let size @ [width, height] = from_fn(|axis| self.rng.i32(BLOCK_SIDES).min((board[axis] / 3).max(1)));
        // On a sparse board most blocks come in pairs, so that they have a partner in reach.
        let [x, y] = match self.problem.blocks.last() {
            Some(partner) if sparse && block % 2 == 1 && self.rng.u8(..32) > 0 => {
                [partner.x, partner.y].map(|at| at + self.rng.i32(-reach..=reach))
            }
            _ => from_fn(|axis| self.rng.i32(0..board[axis])),
        };
        if x < 1 || y < 1 || x + width >= board[0] || y + height >= board[1] {
            return None;
        }
        let cells = |gap: i32| {
            let span = move |start: i32, axis: usize| {
                (start - gap).max(0)..(start + size[axis] + gap).min(board[axis])
            };
            span(y, 1).flat_map(move |y| span(x, 0).map(move |x| (x, y)))
        };
        let site = &mut self.site;
        if cells(GAP).any(|(x, y)| site.taken.has([x, y, 0])) {
            return None;
        }
        cells(0).for_each(|(x, y)| (0..board[2]).for_each(|z| site.taken.take([x, y, z])));
        let across = (0..width)
            .flat_map(|k| [(Side::North, k, [x + k, y - 1]), (Side::South, k, [x + k, y + height])]);
        let down =
            (0..height).flat_map(|k| [(Side::West, k, [x - 1, y + k]), (Side::East, k, [x + width, y + k])]);
        for (side, offset, at) in across.chain(down) {
            site.fringe.take([at[0], at[1], 0]);
            site.spot_at.insert(at, site.spots.len() as u32);
            site.spots.push(Spot { block, side, offset: offset as u8, at });
        }
        self.problem.blocks.push(Block::new(format!("b{block}"), x, y, width as u32, height as u32));
        Some(())
    }

    fn lay_net(&mut self) -> Option<Route> {
        let start = self.site.spots[below(self.rng, self.site.spots.len())];
        let cells = self.find_wire(start)?;
        cells.iter().for_each(|&cell| self.site.taken.take(cell));
        let terminals = [self.terminal(cells[0])?, self.terminal(cells[cells.len() - 1])?];
        let id = format!("n{}", self.problem.nets.len());
        self.problem.nets.push(Net::new(&id, terminals));
        Some(Route::new(id, vec![corners(&cells)]))
    }

    /// Heads for a random place, and ends on whichever other block is handy for it.
    fn find_wire(&mut self, start: Spot) -> Option<Vec<Cell>> {
        let (board, reach) = (self.size(), self.recipe.reach as i32);
        let from = [start.at[0], start.at[1], self.rng.i32(0..board[2])];
        if self.site.taken.has(from) {
            return None;
        }
        let min: Cell = from_fn(|axis| (from[axis] - reach).max(0));
        let end: Cell = from_fn(|axis| (from[axis] + reach + 1).min(board[axis]));
        let aim = from_fn(|axis| self.rng.i32(min[axis]..end[axis]));
        let (hill, salt) = (Cost::from(self.recipe.winding), self.rng.u64(..));
        let field = Field { site: &self.site, min, end, aim, home: start.block, hill, salt };
        Some(
            self.searcher
                .astar(&field, [(from, 0)], &field, Limits::default().inflation(1.5))
                .into_path()?
                .nodes,
        )
    }

    fn terminal(&mut self, cell: Cell) -> Option<Terminal> {
        let Spot { block, side, offset, .. } = self.site.spot(cell)?;
        let block = &mut self.problem.blocks[block as usize];
        if self.recipe.style == Style::Free {
            return Some(Terminal::block(&block.id));
        }
        let layer = (self.recipe.layers > 1).then_some(cell[2] as u32);
        let letter = ['n', 'e', 's', 'w'][side as usize];
        let id =
            layer.map_or_else(|| format!("{letter}{offset}"), |layer| format!("{letter}{offset}.{layer}"));
        block.ports.push(Port { id: id.clone(), side, offset: offset.into(), layer });
        Some(Terminal::port(&block.id, id))
    }
}

/// The free cells within one net's reach, with random hills that its wire winds around.
struct Field<'a> {
    site: &'a Site,
    min: Cell,
    end: Cell,
    aim: Cell,
    /// The block that the wire starts on.
    home: u32,
    hill: Cost,
    salt: u64,
}

impl Field<'_> {
    fn price(&self, [x, y, _]: Cell) -> Cost {
        let is_hill = || Rng::with_seed(self.salt ^ (x as u64 / 5) << 32 ^ (y as u64 / 5)).u8(..8) < 3;
        let hill = if self.hill > 0 && is_hill() { self.hill } else { 0 };
        STEP + hill + if self.site.fringe.has([x, y, 0]) { HUGGING } else { 0 }
    }
}

impl Space for Field<'_> {
    type Node = Cell;

    fn size(&self) -> usize {
        (0..3).map(|axis| (self.end[axis] - self.min[axis]) as usize).product()
    }

    fn index(&self, cell: Cell) -> usize {
        let inner =
            |index, axis: usize| index * (self.end[axis] - self.min[axis]) + cell[axis] - self.min[axis];
        (0..3).rev().fold(0, inner) as usize
    }

    fn successors(&self, cell: Cell, mut visit: impl FnMut(Cell, Cost)) {
        for (axis, step) in [(2, -1), (2, 1), (1, -1), (1, 1), (0, -1), (0, 1)] {
            let mut next = cell;
            next[axis] += step;
            if (self.min[axis]..self.end[axis]).contains(&next[axis]) && !self.site.taken.has(next) {
                visit(next, self.price(next) + if axis == 2 { VIA } else { 0 });
            }
        }
    }
}

impl Goal<Cell> for Field<'_> {
    fn estimate(&self, cell: Cell) -> Cost {
        (0..3).map(|axis| STEP * Cost::from(cell[axis].abs_diff(self.aim[axis]))).sum()
    }

    /// Stopping short costs more than going on, and in hills much more.
    fn arrival(&self, cell: Cell) -> Option<Cost> {
        let spot = self.site.spot(cell)?;
        (spot.block != self.home).then(|| (2 + self.hill / 8) * self.estimate(cell))
    }
}
