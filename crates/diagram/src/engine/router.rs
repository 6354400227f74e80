//! Lays and lifts the wires of links, and tries groups of them again.

use blockroute_core::{HashMap, Monitor, Options, Reason, Stats};

use crate::channel::nudge::make_room;
use crate::geometry::order::sorted;
use crate::model::connection::Point;
use crate::scene::link::{Dock, Joint, Line};
use crate::scene::state::Scene;
use crate::search::errand::Errand;
use crate::search::find::{Finder, Miss, Terms};
use crate::search::price::Price;
use crate::search::survey::Leeway;

/// A new wire must be cheaper than the old one by this many spacings.
const LEAST_GAIN: f64 = 0.3;

/// A wire within this many spacings of its plain price is left alone.
const GOOD_ENOUGH: f64 = 1.0;

/// Why a link has no wire, and the links that are in its way.
pub type Setback = (Reason, Vec<usize>);

pub type Setbacks = HashMap<usize, Setback>;

/// A wire that has been taken out, and its price; the least that any could cost, and what one would
/// with nothing in its way.
#[derive(Default)]
struct Lifted {
    lines: Vec<Line>,
    price: f64,
    least: f64,
    plain: f64,
}

/// What comes of trying wires again.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    Gained,
    Failed,
    /// Nothing is in the first wire's way.
    Needless,
}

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
        let mut stats = Stats::default();
        (stats.expansions, stats.serial_expansions) = (self.finder.expansions, self.finder.expansions);
        stats.evictions = self.evictions;
        self.monitor.stamp(stats)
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

    /// Takes a link's wire out.
    fn lift(&mut self, link: usize) -> Lifted {
        let mut lifted = Lifted::default();
        while let Some(line) = self.scene.redraw(link, Vec::pop) {
            let errand = Errand::new(self.scene, link, line.end);
            lifted.price += self.finder.appraise(self.scene, &errand, &line).total;
            lifted.least += errand.least_price();
            lifted.plain += errand.plain_price(self.scene);
            lifted.lines.insert(0, line);
        }
        lifted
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
    pub fn retry(&mut self, group: &[usize]) -> Trial {
        let (redrawn, spacing) = (self.scene.redrawn.len(), self.scene.gauge.spacing);
        let lifted: Vec<_> = group.iter().map(|&link| self.lift(link)).collect();
        let is_needless = group.len() == 1 && lifted[0].price <= lifted[0].plain + GOOD_ENOUGH * spacing;
        // What the new wires may cost above the least.
        let mut spare = lifted.iter().map(|it| it.price - it.least).sum::<f64>() - LEAST_GAIN * spacing;
        let (mut laid, mut crowding) = (0, 0.0);
        for (&link, old) in group.iter().zip(&lifted).filter(|_| !is_needless) {
            // The first of a group must gain, or the others would have nothing to pay with.
            let ceiling = (old.least + spare).min(if laid == 0 { old.price } else { f64::INFINITY });
            let Some(Ok(price)) = (spare > 0.0).then(|| self.lay(link, ceiling, Leeway::Strict)) else {
                break;
            };
            if laid == 0 && self.scene.links[link].lines == old.lines {
                break;
            }
            (laid, crowding, spare) =
                (laid + 1, crowding + price.crowding, spare - (price.total - old.least));
        }
        if laid < group.len() {
            for (&link, old) in group.iter().zip(lifted) {
                self.scene.set_lines(link, old.lines);
            }
            self.scene.redrawn.truncate(redrawn);
            return if is_needless { Trial::Needless } else { Trial::Failed };
        }
        if crowding > 0.0 {
            make_room(self.scene, group);
        }
        Trial::Gained
    }

    /// Whether a link would take another way if some others had no wires.
    pub fn is_hindered(&mut self, link: usize, others: &[usize]) -> bool {
        let redrawn = self.scene.redrawn.len();
        let set_aside: Vec<Vec<Line>> =
            others.iter().map(|&other| self.scene.set_lines(other, Vec::new())).collect();
        let old = self.lift(link);
        let ceiling = old.price - GOOD_ENOUGH * self.scene.gauge.spacing;
        let is_hindered = ceiling > old.plain && self.lay(link, ceiling, Leeway::Strict).is_ok();
        for (&link, lines) in [link].iter().chain(others).zip([old.lines].into_iter().chain(set_aside)) {
            self.scene.set_lines(link, lines);
        }
        self.scene.redrawn.truncate(redrawn);
        is_hindered
    }
}
