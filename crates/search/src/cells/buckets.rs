//! A* for four moves and mixed weights, which queues each cell once.
//!
//! A cell's key is its cost plus its estimate. A step raises the key by the weight entered less the
//! least weight, and by twice the least weight more if it leads away from the target. The first part is
//! the same from every side. So if steps away are put off until the search's key has risen by the second
//! part, the first step into a cell is its best: no costs are stored or compared, a byte for each cell
//! holds the way back, and no branch depends on a neighbour.

use std::hint::select_unpredictable;

use crate::outcome::{Outcome, Path, Search};
use crate::weights::{Cell, Weights};

/// A cell's x in the low half and its y in the high half, both counting the border.
type Place = u32;
const ROW: Place = 1 << 16;

/// Cells that keep the key are taken newest first and this many at a time, so that a plain of equal
/// weights is crossed and not flooded.
const BEAM: usize = 4;

/// How a cell was entered; zero if it was not.
type Way = u8;
const EAST: Way = 1;
const WEST: Way = 2;
const SOUTH: Way = 3;
const NORTH: Way = 4;

#[derive(Default)]
pub(crate) struct BucketSearch {
    /// All zero between searches.
    ways: Vec<Way>,
    /// The frontier, in a ring by key.
    buckets: Vec<Vec<Place>>,
    /// The expanded cells in order, and in a ring by key how many there were after that key.
    expanded: Vec<Place>,
    ends: Vec<usize>,
    /// The cells just entered, before they go to their buckets.
    fresh: Vec<Place>,
    way_back: Vec<Place>,
}

fn place_of((x, y): Cell) -> Place {
    (y + 1) * ROW + x + 1
}

#[inline(always)]
fn index_of(place: Place, stride: usize) -> usize {
    (place / ROW) as usize * stride + (place % ROW) as usize
}

/// Takes steps, and collects the cells that they enter for the first time.
struct Stepper<'a> {
    weights: &'a [u8],
    ways: &'a mut [Way],
    stride: usize,
    target: Place,
    fresh: &'a mut [Place],
    count: usize,
}

impl Stepper<'_> {
    /// Takes a cell's steps towards the target, or those away from it.
    #[inline(always)]
    fn expand<const AWAY: bool>(&mut self, place: Place) {
        let (x, y, index) = (place % ROW, place / ROW, index_of(place, self.stride));
        let (to_x, to_y) = (self.target % ROW, self.target / ROW);
        self.step::<false>(place, index, (x < to_x) != AWAY, AWAY || x != to_x);
        self.step::<true>(place, index, (y < to_y) != AWAY, AWAY || y != to_y);
        // In line with the target, both ways across that line lead away.
        if AWAY && x == to_x {
            self.step::<false>(place, index, false, true);
        }
        if AWAY && y == to_y {
            self.step::<true>(place, index, false, true);
        }
    }

    #[inline(always)]
    fn step<const VERTICAL: bool>(&mut self, place: Place, index: usize, forwards: bool, wanted: bool) {
        if !wanted {
            return;
        }
        let (places, indexes, way) = if VERTICAL { (ROW, self.stride, NORTH) } else { (1, 1, WEST) };
        let index = select_unpredictable(forwards, index + indexes, index - indexes);
        let old = self.ways[index];
        let is_new = (old == 0) & (self.weights[index] != 0);
        self.ways[index] = select_unpredictable(is_new, way - Way::from(forwards), old);
        self.fresh[self.count] = select_unpredictable(forwards, place + places, place - places);
        self.count += usize::from(is_new);
    }
}

impl BucketSearch {
    /// Both ends must be open.
    pub fn find(&mut self, weights: &Weights, from: Cell, to: Cell) -> Search<Cell> {
        let (cells, stride, least) =
            (weights.cells.as_slice(), weights.stride(), usize::from(weights.least()));
        let ring = (usize::from(weights.greatest()) + least + 1).next_power_of_two();
        if self.ways.len() < cells.len() {
            self.ways = vec![0; cells.len()];
        }
        if self.buckets.len() < ring {
            self.buckets.resize(ring, Vec::new());
        }
        self.ends.clear();
        self.ends.resize(ring, 0);
        self.expanded.clear();
        let (ways, buckets) = (&mut self.ways[..cells.len()], &mut self.buckets[..ring]);
        let (target, goal) = (place_of(to), weights.index(to));
        ways[weights.index(from)] = EAST;
        buckets[0].push(place_of(from));

        // The expanded cells before `turned` have taken their steps away too.
        let (mut key, mut turned, mut batch, mut entered, mut peak) = (0usize, 0, usize::MAX, 1, 1);
        while ways[goal] == 0 && turned < entered {
            let due = &self.expanded[turned..self.ends[key.wrapping_sub(2 * least) & (ring - 1)]];
            let bucket = &mut buckets[key & (ring - 1)];
            let kept = bucket.len().saturating_sub(batch);
            let room = 4 * (due.len() + bucket.len() - kept);
            if self.fresh.len() < room {
                self.fresh.resize(2 * room, 0);
            }
            let mut stepper =
                Stepper { weights: cells, ways, stride, target, fresh: &mut self.fresh, count: 0 };
            for &place in due {
                stepper.expand::<true>(place);
            }
            turned += due.len();
            for &place in &bucket[kept..] {
                stepper.expand::<false>(place);
                self.expanded.push(place);
            }
            bucket.truncate(kept);

            for &place in &stepper.fresh[..stepper.count] {
                let rise = usize::from(cells[index_of(place, stride)]) - least;
                buckets[(key + rise) & (ring - 1)].push(place);
            }
            entered += stepper.count;
            peak = peak.max(entered - self.expanded.len());
            self.ends[key & (ring - 1)] = self.expanded.len();
            let is_spent = buckets[key & (ring - 1)].is_empty();
            key += usize::from(is_spent);
            batch = select_unpredictable(is_spent, usize::MAX, BEAM);
        }

        let outcome = match ways[goal] {
            0 => Outcome::Unreachable,
            _ => Outcome::Found(trace(weights, ways, from, to, &mut self.way_back)),
        };
        // A plain sweep is the quicker way to clear once a search has touched most cache lines.
        if entered > cells.len() / 64 {
            ways.fill(0);
        } else {
            let places = self.expanded.iter().chain(buckets.iter().flatten());
            places.for_each(|&place| ways[index_of(place, stride)] = 0);
        }
        buckets.iter_mut().for_each(Vec::clear);
        Search { outcome, expanded: self.expanded.len() as u64, peak_frontier: peak as u64 }
    }
}

fn trace(weights: &Weights, ways: &[Way], from: Cell, to: Cell, way_back: &mut Vec<Place>) -> Path<Cell> {
    let mut steps = [0; 5];
    for (way, step) in [(EAST, 1), (WEST, -1), (SOUTH, ROW as i32), (NORTH, -(ROW as i32))] {
        steps[usize::from(way)] = step;
    }
    let (mut place, mut cost) = (place_of(to), 0);
    way_back.clear();
    way_back.push(place);
    while place != place_of(from) {
        let index = index_of(place, weights.stride());
        cost += u64::from(weights.cells[index]);
        place = place.wrapping_add_signed(-steps[usize::from(ways[index])]);
        way_back.push(place);
    }
    Path { nodes: way_back.iter().rev().map(|place| (place % ROW - 1, place / ROW - 1)).collect(), cost }
}
