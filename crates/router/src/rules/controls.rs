//! The controls that a wire cannot be held to while it is worked on in parts, checked as those are put together.

use blockroute_core::{HashMap, HashSet};

use super::rule_set::RuleSet;
use crate::geometry::{Layers, Point, Rect, RectIndex};
use crate::validated::{Signal, Site};
use crate::wire::{Leg, Path, Wiring};

impl RuleSet {
    /// The numbers of a path's cells at which it turns or changes layer in front of one of these ports.
    pub fn breaches_of_leads(&self, sites: &[Site], path: &Path) -> Vec<usize> {
        let (mut breaches, mut bounds) = (Vec::new(), None);
        for (lead, axis) in sites.iter().take_while(|_| self.lead_out > 0).filter_map(|site| self.lead(site))
        {
            if lead.meets(*bounds.get_or_insert_with(|| path.bounds())) {
                let legs = path.legs().filter(|leg| leg.steps() > 0 && leg.axis() != axis);
                breaches.extend(
                    legs.filter_map(|leg| leg.within(lead, Layers::ALL))
                        .flat_map(|[first, last]| first..=last),
                );
            }
        }
        breaches
    }

    /// Where a signal's long wire stays as it is while windows work on stretches of it.
    pub fn fixed_areas(&self, signal: &Signal) -> Vec<Rect> {
        let leads =
            signal.sites.iter().take_while(|_| self.lead_out > 0).filter_map(|site| Some(self.lead(site)?.0));
        leads.chain(signal.nets[0].waypoints().iter().map(|it| it.area.grown(self.footprint.reach))).collect()
    }
}

impl Wiring {
    /// Tidies a tree that was put together from parts, if it lacks none. Tells whether it is of any use.
    ///
    /// One that lacks some may be completed in a window that holds it all, which trusts what is there.
    pub fn finish(&mut self, signal: &Signal, rules: &RuleSet) -> bool {
        let is_whole = self.is_whole_tree(signal);
        if is_whole {
            self.simplify(signal);
        }
        self.branches.iter().all(|it| rules.breaches_of_leads(&signal.sites, &it.path).is_empty())
            && (!rules.footprint.is_crossable || self.is_simple())
            && (!is_whole || !signal.has_waypoints() || self.passes_waypoints(signal))
    }

    /// Whether a whole tree of one net meets each block at another cell for each of its sites there.
    pub fn keeps_ends_apart(&self, signal: &Signal) -> bool {
        let mut sites = HashMap::default();
        let mut tips =
            self.branches.iter().flat_map(|branch| branch.ends.into_iter().zip(branch.path.tips()));
        tips.all(|(node, tip)| {
            let block = signal.sites.get(node as usize).and_then(|site| site.block);
            block.is_none_or(|block| *sites.entry((block, tip)).or_insert(node) == node)
        })
    }

    fn passes_waypoints(&self, signal: &Signal) -> bool {
        let mut rest = Path::from_listed(&self.paths(signal)[0][0]);
        self.is_simple()
            && signal.nets[0].waypoints().iter().all(|waypoint| {
                rest.find(waypoint.area, waypoint.layers)
                    .map(|at| rest = rest.part(at, rest.len() - 1))
                    .is_some()
            })
    }

    /// Whether its branches meet only at their ends.
    fn is_simple(&self) -> bool {
        let mut lines: Vec<((usize, usize), Leg)> = Vec::new();
        for (number, branch) in self.branches.iter().enumerate() {
            lines.extend(branch.path.legs().enumerate().map(|(at, leg)| ((number, at), leg)));
        }
        let tips: HashSet<Point> = self.branches.iter().flat_map(|it| it.path.tips()).collect();
        let index = RectIndex::new(lines.iter().map(|(_, leg)| leg.area()));
        lines.iter().all(|&(place, leg)| {
            let is_crossed = |other: usize| {
                let (other_place, other) = lines[other];
                let (shared, ours, theirs) = (leg.area().clip(other.area()), leg.layers(), other.layers());
                let (low, high) = (ours.low.max(theirs.low), ours.high.min(theirs.high));
                let is_joint = match other_place.0 == place.0 {
                    true => other_place.1.abs_diff(place.1) == 1,
                    false => tips.contains(&Point::new(shared.x0, shared.y0, low)),
                };
                other_place != place && low <= high && !(is_joint && shared.area() == 1 && low == high)
            };
            index.find(leg.area(), is_crossed).is_none()
        })
    }
}
