//! The cheapest free path of up to three straight runs: a line, an L, a Z or a U.

use blockroute_search::Cost;
use smallvec::SmallVec;

use super::lanes::{Fit, Fitter, Landing};
use super::line::{Line, Toll, path_toll};
use super::sight::Sight;
use crate::geometry::{Cell, Rect, oriented};
use crate::rules::STEP;
use crate::tuning::plan::{COUNTED_LANES, FAR, JOG, SPREAD, TOLL_STRIDE, TOLL_WORK};

/// The run that leads from a landing to the middle one, across the middle one's axis.
struct Arm {
    landing: Landing,
    /// Its place along the middle run's axis.
    place: i32,
    /// For each layer, the first and the last lane that it can reach there.
    reach: SmallVec<[[i32; 2]; 4]>,
}

/// What came of a lane, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trial {
    TooDear,
    Taken,
    Free,
}

struct Search<'a> {
    fitter: &'a Fitter<'a>,
    sight: &'a Sight<'a>,
    /// The middle run's.
    axis: usize,
    room: Rect,
    arms: [Arm; 2],
    /// The regions that matter.
    tolls: &'a [Toll],
}

/// Its price leaves out the steps that every path needs. Unless it `may_stray`, it stays near the box round its ends.
pub(super) fn pattern(
    fitter: &Fitter<'_>,
    sight: &Sight<'_>,
    ends: [Landing; 2],
    may_stray: bool,
) -> Option<Fit> {
    let hull = ends[0].area.union(ends[1].area);
    let room = if may_stray {
        fitter.board
    } else {
        hull.grown(SPREAD as u32 * fitter.rules.footprint.pitch()).clip(fitter.board)
    };
    let tolls = sight.occupancy.tolls(hull.grown(hull.span()));
    let searches = |room: Rect| [0, 1].map(|axis| Search::new(fitter, sight, ends, axis, room, &tolls));
    // Looking all the way to the board's edges takes longer than the usual L does.
    let is_far = may_stray && hull.span() > FAR;
    let (near, mut best) = (searches(if is_far { hull } else { room }), None);
    for search in &near {
        search.between().into_iter().for_each(|lane| _ = search.try_lane(lane, &mut best));
    }
    // A path with one turn is the best that there is, unless it pays a toll.
    if best.as_ref().is_none_or(|fit| path_toll(&tolls, &fit.corners) > 0) {
        let searches = if is_far { searches(room) } else { near };
        searches.iter().for_each(|search| search.try_others(&mut best));
    }
    best
}

impl<'a> Search<'a> {
    fn new(
        fitter: &'a Fitter<'a>,
        sight: &'a Sight<'a>,
        [from, to]: [Landing; 2],
        axis: usize,
        room: Rect,
        tolls: &'a [Toll],
    ) -> Self {
        let arm = |landing: Landing, near: i32| {
            let (place, edges) = (landing.free_place(sight, axis, near), landing.area.range(1 - axis));
            let reach = (0..fitter.rules.steps.len() as u8).map(|layer| {
                let is_open = |edge: i32| {
                    fitter.layers[1 - axis].contains(&layer)
                        && sight.is_stack_free(oriented(axis, place, edge), [layer, landing.layer(layer)])
                };
                let is_low_open = is_open(edges[0]);
                [0, 1].map(|end| {
                    let line = Line {
                        layer,
                        axis: 1 - axis,
                        lane: place,
                        ends: [edges[end], room.range(1 - axis)[end]],
                    };
                    let is_open = if edges[end] == edges[0] { is_low_open } else { is_open(edges[1]) };
                    is_open.then(|| sight.last_free(line)).flatten().unwrap_or(edges[end])
                })
            });
            Arm { landing, place, reach: reach.collect() }
        };
        let first = arm(from, to.area.range(axis)[0]);
        let last = arm(to, first.place);
        Self { fitter, sight, axis, room, arms: [first, last], tolls }
    }

    /// The lanes of the two landings that are nearest to each other.
    fn between(&self) -> [i32; 2] {
        self.arms[0].landing.nearest_cells(self.arms[1].landing).map(|cell| cell[1 - self.axis])
    }

    fn try_others(&self, best: &mut Option<Fit>) {
        let (pitch, [a, b]) = (self.fitter.rules.footprint.pitch() as i32, self.between());
        let jog = JOG as i32 * pitch;
        let within = |arm: &Arm| {
            let [low, high] = arm.landing.area.range(1 - self.axis);
            arm.reach
                .iter()
                .fold([low - jog, high + jog], |[low, high], it| [low.min(it[0]), high.max(it[1])])
        };
        let ([first, second], edges) = (self.arms.each_ref().map(within), self.room.range(1 - self.axis));
        let (low, high) = (first[0].max(second[0]).max(edges[0]), first[1].min(second[1]).min(edges[1]));
        let stride = 1 + (high - low).max(0) * self.tolls.len() as i32 / TOLL_WORK;
        // Lanes in the middle leave those near the ends to the wires that have no choice.
        let (middle, is_crossable) = (a.midpoint(b).min(high).max(low), self.fitter.rules.crossing > 0);
        let leap = if is_crossable { (a - b).abs() / COUNTED_LANES } else { 0 };
        for (sign, last) in [(1, high), (-1, low)] {
            let mut lane = middle + sign.min(0);
            while (last - lane) * sign >= 0 && (low..=high).contains(&lane) {
                let least = self.detour(lane) + self.fitter.least_turns();
                if best.as_ref().is_some_and(|fit| fit.price <= least) {
                    break;
                }
                lane += sign
                    * match self.try_lane(lane, best) {
                        Trial::Free => stride + leap.max(if self.tolls.is_empty() { 0 } else { TOLL_STRIDE }),
                        Trial::Taken => stride,
                        Trial::TooDear => stride.max(TOLL_STRIDE),
                    };
            }
        }
    }

    fn detour(&self, lane: i32) -> Cost {
        let ([a, b], across) = (self.between(), 1 - self.axis);
        let steps: u32 = self.arms.iter().map(|arm| lane.abs_diff(arm.landing.clamp(across, lane))).sum();
        Cost::from(steps.saturating_sub(a.abs_diff(b)) * STEP)
    }

    /// The cheapest layer for an arm to a middle run, with its price in vias and bends.
    fn arm_layer(&self, arm: &Arm, lane: i32, middle: u8) -> Option<(Cost, u8)> {
        let (rules, start) = (self.fitter.rules, arm.landing.clamp(1 - self.axis, lane));
        let is_jog = lane.abs_diff(start) <= JOG * rules.footprint.pitch();
        let reaches = |layer: u8| {
            start != lane
                && (arm.reach[usize::from(layer)][0]..=arm.reach[usize::from(layer)][1]).contains(&lane)
        };
        let priced = (0..arm.reach.len() as u8)
            .filter(|&layer| reaches(layer) || is_jog && layer == middle)
            .filter_map(|layer| {
                let (home, heading) =
                    (arm.landing.layer(layer), if start == lane { self.axis } else { 1 - self.axis });
                let is_stub_bent = home == layer && arm.landing.stub.is_some_and(|stub| stub != heading);
                let bends = Cost::from(start != lane && layer == middle) + Cost::from(is_stub_bent);
                let price = Cost::from(home.abs_diff(layer) + layer.abs_diff(middle)) * rules.via
                    + bends * rules.bend;
                let jog = Line { layer, axis: 1 - self.axis, lane: arm.place, ends: [start, lane] };
                let is_free = self.sight.is_stack_free(oriented(self.axis, arm.place, lane), [layer, middle])
                    && (reaches(layer)
                        || self.sight.is_stack_free(oriented(self.axis, arm.place, start), [layer, home])
                            && (start == lane || self.sight.is_free(jog)));
                is_free.then_some((price, layer))
            });
        priced.min()
    }

    /// Takes the path whose middle run has this lane, if it is free and the best yet.
    fn try_lane(&self, lane: i32, best: &mut Option<Fit>) -> Trial {
        let (axis, mut trial) = (self.axis, Trial::TooDear);
        let places = self.arms.each_ref().map(|arm| arm.place);
        let starts = self.arms.each_ref().map(|arm| arm.landing.clamp(1 - axis, lane));
        let cell = |end: usize, lane: i32, layer: u8| -> Cell {
            let [x, y] = oriented(axis, places[end], lane);
            [x, y, layer.into()]
        };
        let arm = |end: usize, layer: u8| Line {
            layer,
            axis: 1 - axis,
            lane: places[end],
            ends: [starts[end], lane],
        };
        let least_toll =
            |end: usize| self.fitter.layers[1 - axis].iter().map(|&it| arm(end, it).toll(self.tolls)).min();
        let (detour, least_tolls) = (self.detour(lane), (0..2).filter_map(least_toll).sum::<Cost>());
        for &middle in &self.fitter.layers[axis] {
            let run = Line { layer: middle, axis, lane, ends: places };
            let least = detour + run.toll(self.tolls);
            let turns = if starts.contains(&lane) { 0 } else { self.fitter.least_turns() };
            if best.as_ref().is_some_and(|fit| fit.price <= least + least_tolls + turns) {
                continue;
            }
            trial = trial.max(Trial::Taken);
            if places[0] != places[1] && !self.sight.is_free(run) {
                continue;
            }
            let Some((entry_price, entry)) = self.arm_layer(&self.arms[0], lane, middle) else { continue };
            let Some((exit_price, exit)) = self.arm_layer(&self.arms[1], lane, middle) else { continue };
            let arms = [arm(0, entry), arm(1, exit)];
            let price =
                least + entry_price + exit_price + arms.iter().map(|arm| arm.toll(self.tolls)).sum::<Cost>();
            trial = Trial::Free;
            let crossings: u32 = arms.into_iter().chain([run]).map(|line| self.sight.crossings(line)).sum();
            let price = price + Cost::from(crossings) * self.fitter.rules.crossing;
            if best.as_ref().is_none_or(|fit| price < fit.price) {
                let half = |end: usize, layer: u8| {
                    let home = self.arms[end].landing.layer(layer);
                    [
                        cell(end, starts[end], home),
                        cell(end, starts[end], layer),
                        cell(end, lane, layer),
                        cell(end, lane, middle),
                    ]
                };
                let corners = half(0, entry).into_iter().chain(half(1, exit).into_iter().rev()).collect();
                *best = Some(Fit { corners, price, detour });
            }
        }
        trial
    }
}

impl Fitter<'_> {
    /// What two turns cost at least.
    fn least_turns(&self) -> Cost {
        2 * if self.layers[0] == self.layers[1] { self.rules.bend } else { self.rules.via }
    }
}

impl Landing {
    /// Its place along `axis` that is nearest to `near` and not taken.
    fn free_place(self, sight: &Sight<'_>, axis: usize, near: i32) -> i32 {
        let (nearest, [low, high]) = (self.clamp(axis, near), self.area.range(axis));
        let is_free = |&place: &i32| {
            let cell = oriented(axis, place, self.area.range(1 - axis)[0]);
            self.layers.iter().any(|layer| sight.is_stack_free(cell, [layer; 2]))
        };
        let outwards = (0..=high - low).flat_map(|by| [nearest + by, nearest - by]);
        outwards.filter(|place| (low..=high).contains(place)).find(is_free).unwrap_or(nearest)
    }
}
