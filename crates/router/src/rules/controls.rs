//! The controls that a wire cannot be held to while it is worked on in parts, checked as those are put together.

use blockroute_core::HashSet;

use super::rule_set::RuleSet;
use crate::geometry::{Point, Rect, RectIndex};
use crate::validated::{Signal, Site};
use crate::wire::{Wiring, cells_of, runs};

impl RuleSet {
    /// The numbers of a path's cells at which it turns or changes layer in front of one of these ports.
    pub fn breaches_of_leads(&self, sites: &[Site], cells: &[Point]) -> Vec<usize> {
        let (mut breaches, mut bounds) = (Vec::new(), None);
        for (lead, axis) in sites.iter().take_while(|_| self.lead_out > 0).filter_map(|site| self.lead(site))
        {
            if lead.meets(*bounds.get_or_insert_with(|| Rect::around(cells))) {
                let steps = cells.windows(2).enumerate().filter(|(_, step)| step[0].axis_to(step[1]) != axis);
                breaches.extend(steps.flat_map(|(at, _)| [at, at + 1]).filter(|&at| lead.holds(cells[at])));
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
        self.branches.iter().all(|it| rules.breaches_of_leads(&signal.sites, &it.cells).is_empty())
            && (!rules.footprint.is_crossable || self.is_simple())
            && (!is_whole || !signal.is_chain || self.passes_waypoints(signal))
    }

    fn passes_waypoints(&self, signal: &Signal) -> bool {
        let cells = cells_of(&self.paths(signal)[0][0]);
        let mut rest = &cells[..];
        self.is_simple()
            && signal.nets[0].waypoints().iter().all(|waypoint| {
                let place =
                    rest.iter().position(|&cell| waypoint.area.holds(cell) && waypoint.layers.holds(cell.z));
                place.map(|at| rest = &rest[at..]).is_some()
            })
    }

    /// Whether its branches meet only at their ends.
    fn is_simple(&self) -> bool {
        let mut lines = Vec::new();
        for (number, branch) in self.branches.iter().enumerate() {
            let runs = runs(&branch.cells).enumerate();
            lines.extend(runs.map(|(at, run)| ((number, at), [run[0], run[run.len() - 1]])));
        }
        let tips: HashSet<Point> = self.branches.iter().flat_map(|it| [it.tip(0), it.tip(1)]).collect();
        let index = RectIndex::new(lines.iter().map(|(_, ends)| Rect::around(ends)));
        let layers = |[a, b]: [Point; 2]| [a.z.min(b.z), a.z.max(b.z)];
        lines.iter().all(|&(place, ends)| {
            let is_crossed = |other: usize| {
                let (other_place, other_ends) = lines[other];
                let (shared, [ours, theirs]) =
                    (Rect::around(&ends).clip(Rect::around(&other_ends)), [ends, other_ends].map(layers));
                let (low, high) = (ours[0].max(theirs[0]), ours[1].min(theirs[1]));
                let is_joint = match other_place.0 == place.0 {
                    true => other_place.1.abs_diff(place.1) == 1,
                    false => tips.contains(&Point::new(shared.x0, shared.y0, low)),
                };
                other_place != place && low <= high && !(is_joint && shared.area() == 1 && low == high)
            };
            index.find(Rect::around(&ends), is_crossed).is_none()
        })
    }
}
