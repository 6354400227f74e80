//! Cuts a snake through every cell into wires, then tangles them without ever freeing a cell.

use fastrand::Rng;

use super::recipe::{Recipe, below, corners, within};
use crate::geometry::Cell;
use crate::model::{Error, Net, Problem, Route, Terminal};

/// Moves tried for each cell of the board, and in all.
const MOVES_A_CELL: usize = 200;
const MOST_MOVES: usize = 5_000_000;
/// The most cells that one move hands over, which bounds its cost.
const LONGEST_MOVE: usize = 64;

pub(super) fn plant(recipe: &Recipe, rng: &mut Rng, problem: &mut Problem) -> Result<Vec<Route>, Error> {
    let size = [recipe.width, recipe.height, recipe.layers].map(u32::cast_signed);
    let cells = recipe.width * recipe.height * recipe.layers;
    let usual_length = recipe.reach.min((recipe.width + recipe.height) / 2).max(2);
    let nets = recipe.nets.unwrap_or((cells / usual_length).max(1));
    within("the number of nets on this board", nets, 1, cells / 2)?;

    let cut = |net: u32| (u64::from(cells) * u64::from(net) / u64::from(nets)) as i32;
    let wires =
        (0..nets).map(|net| (cut(net)..cut(net + 1)).map(|step| snake(size, step)).collect()).collect();
    let mut tangle = Tangle::new(size, wires);
    for _ in 0..MOST_MOVES.min(MOVES_A_CELL * cells as usize) {
        tangle.try_move(rng);
    }

    let pin = |[x, y, z]: Cell| {
        if size[2] > 1 { Terminal::pin(x, y).on_layer(z as u32) } else { Terminal::pin(x, y) }
    };
    let routes = tangle.wires.iter().enumerate().map(|(net, wire)| {
        let id = format!("n{net}");
        problem.nets.push(Net::new(&id, [pin(wire[0]), pin(wire[wire.len() - 1])]));
        Route::new(id, vec![corners(wire)])
    });
    Ok(routes.collect())
}

/// The cell at `step` of a walk to and fro along each row of each layer.
fn snake([width, height, _]: Cell, step: i32) -> Cell {
    let fold =
        |count: i32, size: i32| if count / size % 2 == 0 { count % size } else { size - 1 - count % size };
    [fold(step, width), fold(step / width, height), step / (width * height)]
}

struct Tangle {
    size: Cell,
    wires: Vec<Vec<Cell>>,
    owners: Vec<u32>,
}

impl Tangle {
    fn new(size: Cell, wires: Vec<Vec<Cell>>) -> Self {
        let mut owners = vec![0; size.iter().product::<i32>() as usize];
        for (net, wire) in (0..).zip(&wires) {
            wire.iter().for_each(|&cell| owners[index(size, cell)] = net);
        }
        Self { size, wires, owners }
    }

    fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..6).filter_map(move |way| {
            let mut next = cell;
            next[way / 2] += if way % 2 == 0 { -1 } else { 1 };
            (0..size[way / 2]).contains(&next[way / 2]).then_some(next)
        })
    }

    fn owner(&self, cell: Cell) -> usize {
        self.owners[index(self.size, cell)] as usize
    }

    /// One wire's end steps onto a neighbour, and takes over that wire from there to one of its ends.
    fn try_move(&mut self, rng: &mut Rng) -> Option<()> {
        let taker = below(rng, self.wires.len());
        let at_front = rng.bool();
        let tip = *if at_front { self.wires[taker].first() } else { self.wires[taker].last() }?;
        let entry = self.neighbours(tip).nth(below(rng, if self.size[2] > 1 { 6 } else { 4 }))?;
        let giver = Some(self.owner(entry)).filter(|&giver| giver != taker)?;

        let (wire, from_front) = (&self.wires[giver], rng.bool());
        // A wire keeps three cells, so that its pins do not become neighbours.
        let most = wire.len().saturating_sub(3).min(LONGEST_MOVE);
        let inwards = |i: usize| wire[if from_front { i } else { wire.len() - 1 - i }];
        let count = 1 + (0..most).position(|i| inwards(i) == entry)?;
        let given: Vec<Cell> = (0..count).rev().map(inwards).collect();
        // A wire that touched itself would have a short cut, which makes the puzzle easy.
        let touches =
            given.iter().flat_map(|&cell| self.neighbours(cell)).filter(|&next| self.owner(next) == taker);
        if touches.count() > 1 {
            return None;
        }

        let kept = wire.len() - count;
        self.wires[giver].drain(if from_front { 0..count } else { kept..kept + count });
        given.iter().for_each(|&cell| self.owners[index(self.size, cell)] = taker as u32);
        if at_front {
            self.wires[taker].splice(..0, given.into_iter().rev());
        } else {
            self.wires[taker].extend(given);
        }
        Some(())
    }
}

fn index([width, height, _]: Cell, [x, y, z]: Cell) -> usize {
    ((z * height + y) * width + x) as usize
}
