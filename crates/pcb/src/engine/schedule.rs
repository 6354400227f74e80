//! The order of the stages: a coarse grid first, then repairs on finer ones and fresh starts while connections are open.

use std::sync::Arc;

use blockroute_core::{HashSet, Monitor, Options, Order, Record, Stage, Stats, race};

use super::couple::couple;
use super::layout::{Layout, unrouted};
use super::legalize::{Contest, legalize};
use super::margins::leave_margins;
use super::negotiate::negotiate;
use super::shorten::shorten;
use super::trade::trade;
use crate::geometry::{Point, Rect};
use crate::grid::{Copper, Grid, Spacing};
use crate::search::{LayerUse, NetState, Prices, Route};
use crate::tuning::{self, Budget, Candidate, FIRST, Pace, Plan, RESTARTS, Try};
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
    /// The candidates in a race.
    width: usize,
}

/// Adds the work of one part of a run to that of the whole.
pub(crate) fn add_work(whole: &mut Stats, part: &Stats) {
    whole.expansions += part.expansions;
    whole.serial_expansions += part.serial_expansions;
    whole.evictions += part.evictions;
}

impl Solution {
    fn unrouted(design: &Design<'_>) -> Self {
        Self {
            routes: unrouted(design),
            states: design.nets.iter().map(|terminals| NetState::new(terminals.len())).collect(),
            contests: Vec::new(),
            is_stopped: false,
            stats: Stats::default(),
            repair_step: 0.0,
            open: usize::MAX,
        }
    }

    /// The open connections of the nets that had to give way to others.
    fn contested(&self) -> usize {
        let losers: HashSet<u32> = self.contests.iter().map(|contest| contest.net).collect();
        losers.into_iter().map(|net| self.routes[net as usize].open).sum()
    }

    /// One of the places at which a net that is open had to give way, chosen by a number.
    fn trouble(&self, number: usize) -> Option<Point> {
        let lost: Vec<&Contest> =
            self.contests.iter().filter(|it| self.routes[it.net as usize].open > 0).collect();
        Some(lost.get(number.checked_rem(lost.len())?)?.at)
    }
}

/// The nets that may use the least width in a further try.
fn narrowing(routes: &[Arc<Route>], states: &[NetState]) -> Vec<u32> {
    let narrows = |&net: &u32| routes[net as usize].open > 0 || states[net as usize].may_narrow;
    (0..routes.len() as u32).filter(narrows).collect()
}

/// The prices on a layout's first grid, with a `share` of the default price of a via.
fn prices(layout: &Layout<'_>, share: f64, astar_weight: f32) -> Prices {
    let design = layout.design;
    let via = design.rules.settings.via_price.unwrap_or(tuning::via_price(share, design.pitch));
    Prices {
        via: (10.0 * via / layout.grids[0].lattice.step).min(1e5) as u32,
        present_cost: None,
        margin: tuning::MARGIN_STEP,
        alternates: false,
        astar_weight,
        extra_weight: 0.0,
        seeks_detours: true,
        squeezes: false,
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

    /// Negotiates the open nets and makes the result legal. The `number` counts the tries.
    fn run(
        &self,
        layout: &mut Layout<'a>,
        (number, kind): (u32, Try),
        alternates: bool,
        most_work: &dyn Fn() -> u64,
    ) -> Option<Solution> {
        let (design, seed) = (self.design, self.options.seed.wrapping_add(number.into()));
        let Pace { present_cost, last_growth, via_share, seeks_detours } =
            tuning::pace(kind, design.terminals.len());
        let prices = Prices {
            present_cost: Some(present_cost),
            margin: 0,
            alternates,
            seeks_detours,
            squeezes: kind != Try::First,
            ..prices(layout, via_share, tuning::ASTAR_WEIGHT)
        };
        let open_nets = layout.nets().filter(|&net| layout.routes[net as usize].open > 0).collect();
        let coarse_nodes = (kind == Try::First && self.races > 1 && layout.can_refine())
            .then(|| layout.finest().lattice.size() as u64);
        let budget = Budget { coarse_nodes, last_growth, ..self.budget };
        let budget = if let Try::Siege { is_jammed } = kind {
            tuning::siege_budget(budget, is_jammed)
        } else {
            budget
        };
        negotiate(layout, self.ordered(open_nets, seed), prices, budget, seed, most_work);
        if design.rules.is_roomy
            && !self.monitor.is_stopped()
            && layout.nets().filter(|&net| !layout.conflicts(net).is_empty()).count()
                > tuning::ROOMY_CONFLICTS
        {
            return None;
        }
        let is_beaten = layout.stats.expansions >= most_work();
        let contests = if is_beaten { Vec::new() } else { legalize(layout, prices) };
        let open = if is_beaten { usize::MAX } else { layout.open() };
        let (routes, states, stats) =
            (layout.routes.clone(), layout.states.clone(), std::mem::take(&mut layout.stats));
        Some(Solution { routes, states, contests, is_stopped: false, stats, repair_step: 0.0, open })
    }

    /// Goes on with a finer grid. The routes stay as they are, so only the trouble is worked on.
    fn repair(&self, layout: &mut Layout<'a>, number: u32, kind: Try) -> Option<Solution> {
        layout.add_grid(kind.weighs_crossings());
        layout.states.iter_mut().for_each(|state| *state = state.for_new_grid());
        if let Some(grid) = layout.grids.last_mut() {
            grid.history.forget();
            grid.allow_narrowing(&narrowing(&layout.routes, &layout.states));
        }
        self.run(layout, (number, kind), false, &|| u64::MAX)
    }

    /// The candidate with the fewest open connections and then the least work, with the work of all.
    fn race(&self, candidates: &[Candidate], first: u32, best: &Solution) -> Option<Outcome<'a>> {
        let run = |place: u32, record: &Record| {
            let (Candidate { finer, alternates }, number) = (candidates[place as usize], first + place);
            let kind = if number == 0 { Try::First } else { Try::Later };
            let spacing =
                Spacing::Fitted(self.design.pitch / (self.division + finer), best.trouble(number as usize));
            let mut grid = Grid::new(self.design, spacing, kind.weighs_crossings())?;
            grid.allow_narrowing(&if first > 0 { narrowing(&best.routes, &best.states) } else { Vec::new() });
            let mut layout =
                Layout::new(grid, self.layer_use, best.states.iter().map(NetState::for_new_grid).collect());
            let solution = self.run(&mut layout, (number, kind), alternates, &|| record.limit())?;
            if solution.open == 0 {
                record.finish(solution.stats.expansions);
            }
            Some((layout, solution))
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

    /// Repairs and starts afresh while connections are open and that may pay. The `best` result is always of the
    /// `layout`. Gives the work of all tries.
    fn improve(&self, layout: &mut Layout<'a>, best: &mut Solution) -> Stats {
        let is_jammed = tuning::is_jammed(best.contested(), self.design.terminals.len());
        let Self { options, budget, .. } = *self;
        // The challenger is a later start that has yet to match the best.
        let (mut challenger, mut stats, mut last_work, mut opens) = (None, best.stats, 0, Vec::new());
        for number in 1..self.races {
            let contested = best.contested();
            opens.push(contested);
            let is_restart = !is_jammed && number % (tuning::REPAIRS + 1) == 0;
            let is_spent = if is_jammed {
                !tuning::is_jam_easing(&opens, stats.expansions, budget.work)
            } else {
                // A repair of a few connections is cheap even on a board that has taken long.
                (is_restart || best.open > tuning::MANY_OPEN || last_work > budget.work / 4)
                    && stats.expansions > tuning::work_in_all(budget.work, best.open)
            };
            // What only fixed things stop, and neither a finer grid nor a neck has freed, stays open.
            let is_over = contested == 0 || is_spent && options.candidates.is_none();
            if best.open == 0 || number > 1 && is_over || self.monitor.is_stopped() {
                break;
            }
            self.monitor.enter(Stage::Repair);
            let next;
            if is_restart {
                drop(challenger.take());
                (challenger, next) = self.race(&RESTARTS[..self.width], 2 * number, best).unzip();
            } else {
                let kind = if is_jammed || number > 1 { Try::Siege { is_jammed } } else { Try::Later };
                next = self.repair(challenger.as_mut().unwrap_or(layout), 2 * number, kind);
            }
            let Some(next) = next else { break };
            add_work(&mut stats, &next.stats);
            last_work = next.stats.expansions;
            if next.open <= best.open {
                challenger.take().into_iter().for_each(|winner| *layout = winner);
                *best = next;
            }
        }
        stats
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
    let schedule = Schedule { design, layer_use, monitor, options, division, budget, races, width };

    monitor.allow(tuning::PERCENT_TO_ROUTE);
    monitor.enter(Stage::Draft);
    let unrouted = Solution::unrouted(design);
    let Some((mut layout, mut best)) = schedule.race(&[FIRST], 0, &unrouted) else {
        return (Solution { is_stopped: monitor.is_stopped(), ..unrouted }, Copper::new(design), None);
    };
    let stats = schedule.improve(&mut layout, &mut best);
    (best.is_stopped, best.stats) = (monitor.is_stopped(), stats);
    best.repair_step = design.pitch / (division + 1.0);
    layout.restore(&best.routes);
    layout.stats = stats;
    monitor.allow(tuning::PERCENT_TO_POLISH);
    monitor.enter(Stage::Polish);
    let early = Prices {
        present_cost: Some(tuning::POLISH_PRESENT_COST),
        ..prices(&layout, tuning::EARLY_VIA_SHARE, tuning::ASTAR_WEIGHT)
    };
    couple(&mut layout, early, options.seed);
    leave_margins(&mut layout, early, options.seed);
    let late = prices(&layout, 1.0, tuning::POLISH_ASTAR_WEIGHT);
    shorten(&mut layout, late, plan.shortenings);
    let trades = if best.open > tuning::MANY_OPEN { 0 } else { plan.trades };
    trade(&mut layout, late, trades, options.seed);
    (best.routes, best.stats) = (layout.routes.clone(), layout.stats);
    let mut grid = layout.grids.pop().expect("a layout has a grid");
    (best, grid.take_copper(), Some(grid))
}
