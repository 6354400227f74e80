//! The crossings of the tracks as a space for A*. A track's steps are priced when a search first needs one.

use std::cell::{Cell, OnceCell};

use blockroute_core::Side;
use blockroute_search::{Cost, Space};

use super::tolls::{Charge, Toll};
use crate::geometry::rect::{Rect, normal, outward, within};
use crate::model::connection::Point;
use crate::tuning::{MOST_UNITS, TRACK_GROUP, UNITS};
use crate::validated::metrics::Metrics;

const BARRED: u32 = u32::MAX;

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

/// A toll, by its index, and the steps that may pay it.
type Stamp = [u32; 3];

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
    stamps: [Vec<OnceCell<Vec<Stamp>>>; 2],
    steps: [Vec<OnceCell<Vec<u32>>>; 2],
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
            stamps: [1, 0].map(|across| vec![OnceCell::new(); places[across].len().div_ceil(TRACK_GROUP)]),
            steps: [1, 0].map(|across| vec![OnceCell::new(); places[across].len()]),
        }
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

    /// The node one step on, and that step's cost.
    #[inline(always)]
    pub fn step(&self, node: Node, way: Way) -> Option<(Node, Cost)> {
        let (axis, mut at) = (way.axis(), node.at);
        let track = at[1 - axis] as usize;
        let steps = self.steps[axis][track].get_or_init(|| self.price_track(axis, track));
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
        if self.stamps[axis][track / TRACK_GROUP].get().is_none() && (self.must_stop)() {
            return vec![BARRED; places.len() - 1];
        }
        let mut prices = vec![0.0; places.len() - 1];
        for &[toll, first, end] in
            self.stamps[axis][track / TRACK_GROUP].get_or_init(|| self.stamp_group(axis, track / TRACK_GROUP))
        {
            let toll = &self.tolls[axis][toll as usize];
            if within(across, toll.across) {
                let rate = toll.rate(across, self.squeeze);
                for step in first as usize..end as usize {
                    prices[step] += toll.price([places[step], places[step + 1]], rate);
                }
            }
        }
        self.work.set(self.work.get() + prices.len() as u64);
        let cost = |(price, marks): (&f64, &[u32])| match *price {
            f64::INFINITY => BARRED,
            price => marks[1] - marks[0] + ((price / self.unit + 0.5) as u32).min(1 << 30),
        };
        prices.iter().zip(self.marks[axis].windows(2)).map(cost).collect()
    }

    fn stamp_group(&self, axis: usize, group: usize) -> Vec<Stamp> {
        let (places, tracks) = (&self.places[axis], &self.places[1 - axis]);
        let [first, last] =
            [tracks[group * TRACK_GROUP], tracks[(group * TRACK_GROUP + TRACK_GROUP).min(tracks.len()) - 1]];
        let mut stamps = Vec::new();
        for (index, toll) in self.tolls[axis].iter().enumerate() {
            if toll.across[0] <= last && first <= toll.across[1] {
                let from = places.partition_point(|&place| place < toll.along[0]);
                let to = match toll.charge {
                    Charge::Passing(_) => from + 1,
                    _ => places.partition_point(|&place| place < toll.along[1]),
                };
                stamps.push(
                    [index, from.saturating_sub(1), to.min(places.len() - 1)].map(|number| number as u32),
                );
            }
        }
        stamps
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
