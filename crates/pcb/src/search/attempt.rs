//! One search: briefly with a plain estimate, and with a plan if that floods.

use blockroute_search::{Cost, Limits, MAX_COST, Outcome, Searcher};

use super::goal::{OtherParts, Planned};
use super::guide::{Guide, Plan};
use super::overlay::Node;
use super::parts::Endpoint;
use crate::tuning;

pub(super) struct Attempt<'a> {
    pub goal: &'a OtherParts<'a>,
    pub sources: &'a [(Node, Cost)],
    /// The A* weight of the plain estimate.
    pub weight: f32,
    pub budget: Option<Cost>,
    /// The most expansions of a search.
    pub most: u64,
    pub interrupt: &'a dyn Fn() -> bool,
}

impl Attempt<'_> {
    /// How it ended, and its work in expansions. The `targets` are priced only for a plan.
    pub fn run<'e>(
        &self,
        searcher: &mut Searcher<Node>,
        guide: &mut Guide,
        targets: impl Iterator<Item = &'e Endpoint>,
    ) -> (Outcome<Node>, u64) {
        let (goal, maze, sources) = (self.goal, self.goal.maze, self.sources.iter().copied());
        let limits = Limits::default().expansions(self.most).interrupt(self.interrupt);
        let plain = limits.cost(self.budget.unwrap_or(MAX_COST)).inflation(self.weight);
        let distance = sources.clone().map(|(node, _)| node.spot.distance(goal.aim.spot)).min().unwrap_or(0);
        let size = Guide::size(maze);
        let brief = size.map_or(u64::MAX, |size| tuning::expansions_before_plan(size, distance / 10));
        let first = searcher.astar(maze, sources.clone(), goal, plain.expansions(brief.min(self.most)));
        if !matches!(first.outcome, Outcome::Stopped) || size.is_none() || (self.interrupt)() {
            return (first.outcome, first.expanded);
        }

        let priced = |it: &Endpoint| Some((it.spot, goal.price(it)?.0.saturating_sub(goal.rebate)));
        let starts: Vec<_> = sources.clone().map(|(node, price)| (node.spot, price)).collect();
        let budget = self.budget.map(|budget| tuning::planned_budget(budget, distance));
        let (plan, work) = guide.plan(maze, [&starts, &Vec::from_iter(targets.filter_map(priced))], budget);
        let second = match plan {
            Plan::Found(price) => {
                let limits = limits.cost(budget.unwrap_or(MAX_COST)).inflation(tuning::PLANNED_ASTAR_WEIGHT);
                searcher.astar(maze, sources, &Planned { goal, guide, price }, limits)
            }
            Plan::Closed => return (Outcome::Unreachable, first.expanded + work),
            Plan::Unknown => searcher.astar(maze, sources, goal, plain),
        };
        (second.outcome, first.expanded + work + second.expanded)
    }
}
