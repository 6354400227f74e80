//! Routes one net of a signal by itself, path by path, under the net's own rules.

use super::aim::Spot;
use super::find::{Query, find, site_spots};
use super::turn::{Miss, Setback, Turn};
use crate::geometry::{Axis, Point, Rect};
use crate::tuning::search::FIRST_CELLS;
use crate::validated::{SignalNet, Site, SiteKind};
use crate::window::{flag, net_price};
use crate::wire::{Form, Path};

/// One net's search for its paths.
struct Itinerary<'p> {
    /// Its place in the signal.
    at: usize,
    net: &'p SignalNet,
    area: Rect,
    layers: u64,
    /// For each terminal, where it may be met.
    terminals: Vec<Vec<Spot>>,
    waypoints: Vec<Vec<Spot>>,
}

pub(crate) fn connect_net(turn: &mut Turn<'_, '_>, net: usize) -> Result<(), Setback> {
    let paths = as_net(turn, net, |turn| plan_net(turn, net))?;
    if turn.count_victims(&paths) > turn.manner.victims {
        return Err(Setback::Crowded);
    }
    turn.window.edit(turn.member).wiring.add_net(net, paths.iter().cloned());
    paths.iter().for_each(|path| turn.place(path));
    Ok(())
}

/// Runs `action` on the board as one net sees it: its fences down, its leads barred, and its
/// signal's other wires and pins free to follow.
pub(crate) fn as_net<'t, 'a, T>(
    turn: &mut Turn<'t, 'a>,
    net: usize,
    action: impl FnOnce(&mut Turn<'t, 'a>) -> T,
) -> T {
    let (signal, wiring) = (turn.signal(), &turn.wire().wiring);
    let others = wiring.branches.iter().filter(|branch| branch.net() != net);
    let through_pins = turn
        .window
        .site_cells(turn.member, |site| site.kind == SiteKind::Pin && site.layers.low < site.layers.high);
    let trunk: Vec<Point> = (others.flat_map(|branch| branch.path.cells()))
        .chain(through_pins.filter(|_| signal.sites.len() > 2))
        .filter(|&at| turn.window.area.holds(at))
        .collect();
    let net = &signal.nets[net];
    let fences = net.fences();
    let sites: Vec<Site> = net.sites.iter().map(|&site| signal.sites[site as usize]).collect();
    trunk.iter().for_each(|&at| turn.window.raster.mark(at, flag::TRUNK));
    turn.window.raster.set_fences(fences, true);
    let result = turn.with_leads(&sites, action);
    turn.window.raster.set_fences(fences, false);
    trunk.iter().for_each(|&at| turn.window.raster.unmark(at, flag::TRUNK));
    result
}

/// Finds a net's paths, and lays none of them.
pub(crate) fn plan_net(turn: &mut Turn<'_, '_>, at: usize) -> Result<Vec<Path>, Setback> {
    let signal = turn.signal();
    let net = &signal.nets[at];
    let (layers, fences, waypoints) = (net.layers(), net.fences(), net.waypoints());
    let sites = || net.sites.iter().map(|&site| &signal.sites[site as usize]);
    let focus = Rect::hull(sites().chain(waypoints).map(Site::bounds));
    turn.in_growing_box(focus, |turn, area| {
        let spots = |site: &Site| {
            let mut spots = Vec::new();
            site_spots(turn, site, area, layers, fences, Spot::loose(Point::new(0, 0, 0), None), &mut spots);
            spots
        };
        let mut terminals: Vec<Vec<Spot>> = sites().map(spots).collect();
        for (spots, &site) in terminals.iter_mut().zip(&net.sites) {
            if let Some(taken) = port_cell(turn, at, site) {
                spots.retain(|spot| spot.at == taken);
            } else if let Some((_, layer)) = turn.manner.meeting.filter(|it| it.0 == site) {
                spots.retain(|spot| spot.at.z == layer);
            }
        }
        let waypoints = waypoints.iter().map(spots).collect();
        plan_paths(turn, &Itinerary { at, net, area, layers, terminals, waypoints })
    })
}

/// The cell at which another net has met a port, and so all must.
pub(super) fn port_cell(turn: &Turn<'_, '_>, net: usize, site: u32) -> Option<Point> {
    let (signal, wiring) = (turn.signal(), &turn.wire().wiring);
    if wiring.form() == Form::Tree || !matches!(signal.sites[site as usize].kind, SiteKind::Port(_)) {
        return None;
    }
    wiring.branches.iter().filter(|branch| branch.net() != net).find_map(|branch| {
        let (sites, path) = (&signal.nets[branch.net()].sites, branch.ends[1] as usize);
        (sites[path + 1] == site)
            .then(|| branch.tip(1))
            .or_else(|| (path == 0 && sites[0] == site).then(|| branch.tip(0)))
    })
}

/// The first terminal's cell is left to the search where it can be. It is fixed in turn where
/// the second terminal wants the same cells, or where the free choice led into a pocket.
fn plan_paths(turn: &mut Turn<'_, '_>, plan: &Itinerary<'_>) -> Result<Vec<Path>, Miss> {
    let (first, sites) = (&plan.terminals[0], &plan.net.sites);
    // Waypoints could lead a path from a port back to it on another layer.
    let may_loop = sites[0] == sites[1] && first.iter().any(|spot| spot.stub.is_some());
    let is_contested = (may_loop || are_rivals(turn, sites[0], sites[1])) && first.len() > 1;
    let mut miss = Miss::Enclosed;
    if !is_contested {
        match plan_from(turn, plan, first) {
            Err(failed)
                if failed != Miss::Stopped
                    && first.len() > 1
                    && (sites.len() > 2 || !plan.waypoints.is_empty()) =>
            {
                miss = failed
            }
            outcome => return outcome,
        }
    }
    let mut best: Option<(u64, Vec<Path>)> = None;
    for start in first.iter().step_by(if is_contested && sites.len() == 2 {
        1
    } else {
        first.len().div_ceil(FIRST_CELLS)
    }) {
        match plan_from(turn, plan, std::slice::from_ref(start)) {
            Ok(paths) => {
                let victims = turn.count_victims(&paths) as u64;
                let price = (victims << 40) + net_price(turn.window, turn.member, plan.at, &paths);
                if best.as_ref().is_none_or(|(least, _)| price < *least) {
                    best = Some((price, paths));
                }
            }
            Err(Miss::Stopped) => return Err(Miss::Stopped),
            Err(Miss::Boxed) => miss = Miss::Boxed,
            Err(Miss::Enclosed) => {}
        }
    }
    best.map(|(_, paths)| paths).ok_or(miss)
}

/// Whether two sites of one net must end on different cells.
pub(super) fn are_rivals(turn: &Turn<'_, '_>, a: u32, b: u32) -> bool {
    let sites = &turn.signal().sites;
    a != b && sites[a as usize].block.is_some() && sites[a as usize].block == sites[b as usize].block
}

fn plan_from(turn: &mut Turn<'_, '_>, plan: &Itinerary<'_>, first: &[Spot]) -> Result<Vec<Path>, Miss> {
    let (signal, sites) = (turn.signal(), &plan.net.sites);
    let is_pin = |terminal: usize| signal.sites[sites[terminal] as usize].kind == SiteKind::Pin;
    let sole = |spots: &[Spot]| if let [only] = spots { Some(only.at) } else { None };
    // The cell of each terminal that has been met, or that has no other.
    let mut met: Vec<Option<Point>> = plan.terminals.iter().map(|spots| sole(spots)).collect();
    met[0] = sole(first);
    let open_cells =
        |turn: &Turn<'_, '_>, met: &[Option<Point>], terminal: usize, spots: &[Spot]| -> Vec<Spot> {
            let mut spots = spots.to_vec();
            for (other, cell) in met.iter().enumerate().filter_map(|(other, cell)| Some((other, (*cell)?))) {
                if are_rivals(turn, sites[other], sites[terminal]) {
                    spots.retain(|spot| spot.at != cell);
                } else if other != terminal && sites[other] == sites[terminal] && !is_pin(terminal) {
                    spots.retain(|spot| spot.at == cell);
                }
            }
            spots
        };
    let mut paths: Vec<Path> = Vec::new();
    let mut joined = open_cells(turn, &met, 0, first);
    for terminal in 1..sites.len() {
        let targets = open_cells(turn, &met, terminal, &plan.terminals[terminal]);
        let waypoints = if terminal == 1 { &plan.waypoints[..] } else { &[] };
        let path = match plan_path(turn, plan, &joined, waypoints, &targets) {
            // A leg may have taken a waypoint's only way on, which it leaves alone when it comes second.
            Err(Miss::Enclosed) if !waypoints.is_empty() => {
                let backwards = Vec::from_iter(waypoints.iter().rev().cloned());
                plan_path(turn, plan, &targets, &backwards, &joined)?.reversed()
            }
            path => path?,
        };
        if terminal == 1 {
            met[0] = Some(path.tip(0));
            joined.retain(|_| is_pin(0));
        }
        met[terminal] = Some(path.tip(1));
        joined.extend(
            path.cells()
                .map(|at| Spot::loose(at, None))
                .chain(targets.into_iter().filter(|_| is_pin(terminal))),
        );
        paths.push(path);
    }
    Ok(paths)
}

/// One path through waypoints. Each leg keeps off the earlier ones, and off the stops to come.
fn plan_path(
    turn: &mut Turn<'_, '_>,
    plan: &Itinerary<'_>,
    sources: &[Spot],
    waypoints: &[Vec<Spot>],
    targets: &[Spot],
) -> Result<Path, Miss> {
    let stops: Vec<&[Spot]> = waypoints.iter().map(Vec::as_slice).chain([targets]).collect();
    let mut path: Vec<Point> = Vec::new();
    for (leg, &stop) in stops.iter().enumerate() {
        let heading =
            path.windows(2).last().map(|step| step[0].axis_to(step[1])).filter(|&axis| axis != Axis::Z);
        let tip = path.pop().map(|at| [Spot::loose(at, heading)]);
        // A later stop's only cell may be entered now only if every stop until then can be met on it.
        let is_too_early = |later: usize, at: Point| {
            !stops[leg..later].iter().all(|stop| stop.iter().any(|spot| spot.at == at))
        };
        let later = (leg + 1..stops.len()).filter_map(|later| match stops[later] {
            [only] if is_too_early(later, only.at) => Some(only.at),
            _ => None,
        });
        let avoid: Vec<Point> = later.chain(path.iter().copied()).collect();
        let ends = [tip.as_ref().map_or(sources, |tip| tip), stop];
        let stop: Vec<Spot> = ends[1].iter().filter(|spot| !avoid.contains(&spot.at)).copied().collect();
        let Itinerary { area, layers, .. } = *plan;
        path.extend(
            find(turn, &Query { ends: [ends[0], &stop], avoid: &avoid, area, layers, is_whole: true })?
                .cells(),
        );
    }
    Ok(Path::through(path))
}
