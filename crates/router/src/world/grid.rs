//! Chooses the grid for a scene.
//!
//! A cell is an area, not a point: a shape takes every cell that it reaches into, and a wire may lie
//! anywhere in its cells. So a port needs no line of its own. The axes need only keep neighbouring
//! shapes, and the ports of one side, in different bands.

use tiny_sort::stable::{sort, sort_by};

use super::axis::{Axis, Demands, Grain};
use super::geometry::{Rect, meeting_pairs, normal, sides};
use super::scene::{Body, Scene};
use super::{Error, MAX_CELLS, Point};
use crate::{Side, limits};

/// A grid of more cells than this, and `CELLS_A_SHAPE` for each shape, is made coarser if it can be.
const EASY_CELLS: u64 = 2_000_000;
const CELLS_A_SHAPE: u64 = 1_000;
/// The bands around an unrouted connection's shapes that are halved for another try.
const REFINED_BANDS: i32 = 3;

#[derive(Clone)]
pub struct Grid {
    pub axes: [Axis; 2],
}

/// The ends that may go anywhere on a shape, and those that may go anywhere on each side.
#[derive(Clone, Copy, Default)]
struct Load {
    anywhere: usize,
    sides: [usize; 4],
    looped: bool,
}

impl Grid {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let mut sizes: Vec<f64> = scene
            .visible()
            .map(|(_, b)| (b.rect.hi[0] - b.rect.lo[0]).min(b.rect.hi[1] - b.rect.lo[1]))
            .collect();
        sort_by(&mut sizes, f64::total_cmp);
        let coarsest = scene.spacing.max(sizes.get(sizes.len() / 2).unwrap_or(&0.0) / 2.0);
        let easy = EASY_CELLS + CELLS_A_SHAPE * sizes.len() as u64;
        let mut grain = Grain { pitch: scene.spacing, lanes: 8 + 2 * scene.links.len().isqrt() };
        loop {
            let grid = Self { axes: demands(scene, grain.pitch).map(|axis| axis.cut(grain, scene.noise)) };
            let coarser =
                Grain { pitch: coarsest.min(grain.pitch * 1.5), lanes: (grain.lanes * 3 / 4).max(3) };
            if (grid.cells() <= easy && grid.fits())
                || (coarser.pitch, coarser.lanes) == (grain.pitch, grain.lanes)
            {
                let [columns, rows] = grid.size();
                return if grid.fits() { Ok(grid) } else { Err(Error::TooLarge { columns, rows }) };
            }
            grain = coarser;
        }
    }

    /// The grid with more lines around the ends of some links, unless that is too many.
    pub fn refined(&self, scene: &Scene, links: impl Iterator<Item = usize>) -> Option<Self> {
        let around = |body: &Body, tip: Option<usize>| match tip {
            Some(tip) if body.is_frame() => Rect::at(body.tips[tip].point),
            _ => body.hull(),
        };
        let areas: Vec<_> = (links.flat_map(|link| &scene.links[link].ends))
            .map(|end| self.cover(&around(&scene.bodies[end.body], end.tip)).grown(REFINED_BANDS))
            .collect();
        let least = 1024.0 * scene.noise;
        let axes = [0, 1].map(|axis| self.axes[axis].halved(areas.iter().map(|area| area.span(axis)), least));
        Some(Self { axes }).filter(|finer| finer.fits() && finer.cells() <= EASY_CELLS + 4 * self.cells())
    }

    pub fn size(&self) -> [usize; 2] {
        self.axes.each_ref().map(Axis::len)
    }

    pub fn cell(&self, point: Point) -> [i32; 2] {
        [0, 1].map(|axis| self.axes[axis].band(point[axis]))
    }

    /// The cells that a rectangle reaches into.
    pub fn cover(&self, rect: &Rect<f64>) -> Rect<i32> {
        Rect { lo: self.cell(rect.lo), hi: self.cell(rect.hi) }
    }

    fn cells(&self) -> u64 {
        self.size().iter().map(|&side| side as u64).product()
    }

    fn fits(&self) -> bool {
        self.size().iter().all(|&side| side <= limits::SIDE as usize) && self.cells() <= MAX_CELLS
    }
}

fn demands(scene: &Scene, pitch: f64) -> [Demands; 2] {
    let mut demands = [Demands::default(), Demands::default()];
    let mut loads = vec![Load::default(); scene.bodies.len()];
    let mut joined = Vec::new();
    for link in &scene.links {
        for (index, end) in link.ends.iter().enumerate() {
            let load = &mut loads[end.body];
            match (end.tip, end.side) {
                (Some(_), _) => {}
                (None, Some(side)) => load.sides[side as usize] += 1,
                (None, None) => load.anywhere += 1,
            }
            let first = link.ends[0].body;
            load.looped |= index > 0 && end.body == first;
            joined.push((first.min(end.body), first.max(end.body)));
        }
    }
    sort(&mut joined);
    for (index, body) in scene.visible() {
        demand_outline(scene, body, loads[index], pitch, &mut demands);
    }

    // Each gap that wires can use gets a band, and one for each side whose ends open into it.
    let opens = |body: usize, side: Side| {
        loads[body].sides[side as usize] > 0
            || scene.bodies[body].tips.iter().any(|tip| tip.used && tip.side == side)
    };
    // In a seam, only touching shapes get a cut. A second one would open a band between them.
    let seam = 64.0 * scene.noise;
    let mut demand_gap = |axis: usize, from: f64, to: f64, lanes: usize| {
        let lanes = if to - from > seam { lanes.max(usize::from(to - from >= scene.margin)) } else { 0 };
        if from < to && to - from < (lanes + 2) as f64 * pitch {
            demands[axis].separate(from, to, lanes);
        }
    };
    let (visible, hulls): (Vec<usize>, Vec<_>) =
        scene.visible().map(|(index, body)| (index, body.hull())).unzip();
    let reaches: Vec<_> = hulls.iter().map(|hull| hull.grown(1.5 * pitch)).collect();
    for (i, j) in meeting_pairs(&reaches) {
        let (a, b) = (visible[i], visible[j]);
        let cores = [a, b].map(|body| scene.bodies[body].core);
        if cores[0].meets(&cores[1]) {
            continue;
        }
        let rects = if hulls[i].grown(seam).meets(&hulls[j]) { cores } else { [hulls[i], hulls[j]] };
        let gap = |(axis, low): (usize, usize)| rects[1 - low].lo[axis] - rects[low].hi[axis];
        let wider = |best, next| if gap(next) > gap(best) { next } else { best };
        let (axis, low) = [(0, 1), (1, 0), (1, 1)].into_iter().fold((0, 0), wider);
        let [down, up] = sides(axis);
        let ends = usize::from(opens([a, b][low], up)) + usize::from(opens([a, b][1 - low], down));
        let direct = usize::from(joined.binary_search(&(a, b)).is_ok());
        demand_gap(axis, rects[low].hi[axis], rects[1 - low].lo[axis], ends.max(direct));
    }
    for (&inner, hull) in visible.iter().zip(&hulls) {
        let Some(outer) = scene.bodies[inner].parent else { continue };
        let direct = usize::from(joined.binary_search(&(inner.min(outer), inner.max(outer))).is_ok());
        let frame = scene.bodies[outer].core;
        for axis in 0..2 {
            let lanes =
                sides(axis).map(|side| direct.max(usize::from(opens(inner, side) || opens(outer, side))));
            let insets = [[frame.lo[axis], hull.lo[axis]], [hull.hi[axis], frame.hi[axis]]];
            for ([from, to], lanes) in
                insets.into_iter().zip(lanes).filter(|([from, to], _)| to - from > seam)
            {
                demand_gap(axis, from, to, lanes);
            }
        }
    }
    demands
}

/// Gives each port of a shape a band, and its sides enough bands for the ends that are free to move.
fn demand_outline(scene: &Scene, body: &Body, load: Load, pitch: f64, demands: &mut [Demands; 2]) {
    for (axis, demands) in demands.iter_mut().enumerate() {
        demands.features.extend(body.rect.span(axis));
        demands.features.extend(body.solid_tips().map(|tip| tip.point[axis]));
    }
    let share = (load.anywhere + body.solid_tips().count()).div_ceil(3).min(load.anywhere);
    for side in Side::ALL {
        let along = 1 - normal(side);
        let mut places: Vec<f64> =
            body.solid_tips().filter(|tip| tip.side == side).map(|tip| tip.point[along]).collect();
        sort_by(&mut places, f64::total_cmp);
        for pair in places.windows(2).filter(|pair| (scene.noise..2.0 * pitch).contains(&(pair[1] - pair[0])))
        {
            demands[along].separate(pair[0], pair[1], 0);
        }
        let bound = load.sides[side as usize];
        let bands =
            share.max(if bound > 0 { bound + places.len() } else { 0 }).max(2 * usize::from(load.looped));
        // Nothing attaches to a frame's corners.
        let bands = bands + if body.is_frame() { 2 } else { 0 };
        let [from, to] = body.core.span(along);
        if bands > 1 && to - from > 64.0 * scene.noise * bands as f64 {
            demands[along].separate(from, to, bands - 2);
        }
    }
}
