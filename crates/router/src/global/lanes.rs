//! Gives each straight run of a coarse course its row or column of cells, and its layer.

use blockroute_search::Cost;
use smallvec::SmallVec;

use super::line::Line;
use super::sight::Sight;
use crate::geometry::{Cell, Layers, Rect, oriented};
use crate::rules::{RuleSet, STEP};
use crate::tuning::plan::{HIT, SMALL_HIT, SPREAD};
use crate::validated::{Site, SiteKind, beside};

/// Straight runs along alternating axes: each one's axis, and about where on the other it lies.
pub(super) type Course = SmallVec<[(usize, i32); 2]>;

/// The cells at which a course may start or end.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub area: Rect,
    pub layers: Layers,
    /// The axis along which a wire leaves it without a bend, where that is only one.
    pub stub: Option<usize>,
    /// The port from which the wire comes straight to it, under a lead-out.
    pub root: Option<[i32; 2]>,
    /// It is wire that has been laid.
    pub is_wire: bool,
}

impl Landing {
    /// The strip of a site that is nearest to `far`, if it has one on the board and on the `allowed` layers.
    pub fn at(site: &Site, far: Rect, board: Rect, rules: &RuleSet, allowed: u64) -> Option<Self> {
        let mut usable = site.layers.iter().filter(|layer| allowed >> layer & 1 == 1);
        let low = usable.next()?;
        let layers = Layers { low, high: usable.next_back().unwrap_or(low) };
        let strips = site.strips().into_iter().map(|(strip, stub)| (strip.clip(board), stub));
        let (area, stub) = strips.filter(|it| !it.0.is_empty()).min_by_key(|it| it.0.distance(far))?;
        let landing = Self { area, layers, stub: stub.map(|axis| axis as usize), root: None, is_wire: false };
        let (SiteKind::Port(side), Some((lead, _))) = (site.kind, rules.lead(site)) else {
            return Some(landing);
        };
        let tip = beside(lead, side, 1);
        board.covers(tip).then_some(Self { area: tip, root: Some([area.x0, area.y0]), ..landing })
    }

    /// Wire in a row or column of one layer.
    pub fn on(area: Rect, layer: u8) -> Self {
        Self { area, layers: Layers::only(layer), stub: None, root: None, is_wire: true }
    }

    /// Its place along `axis` that is nearest to `at`.
    pub fn clamp(self, axis: usize, at: i32) -> i32 {
        let [low, high] = self.area.range(axis);
        at.clamp(low, high)
    }

    /// Its cell and the other's that are nearest to each other.
    pub fn nearest_cells(self, other: Self) -> [[i32; 2]; 2] {
        let start = [0, 1].map(|axis| self.clamp(axis, other.area.range(axis)[0]));
        [start, [0, 1].map(|axis| other.clamp(axis, start[axis]))]
    }

    pub fn layer(self, near: u8) -> u8 {
        near.clamp(self.layers.low, self.layers.high)
    }
}

/// A path that may still run into things.
pub(super) struct Fit {
    pub corners: Vec<Cell>,
    /// Its cost with what it runs into, less its length.
    pub price: Cost,
    /// For a pattern, the part of that which is for steps that the shortest path lacks.
    pub detour: Cost,
}

pub(super) struct Fitter<'a> {
    pub board: Rect,
    pub rules: &'a RuleSet,
    /// For each axis, the layers that a run along it may have.
    pub layers: [Vec<u8>; 2],
}

impl<'a> Fitter<'a> {
    /// `allowed` has a bit for each layer that may be used.
    pub fn new(board: Rect, rules: &'a RuleSet, allowed: u64) -> Self {
        Self { board, rules, layers: [0, 1].map(|axis| rules.layers_along(axis, allowed)) }
    }

    /// Takes the runs in order, and gives each the lane that is cheapest given those before it.
    pub fn fit(
        &self,
        sight: &Sight<'_>,
        course: &[(usize, i32)],
        ends @ [from, to]: [Landing; 2],
    ) -> Option<Fit> {
        let (mut fit, mut previous) = (Fit { corners: Vec::new(), price: 0, detour: 0 }, None::<Line>);
        for (at, &(axis, centre)) in course.iter().enumerate() {
            let vias = |layer: u8| {
                let before = previous.map_or(from.layer(layer), |it| it.layer);
                Cost::from(layer.abs_diff(before) + layer.abs_diff(to.layer(layer))) * self.rules.via
            };
            let floor = self.layers[axis].iter().map(|&layer| vias(layer)).min()?;
            let mut best: Option<(Cost, [Line; 3])> = None;
            for lane in self.lanes(axis, centre) {
                for &layer in &self.layers[axis] {
                    let (lines, extra) = self.lines(&course[at..], previous, ends, lane, layer);
                    let (least, price) = (best.map_or(Cost::MAX, |it| it.0), vias(layer) + extra);
                    let price = if price < least {
                        price + self.trouble(sight, lines, at + 1 == course.len())
                    } else {
                        price
                    };
                    best = if price < least { Some((price, lines)) } else { best };
                }
                if best.is_some_and(|it| it.0 <= floor) {
                    break;
                }
            }
            let (price, [entry, run, exit]) = best?;
            let lines = if at + 1 == course.len() { &[entry, run, exit][..] } else { &[entry, run] };
            // Where the run starts is certain, and where it ends only once the next has its lane.
            let corners = lines.iter().flat_map(|line| line.ends.map(|end| corner(*line, end)));
            fit.corners
                .extend(corners.take(if at + 1 == course.len() { 6 } else { 3 }).skip(usize::from(at > 0)));
            fit.price += price
                - Cost::from(run.layer.abs_diff(exit.layer))
                    * self.rules.via
                    * Cost::from(at + 1 < course.len());
            previous = Some(run);
        }
        Some(fit)
    }

    /// From the centre outwards.
    fn lanes(&self, axis: usize, centre: i32) -> impl Iterator<Item = i32> {
        let ([low, high], pitch) = (self.board.range(1 - axis), self.rules.footprint.pitch() as i32);
        let offsets = (1..2 * SPREAD + 2).map(|turn| if turn % 2 == 0 { turn / 2 } else { -turn / 2 });
        offsets.map(move |offset| centre + offset * pitch).filter(move |lane| (low..=high).contains(lane))
    }

    /// The way to the first run of `course`, that run, and the way on from it; and the price of their detours and jogs.
    fn lines(
        &self,
        course: &[(usize, i32)],
        previous: Option<Line>,
        [from, to]: [Landing; 2],
        lane: i32,
        layer: u8,
    ) -> ([Line; 3], Cost) {
        let ((axis, centre), pitch) = (course[0], self.rules.footprint.pitch() as i32);
        let across = 1 - axis;
        let entry = match previous {
            Some(run) => Line {
                ends: [run.ends[0].clamp(centre - SPREAD * pitch, centre + SPREAD * pitch), lane],
                ..run
            },
            None => {
                let start = from.clamp(axis, to.area.range(axis)[0]);
                Line {
                    layer: from.layer(layer),
                    axis: across,
                    lane: start,
                    ends: [from.clamp(across, lane), lane],
                }
            }
        };
        let end = course.get(1).map_or(to.clamp(axis, entry.lane), |next| next.1);
        let after = course.get(2).map_or(to.clamp(across, lane), |next| next.1);
        let exit = Line { layer: to.layer(layer), axis: across, lane: end, ends: [lane, after] };
        let before = previous.map_or(entry.ends[0], |run| run.ends[0]);
        let detour = lane.abs_diff(lane.clamp(before.min(after), before.max(after)));
        let jogs =
            u32::from(previous.is_none() && before != lane) + u32::from(course.len() == 1 && after != lane);
        let run = Line { layer, axis, lane, ends: [entry.lane, end] };
        ([entry, run, exit], Cost::from(2 * detour * STEP) + Cost::from(jogs) * self.rules.bend.max(1))
    }

    /// The price of what the lines run into and pay. Until the last run the way on is a guess, and is left out.
    fn trouble(&self, sight: &Sight<'_>, [entry, run, exit]: [Line; 3], is_last: bool) -> Cost {
        let sides = [(entry, 0), (exit, 1)].into_iter().take(1 + usize::from(is_last));
        let lines = sides.flat_map(|(side, end)| {
            let between = side.layer.min(run.layer) + 1..side.layer.max(run.layer);
            between.map(move |layer| Line { layer, ends: [run.ends[end]; 2], ..run }).chain([side])
        });
        let price = |[things, cells]: [u32; 2]| {
            let long = cells.saturating_sub(things * SMALL_HIT * self.rules.footprint.pitch());
            Cost::from((HIT[0] * things + HIT[1] * cells + HIT[2] * long) * STEP)
        };
        let dues = |line: Line| sight.toll(line) + Cost::from(sight.crossings(line)) * self.rules.crossing;
        lines.chain([run]).map(|line| price(sight.hits(line)) + dues(line)).sum()
    }
}

fn corner(line: Line, end: i32) -> Cell {
    let [x, y] = oriented(line.axis, end, line.lane);
    [x, y, line.layer.into()]
}
