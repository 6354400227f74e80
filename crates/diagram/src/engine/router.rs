//! Lays and lifts the wires of links, and tries groups of them again.

use blockroute_core::{HashMap, Options, Reason, Stats};

use super::clock::Clock;
use crate::channel::nudge::make_room;
use crate::geometry::order::sorted;
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::search::cost_map::Leeway;
use crate::search::price::Price;
use crate::search::request::{Request, locked_branches};
use crate::search::worker::{Miss, Terms, Worker};
use crate::tuning::{GOOD_ENOUGH, LEAST_GAIN};
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

/// Why a link has no wire, and the links that are in its way.
pub type Diagnosis = (Reason, Vec<usize>);

pub type Diagnoses = HashMap<usize, Diagnosis>;

/// A wire that has been taken out, and its price; the least that any could cost, and what one would
/// with nothing in its way.
#[derive(Default)]
struct Lifted {
    branches: Vec<Branch>,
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
    pub worker: &'a mut Worker,
    pub options: &'a Options,
    pub clock: &'a Clock<'a>,
    /// Of the links that were tried in vain.
    pub diagnoses: &'a mut Diagnoses,
    pub evictions: u64,
    /// Whether its scene is a copy, of which the caller hears nothing.
    pub is_replica: bool,
}

impl Router<'_> {
    pub fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        (stats.expansions, stats.serial_expansions) =
            (self.worker.expansions, self.worker.expansions - self.worker.spared);
        stats.evictions = self.evictions;
        self.clock.monitor.stamp(stats)
    }

    /// Tells the caller's progress callback how many links have a wire.
    pub fn report(&self) {
        if !self.is_replica {
            self.clock.monitor.set_routed(self.scene.routed);
        }
    }

    /// Pushes aside the wires that these links' wires are too close to.
    pub fn make_room(&mut self, links: &[usize]) {
        make_room(self.scene, links, &|| self.clock.is_overdue());
    }

    /// Lays a link's wire, and makes room for it. Tells whether that went well.
    pub fn route(&mut self, link: usize) -> bool {
        let Ok(price) = self.lay(link, f64::INFINITY, Leeway::Strict) else { return false };
        if price.crowding > 0.0 {
            self.make_room(&[link]);
        }
        self.report();
        true
    }

    /// Finds and lays all branches of a link that has none, if together they cost less than `ceiling`.
    pub fn lay(&mut self, link: usize, ceiling: f64, leeway: Leeway) -> Result<Price, Miss> {
        self.lay_along(link, &[], ceiling, leeway)
    }

    /// The same, but old branches that reach far out of the focus are only mended within it.
    pub fn lay_along(
        &mut self,
        link: usize,
        old: &[Branch],
        ceiling: f64,
        leeway: Leeway,
    ) -> Result<Price, Miss> {
        let (mut sum, clock) = (Price::default(), self.clock);
        for end in self.order_of_ends(link) {
            let terms = Terms { ceiling: ceiling - sum.total, leeway, must_stop: &|| clock.must_stop() };
            let found = match clock.must_stop() {
                true => Err(Miss::NotFound),
                false => self.find(link, end, old.iter().find(|branch| branch.end == end), terms),
            };
            let district = self.scene.district;
            let is_within = |found: (Branch, Price)| {
                district.holds(&Rect::around(&found.0.points)).then_some(found).ok_or(Miss::NotFound)
            };
            match found.and_then(is_within) {
                Ok((branch, price)) => {
                    self.scene.redraw(link, |branches| branches.push(branch));
                    sum += price;
                }
                Err(miss) => {
                    self.scene.set_branches(link, Vec::new());
                    return Err(miss);
                }
            }
        }
        Ok(sum)
    }

    fn find(
        &mut self,
        link: usize,
        end: usize,
        old: Option<&Branch>,
        terms: Terms,
    ) -> Result<(Branch, Price), Miss> {
        let (scene, mut request) = (&*self.scene, Request::new(self.scene, link, end));
        let is_long = |old: &&Branch| {
            request.waypoints(scene).is_empty() && scene.is_out_of_focus(&Rect::around(&old.points))
        };
        if let Some(old) = old.filter(is_long) {
            request.keep_outside(scene, old, &scene.focus());
            let mended = self.worker.find_within(scene, &request, &scene.focus(), terms);
            if mended.is_ok() || terms.ceiling.is_finite() {
                return mended;
            }
            request.leads = [None, None];
        }
        self.worker.find(scene, &request, terms)
    }

    /// A link's ends after the first, the nearest to it first.
    pub fn order_of_ends(&self, link: usize) -> Vec<usize> {
        let first = self.scene.end_rect(link, 0);
        let ends: Vec<usize> = (1..self.scene.links[link].bodies.len()).collect();
        sorted(&ends, |&end| [self.scene.end_rect(link, end).distance(&first), 0.0])
    }

    /// Takes a link's wire out. After a stop, when nothing can replace it, its price is not worked out.
    fn lift(&mut self, link: usize) -> Lifted {
        let mut lifted = Lifted::default();
        while let Some(branch) =
            self.scene.redraw(link, |branches| branches.pop_if(|_| !self.clock.must_stop()))
        {
            let request = Request::new(self.scene, link, branch.end);
            lifted.price += self.worker.appraise(self.scene, &request, &branch, Leeway::Neighbours).total;
            lifted.least += request.least_price();
            lifted.plain += request.plain_price(self.scene);
            lifted.branches.insert(0, branch);
        }
        lifted.branches.splice(..0, self.scene.set_branches(link, Vec::new()));
        lifted
    }

    /// Lays paths from elsewhere as the wire of a link that has none, if they pass only what they have
    /// leeway to. Without one they are not priced, and the caller must put them to the check.
    pub fn adopt(&mut self, link: usize, paths: &[Vec<Point>], leeway: Option<Leeway>) -> Option<Price> {
        let mut sum = Price::default();
        for end in self.order_of_ends(link) {
            let laid = paths.get(end - 1).filter(|_| !self.clock.is_overdue()).and_then(|path| {
                let request = Request::new(self.scene, link, end);
                let branch = request.adopt(self.scene, path)?;
                let price = leeway
                    .map_or(Price::default(), |it| self.worker.appraise(self.scene, &request, &branch, it));
                price.total.is_finite().then_some((branch, price))
            });
            let Some((branch, price)) = laid else {
                self.scene.set_branches(link, Vec::new());
                return None;
            };
            self.scene.redraw(link, |branches| branches.push(branch));
            sum += price;
        }
        Some(sum)
    }

    /// Lays the paths of a locked link as they are. Others may share those that start on a port.
    pub fn lay_locked(&mut self, link: usize) {
        let branches = locked_branches(self.scene, link);
        self.scene.set_branches(link, branches);
    }

    /// Lifts the wires of a group and lays them again in its order. Keeps the new ones if they cost less.
    pub fn retry(&mut self, group: &[usize]) -> Trial {
        let (redrawn, spacing) = (self.scene.redrawn.len(), self.scene.metrics.spacing);
        let lifted: Vec<_> = group.iter().map(|&link| self.lift(link)).collect();
        let is_needless = group.len() == 1 && lifted[0].price <= lifted[0].plain + GOOD_ENOUGH * spacing;
        // What the new wires may cost above the least.
        let mut spare = lifted.iter().map(|it| it.price - it.least).sum::<f64>() - LEAST_GAIN * spacing;
        let (mut laid, mut crowding) = (0, 0.0);
        for (&link, old) in group.iter().zip(&lifted).filter(|_| !is_needless) {
            // The first of a group must gain, or the others would have nothing to pay with.
            let ceiling = (old.least + spare).min(if laid == 0 { old.price } else { f64::INFINITY });
            let Some(Ok(price)) =
                (spare > 0.0).then(|| self.lay_along(link, &old.branches, ceiling, Leeway::Strict))
            else {
                break;
            };
            if laid == 0 && self.scene.links[link].branches == old.branches {
                break;
            }
            (laid, crowding, spare) =
                (laid + 1, crowding + price.crowding, spare - (price.total - old.least));
        }
        if laid < group.len() {
            for (&link, old) in group.iter().zip(lifted) {
                self.scene.set_branches(link, old.branches);
            }
            self.scene.redrawn.truncate(redrawn);
            return if is_needless { Trial::Needless } else { Trial::Failed };
        }
        if crowding > 0.0 {
            self.make_room(group);
        }
        Trial::Gained
    }

    /// Whether a link would take another way if some others had no wires.
    pub fn is_hindered(&mut self, link: usize, others: &[usize]) -> bool {
        let redrawn = self.scene.redrawn.len();
        let set_aside: Vec<Vec<Branch>> =
            others.iter().map(|&other| self.scene.set_branches(other, Vec::new())).collect();
        let old = self.lift(link);
        let ceiling = old.price - GOOD_ENOUGH * self.scene.metrics.spacing;
        let is_hindered =
            ceiling > old.plain && self.lay_along(link, &old.branches, ceiling, Leeway::Strict).is_ok();
        for (&link, branches) in [link].iter().chain(others).zip([old.branches].into_iter().chain(set_aside))
        {
            self.scene.set_branches(link, branches);
        }
        self.scene.redrawn.truncate(redrawn);
        is_hindered
    }
}
