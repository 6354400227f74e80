//! The cost from every crossing of a maze to the goal: an estimate that knows all shapes, wires and tolls.
//!
//! Rows are swept down and up in turn, with no queue, so a crossing takes a small part of an expansion's time.

use blockroute_search::{Cost, Goal};

use super::exits::{Exits, Target};
use super::maze::{BARRED, Maze, Node};
use crate::tuning::{LEAST_SWEEP_GAIN, MOST_SWEEPS, SWEPT_PER_EXPANSION};

/// The memory of a field, which later ones use again.
#[derive(Debug, Default)]
pub struct Field {
    /// For a branch that comes along each axis: by the waypoints passed, then by row and column.
    costs: [Vec<u32>; 2],
    /// The cost of the step from each crossing to the next row.
    drops: Vec<u32>,
    size: [usize; 2],
}

impl Field {
    /// Sweeps until the way from the sources stops getting cheaper. Tells whether there is one, and gives the work.
    pub fn spread(&mut self, maze: &Maze, sources: &[(Node, Cost)], goal: &Exits) -> (bool, u64) {
        let [width, height] = maze.places.each_ref().map(Vec::len);
        let (area, last) = (width * height, maze.waypoints.len());
        self.size = [width, height];
        self.drops.resize(area, BARRED);
        for column in 0..width {
            for (row, &cost) in maze.steps(1, column).iter().enumerate() {
                self.drops[row * width + column] = cost;
            }
        }
        for costs in &mut self.costs {
            costs.clear();
            costs.resize(area * (last + 1), BARRED);
        }
        let mut swept = 0;
        for passed in (0..=last).rev() {
            // A branch may have passed the later waypoints on its trunk.
            for exit in goal.all.iter().filter(|exit| passed + usize::from(exit.node.passed) >= last) {
                let index = self.index(exit.node.at, passed);
                let cost = &mut self.costs[exit.node.way.axis()][index];
                *cost = Cost::from(*cost).min(exit.cost) as u32;
            }
            if let Some(&at) = maze.waypoints.get(passed) {
                let (here, onward) = (self.index(at, passed), self.index(at, passed + 1));
                self.costs.iter_mut().for_each(|costs| costs[here] = costs[here].min(costs[onward]));
            }
            let entry = passed.checked_sub(1).map(|before| maze.waypoints[before]);
            // The first sweep leads away from where branches come from, for those that pass the goal and turn back.
            let rows =
                goal.all.iter().map(|exit| exit.node.at[1]).chain(maze.waypoints.get(passed).map(|at| at[1]));
            let [top, bottom] =
                rows.fold([u32::MAX, 0], |[top, bottom], row| [top.min(row), bottom.max(row)]);
            let is_down = entry.or(sources.first().map(|it| it.0.at)).is_some_and(|at| at[1] < top);
            let mut least = Cost::MAX;
            for sweep in 0..MOST_SWEEPS {
                let blank = if sweep > 0 {
                    0
                } else if is_down {
                    top as usize
                } else {
                    height - 1 - bottom as usize
                };
                self.sweep(maze, passed, is_down == (sweep % 2 == 0), blank);
                swept += height.saturating_sub(blank) * width;
                let now = match entry {
                    Some(at) => {
                        Some(self.costs[0][self.index(at, passed)]).filter(|&it| it < BARRED).map(Cost::from)
                    }
                    None => self.least(sources),
                };
                if sweep >= 2 && now.is_some_and(|now| now + now / LEAST_SWEEP_GAIN >= least)
                    || maze.is_stopped()
                {
                    break;
                }
                least = now.unwrap_or(Cost::MAX);
            }
        }
        (self.least(sources).is_some(), swept as u64 / SWEPT_PER_EXPANSION)
    }

    fn least(&self, sources: &[(Node, Cost)]) -> Option<Cost> {
        let onward = sources.iter().map(|&(node, cost)| (cost, self.cost(node)));
        onward.filter(|it| it.1 < BARRED).map(|(cost, rest)| cost + Cost::from(rest)).min()
    }

    fn index(&self, at: [u32; 2], passed: usize) -> usize {
        (passed * self.size[1] + at[1] as usize) * self.size[0] + at[0] as usize
    }

    fn cost(&self, node: Node) -> u32 {
        self.costs[node.way.axis()][self.index(node.at, node.passed.into())]
    }

    /// The first `blank` rows have not been reached yet.
    fn sweep(&mut self, maze: &Maze, passed: usize, is_down: bool, blank: usize) {
        let ([width, height], bend) = (self.size, maze.bend.min(BARRED.into()) as u32);
        let [level, upright] = &mut self.costs;
        for count in blank..height {
            let row = if is_down { count } else { height - 1 - count };
            let start = (passed * height + row) * width;
            let (above, rest) = upright.split_at_mut(start);
            let (upright, below) = rest.split_at_mut(width);
            if count > 0 {
                let (before, gap) =
                    if is_down { (&above[start - width..], row - 1) } else { (&below[..width], row) };
                let drops = &self.drops[gap * width..][..width];
                let before = &before[..width];
                for column in 0..width {
                    upright[column] = lesser(upright[column], before[column] + drops[column]);
                }
            }
            let (level, steps) = (&mut level[start..][..width], &maze.steps(0, row)[..width - 1]);
            let mut cost = BARRED;
            for column in 0..width - 1 {
                level[column] = lesser(lesser(level[column], upright[column] + bend), cost);
                cost = level[column] + steps[column];
            }
            cost = lesser(lesser(level[width - 1], upright[width - 1] + bend), cost);
            level[width - 1] = cost;
            for column in (0..width - 1).rev() {
                cost = lesser(level[column], cost + steps[column]);
                level[column] = cost;
            }
            for column in 0..width {
                upright[column] = lesser(upright[column], level[column] + bend);
            }
        }
    }
}

#[inline(always)]
fn lesser(a: u32, b: u32) -> u32 {
    if b < a { b } else { a }
}

/// A target, and the field that leads there if there is one.
pub struct Guided<'a>(pub Target<'a>, pub Option<&'a Field>);

impl Goal<Node> for Guided<'_> {
    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        match self.1 {
            Some(field) => field.cost(node).into(),
            None => self.0.estimate(node),
        }
    }

    #[inline(always)]
    fn arrival(&self, node: Node) -> Option<Cost> {
        self.0.arrival(node)
    }
}
