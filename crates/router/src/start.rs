//! Validates a problem, and finds the wires that a run starts with.

use crate::board::Board;
use crate::error::Error;
use crate::hash::{HashMap, HashSet};
use crate::problem::{Net, Problem};
use crate::routing::{Reason, Route, Routing, Unrouted};
use crate::track::Track;
use crate::verify::{Violation, recount};
use crate::wiring::cells_of;

impl Problem {
    /// Checks the problem as [`route`](crate::route) does, without routing it.
    ///
    /// # Errors
    ///
    /// The first thing found that is invalid or past the [limits](crate::limits).
    pub fn validate(&self) -> Result<(), Error> {
        board(self).map(drop)
    }
}

pub(crate) fn board(problem: &Problem) -> Result<Board, Error> {
    let board = Board::new(problem)?;
    if problem.nets.iter().any(|net| !net.locked.is_empty()) {
        let violations = recount(problem, &given_wires(problem, &Routing::default())).violations;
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

/// Each signal with its locked wires, and with those of `previous` that are still legal.
pub(crate) fn tracks(problem: &Problem, board: &Board, previous: &Routing) -> Vec<Track> {
    let mut tracks: Vec<Track> = board.signals.iter().map(Track::new).collect();
    if previous.routes.is_empty() && problem.nets.iter().all(|net| net.locked.is_empty()) {
        return tracks;
    }
    let mut given = given_wires(problem, previous);
    legalise(problem, &mut given);
    let routes: HashMap<&str, &Route> =
        given.routes.iter().map(|route| (route.net.as_str(), route)).collect();
    for (signal, track) in board.signals.iter().zip(&mut tracks) {
        for (at, link) in signal.links.iter().enumerate() {
            if let Some(route) = routes.get(problem.nets[link.net as usize].id.as_str()) {
                track.wiring.by_link = true;
                track.wiring.add_link(at, &route.paths.iter().map(|path| cells_of(path)).collect::<Vec<_>>());
                track.kept |= !link.is_locked();
            }
        }
    }
    tracks
}

/// A routing of `problem` that has the locked wires, and otherwise those of `previous`.
fn given_wires(problem: &Problem, previous: &Routing) -> Routing {
    let earlier: HashMap<&str, &Route> =
        previous.routes.iter().map(|route| (route.net.as_str(), route)).collect();
    let mut routing = Routing::default();
    for Net { id, locked, .. } in &problem.nets {
        match Some(locked)
            .filter(|paths| !paths.is_empty())
            .or_else(|| Some(&earlier.get(id.as_str())?.paths))
        {
            Some(paths) => routing.routes.push(Route::new(id, paths.clone())),
            None => routing.unrouted.push(Unrouted::new(id, Reason::Congested)),
        }
    }
    routing
}

/// Takes out wires until the routing is legal, and gives it its summary. Returns what was wrong.
pub(crate) fn legalise(problem: &Problem, routing: &mut Routing) -> Vec<Violation> {
    let mut faults = Vec::new();
    loop {
        let report = recount(problem, routing);
        routing.summary = Some(report.summary);
        if report.is_legal() {
            return faults;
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
        faults.extend(report.violations);
        if doomed.is_empty() {
            return faults;
        }
        let dropped = routing.routes.extract_if(.., |route| doomed.contains(&route.net));
        routing.unrouted.extend(dropped.map(|route| Unrouted::new(route.net, Reason::Congested)));
    }
}
