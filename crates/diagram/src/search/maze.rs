//! The crossings of the tracks as a space for A*. A track's steps are priced when a search first needs one.

use std::cell::{Cell, OnceCell};

use blockroute_core::Side;
use blockroute_search::{Cost, Space};

use super::tolls::{Charge, Toll};
use crate::geometry::rect::{Rect, Span, greater, lesser, normal, outward, within};
use crate::model::connection::Point;
use crate::tuning::{MOST_UNITS, TRACK_GROUP, UNITS};
use crate::validated::metrics::Metrics;

/// The cost of a step that may not be taken. Three such add up without overflow.
pub const BARRED: u32 = 1 << 30;
/// Rates are summed as whole multiples of this, so that one leaves no trace where it stops.
const RATE_UNIT: f64 = 1.0 / 4096.0;
/// The rate of a barred stretch in that unit, which no sum of others reaches.
const BARRING: i64 = 1 << 40;

/// A crossing of two tracks, the way in which the branch came to it, and the waypoints that it has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub at: [u32; 2],
    pub way: Way,
    pub passed: u8,
}

/// The axis in the low bit, and above it whether the branch runs up that axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way(pub u8);

impl Way {
    pub fn of(side: Side) -> Self {
        Self(normal(side) as u8 | u8::from(outward(side) > 0.0) << 1)
    }

    pub fn axis(self) -> usize {
        usize::from(self.0 & 1)
    }

    pub fn is_up(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn back(self) -> Self {
        Self(self.0 ^ 2)
    }

    pub fn turns(self) -> [Self; 2] {
        [Self(self.0 ^ 1), Self(self.0 ^ 3)]
    }
}

/// A toll, by its index, and the steps that pay it.
#[derive(Clone)]
struct Stamp {
    across: Span,
    toll: u32,
    steps: [u32; 2],
}

/// How a step's rate differs from the one before, and what it costs besides.
#[derive(Clone, Copy, Default)]
struct Change {
    rate: i64,
    extra: f64,
}

/// The tolls of some neighbouring tracks.
#[derive(Clone)]
struct Group {
    /// What all of them pay alike.
    common: Vec<Change>,
    others: Vec<Stamp>,
}

pub struct Maze<'a> {
    pub places: &'a [Vec<f64>; 2],
    /// The places in units of cost, from the first.
    pub marks: [Vec<u32>; 2],
    pub bend: Cost,
    pub waypoints: Vec<[u32; 2]>,
    /// Whether a search has come to the outermost tracks.
    met_border: Cell<bool>,
    /// The steps priced so far.
    pub work: Cell<u64>,
    unit: f64,
    squeeze: f64,
    tolls: &'a [Vec<Toll>; 2],
    must_stop: &'a dyn Fn() -> bool,
    /// By axis, then by group or track.
    groups: [Vec<OnceCell<Group>>; 2],
    steps: [Vec<OnceCell<Vec<u32>>>; 2],
    scratch: Cell<Vec<Change>>,
}

impl<'a> Maze<'a> {
    pub fn new(
        metrics: &Metrics,
        places: &'a [Vec<f64>; 2],
        tolls: &'a [Vec<Toll>; 2],
        must_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let size: f64 = places.iter().map(|places| places[places.len() - 1] - places[0]).sum();
        let unit = (metrics.spacing / UNITS).max(size / MOST_UNITS);
        let mark = |places: &Vec<f64>| {
            places.iter().map(|place| ((place - places[0]) / unit + 0.5) as u32).collect()
        };
        Self {
            places,
            marks: places.each_ref().map(mark),
            bend: ((metrics.bend / unit) as Cost).max(4),
            waypoints: Vec::new(),
            met_border: Cell::new(false),
            work: Cell::new(0),
            unit,
            squeeze: metrics.squeeze,
            tolls,
            must_stop,
            scratch: Cell::default(),
            groups: [1, 0].map(|across| vec![OnceCell::new(); places[across].len().div_ceil(TRACK_GROUP)]),
            steps: [1, 0].map(|across| vec![OnceCell::new(); places[across].len()]),
        }
    }

    /// The same maze before any search.
    pub fn afresh(self) -> Self {
        let steps = self.steps.each_ref().map(|tracks| vec![OnceCell::new(); tracks.len()]);
        Self { steps, met_border: Cell::new(false), ..self }
    }

    pub fn cost(&self, price: f64) -> Cost {
        (price / self.unit + 0.5) as Cost
    }

    /// The first track at or above a coordinate.
    pub fn track(&self, axis: usize, place: f64) -> u32 {
        self.places[axis].partition_point(|&other| other < place) as u32
    }

    /// The crossing at a point, if there is one.
    pub fn crossing(&self, point: Point) -> Option<[u32; 2]> {
        let at = [0, 1].map(|axis| self.track(axis, point[axis]));
        (0..2).all(|axis| self.places[axis].get(at[axis] as usize) == Some(&point[axis])).then_some(at)
    }

    pub fn point(&self, at: [u32; 2]) -> Point {
        [self.places[0][at[0] as usize], self.places[1][at[1] as usize]]
    }

    pub fn mark(&self, at: [u32; 2]) -> [u32; 2] {
        [self.marks[0][at[0] as usize], self.marks[1][at[1] as usize]]
    }

    /// Around all that searches have reached, out to the next tracks; none if they met the outermost.
    pub fn pocket(&self) -> Option<Rect> {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let (steps, places) = (&self.steps[1 - axis], &self.places[axis]);
            let first = steps.iter().position(|steps| steps.get().is_some()).unwrap_or(0);
            let last = steps.iter().rposition(|steps| steps.get().is_some()).unwrap_or(places.len());
            [places[first.saturating_sub(1)], places[(last + 1).min(places.len() - 1)]]
        });
        (!self.met_border.get()).then_some(Rect { lo: [left, top], hi: [right, bottom] })
    }

    pub fn is_stopped(&self) -> bool {
        (self.must_stop)()
    }

    /// The cost of each step along a track.
    #[inline(always)]
    pub fn steps(&self, axis: usize, track: usize) -> &[u32] {
        self.steps[axis][track].get_or_init(|| self.price_track(axis, track))
    }

    /// The node one step on, and that step's cost.
    #[inline(always)]
    pub fn step(&self, node: Node, way: Way) -> Option<(Node, Cost)> {
        let (axis, mut at) = (way.axis(), node.at);
        let steps = self.steps(axis, at[1 - axis] as usize);
        let step = if way.is_up() { at[axis] } else { at[axis].wrapping_sub(1) };
        let Some(&cost) = steps.get(step as usize) else {
            self.met_border.set(true);
            return None;
        };
        at[axis] = step + u32::from(way.is_up());
        (cost != BARRED).then(|| (Node { at, way, passed: self.passing(at, node.passed) }, Cost::from(cost)))
    }

    /// The waypoints passed on coming to a crossing.
    #[inline(always)]
    pub fn passing(&self, at: [u32; 2], mut passed: u8) -> u8 {
        while self.waypoints.get(usize::from(passed)) == Some(&at) {
            passed += 1;
        }
        passed
    }

    #[inline(never)]
    fn price_track(&self, axis: usize, track: usize) -> Vec<u32> {
        let (places, across) = (&self.places[axis], self.places[1 - axis][track]);
        // Among very many tolls, pricing takes far longer than the expansions between two looks at the clock.
        if self.groups[axis][track / TRACK_GROUP].get().is_none() && (self.must_stop)() {
            return vec![BARRED; places.len() - 1];
        }
        let group = track / TRACK_GROUP;
        let group = self.groups[axis][group].get_or_init(|| self.stamp_group(axis, group));
        let mut changes = self.scratch.take();
        changes.clone_from(&group.common);
        for stamp in group.others.iter().filter(|stamp| within(across, stamp.across)) {
            self.charge(&mut changes, axis, stamp, across);
        }
        self.work.set(self.work.get() + changes.len() as u64);
        let (mut costs, mut rate, per_unit) = (vec![0; places.len() - 1], 0, 1.0 / self.unit);
        let marks = &self.marks[axis][..places.len()];
        for (step, cost) in costs.iter_mut().enumerate() {
            rate += changes[step].rate;
            let price = rate as f64 * RATE_UNIT * (places[step + 1] - places[step]) + changes[step].extra;
            *cost = match rate < BARRING / 2 {
                true => {
                    marks[step + 1] - marks[step]
                        + lesser(price * per_unit + 0.5, f64::from(BARRED / 2)) as u32
                }
                false => BARRED,
            };
        }
        self.scratch.set(changes);
        costs
    }

    /// Notes a toll on the track `across` at its first and last steps, however many lie between.
    #[inline]
    fn charge(&self, changes: &mut [Change], axis: usize, stamp: &Stamp, across: f64) {
        let (toll, places) = (&self.tolls[axis][stamp.toll as usize], &self.places[axis]);
        let [first, end] = stamp.steps.map(|step| step as usize);
        let rate = match toll.charge {
            Charge::Passing(_) => {
                return (first..end).for_each(|step| {
                    changes[step].extra += toll.price([places[step], places[step + 1]], 0.0)
                });
            }
            Charge::Barred | Charge::Taken => BARRING,
            _ => {
                let units = (toll.rate(across, self.squeeze) / RATE_UNIT) as i64;
                let rate = units as f64 * RATE_UNIT;
                changes[first].extra -= rate * greater(toll.along[0] - places[first], 0.0);
                changes[end - 1].extra -= rate * greater(places[end] - toll.along[1], 0.0);
                units
            }
        };
        changes[first].rate += rate;
        changes[end].rate -= rate;
    }

    fn stamp_group(&self, axis: usize, group: usize) -> Group {
        let (places, tracks) = (&self.places[axis], &self.places[1 - axis]);
        let [first, last] =
            [tracks[group * TRACK_GROUP], tracks[(group * TRACK_GROUP + TRACK_GROUP).min(tracks.len()) - 1]];
        let mut group = Group { common: vec![Change::default(); places.len()], others: Vec::new() };
        for (index, toll) in self.tolls[axis].iter().enumerate() {
            if toll.across[0] > last || first > toll.across[1] {
                continue;
            }
            let [from, to] = toll.along.map(|end| places.partition_point(|&place| place < end));
            let steps = match toll.charge {
                Charge::Passing(_) => [from.saturating_sub(1), from + 1],
                _ => [(from + usize::from(places.get(from) == Some(&toll.along[0]))).saturating_sub(1), to],
            };
            let steps = steps.map(|step| step.min(places.len() - 1) as u32);
            let stamp = Stamp { across: toll.across, toll: index as u32, steps };
            if steps[0] >= steps[1] {
                continue;
            } else if toll.across[0] <= first
                && last <= toll.across[1]
                && !matches!(toll.charge, Charge::Crowd { .. })
            {
                self.charge(&mut group.common, axis, &stamp, first);
            } else {
                group.others.push(stamp);
            }
        }
        group
    }
}

impl Space for Maze<'_> {
    type Node = Node;

    fn size(&self) -> usize {
        self.places[0].len() * self.places[1].len() * 4 * (self.waypoints.len() + 1)
    }

    #[inline(always)]
    fn index(&self, node: Node) -> usize {
        let row = usize::from(node.passed) * self.places[1].len() + node.at[1] as usize;
        (row * self.places[0].len() + node.at[0] as usize) * 4 + usize::from(node.way.0)
    }

    #[inline(always)]
    fn successors(&self, node: Node, mut visit: impl FnMut(Node, Cost)) {
        let [left, right] = node.way.turns();
        for (way, toll) in [(left, self.bend), (right, self.bend), (node.way, 0)] {
            if let Some((next, cost)) = self.step(node, way) {
                visit(next, cost + toll);
            }
        }
    }
}
