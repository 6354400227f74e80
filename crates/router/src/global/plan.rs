//! Lays long wires ahead of all others, wherever they run into nothing. The windows close the gaps.

use blockroute_core::{HashMap, HashSet, Monitor};
use blockroute_search::Cost;
use rayon::prelude::*;
use smallvec::smallvec;

use super::exceptions::Exceptions;
use super::lanes::{Course, Fit, Fitter, Landing};
use super::patterns::pattern;
use super::planner::Planner;
use super::proposal::Connection;
use super::sight::Sight;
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
    /// In the order of their signals.
    pub wirings: Vec<(u32, Wiring)>,
    /// The long signals that found no course.
    pub stranded: Vec<u32>,
    pub work: u64,
}

/// Plans those of `signals`, which have no wire yet, that gain by it, in the order of their `turns`. The `gaps` of some are known.
pub(crate) fn plan_ahead(
    board: &Board,
    wires: &[Wire],
    gaps: &HashMap<u32, Vec<Gap>>,
    signals: &[u32],
    turns: &[u32],
    terms: &Planning,
    monitor: &Monitor<'_>,
) -> Plan {
    let mut rules = RuleSet::new(board);
    rules.lean(LEAN);
    let signal = |id: u32| &board.signals[id as usize];
    let drawable = || Vec::from_iter(signals.iter().copied().filter(|&id| signal(id).can_be_drawn()));
    let trees = signals.par_iter().filter(|&&id| signal(id).can_be_tree());
    let long = trees.flat_map_iter(|&id| {
        // The planner's work on a tree grows with the square of its connections.
        let least = if signal(id).sites.len() > FEW_SITES || signal(id).is_chain {
            terms.length
        } else {
            terms.pattern_lengths[usize::from(signal(id).sites.len() > 2)]
        };
        if signal(id).length() < least || monitor.poll() {
            return Vec::new();
        }
        long_connections(id, signal(id), gaps.get(&id), [least, terms.length])
    });
    let mut long: Vec<Connection> = long.collect();
    long.par_sort_by_key(|connection| turns[connection.signal as usize]);
    if long.is_empty() && !terms.by_topology {
        return Plan::default();
    }
    let (mut planner, mut plan) = (Planner::new(board, &rules, wires), Plan::default());
    if terms.by_topology {
        plan.work += lay_by_topology(&mut planner, wires, drawable(), monitor);
        long.retain(|connection| planner.lacks(connection));
    }
    let mut left = lay_patterns(&mut planner, &long, monitor);
    let count_long = |connections: &[Connection]| connections.iter().filter(|it| it.is_long).count() as f32;
    let few = FEW_LEFT * count_long(&long);
    if terms.falls_back_on_topology && count_long(&left) > few {
        let mut rival = Planner::new(board, &rules, wires);
        plan.work += lay_by_topology(&mut rival, wires, drawable(), monitor);
        let lacking = Vec::from_iter(long.iter().copied().filter(|connection| rival.lacks(connection)));
        if count_long(&lacking) <= few {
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
    if signal.is_chain && signal.sites.len() > 2 {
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

    for z in board.layers.iter() {
        let wiring = |id: u32| planner.wiring(id).unwrap_or(&wires[id as usize].wiring);
        let (drawn, spent) = route_layer(board, planner.rules, wiring, &signals, z, monitor);
        work += spent;
        planner.lay_all(
            &drawn,
            |path| path.signal,
            monitor,
            |proposal, occupancy, paths| {
                paths.iter().for_each(|path| proposal.lay(occupancy, &path.corners, path.sites));
                let is_untolled =
                    proposal.wiring().is_some_and(|wiring| !board.shapes.is_tolled(wiring.bounds()));
                if is_untolled && proposal.signal.length() >= TAUT * occupancy.footprint.pitch() {
                    proposal.declare_taut();
                }
                Vec::<()>::new()
            },
        );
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
    let (board, least) = (planner.board, TAUT * planner.rules.footprint.pitch());
    // A pattern has too few turns to dodge a small region.
    let is_small_region =
        |shape: &Shape| matches!(shape.kind, ShapeKind::Region(_)) && shape.area.span() < 4 * least;
    let is_clear = |wiring: &Wiring| {
        !board.shapes.has_regions() || board.shapes.find(wiring.bounds(), is_small_region).is_none()
    };
    planner.lay_all(
        connections,
        |it| it.signal,
        monitor,
        |proposal, occupancy, own| {
            let fitter = proposal.fitter();
            let left = Vec::from_iter(own.iter().copied().filter(|connection| {
                let find = |sight: &Sight<'_>, ends| good_pattern(&fitter, sight, ends, connection.is_long);
                !proposal.connect(occupancy, connection, false, find) && connection.is_long
            }));
            if left.is_empty() && proposal.signal.length() >= least && proposal.wiring().is_some_and(is_clear)
            {
                proposal.declare_taut();
            }
            left
        },
    )
}

/// A way round a solid is for the tiles to find, and a few wires are better crossed by gaps.
fn good_pattern(fitter: &Fitter<'_>, sight: &Sight<'_>, ends: [Landing; 2], is_long: bool) -> Option<Fit> {
    let is_worthwhile = |fit: &Fit| {
        let least = plain_fits(sight, fitter, ends).first().map_or(Cost::MAX, |it| it.1.price);
        let spread = Cost::from(2 * SPREAD as u32 * fitter.rules.footprint.pitch() * STEP);
        fit.detour <= least.saturating_add(spread) && !is_walled_off(sight, ends)
    };
    pattern(fitter, sight, ends, is_long).filter(|fit| {
        (fit.detour == 0 || !is_long || is_worthwhile(fit)) && !sight.pays_needlessly(&fit.corners)
    })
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
    let sight = &Sight { occupancy: &planner.occupancy, exceptions: &Exceptions::default() };
    let fitter = Fitter::new(board.area, planner.rules, u64::MAX);
    let courses =
        |ends: [Landing; 2]| Vec::from_iter(plain_fits(sight, &fitter, ends).into_iter().map(|it| it.0));
    let plain: Vec<Vec<Course>> = connections.par_iter().with_min_len(8).map(|it| courses(it.1)).collect();
    let planned: HashSet<u32> = connections.iter().map(|it| it.0.signal).collect();
    let boxes = |(id, signal): (usize, &Signal)| {
        let wiring = planner.wiring(id as u32);
        let legs = wiring
            .into_iter()
            .flat_map(|it| &it.branches)
            .flat_map(|it| it.path.legs())
            .map(|leg| leg.area());
        legs.chain((wiring.is_none() && !planned.contains(&(id as u32))).then_some(signal.bounds))
    };
    let others: Vec<_> =
        board.signals.par_iter().enumerate().with_min_len(4096).flat_map_iter(boxes).collect();
    let (trips, work) = Tiles::new(sight, &fitter, others.into_iter())
        .negotiate(connections.iter().map(|it| it.1).zip(plain), monitor);
    plan.work += work;
    let trips = Vec::from_iter(connections.iter().map(|it| it.0).zip(trips));
    plan.stranded = planner.lay_all(
        &trips,
        |it| it.0.signal,
        monitor,
        |proposal, occupancy, own| {
            let fitter = proposal.fitter();
            let stranded = own.iter().filter(|(connection, trip)| {
                !proposal.connect(occupancy, connection, leaves_gaps, |sight, ends| {
                    let fit = trip.course.as_ref().and_then(|course| fitter.fit(sight, course, ends));
                    // What a course runs into is only an estimate, so a sure way may cost somewhat more.
                    let worth =
                        fit.as_ref().map_or(Cost::MAX, |fit| 2 * (fit.price + detour(&fit.corners, ends)));
                    pattern(&fitter, sight, ends, true).filter(|sure| sure.price <= worth).or(fit)
                })
            });
            stranded.map(|(connection, _)| connection.signal).collect()
        },
    );
}

fn detour(corners: &[Cell], [from, to]: [Landing; 2]) -> Cost {
    let steps: u32 =
        corners.windows(2).map(|run| run[0][0].abs_diff(run[1][0]) + run[0][1].abs_diff(run[1][1])).sum();
    Cost::from(steps.saturating_sub(from.area.distance(to.area)) * STEP)
}

/// The courses with at most one turn, the most promising first.
fn plain_fits(sight: &Sight<'_>, fitter: &Fitter<'_>, ends @ [from, to]: [Landing; 2]) -> Vec<(Course, Fit)> {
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
    let fitted = |course: Course| fitter.fit(sight, &course, ends).map(|fit| (course, fit));
    let mut fits = Vec::from_iter(courses.into_iter().filter_map(fitted));
    fits.sort_by_key(|(_, fit)| fit.price);
    fits
}

/// Whether both paths with one turn run into a solid.
fn is_walled_off(sight: &Sight<'_>, [from, to]: [Landing; 2]) -> bool {
    let [start, end] = from.nearest_cells(to);
    [[start[0], end[1]], [end[0], start[1]]]
        .into_iter()
        .all(|turn| sight.path_meets_solid(&[start, turn, end].map(|[x, y]| [x, y, from.layers.low.into()])))
}
