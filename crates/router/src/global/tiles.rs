//! The global route: coarse tiles with capacities, on which long connections negotiate their courses.

use std::cell::OnceCell;

use blockroute_core::Monitor;
use blockroute_search::{Cost, Goal, Limits, Searcher, Space};

use super::lanes::{Course, Fitter, Landing};
use super::line::Line;
use super::sight::Sight;
use crate::geometry::{Rect, oriented};
use crate::tuning::tiles::{FULL, HISTORY, MOST_TILES, ROUNDS, TILE, USABLE, WORK};

/// A column and a row of tiles.
type Tile = [i32; 2];

/// The step from a tile to the next along one axis.
#[derive(Clone, Default)]
struct Edge {
    capacity: OnceCell<f32>,
    toll: OnceCell<Cost>,
    load: f32,
    history: Cost,
}

/// A long connection, with the corners of its way.
pub(super) struct Trip {
    pub ends: [Landing; 2],
    corners: Vec<Tile>,
    /// None while it has no way.
    pub course: Option<Course>,
}

pub(super) struct Tiles<'a> {
    sight: &'a Sight<'a>,
    fitter: &'a Fitter<'a>,
    side: i32,
    size: [i32; 2],
    edges: Vec<[Edge; 2]>,
}

impl<'a> Tiles<'a> {
    /// The wires within `others`, which are not planned here, are expected to spread evenly over them.
    pub fn new(sight: &'a Sight<'a>, fitter: &'a Fitter<'a>, others: impl Iterator<Item = Rect>) -> Self {
        let size = |side: i32| [0, 1].map(|axis| fitter.board.range(axis)[1] / side + 1);
        let mut side = TILE * fitter.rules.footprint.pitch() as i32;
        while size(side)[0] * size(side)[1] > MOST_TILES {
            side *= 2;
        }
        let size @ [columns, rows] = size(side);
        // The load's changes from tile to tile, so that a large box costs no more than a small one.
        let (stride, mut changes) =
            (columns as usize + 1, vec![[0.0_f64; 2]; ((columns + 1) * (rows + 1)) as usize]);
        for area in others {
            let [x0, y0, x1, y1] =
                [area.x0, area.y0, area.x1 + side, area.y1 + side].map(|at| (at / side) as usize);
            let loads = [area.width(), area.height()]
                .map(|cells| f64::from(cells) / f64::from(side) / ((x1 - x0) * (y1 - y0)) as f64);
            for (x, y, sign) in [(x0, y0, 1.0), (x1, y0, -1.0), (x0, y1, -1.0), (x1, y1, 1.0)] {
                (0..2).for_each(|axis| changes[y * stride + x][axis] += sign * loads[axis]);
            }
        }
        let (mut edges, mut above) = (Vec::new(), vec![[0.0; 2]; columns as usize]);
        for row in changes.chunks(stride).take(rows as usize) {
            let mut left = [0.0; 2];
            for (loads, change) in above.iter_mut().zip(row) {
                edges.push([0, 1].map(|axis| {
                    left[axis] += change[axis];
                    loads[axis] += left[axis];
                    Edge { load: loads[axis] as f32, ..Edge::default() }
                }));
            }
        }
        Self { sight, fitter, side, size, edges }
    }

    fn index(&self, [column, row]: Tile) -> usize {
        (row * self.size[0] + column) as usize
    }

    fn centre(&self, axis: usize, tile: i32) -> i32 {
        (tile * self.side + self.side / 2).min(self.fitter.board.range(axis)[1])
    }

    /// The wires that fit straight from a tile's middle to the next one's.
    fn capacity(&self, tile: Tile, axis: usize) -> f32 {
        *self.edges[self.index(tile)][axis].capacity.get_or_init(|| {
            let (first, ends) =
                (tile[1 - axis] * self.side, [0, 1].map(|on| self.centre(axis, tile[axis] + on)));
            let (lanes, layers) = (
                first..(first + self.side).min(self.fitter.board.range(1 - axis)[1] + 1),
                &self.fitter.layers[axis],
            );
            let is_open = |lane: i32, layer: u8| !self.sight.meets_solid(Line { layer, axis, lane, ends });
            let open = match self.sight.has_solids() {
                true => lanes.map(|lane| layers.iter().filter(|&&layer| is_open(lane, layer)).count()).sum(),
                false => lanes.len() * layers.len(),
            };
            (USABLE * open as f32 / self.fitter.rules.footprint.pitch() as f32).ceil()
        })
    }

    /// What regions charge from a tile's middle to the next one's, on the cheapest layer.
    fn toll(&self, (tile, axis): (Tile, usize)) -> Cost {
        *self.edges[self.index(tile)][axis].toll.get_or_init(|| {
            let (lane, ends) =
                (self.centre(1 - axis, tile[1 - axis]), [0, 1].map(|on| self.centre(axis, tile[axis] + on)));
            let tolls = self.fitter.layers[axis]
                .iter()
                .map(|&layer| self.sight.toll(Line { layer, axis, lane, ends }));
            tolls.min().unwrap_or(0) / self.side as Cost
        })
    }

    /// Whether `more` wires would be too many.
    fn is_full(&self, (tile, axis): (Tile, usize), more: f32) -> bool {
        self.edges[self.index(tile)][axis].load + more > self.capacity(tile, axis).max(1.0) + 0.5
    }

    fn press(&mut self, corners: &[Tile], load: f32) {
        for (tile, axis) in steps(corners) {
            let at = self.index(tile);
            self.edges[at][axis].load += load;
        }
    }

    fn tiles_of(&self, [from, to]: [Landing; 2]) -> [Tile; 2] {
        from.nearest_cells(to).map(|cell| cell.map(|at| at / self.side))
    }

    /// Gives a course to each connection that the tiles have room for, the earlier ones first. Also returns the work.
    pub fn negotiate(
        &mut self,
        connections: impl Iterator<Item = ([Landing; 2], Vec<Course>)>,
        monitor: &Monitor<'_>,
    ) -> (Vec<Trip>, u64) {
        let (mut trips, mut searcher, mut work) = (Vec::new(), Searcher::new(), [0, WORK[1]]);
        for (ends, plain) in connections.take_while(|_| !monitor.poll()) {
            let [from, to] = self.tiles_of(ends);
            work[1] += WORK[0] * u64::from(from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]));
            let ways = plain.into_iter().map(|course| {
                let turn = if course[0].0 == 0 { [to[0], from[1]] } else { [from[0], to[1]] };
                Trip { ends, corners: vec![from, turn, to], course: Some(course) }
            });
            let has_room = |step: (Tile, usize)| {
                !self.is_full(step, 1.0)
                    && (self.capacity(step.0, step.1) > 0.0 || is_beside(step, [from, to]))
            };
            let mut fitting = Vec::from_iter(ways.filter(|trip| steps(&trip.corners).all(has_room)));
            let toll = |trip: &Trip| steps(&trip.corners).map(|step| self.toll(step)).sum::<Cost>();
            fitting.sort_by_cached_key(toll);
            let trip = match fitting.into_iter().next() {
                Some(trip) if toll(&trip) == 0 => trip,
                plain => Some(self.search(&mut searcher, ends, &mut work))
                    .filter(|trip| trip.course.is_some())
                    .or(plain)
                    .unwrap_or(Trip::none(ends)),
            };
            self.press(&trip.corners, 1.0);
            trips.push(trip);
        }
        for round in 0..=ROUNDS {
            let mut overflowing: Vec<_> = trips
                .iter()
                .flat_map(|trip| steps(&trip.corners))
                .filter(|&step| self.is_full(step, 0.0))
                .collect();
            overflowing.sort_unstable();
            overflowing.dedup();
            if overflowing.is_empty() {
                break;
            }
            for (tile, axis) in overflowing {
                let at = self.index(tile);
                self.edges[at][axis].history += HISTORY;
            }
            for trip in trips.iter_mut().rev() {
                if steps(&trip.corners).any(|step| self.is_full(step, 0.0)) {
                    self.press(&trip.corners, -1.0);
                    let is_over = round == ROUNDS || monitor.poll();
                    *trip = if is_over {
                        Trip::none(trip.ends)
                    } else {
                        self.search(&mut searcher, trip.ends, &mut work)
                    };
                    self.press(&trip.corners, 1.0);
                }
            }
        }
        (trips, work[0])
    }

    /// `work` is what has been spent, and what may be.
    fn search(
        &self,
        searcher: &mut Searcher<(Tile, usize)>,
        ends: [Landing; 2],
        work: &mut [u64; 2],
    ) -> Trip {
        let tiles @ [from, _] = self.tiles_of(ends);
        let (way, limits) = (Way { tiles: self, ends: tiles }, Limits::default().inflation(1.2));
        let search = searcher.astar(
            &way,
            [((from, 0), 0), ((from, 1), 0)],
            &way,
            limits.expansions(work[1].saturating_sub(work[0])),
        );
        work[0] += search.expanded;
        let Some(path) = search.into_path().filter(|path| path.nodes.len() > 1) else {
            return Trip::none(ends);
        };
        let runs = || path.nodes[1..].chunk_by(|a, b| a.1 == b.1).map(|run| run[run.len() - 1]);
        let mut course: Course =
            runs().map(|(tile, axis)| (axis, self.centre(1 - axis, tile[1 - axis]))).collect();
        for (run, landing) in [(course.len() - 1, ends[1]), (0, ends[0])] {
            course[run].1 = landing.clamp(1 - course[run].0, course[run].1);
        }
        Trip {
            ends,
            corners: [from].into_iter().chain(runs().map(|(tile, _)| tile)).collect(),
            course: Some(course),
        }
    }
}

impl Trip {
    fn none(ends: [Landing; 2]) -> Self {
        Self { ends, corners: Vec::new(), course: None }
    }
}

/// The edges between corners, each by its lower tile and its axis.
fn steps(corners: &[Tile]) -> impl Iterator<Item = (Tile, usize)> {
    corners.windows(2).flat_map(|run| {
        let axis = usize::from(run[0][0] == run[1][0]);
        let places = run[0][axis].min(run[1][axis])..run[0][axis].max(run[1][axis]);
        places.map(move |at| (oriented(axis, at, run[0][1 - axis]), axis))
    })
}

/// Beside its own ends, which may be on a block, a wire is left to find its way.
fn is_beside((tile, axis): (Tile, usize), ends: [Tile; 2]) -> bool {
    ends.contains(&tile) || ends.contains(&oriented(axis, tile[axis] + 1, tile[1 - axis]))
}

/// The tiles as a space for one connection. A node is a tile and the axis along which it was entered.
struct Way<'a> {
    tiles: &'a Tiles<'a>,
    ends: [Tile; 2],
}

impl Way<'_> {
    /// In eighths of a tile.
    const ACROSS: Cost = 8;

    fn turn(&self) -> Cost {
        2 + self.tiles.fitter.rules.via.max(self.tiles.fitter.rules.bend) / self.tiles.side as Cost
    }
}

impl Space for Way<'_> {
    type Node = (Tile, usize);

    fn size(&self) -> usize {
        2 * self.tiles.edges.len()
    }

    fn index(&self, (tile, axis): Self::Node) -> usize {
        2 * self.tiles.index(tile) + axis
    }

    fn successors(&self, (tile, heading): Self::Node, mut visit: impl FnMut(Self::Node, Cost)) {
        for (axis, by) in [(1 - heading, -1), (1 - heading, 1), (heading, -1), (heading, 1)] {
            let next = oriented(axis, tile[axis] + by, tile[1 - axis]);
            let step @ (low, _) = (tile.min(next), axis);
            if (0..self.tiles.size[axis]).contains(&next[axis])
                && (self.tiles.capacity(low, axis) > 0.0 || is_beside(step, self.ends))
            {
                let tiles = 1
                    + self.tiles.edges[self.tiles.index(low)][axis].history
                    + FULL * Cost::from(self.tiles.is_full(step, 1.0));
                let turn = if axis == heading { 0 } else { self.turn() };
                visit((next, axis), tiles * Self::ACROSS + self.tiles.toll(step) + turn);
            }
        }
    }
}

impl Goal<(Tile, usize)> for Way<'_> {
    fn estimate(&self, (tile, _): (Tile, usize)) -> Cost {
        (0..2).map(|axis| Cost::from(tile[axis].abs_diff(self.ends[1][axis])) * Self::ACROSS).sum()
    }

    fn arrival(&self, (tile, _): (Tile, usize)) -> Option<Cost> {
        (tile == self.ends[1]).then_some(0)
    }
}
