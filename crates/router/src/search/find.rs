//! One path between two sets of cells.

use std::cell::Cell;

use blockroute_search::{Cost, Limits, MAX_COST, Outcome, Search};

use super::aim::{Aim, PATCHES, Patch, Spot, layers_of, nearest, patches_of};
use super::lookahead::{Lookahead, field_work, knows_wires, look_ahead};
use super::maze::{Maze, Node, kind, way};
use super::turn::{Miss, Turn};
use crate::geometry::{Axis, Layers, Point, Rect};
use crate::rules::STEP;
use crate::tuning::lookahead::{EXACT_WEIGHT, FLOODS, SURCHARGE, TELLING_DETOUR};
use crate::tuning::search::{FIRST_TRY, LAX_WEIGHT, SEARCH_WORK, TRY_GROWTH};
use crate::validated::Site;
use crate::window::{flag, owner};
use crate::wire::Path;

pub(crate) struct Query<'q> {
    pub ends: [&'q [Spot]; 2],
    /// Cells that the path must not enter.
    pub avoid: &'q [Point],
    pub area: Rect,
    /// One bit for each layer that may be used.
    pub layers: u64,
    /// Whether `ends[1]` lists all that would do, so that a dead end on that side is final.
    pub is_whole: bool,
}

/// What a search takes its estimate from.
#[derive(Clone, Copy)]
enum Guide<'g> {
    Nearest(&'g [Patch]),
    /// The worker's field, for targets on these layers.
    Field(Layers),
}

/// Adds the open cells of a site that lie in `area` on `layers`.
pub(crate) fn site_spots(
    turn: &Turn<'_, '_>,
    site: &Site,
    area: Rect,
    layers: u64,
    fences: &[u32],
    like: Spot,
    spots: &mut Vec<Spot>,
) {
    for (strip, stub) in site.strips() {
        let cells = strip.clip(area).points(site.layers);
        let open = cells.filter(|&at| layers >> at.z & 1 == 1 && turn.window.raster.is_open(at, fences));
        spots.extend(open.map(|at| Spot { at, stub, ..like }));
    }
}

/// A path from `ends[0]` to `ends[1]`.
///
/// A search floods the side that it starts on until it has paid its way out, so both ends get
/// a short try first: one that is walled in is found from its small side.
pub(crate) fn find(turn: &mut Turn<'_, '_>, query: &Query<'_>) -> Result<Path, Miss> {
    if turn.worker.monitor.poll() {
        return Err(Miss::Stopped);
    }
    let patches = query.ends.map(patches_of);
    let (Some(first), Some(last)) = (patches[0].first(), patches[1].first()) else {
        return Err(if query.is_whole { Miss::Enclosed } else { Miss::Boxed });
    };
    let seeds = (query.ends[0].len() + query.ends[1].len()) as u64;
    let distance = u64::from(first.area.distance(last.area));
    let mut allowance = FIRST_TRY[0] + FIRST_TRY[1] * distance + seeds;
    let (mut side, mut alternates) = (0, true);
    let (mut has_field, mut is_tried) = (false, false);
    if let Some(work) = field_work(turn, query.area) {
        // A field is made once a plain search has taken as long as it would, unless the last ones have flooded.
        if turn.worker.floods < FLOODS[1] {
            // Until walls have shown that they matter it gets its whole first try, which would otherwise be wasted.
            is_tried = !knows_wires(turn) && turn.worker.floods == 0;
            let plain = FIRST_TRY[0] + 2 * distance + seeds;
            let most = if is_tried { allowance } else { allowance.min(plain + work) };
            let started = turn.worker.work.expansions;
            let outcome = search(turn, query, 0, Guide::Nearest(&nearest(&patches[0], &patches[1])), most);
            // On several layers it is walls, and not wires, that make a way so long.
            let is_detour = |path: &Path| path.len() as f32 > TELLING_DETOUR * distance as f32;
            let is_walled = turn.window.raster.lattice.layers > 1 && outcome.as_ref().is_ok_and(is_detour);
            let flood = if is_tried && !is_walled { allowance } else { plain + work / 2 };
            let worker = &mut *turn.worker;
            worker.floods = if worker.work.expansions - started > flood {
                worker.floods + FLOODS[0]
            } else {
                worker.floods / 2
            };
            if outcome != Err(Miss::Stopped) || worker.should_stop() {
                return outcome;
            }
        }
        (has_field, turn.worker.floods) = (true, turn.worker.floods.saturating_sub(1));
    }
    loop {
        let aims = nearest(&patches[side], &patches[1 - side]);
        has_field = has_field && is_led_by_field(turn, query, side, [&patches[side], &aims])?;
        let guide = if has_field { Guide::Field(layers_of(&aims)) } else { Guide::Nearest(&aims) };
        let outcome = match std::mem::take(&mut is_tried) && !has_field {
            true => Err(Miss::Stopped),
            false => search(turn, query, side, guide, if alternates { allowance } else { u64::MAX }),
        };
        match outcome {
            Ok(path) => return Ok(path),
            Err(Miss::Stopped) if !alternates || turn.worker.should_stop() => return Err(Miss::Stopped),
            Err(Miss::Stopped) => {
                allowance = allowance.saturating_mul(if side == 1 { TRY_GROWTH } else { 1 });
                // Under a ceiling neither side can flood.
                alternates = turn.manner.ceiling == MAX_COST || side == 0;
                side = 1 - side;
            }
            Err(Miss::Enclosed) if side == 1 && !query.is_whole => (side, alternates) = (0, false),
            Err(miss) => return Err(miss),
        }
    }
}

/// Makes a field for a search from one `side`, and tells whether it knows more than the distance between the `patches`.
fn is_led_by_field(
    turn: &mut Turn<'_, '_>,
    query: &Query<'_>,
    side: usize,
    [from, to]: [&[Patch]; 2],
) -> Result<bool, Miss> {
    let least = look_ahead(turn, query.area, query.ends, 1 - side, [true, query.is_whole])?;
    let steps = from.iter().flat_map(|from| to.iter().map(|to| from.area.distance(to.area))).min();
    let straight = Cost::from(steps.unwrap_or(0) * STEP) + 2 * turn.window.rules.bend;
    let is_telling =
        least.is_some_and(|least| knows_wires(turn) || least as f32 > straight as f32 * TELLING_DETOUR);
    if !is_telling {
        // It is other wires that flood the searches.
        turn.worker.floods = if turn.worker.floods < FLOODS[0] { 0 } else { turn.worker.floods / 2 };
    }
    Ok(is_telling)
}

fn search(
    turn: &mut Turn<'_, '_>,
    query: &Query<'_>,
    side: usize,
    guide: Guide<'_>,
    allowance: u64,
) -> Result<Path, Miss> {
    let (sources, targets) = (query.ends[side], query.ends[1 - side]);
    query.avoid.iter().for_each(|&at| turn.window.raster.mark(at, flag::HOME));
    sources.iter().filter(|spot| spot.anchored).for_each(|spot| turn.window.raster.mark(spot.at, flag::HOME));
    for spot in targets {
        let goal = spot.stub.map_or(flag::GOAL, |axis| flag::GOAL_X << axis as u8);
        turn.window.raster.mark(spot.at, goal | if spot.anchored { flag::STOP } else { 0 });
    }
    let pursue = match (
        turn.window.rules.footprint.reach,
        turn.window.rules.footprint.is_crossable,
        turn.window.rules.bend,
    ) {
        (1.., true, _) => search_as::<{ kind::SPACED_CROSSINGS }>,
        (1.., _, _) => search_as::<{ kind::CLEARANCE }>,
        (_, true, _) => search_as::<{ kind::CROSSINGS }>,
        (_, _, 1..) => search_as::<{ kind::BENDS }>,
        _ => search_as::<{ kind::PLAIN }>,
    };
    let (search, touched) = pursue(turn, query, sources, guide, allowance);
    for at in sources.iter().chain(targets).map(|spot| spot.at).chain(query.avoid.iter().copied()) {
        turn.window.raster.unmark(at, flag::HOME | flag::STOP | flag::GOAL);
    }
    turn.worker.charge(search.expanded + SEARCH_WORK + (sources.len() + targets.len()) as u64 / 2);
    let (area, board) = (query.area, turn.window.board.area);
    let has_room = [area.x0 > board.x0, area.x1 < board.x1, area.y0 > board.y0, area.y1 < board.y1];
    match search.outcome {
        Outcome::Found(mut path) => {
            if side == 1 {
                path.nodes.reverse();
            }
            let path = Path::through(path.nodes.into_iter().map(Node::point));
            Ok(if turn.window.rules.minds_heading() { path.without_loops() } else { path })
        }
        Outcome::Unreachable if (0..4).any(|side| has_room[side] && touched >> side & 1 == 1) => {
            Err(Miss::Boxed)
        }
        Outcome::Unreachable => Err(Miss::Enclosed),
        _ => Err(Miss::Stopped),
    }
}

fn search_as<const KIND: u8>(
    turn: &mut Turn<'_, '_>,
    query: &Query<'_>,
    sources: &[Spot],
    guide: Guide<'_>,
    allowance: u64,
) -> (Search<Node>, u8) {
    let (lattice, is_informed) = (turn.window.raster.lattice, knows_wires(turn));
    let has_axes = turn.window.rules.minds_heading();
    // Where wires cross, the heading decides what is legal. Elsewhere it can only save a bend.
    let is_lax = KIND & kind::CROSSINGS == 0 && lattice.layers > 1 && turn.manner.inflation > LAX_WEIGHT;
    let maze = Maze::<KIND> {
        lattice,
        slots: &turn.window.raster.slots,
        rules: &turn.window.rules,
        fees: if turn.manner.victims > 0 { turn.rip_up.fees() } else { &[] },
        surcharge: if turn.is_walled() { Cost::from(SURCHARGE * STEP) } else { 0 },
        me: owner(turn.member),
        area: query.area,
        layers: query.layers,
        way_bits: if is_lax { 0 } else { turn.window.rules.way_bits() },
        first_cell: lattice.cell(Point::new(query.area.x0, query.area.y0, 0)),
        skip: lattice.row - query.area.width() as usize * lattice.layers,
        touched: Cell::new(0),
    };
    let starts = sources.iter().flat_map(|spot| {
        let Point { x, y, z } = spot.at;
        let cell = lattice.cell(spot.at) as u32;
        let toll = if spot.anchored { 0 } else { Cost::from(maze.slot(cell, 0).toll) };
        let cost = maze.whole_fee(cell, 0).map(|fee| fee + toll);
        let ways = match spot.stub {
            Some(Axis::Y) => way::Y..way::Y + 1,
            None if has_axes => way::X..way::Y + 1,
            _ => way::X..way::X + 1,
        };
        ways.filter_map(move |way| Some((Node { cell, x, y, z, way }, cost?)))
    });
    let (monitor, pace) = (turn.worker.monitor, turn.manner.pace);
    let interrupt = || monitor.poll();
    let limits = Limits::default()
        .expansions(allowance.min(turn.worker.left()))
        .cost(turn.manner.ceiling)
        .inflation(turn.manner.inflation)
        .interrupt(&interrupt);
    let (searcher, field) = (&mut turn.worker.searcher, &turn.worker.field);
    let search = match guide {
        Guide::Nearest(aims @ [_]) => {
            searcher.astar(&maze, starts, &Aim::<KIND, 1>::new(&maze, aims, pace), limits)
        }
        Guide::Nearest(aims) => {
            searcher.astar(&maze, starts, &Aim::<KIND, PATCHES>::new(&maze, aims, pace), limits)
        }
        Guide::Field(layers) => {
            let limits = if is_informed { limits.inflation(EXACT_WEIGHT) } else { limits };
            searcher.astar(&maze, starts, &Lookahead { maze: &maze, field, layers }, limits)
        }
    };
    (search, maze.touched.get())
}
