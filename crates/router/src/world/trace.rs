//! Turns paths of cells into polylines. Each stays within its cells, so the polylines are as legal
//! as the paths.

use petgraph::unionfind::UnionFind;
use tiny_sort::stable::{sort, sort_by_key};

use super::Point;
use super::geometry::{Rect, normal, opposite, oriented, outward};
use super::grid::Grid;
use super::plan::{Dock, Plan, link_of};
use super::scene::{Anchor, Scene};
use crate::{HashMap, Route, Routing, Side};

type Cell = [i32; 2];

/// A polyline from a link's first end to one of its others.
#[derive(Clone)]
pub struct Line {
    pub link: usize,
    pub signal: usize,
    pub points: Vec<Point>,
    pub ends: [Anchor; 2],
}

/// A path's end, in the cell in front of its shape.
struct Landing {
    anchor: Anchor,
    cell: Cell,
    /// The direction in which the wire leaves.
    heading: Side,
    /// The coordinate at which the wire stops.
    stop: f64,
    /// Where along the side it may stop.
    range: [f64; 2],
}

struct Path {
    link: usize,
    corners: Vec<Cell>,
    landings: [Landing; 2],
}

/// A signal's straight run of cells, and where in its band it may lie.
struct Run {
    band: i32,
    cells: [i32; 2],
    range: [f64; 2],
}

/// The lines of all routed links, with each signal's together.
pub fn trace(scene: &Scene, plan: &Plan, routing: &Routing) -> Vec<Line> {
    let mut signals = UnionFind::new(scene.links.len());
    let mut first_at = HashMap::default();
    for (link, docks) in plan.docks.iter().enumerate() {
        for dock in docks.iter().flatten().filter(|&&dock| dock != Dock::Outline) {
            signals.union(link, *first_at.entry(dock).or_insert(link));
        }
    }
    let signals = signals.into_labeling();
    let mut paths: Vec<Path> =
        routing.routes.iter().flat_map(|route| whole_paths(scene, plan, route)).collect();
    sort_by_key(&mut paths, |path| signals[path.link]);
    let mut lines = Vec::with_capacity(paths.len());
    for paths in paths.chunk_by(|a, b| signals[a.link] == signals[b.link]) {
        let runs = [0, 1].map(|axis| runs(&plan.grid, paths, axis));
        lines.extend(paths.iter().map(|path| Line {
            link: path.link,
            signal: signals[path.link],
            points: polyline(&plan.grid, &runs, path),
            ends: path.landings.each_ref().map(|landing| landing.anchor),
        }));
    }
    lines
}

/// A net's paths, with each branch extended back along the tree to the first end.
fn whole_paths(scene: &Scene, plan: &Plan, route: &Route) -> Vec<Path> {
    let link = link_of(&route.net);
    let docks = plan.docks[link].as_deref().unwrap_or_default();
    let mut paths: Vec<Path> = Vec::new();
    for (index, branch) in route.paths.iter().enumerate() {
        let fork = Rect::at([branch[0][0], branch[0][1]]);
        let trunk = paths.iter().find_map(|Path { corners, .. }| {
            let reaches = |&k: &usize| {
                Rect::at(corners[k]).joined(&Rect::at(corners[k.saturating_sub(1)])).holds(&fork)
            };
            (0..corners.len()).find(reaches).map(|k| &corners[..k])
        });
        let mut corners = trunk.unwrap_or_default().to_vec();
        corners.extend(branch.iter().map(|&[x, y, _]| [x, y]));
        let landings = [(0, corners[0]), (index + 1, corners[corners.len() - 1])]
            .map(|(end, cell)| landing(scene, plan, scene.links[link].ends[end], docks[end], cell));
        paths.push(Path { link, corners, landings });
    }
    paths
}

fn landing(scene: &Scene, plan: &Plan, anchor: Anchor, dock: Dock, cell: Cell) -> Landing {
    let (body, cover) = (&scene.bodies[anchor.body], plan.covers[anchor.body]);
    let (side, inside) = match dock {
        Dock::Fixed { side, inside, .. } => (side, inside),
        Dock::Outline => {
            let beside = |&side: &Side| cell[normal(side)] == cover.edge(side) + outward(side);
            (Side::ALL.into_iter().find(beside).expect("a path ends beside its block"), false)
        }
    };
    let along = 1 - normal(side);
    let (stop, range) = if let Some(tip) = anchor.tip {
        let point = body.tips[tip].point;
        (point[normal(side)], [point[along]; 2])
    } else {
        let ([from, to], [first, last]) = (plan.grid.axes[along].span(cell[along]), body.core.span(along));
        let off_corner = (scene.spacing / 4.0).min((to.min(last) - from.max(first)) / 3.0);
        (body.rect.edge(side), [from.max(first + off_corner), to.min(last - off_corner)])
    };
    Landing { anchor, cell, heading: if inside { opposite(side) } else { side }, stop, range }
}

/// A signal's runs whose coordinate on `axis` is constant, in order, each narrowed to suit as many
/// of its ends as agree.
fn runs(grid: &Grid, paths: &[Path], axis: usize) -> Vec<Run> {
    let mut landings: Vec<&Landing> = paths
        .iter()
        .flat_map(|path| &path.landings)
        .filter(|landing| normal(landing.heading) != axis)
        .collect();
    let steps = paths.iter().flat_map(|path| path.corners.windows(2)).map(|pair| (pair[0], pair[1]));
    let mut pieces: Vec<(i32, [i32; 2])> = (steps.filter(|(a, b)| a[axis] == b[axis]))
        .chain(landings.iter().map(|landing| (landing.cell, landing.cell)))
        .map(|(a, b)| (a[axis], Rect::at(a).joined(&Rect::at(b)).span(1 - axis)))
        .collect();
    sort(&mut pieces);
    let mut runs: Vec<Run> = Vec::new();
    for (band, cells) in pieces {
        match runs.last_mut() {
            Some(run) if run.band == band && cells[0] <= run.cells[1] => {
                run.cells[1] = run.cells[1].max(cells[1])
            }
            _ => runs.push(Run { band, cells, range: grid.axes[axis].span(band) }),
        }
    }
    sort_by_key(&mut landings, |landing| landing.anchor.tip.is_none());
    let mut narrowed = vec![false; runs.len()];
    for landing in landings {
        let Some(index) = run_at(&runs, axis, landing.cell) else { continue };
        // A port on the corner between two touching shapes may lie in the other's band.
        if landing.anchor.tip.is_some() && grid.axes[axis].band(landing.range[0]) != runs[index].band {
            continue;
        }
        let range = &mut runs[index].range;
        let common = [range[0].max(landing.range[0]), range[1].min(landing.range[1])];
        if !std::mem::replace(&mut narrowed[index], true) {
            *range = landing.range;
        } else if common[0] <= common[1] {
            *range = common;
        }
    }
    runs
}

fn run_at(runs: &[Run], axis: usize, cell: Cell) -> Option<usize> {
    let index = runs.partition_point(|run| (run.band, run.cells[1]) < (cell[axis], cell[1 - axis]));
    runs.get(index).filter(|run| run.band == cell[axis] && run.cells[0] <= cell[1 - axis]).map(|_| index)
}

fn polyline(grid: &Grid, runs: &[Vec<Run>; 2], path: &Path) -> Vec<Point> {
    let place = |cell: Cell| {
        [0, 1].map(|axis| match run_at(&runs[axis], axis, cell).map(|index| runs[axis][index].range) {
            Some([from, to]) => from.midpoint(to),
            None => grid.axes[axis].centre(cell[axis]),
        })
    };
    // An end that disagrees with its run is reached by a jog in its own cell, which nothing crosses.
    let [start, finish] = path.landings.each_ref().map(|landing| {
        let (axis, corner, [from, to]) = (normal(landing.heading), place(landing.cell), landing.range);
        let along =
            if (from..=to).contains(&corner[1 - axis]) { corner[1 - axis] } else { from.midpoint(to) };
        [oriented(axis, landing.stop, along), oriented(axis, corner[axis], along)]
    });
    let [first, last] = &path.landings;
    if (first.cell, first.heading) == (last.cell, last.heading) {
        return lasso(grid, first, start[0], finish[0]);
    }
    let middle = path.corners.iter().map(|&cell| place(cell));
    let mut points: Vec<Point> = Vec::with_capacity(path.corners.len() + 4);
    for point in start.into_iter().chain(middle).chain(finish.into_iter().rev()) {
        while matches!(points[..], [.., a, b] if (0..2).any(|axis| a[axis] == b[axis] && b[axis] == point[axis]))
        {
            points.pop();
        }
        if points.last() != Some(&point) {
            points.push(point);
        }
    }
    points
}

/// A wire from a port to itself: a small loop in the cell in front of it.
fn lasso(grid: &Grid, landing: &Landing, start: Point, finish: Point) -> Vec<Point> {
    let axis = normal(landing.heading);
    let thirds = |axis: usize| {
        let [from, to] = grid.axes[axis].span(landing.cell[axis]);
        [from + (to - from) / 3.0, to - (to - from) / 3.0]
    };
    let [near, far] =
        if outward(landing.heading) > 0 { thirds(axis) } else { [thirds(axis)[1], thirds(axis)[0]] };
    let (out, back) = (start[1 - axis], finish[1 - axis]);
    let aside = thirds(1 - axis)[usize::from(out < grid.axes[1 - axis].centre(landing.cell[1 - axis]))];
    let corners = [(far, out), (far, aside), (near, aside), (near, back)].map(|(a, b)| oriented(axis, a, b));
    [start].into_iter().chain(corners).chain([finish]).collect()
}
