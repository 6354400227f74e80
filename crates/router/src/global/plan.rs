//! Lays long wires ahead of all others, wherever they run into nothing. The windows close the gaps.

use blockroute_core::{HashMap, HashSet, Monitor};
use blockroute_search::Cost;
use rayon::prelude::*;
use smallvec::smallvec;

use super::lanes::{Course, Fit, Fitter, Landing};
use super::occupancy::Occupancy;
use super::patterns::pattern;
use super::planner::{Connection, Planner};
use super::tiles::Tiles;
use crate::geometry::Cell;
use crate::rules::{RuleSet, STEP};
use crate::topology::route_layer;
use crate::tuning::draft::LEAN;
use crate::tuning::plan::{FEW_LEFT, SPREAD, TAUT};
use crate::tuning::windows::FEW_SITES;
use crate::validated::{Board, Shape, ShapeKind, Signal};
use crate::wire::{Gap, Wire, Wiring, find_gaps};

pub(crate) struct Planning {
    /// Whether each layer is first routed by topology.
    pub by_topology: bool,
    /// Whether that is tried in place of a plan whose patterns leave many wires over.
    pub falls_back_on_topology: bool,
    /// The least length of a connection that is planned.
    pub length: u32,
    /// The same for one of a pair and of a tree that is planned only if it has a pattern nearby.
    pub pattern_lengths: [u32; 2],
    /// Whether a wire may be laid in part. Otherwise it is laid whole or not at all.
    pub leaves_gaps: bool,
    /// Whether polish leaves alone the long wires that are laid as short as their surroundings allow.
    pub trusts_taut: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub wirings: HashMap<u32, Wiring>,
    /// The long signals that found no course.
    pub stranded: Vec<u32>,
    pub work: u64,
}

/// Plans those of `signals`, which have no wire yet and come in order, that gain by it. The `gaps` of some are known.
pub(crate) fn plan_ahead(
    board: &Board,
    wires: &[Wire],
    gaps: &HashMap<u32, Vec<Gap>>,
    signals: &[u32],
    terms: &Planning,
    monitor: &Monitor<'_>,
) -> Plan {
    let mut rules = RuleSet::new(board);
    rules.lean(LEAN);
    let signal = |id: u32| &board.signals[id as usize];
    let signals = Vec::from_iter(signals.iter().copied().filter(|&id| signal(id).can_be_drawn()));
    let long = signals.iter().filter(|&&id| signal(id).can_be_tree()).flat_map(|&id| {
        // The planner's work on a tree grows with the square of its connections.
        let least = if signal(id).sites.len() > FEW_SITES || signal(id).is_chain {
            terms.length
        } else {
            terms.pattern_lengths[usize::from(signal(id).sites.len() > 2)]
        };
        long_connections(id, signal(id), gaps.get(&id), [least, terms.length])
    });
    let mut long = Vec::from_iter(long.take_while(|_| !monitor.poll()));
    if long.is_empty() && !terms.by_topology {
        return Plan::default();
    }
    let (mut planner, mut plan) = (Planner::new(board, &rules, wires), Plan::default());
    if terms.by_topology {
        plan.work += lay_by_topology(&mut planner, wires, signals.clone(), monitor);
        long.retain(|connection| planner.lacks(connection));
    }
    let mut left = lay_patterns(&mut planner, &long, monitor);
    let are_few = |left: &[Connection]| {
        left.len() as f32 <= FEW_LEFT * long.iter().filter(|it| it.is_long).count() as f32
    };
    if terms.falls_back_on_topology && !are_few(&left) {
        let mut rival = Planner::new(board, &rules, wires);
        plan.work += lay_by_topology(&mut rival, wires, signals, monitor);
        let lacking = Vec::from_iter(long.iter().copied().filter(|connection| rival.lacks(connection)));
        if are_few(&Vec::from_iter(lacking.iter().copied().filter(|it| it.is_long))) {
            planner = rival;
            left = lay_patterns(&mut planner, &lacking, monitor);
        }
    }
    lay_on_tiles(&mut planner, &left, terms.leaves_gaps, &mut plan, monitor);
    plan.work += planner.work;
    Plan { wirings: planner.into_wirings(terms.trusts_taut), ..plan }
}

/// A chain's legs, or else the long edges of a least spanning tree, each after one that leads to it.
fn long_connections(
    id: u32,
    signal: &Signal,
    known: Option<&Vec<Gap>>,
    [least, long]: [u32; 2],
) -> Vec<Connection> {
    let is_long = |[a, b]: [u32; 2]| {
        signal.is_chain
            || signal.sites[a as usize].bounds().distance(signal.sites[b as usize].bounds()) >= long
    };
    let connection = |stops: [u32; 2]| Connection { signal: id, stops, is_long: is_long(stops) };
    if signal.length() < least || signal.is_chain && signal.sites.len() > 2 {
        return Vec::new();
    }
    if signal.is_chain {
        let (sites, waypoints) = (&signal.nets[0].sites, 2..2 + signal.nets[0].waypoints().len() as u32);
        let stops = Vec::from_iter([sites[0]].into_iter().chain(waypoints).chain([sites[1]]));
        return stops.windows(2).map(|leg| connection([leg[0], leg[1]])).collect();
    }
    if signal.sites.len() == 2 {
        return vec![connection([0, 1])];
    }
    let mut gaps = known.cloned().unwrap_or_else(|| find_gaps(signal, &Wiring::default()));
    gaps.retain(|gap| gap.places[0].distance(gap.places[1]) >= least);
    let mut at_site: HashMap<u32, Vec<u32>> = HashMap::default();
    for [a, b] in gaps.iter().flat_map(|gap| [gap.ends, [gap.ends[1], gap.ends[0]]]) {
        at_site.entry(a).or_default().push(b);
    }
    let mut connections = Vec::with_capacity(gaps.len());
    for gap in gaps {
        let mut reached = vec![gap.ends[0].min(gap.ends[1])];
        while let Some(site) = reached.pop() {
            let onward = at_site
                .remove(&site)
                .unwrap_or_default()
                .into_iter()
                .filter(|next| at_site.contains_key(next));
            for next in onward {
                connections.push(connection([site, next]));
                reached.push(next);
            }
        }
    }
    connections
}

/// Returns the work.
fn lay_by_topology(
    planner: &mut Planner<'_>,
    wires: &[Wire],
    mut signals: Vec<u32>,
    monitor: &Monitor<'_>,
) -> u64 {
    let (board, mut work) = (planner.board, 0);
    signals.sort_unstable();
    for z in board.layers.iter() {
        let wiring = |id: u32| planner.wiring(id).unwrap_or(&wires[id as usize].wiring);
        let (drawn, spent) = route_layer(board, planner.rules, wiring, &signals, z, monitor);
        work += spent;
        for paths in drawn.chunk_by(|a, b| a.signal == b.signal).take_while(|_| !monitor.poll()) {
            planner.for_signal(paths[0].signal, |planner| {
                paths.iter().for_each(|path| planner.lay(path.signal, &path.corners, path.sites, true));
            });
            let (id, signal) = (paths[0].signal, &board.signals[paths[0].signal as usize]);
            let is_untolled =
                planner.wiring(id).is_some_and(|wiring| !board.shapes.is_tolled(wiring.bounds()));
            if is_untolled && signal.length() >= TAUT * planner.rules.footprint.pitch() {
                planner.declare_taut(id);
            }
        }
        signals.retain(|&id| planner.wiring(id).is_none());
    }
    work
}

/// Returns the long connections that have no good pattern.
fn lay_patterns(
    planner: &mut Planner<'_>,
    connections: &[Connection],
    monitor: &Monitor<'_>,
) -> Vec<Connection> {
    let mut left = Vec::new();
    for own in connections.chunk_by(|a, b| a.signal == b.signal).take_while(|_| !monitor.poll()) {
        let (id, fitter, before) = (own[0].signal, planner.fitter(own[0].signal), left.len());
        planner.for_signal(id, |planner| {
            left.extend(own.iter().filter(|connection| {
                let is_laid = planner.connect(connection, false, |occupancy, ends| {
                    // A way round a solid is for the tiles to find, and a few wires are better crossed by gaps.
                    let is_worthwhile = |fit: &Fit| {
                        let least =
                            plain_fits(occupancy, &fitter, ends).first().map_or(Cost::MAX, |it| it.1.price);
                        let spread = Cost::from(2 * SPREAD as u32 * fitter.rules.footprint.pitch() * STEP);
                        fit.detour <= least.saturating_add(spread) && !is_walled_off(occupancy, ends)
                    };
                    pattern(&fitter, occupancy, ends, connection.is_long).filter(|fit| {
                        (fit.detour == 0 || !connection.is_long || is_worthwhile(fit))
                            && !occupancy.pays_needlessly(&fit.corners)
                    })
                });
                !is_laid && connection.is_long
            }));
        });
        // A pattern has too few turns to dodge a small region.
        let (board, least) = (planner.board, TAUT * planner.rules.footprint.pitch());
        let is_small_region =
            |shape: &Shape| matches!(shape.kind, ShapeKind::Region(_)) && shape.area.span() < 4 * least;
        let is_clear = |wiring: &Wiring| {
            !board.shapes.has_regions() || board.shapes.find(wiring.bounds(), is_small_region).is_none()
        };
        if left.len() == before
            && board.signals[id as usize].length() >= least
            && planner.wiring(id).is_some_and(is_clear)
        {
            planner.declare_taut(id);
        }
    }
    left
}

fn lay_on_tiles(
    planner: &mut Planner<'_>,
    connections: &[Connection],
    leaves_gaps: bool,
    plan: &mut Plan,
    monitor: &Monitor<'_>,
) {
    let board = planner.board;
    let connections = Vec::from_iter(connections.iter().filter_map(|it| Some((*it, planner.landings(it)?))));
    if connections.is_empty() {
        return;
    }
    let (occupancy, fitter) = (&planner.occupancy, Fitter::new(board.area, planner.rules, u64::MAX));
    let courses =
        |ends: [Landing; 2]| Vec::from_iter(plain_fits(occupancy, &fitter, ends).into_iter().map(|it| it.0));
    let plain: Vec<Vec<Course>> = connections.par_iter().with_min_len(64).map(|it| courses(it.1)).collect();
    let planned: HashSet<u32> = connections.iter().map(|it| it.0.signal).collect();
    let mut others = Vec::new();
    for (id, signal) in (0..).zip(&board.signals) {
        match planner.wiring(id) {
            Some(wiring) => {
                others.extend(wiring.branches.iter().flat_map(|it| it.path.legs()).map(|leg| leg.area()))
            }
            None => others.extend((!planned.contains(&id)).then_some(signal.bounds)),
        }
    }
    let (trips, work) = Tiles::new(occupancy, &fitter, others.into_iter())
        .negotiate(connections.iter().map(|it| it.1).zip(plain), monitor);
    plan.work += work;
    let trips = Vec::from_iter(connections.iter().map(|it| it.0).zip(trips));
    for own in trips.chunk_by(|a, b| a.0.signal == b.0.signal).take_while(|_| !monitor.poll()) {
        let (id, fitter) = (own[0].0.signal, planner.fitter(own[0].0.signal));
        planner.for_signal(id, |planner| {
            for (connection, trip) in own {
                let is_laid = planner.connect(connection, leaves_gaps, |occupancy, ends| {
                    let fit = trip.course.as_ref().and_then(|course| fitter.fit(occupancy, course, ends));
                    // What a course runs into is only an estimate, so a sure way may cost somewhat more.
                    let worth =
                        fit.as_ref().map_or(Cost::MAX, |fit| 2 * (fit.price + detour(&fit.corners, ends)));
                    pattern(&fitter, occupancy, ends, true).filter(|sure| sure.price <= worth).or(fit)
                });
                plan.stranded.extend((!is_laid).then_some(id));
            }
        });
    }
}

fn detour(corners: &[Cell], [from, to]: [Landing; 2]) -> Cost {
    let steps: u32 =
        corners.windows(2).map(|run| run[0][0].abs_diff(run[1][0]) + run[0][1].abs_diff(run[1][1])).sum();
    Cost::from(steps.saturating_sub(from.area.distance(to.area)) * STEP)
}

/// The courses with at most one turn, the most promising first.
fn plain_fits(
    occupancy: &Occupancy,
    fitter: &Fitter<'_>,
    ends @ [from, to]: [Landing; 2],
) -> Vec<(Course, Fit)> {
    let [start, end] = from.nearest_cells(to);
    let mut courses: Vec<Course> = Vec::new();
    for axis in 0..2 {
        if (start[1 - axis] - end[1 - axis]).abs() <= SPREAD {
            courses.push(smallvec![(axis, start[1 - axis])]);
        }
        if start[0] != end[0] && start[1] != end[1] {
            courses.push(smallvec![(axis, start[1 - axis]), (1 - axis, end[axis])]);
        }
    }
    let fitted = |course: Course| fitter.fit(occupancy, &course, ends).map(|fit| (course, fit));
    let mut fits = Vec::from_iter(courses.into_iter().filter_map(fitted));
    fits.sort_by_key(|(_, fit)| fit.price);
    fits
}

/// Whether both paths with one turn run into a solid.
fn is_walled_off(occupancy: &Occupancy, [from, to]: [Landing; 2]) -> bool {
    let [start, end] = from.nearest_cells(to);
    [[start[0], end[1]], [end[0], start[1]]].into_iter().all(|turn| {
        occupancy.path_meets_solid(&[start, turn, end].map(|[x, y]| [x, y, from.layers.low.into()]))
    })
}
