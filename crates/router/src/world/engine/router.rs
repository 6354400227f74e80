//! Lays and lifts the wires of links, and tries groups of them again.

use crate::base::{HashMap, Monitor};
use crate::world::channel::nudge::make_room;
use crate::world::geometry::order::sorted;
use crate::world::model::connection::Point;
use crate::world::scene::link::{Dock, Joint, Line};
use crate::world::scene::state::Scene;
use crate::world::search::errand::Errand;
use crate::world::search::find::{Finder, Miss, Terms};
use crate::world::search::price::Price;
use crate::world::search::survey::Leeway;
use crate::{Options, Reason, Stats};

/// A new wire must be cheaper than the old one by this many spacings.
const LEAST_GAIN: f64 = 0.3;

/// Why a link has no wire, and the links that are in its way.
pub type Setback = (Reason, Vec<usize>);

pub type Setbacks = HashMap<usize, Setback>;

pub struct Router<'a> {
    pub scene: &'a mut Scene,
    pub finder: &'a mut Finder,
    pub options: &'a Options,
    pub monitor: &'a Monitor<'a>,
    /// Of the links that were tried in vain.
    pub setbacks: &'a mut Setbacks,
    pub evictions: u64,
}

impl Router<'_> {
    pub fn stats(&self) -> Stats {
        Stats {
            expansions: self.finder.expansions,
            serial_expansions: self.finder.expansions,
            evictions: self.evictions,
            stopped: self.monitor.is_stopped(),
            elapsed: self.monitor.elapsed(),
            ..Stats::default()
        }
    }

    /// Lays a link's wire, and makes room for it. Tells whether that went well.
    pub fn route(&mut self, link: usize) -> bool {
        let Ok(price) = self.lay(link, f64::INFINITY, Leeway::Strict) else { return false };
        if price.crowding > 0.0 {
            make_room(self.scene, &[link]);
        }
        self.monitor.add_routed(1);
        true
    }

    /// Finds and lays all lines of a link that has none, if together they cost less than `ceiling`.
    pub fn lay(&mut self, link: usize, ceiling: f64, leeway: Leeway) -> Result<Price, Miss> {
        let (mut sum, monitor) = (Price::default(), self.monitor);
        for end in self.order_of_ends(link) {
            let terms = Terms { ceiling: ceiling - sum.total, leeway, must_stop: &|| monitor.poll() };
            match self.finder.find(self.scene, &Errand::new(self.scene, link, end), terms) {
                Ok((line, price)) => {
                    self.scene.redraw(link, |lines| lines.push(line));
                    sum += price;
                }
                Err(miss) => {
                    self.scene.set_lines(link, Vec::new());
                    return Err(miss);
                }
            }
        }
        Ok(sum)
    }

    /// A link's ends after the first, the nearest to it first.
    pub fn order_of_ends(&self, link: usize) -> Vec<usize> {
        let first = self.scene.end_rect(link, 0);
        let ends: Vec<usize> = (1..self.scene.links[link].bodies.len()).collect();
        sorted(&ends, |&end| [self.scene.end_rect(link, end).distance(&first), 0.0])
    }

    /// Takes a link's wire out. Gives it with its price, and the least that any wire could cost.
    pub fn lift(&mut self, link: usize) -> (Vec<Line>, Price, f64) {
        let (mut lifted, mut sum, mut least) = (Vec::new(), Price::default(), 0.0);
        while let Some(line) = self.scene.redraw(link, Vec::pop) {
            let errand = Errand::new(self.scene, link, line.end);
            let price = self.finder.appraise(self.scene, &errand, &line);
            sum += price;
            least += errand.least_price();
            lifted.push(line);
        }
        lifted.reverse();
        (lifted, sum, least)
    }

    /// Lays paths from elsewhere as the wire of a link that has none, if they are a legal one.
    pub fn adopt(&mut self, link: usize, paths: &[Vec<Point>]) -> Option<Price> {
        let mut sum = Price::default();
        for end in self.order_of_ends(link) {
            let errand = Errand::new(self.scene, link, end);
            let line = paths.get(end - 1).and_then(|path| errand.adopt(self.scene, path));
            let price = line.as_ref().map(|line| self.finder.appraise(self.scene, &errand, line));
            let Some((line, price)) = line.zip(price).filter(|(_, price)| price.total.is_finite()) else {
                self.scene.set_lines(link, Vec::new());
                return None;
            };
            self.scene.redraw(link, |lines| lines.push(line));
            sum += price;
        }
        Some(sum)
    }

    /// Lays the paths of a locked link as they are. Others may share those that start on a port.
    pub fn lay_locked(&mut self, link: usize) {
        let locked = self.scene.links[link].connection.locked.clone();
        let line = |(points, end): (Vec<Point>, usize)| {
            let errand = Errand::new(self.scene, link, end);
            let docks = [0, 1].map(|side| {
                let dock = errand.dock(self.scene, side, &mut points.clone());
                let joint = dock.and_then(|dock| dock.joint).filter(|joint| !matches!(joint, Joint::Hub(_)));
                Dock { joint, span: [0.0; 2], ideal: None }
            });
            Line { end, points, docks }
        };
        let lines = locked.into_iter().zip(1..).map(line).collect();
        self.scene.set_lines(link, lines);
    }

    /// Lifts the wires of a group and lays them again in its order. Keeps the new ones if they cost less.
    pub fn retry(&mut self, group: &[usize]) -> bool {
        let redrawn = self.scene.redrawn.len();
        let lifted: Vec<_> = group.iter().map(|&link| self.lift(link)).collect();
        // What the new wires may cost above the least.
        let mut spare = lifted.iter().map(|(_, price, least)| price.total - least).sum::<f64>();
        spare -= LEAST_GAIN * self.scene.gauge.spacing;
        let (mut laid, mut crowding) = (0, 0.0);
        for (&link, (old, _, least)) in group.iter().zip(&lifted) {
            let Some(Ok(price)) = (spare > 0.0).then(|| self.lay(link, least + spare, Leeway::Strict)) else {
                break;
            };
            if laid == 0 && group.len() == 2 && self.scene.links[link].lines == *old {
                break;
            }
            (laid, crowding, spare) = (laid + 1, crowding + price.crowding, spare - (price.total - least));
        }
        if laid < group.len() {
            for (&link, (old, ..)) in group.iter().zip(lifted) {
                self.scene.set_lines(link, old);
            }
            self.scene.redrawn.truncate(redrawn);
        } else if crowding > 0.0 {
            make_room(self.scene, group);
        }
        laid == group.len()
    }
}
