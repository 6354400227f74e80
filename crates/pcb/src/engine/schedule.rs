//! The order of the stages: a coarse grid first, then races between others while connections are open.

use std::sync::{Arc, Mutex};

use blockroute_core::{Effort, Monitor, Options, Order, Record, Stage, Stats, race};

use super::couple::couple;
use super::layout::Layout;
use super::legalize::{Contest, legalize};
use super::margins::leave_margins;
use super::negotiate::negotiate;
use super::shorten::shorten;
use super::trade::trade;
use crate::geometry::Rect;
use crate::grid::{Copper, Grid, Spacing};
use crate::search::{LayerUse, NetState, Prices, Route, Tree};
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

/// A candidate's result, and the state that it is in.
type Outcome<'a> = (Layout<'a>, Solution);

struct Schedule<'a> {
    design: &'a Design<'a>,
    layer_use: &'a LayerUse,
    monitor: &'a Monitor<'a>,
    options: &'a Options,
    /// The steps in a track pitch on the first grid.
    division: f64,
    budget: Budget,
    races: u32,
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

    /// A candidate's grid, with the routes that it starts from.
    fn start(
        &self,
        candidate: Candidate,
        number: u32,
        most_nodes: usize,
        best: &Solution,
        last: Option<&Layout<'a>>,
    ) -> Option<Layout<'a>> {
        let (design, states) = (self.design, last.map_or(&best.states, |last| &last.states));
        let routes = last.map_or(&best.routes, |last| &last.routes);
        let narrows = |&net: &u32| routes[net as usize].open > 0 || states[net as usize].may_narrow;
        let narrowing: Vec<u32> = (0..routes.len() as u32).filter(|net| number > 0 && narrows(net)).collect();
        let new_grid = |spacing| Grid::new(design, number, (spacing, most_nodes), &narrowing);
        let (grid, routes) = match candidate {
            Candidate::Fresh { finer, fits_arrays, .. } => {
                let spacing = if fits_arrays { Spacing::Fitted } else { Spacing::Step };
                (
                    new_grid(spacing(design.pitch / (self.division + finer)))?,
                    Solution::unrouted(design).routes,
                )
            }
            Candidate::Halved => {
                let coarse = &last?.grid;
                let mut grid = new_grid(Spacing::Halved(coarse.lattice))?;
                let carried = |(net, route): (u32, &Arc<Route>)| {
                    let mut hops = Vec::new();
                    route.hops.iter().for_each(|hop| hop.carry_over(net, coarse, &mut grid, &mut hops));
                    Arc::new(Tree::new(&grid, net, hops).into_route(&grid, net))
                };
                let routes = (0..).zip(routes).map(carried).collect();
                (grid, routes)
            }
        };
        Layout::new(grid, self.layer_use, self.monitor, &routes, states)
    }

    fn run(&self, candidate: Candidate, mut layout: Layout<'a>, record: &Record) -> Option<Outcome<'a>> {
        let (design, number) = (self.design, layout.grid.number);
        let seed = self.options.seed.wrapping_add(number.into());
        let (present_cost, alternates) = match candidate {
            Candidate::Fresh { alternates, .. } => (tuning::FIRST_PRESENT_COST, alternates),
            Candidate::Halved => (tuning::REPAIR_PRESENT_COST, false),
        };
        let prices = Prices {
            present_cost: Some(present_cost),
            margin: 0,
            alternates,
            ..prices(&layout, tuning::EARLY_VIA_SHARE, tuning::ASTAR_WEIGHT)
        };
        let open_nets = layout.nets().filter(|&net| layout.routes[net as usize].open > 0).collect();
        let can_halve = 4 * layout.grid.nodes() <= tuning::most_nodes(design.terminals.len());
        let coarse_nodes = (number == 0 && self.races > 1 && can_halve).then(|| layout.grid.nodes() as u64);
        let budget = Budget { coarse_nodes, ..self.budget };
        negotiate(&mut layout, self.ordered(open_nets, seed), prices, budget, seed, &|| record.limit());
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
    fn race(
        &self,
        candidates: &[Candidate],
        first: u32,
        best: &Solution,
        last: Option<Layout<'a>>,
    ) -> Option<Outcome<'a>> {
        let most_nodes = tuning::most_nodes(self.design.terminals.len()) / candidates.len();
        // Only a repair needs the last grid, and only until it has its own.
        let last = Mutex::new(last.filter(|_| matches!(candidates, [Candidate::Halved])));
        let run = |place: u32, record: &Record| {
            let (candidate, last) = (candidates[place as usize], last.lock().ok()?.take());
            let layout = self.start(candidate, first + place, most_nodes, best, last.as_ref());
            drop(last);
            self.run(candidate, layout?, record)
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
    let (budget, races) = (plan.budget, options.candidates.unwrap_or(plan.races).max(1));
    let schedule = Schedule { design, layer_use, monitor, options, division, budget, races };

    monitor.allow(tuning::PERCENT_TO_ROUTE);
    monitor.enter(Stage::Draft);
    let unrouted = Solution::unrouted(design);
    let (mut layout, best) = schedule.race(&[FIRST], 0, &unrouted, None).unzip();
    let mut best = best.unwrap_or(unrouted);
    let mut stats = best.stats;
    for number in 1..races {
        // What only fixed things stop, and neither a finer grid nor a neck has freed, stays open.
        let is_hopeless = number > 1 && best.contests.is_empty();
        let is_spent = (number > 1 || best.open > tuning::MANY_OPEN)
            && options.candidates.is_none()
            && stats.expansions > tuning::work_in_all(budget.work, best.open);

        let is_overfull = options.effort != Effort::Best
            && options.candidates.is_none()
            && tuning::is_overfull(best.open, design.terminals.len());
        if best.open == 0 || is_overfull || is_hopeless || is_spent || monitor.is_stopped() {
            break;
        }
        monitor.enter(Stage::Repair);
        let candidates = RACES[(number as usize - 1) % RACES.len()];
        let next;
        (layout, next) =
            schedule.race(&candidates[..width.min(candidates.len())], 2 * number, &best, layout).unzip();
        let Some(next) = next else { break };
        add_work(&mut stats, &next.stats);
        best = if next.open <= best.open { next } else { best };
    }
    (best.is_stopped, best.stats) = (monitor.is_stopped(), stats);
    best.repair_step = design.pitch / (division + 1.0);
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
    let trades = if best.open > tuning::MANY_OPEN { 0 } else { plan.trades };
    trade(&mut layout, late, trades, options.seed);
    (best.routes, best.stats) = (layout.routes.clone(), layout.stats);
    (best, layout.copper, Some(layout.grid))
}
