//! The order of the stages: a coarse grid first, then races between others while connections are open.

use std::sync::Arc;

use blockroute_core::{Effort, Monitor, Options, Order, Record, Stage, race};

use super::field::Field;
use super::margins::leave_margins;
use super::negotiate::{Patience, negotiate};
use super::settle::{Contest, settle};
use super::shorten::shorten;
use crate::design::Design;
use crate::geometry::Rect;
use crate::grid::{Copper, Grid};
use crate::maze::{Memory, Prices, Route, Terrain};
use crate::model::Stats;

/// The price of a via, in track pitches.
const VIA_PITCHES: f64 = 35.0;
/// The share of it that negotiation pays. Dear vias make searches slow, and the polish removes many.
const EARLY_VIA_SHARE: f64 = 0.48;
/// The first price of a clash: low where all nets start afresh, and higher where most are settled.
const FIRST_CLASH: u32 = 25;
const REPAIR_CLASH: u32 = 100;
/// The price of a step in the margin of an edge or a hole.
const MARGIN: u32 = 150;
/// What the estimates of searches are multiplied by.
const HASTE: f32 = 1.6;
const POLISH_HASTE: f32 = 1.3;
/// The expansions for each terminal that a round without a gain may take.
const WORK_PER_ROUND: u64 = 150;
/// Wide tracks need no longer steps than this, unless the board is large.
const LONGEST_STEP: f64 = 0.3;
const FEW_NODES: f64 = 150_000.0;

/// On a board with more nodes than this, the lanes of a race would take too much memory.
const MANY_NODES: f64 = 2_000_000.0;

/// One try at the nets that are open.
#[derive(Clone, Copy)]
struct Lane {
    /// Added to the steps in a track pitch.
    finer: f64,
    /// Whether every net starts afresh.
    is_fresh: bool,
    takes_turns: bool,
}

const FIRST: Lane = Lane { finer: 0.0, is_fresh: true, takes_turns: false };
/// The races that follow, in turn.
const RACES: [[Lane; 2]; 2] = [
    [Lane { finer: 1.0, is_fresh: false, ..FIRST }, Lane { finer: 2.0, is_fresh: false, ..FIRST }],
    [Lane { takes_turns: true, ..FIRST }, Lane { finer: 1.0, ..FIRST }],
];

/// A legal state, with what is known about its open connections.
pub(crate) struct Solution {
    pub routes: Vec<Arc<Route>>,
    pub memories: Vec<Memory>,
    pub contests: Vec<Contest>,
    pub is_stopped: bool,
    pub stats: Stats,
    /// The step of the first grid on which open nets may narrow.
    pub repair_step: f64,
    open: usize,
}

struct Ladder<'a> {
    design: &'a Design<'a>,
    terrain: &'a Terrain,
    monitor: &'a Monitor<'a>,
    options: &'a Options,
    /// The steps in a track pitch on the first grid.
    division: f64,
    patience: Patience,
}

impl Solution {
    fn unrouted(design: &Design<'_>) -> Self {
        let route = |open: usize| Arc::new(Route { grid: u32::MAX, open, ..Route::default() });
        Self {
            routes: design.nets.iter().map(|terminals| route(terminals.len().saturating_sub(1))).collect(),
            memories: design.nets.iter().map(|terminals| Memory::new(terminals.len())).collect(),
            contests: Vec::new(),
            is_stopped: false,
            stats: Stats::default(),
            repair_step: 0.0,
            open: usize::MAX,
        }
    }

    fn open_nets(&self) -> Vec<u32> {
        (0..self.routes.len() as u32).filter(|&net| self.routes[net as usize].open > 0).collect()
    }
}

/// The prices on a field's grid, with a `share` of the default price of a via.
fn prices(field: &Field<'_>, share: f64, haste: f32) -> Prices {
    let design = field.grid.design;
    let via = design.rules.settings.via_price.unwrap_or(share * VIA_PITCHES * design.pitch.min(0.6));
    Prices {
        via: (10.0 * via / field.grid.lattice.step).min(1e5) as u32,
        clash: None,
        margin: MARGIN,
        takes_turns: false,
        haste,
        hurry: 0.0,
    }
}

impl<'a> Ladder<'a> {
    fn ordered(&self, mut nets: Vec<u32>, seed: u64) -> Vec<u32> {
        let (design, mut rng) = (self.design, fastrand::Rng::with_seed(seed));
        let span = |&net: &u32| {
            let terminals = design.terminals[design.nets[net as usize].clone()].iter();
            let size = Rect::around(
                terminals.map(|terminal| design.items[terminal.items[0] as usize].bounds.centre()),
            )
            .size();
            (1000.0 * (size.x + size.y)) as u64
        };
        match self.options.order {
            Order::Listed => {}
            Order::Random => nets.sort_by_cached_key(|_| rng.u64(..)),
            _ => nets.sort_by_cached_key(span),
        }
        nets
    }

    fn run(
        &self,
        lane: Lane,
        number: u32,
        best: &Solution,
        record: &Record,
    ) -> Option<(Field<'a>, Solution)> {
        let (design, seed) = (self.design, self.options.seed.wrapping_add(number.into()));
        let narrowing = if number == 0 { Vec::new() } else { best.open_nets() };
        let grid = Grid::new(design, number, design.pitch / (self.division + lane.finer), &narrowing)?;
        let start = if lane.is_fresh { &Solution::unrouted(design) } else { best };
        let mut field = Field::new(grid, self.terrain, self.monitor, &start.routes, &best.memories)?;
        let clash = Some(if lane.is_fresh { FIRST_CLASH } else { REPAIR_CLASH });
        let prices = Prices {
            clash,
            margin: 0,
            takes_turns: lane.takes_turns,
            ..prices(&field, EARLY_VIA_SHARE, HASTE)
        };
        negotiate(&mut field, self.ordered(start.open_nets(), seed), prices, self.patience, seed, &|| {
            record.limit()
        });
        if design.rules.is_roomy
            && !self.monitor.is_stopped()
            && field.nets().any(|net| !field.clashes(net).is_empty())
        {
            return None;
        }
        let is_beaten = field.stats.expansions >= record.limit();
        let contests = if is_beaten { Vec::new() } else { settle(&mut field, prices) };
        let open = if is_beaten { usize::MAX } else { field.open() };
        if open == 0 {
            record.finish(field.stats.expansions);
        }
        let (routes, memories, stats) = (field.routes.clone(), field.memories.clone(), field.stats);
        Some((
            field,
            Solution { routes, memories, contests, is_stopped: false, stats, repair_step: 0.0, open },
        ))
    }

    /// The lane with the fewest open connections and then the least work, with the work of all.
    fn race(&self, lanes: &[Lane], first: u32, best: &Solution) -> Option<(Field<'a>, Solution)> {
        let run = |lane: u32, record: &Record| self.run(lanes[lane as usize], first + lane, best, record);
        let (results, limit) = race(0..lanes.len() as u32, run);
        let work = results.iter().flatten().map(|(_, lane)| lane.stats.expansions.min(limit)).sum();
        let winner = results.into_iter().flatten().min_by_key(|(_, lane)| (lane.open, lane.stats.expansions));
        let (field, mut solution) = winner?;
        solution.stats.expansions = work;
        solution.stats.serial_expansions *= u64::from(lanes.len() == 1);
        Some((field, solution))
    }
}

/// The best routes, their copper, and the last grid unless the run was stopped before one was ready or gave up.
pub(crate) fn solve<'a>(
    design: &'a Design<'a>,
    terrain: &'a Terrain,
    options: &'a Options,
) -> (Solution, Copper<'a>, Option<Grid<'a>>) {
    let monitor = design.deadline.monitor;
    let nodes = |division: f64| design.bounds.area() * (division / design.pitch) * (division / design.pitch);
    let mut division = 2.0;
    while design.pitch / division > LONGEST_STEP && nodes(division) < FEW_NODES {
        division += 1.0;
    }
    // The most races, the rounds without a gain that end a lane, and the passes that shorten routes.
    let (races, stalls, passes) = match options.effort {
        Effort::Draft => (1, 8, 0),
        Effort::Best => (7, 120, 4),
        _ => (5, 40, 2),
    };
    let work = (design.terminals.len() as u64 + 100) * WORK_PER_ROUND * u64::from(stalls);
    let patience = Patience { rounds: options.rip_up.unwrap_or(20 * stalls), stalls, work };
    let ladder = Ladder { design, terrain, monitor, options, division, patience };
    let width = if nodes(division) * design.rules.board.layers.len() as f64 > MANY_NODES { 1 } else { 2 };

    monitor.allow(85);
    monitor.enter(Stage::Draft);
    let unrouted = Solution::unrouted(design);
    let (mut field, best) = ladder.race(&[FIRST], 0, &unrouted).unzip();
    let mut best = best.unwrap_or(unrouted);
    let mut stats = best.stats;
    for number in 1..options.candidates.unwrap_or(races) {
        // What only fixed things stop, and neither a finer grid nor a neck has freed, stays open.
        let is_hopeless = number > 1 && best.contests.is_empty();
        let is_spent = number > 1 && options.candidates.is_none() && stats.expansions > 10 * work;
        // With this many open, more tries would take long and still not finish.
        let is_overfull = options.effort != Effort::Best
            && options.candidates.is_none()
            && best.open > 30
            && best.open.saturating_mul(12) > design.terminals.len();
        if best.open == 0 || is_overfull || is_hopeless || is_spent || monitor.is_stopped() {
            break;
        }
        monitor.enter(Stage::Repair);
        drop(field);
        let next;
        (field, next) =
            ladder.race(&RACES[(number as usize - 1) % RACES.len()][..width], 2 * number, &best).unzip();
        let Some(next) = next else { break };
        stats.add(&next.stats);
        best = if next.open <= best.open { next } else { best };
    }
    (best.is_stopped, best.stats) = (monitor.is_stopped(), stats);
    best.repair_step = design.pitch / (division + RACES[0][0].finer);
    let Some(mut field) = field else {
        let mut copper = Copper::new(design);
        best.routes.iter().flat_map(|route| &route.pieces).for_each(|piece| copper.insert(piece));
        return (best, copper, None);
    };
    field.restore(&best.routes);
    field.stats = stats;
    monitor.allow(95);
    monitor.enter(Stage::Polish);
    let early = Prices { clash: Some(REPAIR_CLASH), ..prices(&field, EARLY_VIA_SHARE, HASTE) };
    leave_margins(&mut field, early, options.seed);
    for _ in 0..options.polish.map_or(passes, |polish| if polish { passes.max(1) } else { 0 }) {
        let prices = prices(&field, 1.0, POLISH_HASTE);
        shorten(&mut field, prices);
    }
    (best.routes, best.stats) = (field.routes.clone(), field.stats);
    (best, field.copper, Some(field.grid))
}
