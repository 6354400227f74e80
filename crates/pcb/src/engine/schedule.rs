//! The order of the stages: a coarse grid first, then races between others while connections are open.

use std::sync::Arc;

use blockroute_core::{Effort, Monitor, Options, Order, Record, Stage, Stats, race};

use super::couple::couple;
use super::layout::Layout;
use super::legalize::{Contest, legalize};
use super::margins::leave_margins;
use super::negotiate::negotiate;
use super::shorten::shorten;
use super::trade::trade;
use crate::geometry::Rect;
use crate::grid::{Copper, Grid};
use crate::search::{LayerUse, NetState, Prices, Route};
use crate::tuning::{self, Budget, Candidate, FIRST, Plan, RACES};
use crate::validated::Design;

/// A legal state, with what is known about its open connections.
pub(crate) struct Solution {
    pub routes: Vec<Arc<Route>>,
    pub states: Vec<NetState>,
    pub contests: Vec<Contest>,
    pub is_stopped: bool,
    pub stats: Stats,
    /// The step of the first grid on which open nets may narrow.
    pub repair_step: f64,
    open: usize,
}

struct Schedule<'a> {
    design: &'a Design<'a>,
    layer_use: &'a LayerUse,
    monitor: &'a Monitor<'a>,
    options: &'a Options,
    /// The steps in a track pitch on the first grid.
    division: f64,
    budget: Budget,
}

/// Adds the work of one part of a run to that of the whole.
pub(crate) fn add_work(whole: &mut Stats, part: &Stats) {
    whole.expansions += part.expansions;
    whole.serial_expansions += part.serial_expansions;
    whole.evictions += part.evictions;
}

impl Solution {
    fn unrouted(design: &Design<'_>) -> Self {
        let route = |open: usize| Arc::new(Route { grid: u32::MAX, open, ..Route::default() });
        Self {
            routes: design.nets.iter().map(|terminals| route(terminals.len().saturating_sub(1))).collect(),
            states: design.nets.iter().map(|terminals| NetState::new(terminals.len())).collect(),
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

/// The prices on a layout's grid, with a `share` of the default price of a via.
fn prices(layout: &Layout<'_>, share: f64, astar_weight: f32) -> Prices {
    let design = layout.grid.design;
    let via = design.rules.settings.via_price.unwrap_or(tuning::via_price(share, design.pitch));
    Prices {
        via: (10.0 * via / layout.grid.lattice.step).min(1e5) as u32,
        present_cost: None,
        margin: tuning::MARGIN_STEP,
        alternates: false,
        astar_weight,
        extra_weight: 0.0,
    }
}

impl<'a> Schedule<'a> {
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
        candidate: Candidate,
        number: u32,
        best: &Solution,
        record: &Record,
    ) -> Option<(Layout<'a>, Solution)> {
        let (design, seed) = (self.design, self.options.seed.wrapping_add(number.into()));
        let narrows = |&net: &u32| best.routes[net as usize].open > 0 || best.states[net as usize].may_narrow;
        let narrowing: Vec<u32> =
            (0..best.routes.len() as u32).filter(|net| number > 0 && narrows(net)).collect();
        let grid = Grid::new(
            design,
            number,
            (design.pitch / (self.division + candidate.finer), candidate.fits_arrays),
            &narrowing,
        )?;
        let start = if candidate.is_fresh { &Solution::unrouted(design) } else { best };
        let mut layout = Layout::new(grid, self.layer_use, self.monitor, &start.routes, &best.states)?;
        let present_cost =
            Some(if candidate.is_fresh { tuning::FIRST_PRESENT_COST } else { tuning::REPAIR_PRESENT_COST });
        let prices = Prices {
            present_cost,
            margin: 0,
            alternates: candidate.alternates,
            ..prices(&layout, tuning::EARLY_VIA_SHARE, tuning::ASTAR_WEIGHT)
        };
        negotiate(&mut layout, self.ordered(start.open_nets(), seed), prices, self.budget, seed, &|| {
            record.limit()
        });
        if design.rules.is_roomy
            && !self.monitor.is_stopped()
            && layout.nets().filter(|&net| !layout.conflicts(net).is_empty()).count()
                > tuning::ROOMY_CONFLICTS
        {
            return None;
        }
        let is_beaten = layout.stats.expansions >= record.limit();
        let contests = if is_beaten { Vec::new() } else { legalize(&mut layout, prices) };
        let open = if is_beaten { usize::MAX } else { layout.open() };
        if open == 0 {
            record.finish(layout.stats.expansions);
        }
        let (routes, states, stats) = (layout.routes.clone(), layout.states.clone(), layout.stats);
        Some((
            layout,
            Solution { routes, states, contests, is_stopped: false, stats, repair_step: 0.0, open },
        ))
    }

    /// The candidate with the fewest open connections and then the least work, with the work of all.
    fn race(&self, candidates: &[Candidate], first: u32, best: &Solution) -> Option<(Layout<'a>, Solution)> {
        let run = |candidate: u32, record: &Record| {
            self.run(candidates[candidate as usize], first + candidate, best, record)
        };
        let (results, limit) = race(0..candidates.len() as u32, run);
        let work = results.iter().flatten().map(|(_, candidate)| candidate.stats.expansions.min(limit)).sum();
        let winner = results
            .into_iter()
            .flatten()
            .min_by_key(|(_, candidate)| (candidate.open, candidate.stats.expansions));
        let (layout, mut solution) = winner?;
        solution.stats.expansions = work;
        solution.stats.serial_expansions *= u64::from(candidates.len() == 1);
        Some((layout, solution))
    }
}

/// The best routes, their copper, and the last grid unless the run was stopped before one was ready or gave up.
pub(crate) fn solve<'a>(
    design: &'a Design<'a>,
    layer_use: &'a LayerUse,
    options: &'a Options,
) -> (Solution, Copper<'a>, Option<Grid<'a>>) {
    let monitor = design.deadline.monitor;
    let plan = Plan::new(options, design.terminals.len());
    let (division, width) =
        tuning::first_lattice(design.bounds.area(), design.pitch, design.rules.board.layers.len());
    let budget = plan.budget;
    let schedule = Schedule { design, layer_use, monitor, options, division, budget };

    monitor.allow(tuning::PERCENT_TO_ROUTE);
    monitor.enter(Stage::Draft);
    let unrouted = Solution::unrouted(design);
    let (mut layout, best) = schedule.race(&[FIRST], 0, &unrouted).unzip();
    let mut best = best.unwrap_or(unrouted);
    let mut stats = best.stats;
    for number in 1..options.candidates.unwrap_or(plan.races) {
        // What only fixed things stop, and neither a finer grid nor a neck has freed, stays open.
        let is_hopeless = number > 1 && best.contests.is_empty();
        let is_spent = number > 1
            && options.candidates.is_none()
            && stats.expansions > tuning::BUDGETS_IN_ALL * budget.work;

        let is_overfull = options.effort != Effort::Best
            && options.candidates.is_none()
            && tuning::is_overfull(best.open, design.terminals.len());
        if best.open == 0 || is_overfull || is_hopeless || is_spent || monitor.is_stopped() {
            break;
        }
        monitor.enter(Stage::Repair);
        drop(layout);
        let next;
        (layout, next) =
            schedule.race(&RACES[(number as usize - 1) % RACES.len()][..width], 2 * number, &best).unzip();
        let Some(next) = next else { break };
        add_work(&mut stats, &next.stats);
        best = if next.open <= best.open { next } else { best };
    }
    (best.is_stopped, best.stats) = (monitor.is_stopped(), stats);
    best.repair_step = design.pitch / (division + RACES[0][0].finer);
    let Some(mut layout) = layout else {
        let mut copper = Copper::new(design);
        best.routes.iter().flat_map(|route| &route.pieces).for_each(|piece| copper.insert(piece));
        return (best, copper, None);
    };
    layout.restore(&best.routes);
    layout.stats = stats;
    monitor.allow(tuning::PERCENT_TO_POLISH);
    monitor.enter(Stage::Polish);
    let early = Prices {
        present_cost: Some(tuning::REPAIR_PRESENT_COST),
        ..prices(&layout, tuning::EARLY_VIA_SHARE, tuning::ASTAR_WEIGHT)
    };
    couple(&mut layout, early, options.seed);
    leave_margins(&mut layout, early, options.seed);
    let late = prices(&layout, 1.0, tuning::POLISH_ASTAR_WEIGHT);
    shorten(&mut layout, late, plan.shortenings);
    trade(&mut layout, late, plan.trades, options.seed);
    (best.routes, best.stats) = (layout.routes.clone(), layout.stats);
    (best, layout.copper, Some(layout.grid))
}
