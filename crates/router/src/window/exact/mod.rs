//! Routes all of a window's wires at once with a SAT solver, or shows that it cannot be done.

mod formula;
mod race;
mod sat;
mod task;

use super::find::without_loops;
use super::{Style, Window, owner};
use crate::geometry::Point;
use crate::hash::HashSet;
use crate::wiring::{Branch, Wiring};

pub(crate) use formula::Goal;
pub(crate) use race::{Answer, Limits, Solution};
pub(crate) use task::Task;

impl Window<'_> {
    /// Lays a solution of the task that this window posed.
    pub fn adopt(&mut self, task: &Task, solution: Solution) {
        for (want, strands) in task.wants.iter().zip(solution).filter(|(_, strands)| !strands.is_empty()) {
            let wiring = &mut self.edit(want.member).wiring;
            if let Some(stretch) = &want.stretch {
                let Branch { cells, ends, .. } = &wiring.branches[0];
                let cells = [&cells[..stretch.start], &strands[0], &cells[stretch.end..]].concat();
                wiring.branches[0] = Branch::new(&without_loops(cells, true), *ends);
            } else {
                wiring.by_link = true;
                wiring.add_link(want.link, &paths_of(strands));
            }
        }
        let mut members: Vec<usize> = task.wants.iter().map(|want| want.member).collect();
        members.dedup();
        for &member in &members {
            for branch in &self.members[member].track.wiring.branches {
                self.raster.lay(&branch.cells, owner(member), 0);
            }
        }
        members.into_iter().for_each(|member| self.tidy(member));
    }

    /// Replaces the solver's wandering wire by a searched one, in the signal's usual form, if that loses no net.
    fn tidy(&mut self, member: usize) {
        let signal = self.members[member].signal;
        if !self.members[member].inside {
            return;
        }
        let before = self.shortfall().clone();
        self.checkpoint();
        self.rip(member);
        let track = self.edit(member);
        track.wiring = Wiring::empty(signal);
        track.revive(signal);
        if self.connect(member, Style::polite(1.0)).is_err() || *self.shortfall() > before {
            self.rollback();
        }
    }
}

/// A net's paths from its strands, which all start at its first terminal.
fn paths_of(strands: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let mut earlier: HashSet<Point> = HashSet::default();
    let paths = strands.into_iter().map(|strand| {
        let mut path = without_loops(strand, true);
        path.drain(..path.iter().rposition(|cell| earlier.contains(cell)).unwrap_or(0));
        earlier.extend(&path);
        path
    });
    paths.collect()
}
