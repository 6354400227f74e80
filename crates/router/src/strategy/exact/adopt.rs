//! Lays a solution in its window.

use blockroute_core::HashSet;

use super::goals::Solution;
use super::task::Task;
use crate::geometry::Point;
use crate::search::{Manner, RipUp, Worker, connect};
use crate::window::Window;
use crate::wire::{Branch, Path, Wiring};

/// Lays a solution of the task that the window posed.
pub(crate) fn adopt<'a>(window: &mut Window<'a>, worker: &mut Worker<'a>, task: &Task, solution: Solution) {
    for (want, strands) in task.wants.iter().zip(solution).filter(|(_, strands)| !strands.is_empty()) {
        let wiring = &mut window.edit(want.member).wiring;
        if let Some(stretch) = &want.stretch {
            let (cells, ends) = (Vec::from_iter(wiring.branches[0].path.cells()), wiring.branches[0].ends);
            let cells = [&cells[..stretch.start], &strands[0], &cells[stretch.end..]].concat();
            wiring.branches[0] = Branch::new(Path::through(cells).without_loops(), ends);
        } else {
            wiring.add_net(want.net, paths_of(strands));
        }
    }
    let mut members: Vec<usize> = task.wants.iter().map(|want| want.member).collect();
    members.dedup();
    members.iter().for_each(|&member| window.lay(member));
    members.into_iter().for_each(|member| retrace(window, worker, member));
}

/// Replaces the solver's wandering wire by a searched one, in the signal's usual form, if that loses no net.
fn retrace<'a>(window: &mut Window<'a>, worker: &mut Worker<'a>, member: usize) {
    let signal = window.members[member].signal;
    if !window.members[member].inside {
        return;
    }
    let before = window.shortfall().clone();
    window.checkpoint();
    window.rip(member);
    let wire = window.edit(member);
    wire.wiring = Wiring::empty(signal);
    wire.revive();
    if connect(window, worker, &mut RipUp::default(), member, Manner::polite(1.0)).is_err()
        || *window.shortfall() > before
    {
        window.rollback();
    }
}

/// A net's paths from its strands, which all start at its first terminal.
fn paths_of(strands: Vec<Vec<Point>>) -> Vec<Path> {
    let mut earlier: HashSet<Point> = HashSet::default();
    let paths = strands.into_iter().map(|strand| {
        let mut path = Vec::from_iter(Path::through(strand).without_loops().cells());
        path.drain(..path.iter().rposition(|cell| earlier.contains(cell)).unwrap_or(0));
        earlier.extend(&path);
        Path::through(path)
    });
    paths.collect()
}
