//! Routes a scene: on a grid, on finer ones while connections are left over, and again where wires
//! came out too close.

use tiny_sort::stable::{sort_by, sort_by_key};
use web_time::Instant;

use super::grid::Grid;
use super::junctions::junctions;
use super::nudge::nudge;
use super::pinches::{Pinches, overlap, pinches};
use super::plan::{Plan, link_of};
use super::scene::Scene;
use super::trace::{Line, trace};
use super::{Diagram, Drawing, Error, Failure, Wire, tolls};
use crate::{Effort, Options, Problem, Reason, Routing, Stats, Unrouted};

/// The finer grids in a row that may bring no gain.
const PATIENCE: u32 = 2;
const MOST_REFINEMENTS: u32 = 6;

/// Routes a diagram.
///
/// The order of its shapes, ports and connections does not change any wire.
///
/// # Errors
///
/// Fails on a number that is not finite or is out of range, a repeated or unknown id, shapes that
/// partly overlap, or a diagram past the limits.
pub fn route(diagram: &Diagram, options: &Options) -> Result<Drawing, Error> {
    let mut run = Run { options, started: Instant::now(), stats: Stats::default() };
    let scene = Scene::new(diagram)?;
    if scene.links.is_empty() {
        return Ok(Drawing::default());
    }
    let (mut plan, routing) = run.complete(&scene)?;
    let (mut routing, mut lines) = run.space_out(&scene, &mut plan, routing)?;
    while let Some([link, blocker]) = overlap(&scene, &lines) {
        lines.retain(|line| line.link != link);
        let blockers = vec![blocker.to_string()];
        routing.unrouted.push(Unrouted { blockers, ..Unrouted::new(link.to_string(), Reason::Congested) });
    }
    let stats = Stats { elapsed: run.started.elapsed(), ..run.stats };
    Ok(Drawing { wires: wires(&scene, &lines), unrouted: failures(&scene, &plan, &routing), stats })
}

/// The calls to the grid router, which share one time limit.
struct Run<'a> {
    options: &'a Options,
    started: Instant,
    stats: Stats,
}

impl Run<'_> {
    fn route(&mut self, problem: &Problem, kept: Option<&Routing>) -> Result<Routing, Error> {
        let time_limit = self.options.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
        let options = Options { time_limit, is_untidy: true, ..self.options.clone() };
        let routing = match kept {
            Some(kept) => crate::reroute(problem, kept, &options)?,
            None => crate::route(problem, &options)?,
        };
        self.stats = Stats {
            expansions: self.stats.expansions + routing.stats.expansions,
            serial_expansions: self.stats.serial_expansions + routing.stats.serial_expansions,
            evictions: self.stats.evictions + routing.stats.evictions,
            ..routing.stats
        };
        Ok(routing)
    }

    fn attempt(&mut self, scene: &Scene, grid: Grid) -> Result<(Plan, Routing), Error> {
        let mut plan = Plan::new(scene, grid);
        plan.problem.regions = tolls::standing(scene, &plan);
        let routing = self.route(&plan.problem, None)?;
        Ok((plan, routing))
    }

    /// The routing that leaves the least unrouted, on the coarsest grid that gives it.
    fn complete(&mut self, scene: &Scene) -> Result<(Plan, Routing), Error> {
        let mut best = self.attempt(scene, Grid::new(scene)?)?;
        let (mut grid, mut missing) = (best.0.grid.clone(), missing_links(scene, &best.1));
        let mut idle = 0;
        for _ in 0..MOST_REFINEMENTS {
            if missing.is_empty() || idle == PATIENCE || self.stats.stopped {
                break;
            }
            let Some(finer) = grid.refined(scene, missing.into_iter()) else { break };
            let next = self.attempt(scene, finer)?;
            (grid, missing) = (next.0.grid.clone(), missing_links(scene, &next.1));
            idle += 1;
            if loss(scene, &next.1) < loss(scene, &best.1) {
                (best, idle) = (next, 0);
            }
        }
        Ok(best)
    }

    /// Reroutes the wires that nudging leaves too close to something, and returns the best drawing seen.
    fn space_out(
        &mut self,
        scene: &Scene,
        plan: &mut Plan,
        routing: Routing,
    ) -> Result<(Routing, Vec<Line>), Error> {
        let rounds = match self.options.effort {
            Effort::Draft => 1,
            Effort::Normal => 6,
            Effort::Best => 12,
        };
        let (mut lines, mut pinched) = draw(scene, plan, &routing);
        let mut best = (routing.clone(), lines.clone(), pinched.badness);
        let mut latest = routing;
        for _ in 0..rounds {
            if pinched.signals.is_empty() || self.stats.stopped {
                break;
            }
            let mut moves = vec![false; scene.links.len()];
            for line in &lines {
                moves[line.link] = pinched.signals.binary_search(&line.signal).is_ok();
            }
            latest.routes.retain(|route| !moves[link_of(&route.net)]);
            plan.problem.regions.append(&mut pinched.tolls);
            latest = self.route(&plan.problem, Some(&latest))?;
            (lines, pinched) = draw(scene, plan, &latest);
            if (loss(scene, &latest), pinched.badness) < (loss(scene, &best.0), best.2) {
                best = (latest.clone(), lines.clone(), pinched.badness);
            }
        }
        Ok((best.0, best.1))
    }
}

fn draw(scene: &Scene, plan: &Plan, routing: &Routing) -> (Vec<Line>, Pinches) {
    let traced = trace(scene, plan, routing);
    let mut lines = traced.clone();
    nudge(scene, &mut lines);
    let pinched = pinches(scene, &plan.grid, &traced, &lines);
    (lines, pinched)
}

fn missing_links(scene: &Scene, routing: &Routing) -> Vec<usize> {
    let mut routed = vec![false; scene.links.len()];
    for route in &routing.routes {
        routed[link_of(&route.net)] = true;
    }
    (0..routed.len()).filter(|&link| !routed[link]).collect()
}

/// The priorities of the unrouted links, highest first: the smaller list is the better routing.
fn loss(scene: &Scene, routing: &Routing) -> Vec<i32> {
    let mut priorities: Vec<i32> =
        missing_links(scene, routing).into_iter().map(|link| scene.links[link].connection.priority).collect();
    sort_by(&mut priorities, |a, b| b.cmp(a));
    priorities
}

fn wires(scene: &Scene, lines: &[Line]) -> Vec<Wire> {
    let mut wires = vec![None; scene.links.len()];
    for signal in lines.chunk_by(|a, b| a.signal == b.signal) {
        for (line, junctions) in signal.iter().zip(junctions(signal)) {
            let link = &scene.links[line.link];
            let wire = wires[link.listed].get_or_insert_with(|| Wire {
                connection: link.connection.id.clone(),
                paths: Vec::new(),
                junctions: Vec::new(),
            });
            wire.paths.push(line.points.clone());
            for junction in junctions {
                if !wire.junctions.contains(&junction) {
                    wire.junctions.push(junction);
                }
            }
        }
    }
    wires.into_iter().flatten().collect()
}

fn failures(scene: &Scene, plan: &Plan, routing: &Routing) -> Vec<Failure> {
    let id = |link: usize| scene.links[link].connection.id.clone();
    let covered = (0..scene.links.len()).filter(|&link| plan.docks[link].is_none());
    let mut failures: Vec<(usize, Reason, &[String])> = (routing.unrouted.iter())
        .map(|unrouted| (link_of(&unrouted.net), unrouted.reason, &unrouted.blockers[..]))
        .chain(covered.map(|link| (link, Reason::Unreachable, &[][..])))
        .collect();
    sort_by_key(&mut failures, |failure| scene.links[failure.0].listed);
    let failure = |(link, reason, blockers): (usize, Reason, &[String])| Failure {
        connection: id(link),
        reason,
        blockers: blockers.iter().map(|net| id(link_of(net))).collect(),
    };
    failures.into_iter().map(failure).collect()
}
