//! Validates a problem, and finds the wires that a run starts with.

use blockroute_core::{HashMap, HashSet, Reason};

use crate::engine::Terms;
use crate::geometry::Cell;
use crate::model::{Error, Net, Problem, Route, Routing, Unrouted};
use crate::validated::Board;
use crate::verify::{Violation, recount};
use crate::wire::{Excuse, Path, Wire};

use rayon::prelude::*;

impl Problem {
    /// Checks the problem as [`route`](crate::route) does, without routing it.
    ///
    /// # Errors
    ///
    /// The first thing found that is invalid or past the [limits](crate::limits).
    pub fn validate(&self) -> Result<(), Error> {
        validated_board(self).map(drop)
    }
}

pub(crate) fn validated_board(problem: &Problem) -> Result<Board, Error> {
    let board = Board::new(problem)?;
    if problem.nets.iter().any(|net| !net.locked.is_empty()) {
        let violations = recount(problem, &given_wires(problem, [])).violations;
        if let Some(Violation { rule, net, cell, other }) = violations.into_iter().next() {
            let is_locked =
                |id: &String| problem.nets.iter().any(|net| net.id == *id && !net.locked.is_empty());
            let (net, other) = if net.as_ref().is_some_and(is_locked) || other.is_none() {
                (net, other)
            } else {
                (other, net)
            };
            let why = format!("its locked wire is illegal: {}", Violation { rule, net: None, cell, other });
            return Err(Error::Net { id: net.unwrap_or_default(), why });
        }
    }
    Ok(board)
}

/// Each signal with the given paths of its nets, which are legal together. Either list may be empty.
pub(crate) fn first_wires(
    board: &Board,
    terms: &Terms,
    kept: &[&[Vec<Cell>]],
    shelved: &[bool],
) -> Vec<Wire> {
    let mut wires: Vec<Wire> =
        board.signals.par_iter().with_min_len(4096).map(|signal| terms.first_wire(signal)).collect();
    for (signal, wire) in board.signals.iter().zip(&mut wires).filter(|_| !kept.is_empty()) {
        for (at, net) in signal.nets.iter().enumerate() {
            let paths = kept[net.index as usize];
            if !paths.is_empty() {
                wire.wiring.add_net(at, paths.iter().map(|path| Path::from_listed(path)));
                wire.kept |= !net.is_locked();
            } else if shelved.get(net.index as usize) == Some(&true) {
                wire.excuse(signal, at, Excuse::Shelved);
            }
        }
        wire.wiring.branches.iter_mut().for_each(|branch| branch.kept = true);
    }
    wires
}

/// Each net's paths in a routing, which may be anything.
pub(crate) fn paths_by_net<'a>(problem: &Problem, routing: &'a Routing) -> Vec<&'a [Vec<Cell>]> {
    let routes: HashMap<&str, &[Vec<Cell>]> =
        routing.routes.iter().rev().map(|route| (route.net.as_str(), route.paths.as_slice())).collect();
    problem.nets.iter().map(|net| routes.get(net.id.as_str()).copied().unwrap_or_default()).collect()
}

/// A routing of the locked wires, and of each other net's `paths` where those are legal.
pub(crate) fn kept_wires<'a>(problem: &Problem, paths: impl IntoIterator<Item = &'a [Vec<Cell>]>) -> Routing {
    let mut routing = given_wires(problem, paths);
    legalise(problem, &mut routing);
    routing
}

/// A routing of the locked wires, and of each other net's `paths`.
fn given_wires<'a>(problem: &Problem, paths: impl IntoIterator<Item = &'a [Vec<Cell>]>) -> Routing {
    let (mut routing, mut paths) = (Routing::default(), paths.into_iter());
    for Net { id, locked, .. } in &problem.nets {
        let earlier = paths.next().unwrap_or_default();
        match if locked.is_empty() { earlier } else { locked } {
            [] => routing.unrouted.push(Unrouted::new(id, Reason::Congested)),
            paths => routing.routes.push(Route::new(id, paths.to_vec())),
        }
    }
    routing
}

/// Takes out wires until the routing is legal, and gives it its summary.
pub(crate) fn legalise(problem: &Problem, routing: &mut Routing) {
    loop {
        let report = recount(problem, routing);
        routing.summary = Some(report.summary);
        if report.is_legal() {
            return;
        }
        let locked: HashSet<&String> =
            problem.nets.iter().filter(|net| !net.locked.is_empty()).map(|net| &net.id).collect();
        let movable: HashSet<&String> =
            routing.routes.iter().map(|route| &route.net).filter(|id| !locked.contains(id)).collect();
        let mut doomed: HashSet<String> = HashSet::default();
        for fault in &report.violations {
            let mut suspects = fault.net.iter().chain(&fault.other);
            if !suspects.clone().any(|id| doomed.contains(id)) {
                doomed.extend(suspects.find(|id| movable.contains(id)).cloned());
            }
        }
        if doomed.is_empty() {
            doomed.extend(movable.into_iter().cloned());
        }

        if doomed.is_empty() {
            return;
        }
        let dropped = routing.routes.extract_if(.., |route| doomed.contains(&route.net));
        routing.unrouted.extend(dropped.map(|route| Unrouted::new(route.net, Reason::Congested)));
    }
}
