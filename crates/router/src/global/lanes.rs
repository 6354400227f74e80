//! Gives each straight run of a coarse course its row or column of cells, and its layer.

use blockroute_search::Cost;
use smallvec::SmallVec;

use super::occupancy::{Line, Occupancy};
use crate::board::Site;
use crate::geometry::{Cell, Layers, Rect, oriented};
use crate::rules::{RuleSet, STEP};

/// What going round one thing is expected to cost, in steps, besides two for each of its cells.
const HIT: u32 = 4;

/// Straight runs along alternating axes: each one's axis, and about where on the other it lies.
pub(super) type Course = SmallVec<[(usize, i32); 2]>;

/// The cells at which a course may start or end.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub area: Rect,
    pub layers: Layers,
}

impl Landing {
    /// The strip of each site that is nearest to the other, if both have one on the board.
    pub fn pair(sites: [&Site; 2], board: Rect) -> Option<[Self; 2]> {
        let facing = |site: &Site, other: &Site| {
            let strips =
                site.strips().into_iter().map(|(strip, _)| strip.clip(board)).filter(|it| !it.is_empty());
            Some(Self {
                area: strips.min_by_key(|strip| strip.distance(other.bounds()))?,
                layers: site.layers,
            })
        };
        Some([facing(sites[0], sites[1])?, facing(sites[1], sites[0])?])
    }

    /// Its place along `axis` that is nearest to `at`.
    pub fn clamp(self, axis: usize, at: i32) -> i32 {
        let [low, high] = self.area.range(axis);
        at.clamp(low, high)
    }

    fn layer(self, near: u8) -> u8 {
        near.clamp(self.layers.low, self.layers.high)
    }
}

/// A path that may still run into things.
pub(super) struct Fit {
    pub corners: Vec<Cell>,
    /// Its cost with what it runs into, less its length.
    pub price: Cost,
}

pub(super) struct Fitter<'a> {
    pub board: Rect,
    pub rules: &'a RuleSet,
    /// For each axis, the layers that a run along it may have.
    pub layers: [Vec<u8>; 2],
    /// How many pitches a run may lie from where its course puts it.
    pub spread: i32,
}

impl Fitter<'_> {
    /// Takes the runs in order, and gives each the lane that is cheapest given those before it.
    pub fn fit(
        &self,
        occupancy: &Occupancy,
        course: &[(usize, i32)],
        ends @ [from, to]: [Landing; 2],
    ) -> Option<Fit> {
        let (mut fit, mut previous) = (Fit { corners: Vec::new(), price: 0 }, None::<Line>);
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
                        price + self.trouble(occupancy, lines, at + 1 == course.len())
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
        let offsets = (1..2 * self.spread + 2).map(|turn| if turn % 2 == 0 { turn / 2 } else { -turn / 2 });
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
                ends: [run.ends[0].clamp(centre - self.spread * pitch, centre + self.spread * pitch), lane],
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

    /// The price of what the lines run into. Until the last run the way on is a guess, and is left out.
    fn trouble(&self, occupancy: &Occupancy, [entry, run, exit]: [Line; 3], is_last: bool) -> Cost {
        let sides = [(entry, 0), (exit, 1)].into_iter().take(1 + usize::from(is_last));
        let lines = sides.flat_map(|(side, end)| {
            let between = side.layer.min(run.layer) + 1..side.layer.max(run.layer);
            between.map(move |layer| Line { layer, ends: [run.ends[end]; 2], ..run }).chain([side])
        });
        let price = |[things, cells]: [u32; 2]| Cost::from((HIT * things + 2 * cells) * STEP);
        lines.chain([run]).map(|line| price(occupancy.hits(line))).sum()
    }
}

fn corner(line: Line, end: i32) -> Cell {
    let [x, y] = oriented(line.axis, end, line.lane);
    [x, y, line.layer.into()]
}
