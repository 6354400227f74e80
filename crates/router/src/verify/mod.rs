//! Judges a routing from scratch. It shares no code with the router, so that it can catch its faults.
//!
//! Each net is checked alone and cut into straight legs (`trace`). The legs are then painted one small
//! tile at a time (`sweep`, `tile`), so time and memory follow the wires and never the board's area.

mod fold;
mod geometry;
mod netlist;
mod report;
mod sweep;
mod tile;
mod trace;

use blockroute_core::HashMap;
use rayon::prelude::*;

use crate::model::{Net, Problem, Route, Routing, Summary};
use netlist::{BATCH, Netlist};
use report::Faults;
use trace::Trace;

pub use report::{Report, Rule, Violation};

/// Checks and counts the wires of a routing, whatever summary it has. The problem must be valid.
pub(crate) fn recount(problem: &Problem, routing: &Routing) -> Report {
    let mut faults = Faults::default();
    let (netlist, (routes, strangers)) =
        rayon::join(|| Netlist::new(problem), || match_nets(problem, routing, &mut faults));

    let starts = fold::shared_starts(&netlist, &routes);
    let (mut counts, mut found) = judge(&netlist, &routes, &starts);
    if !starts.is_empty() && !found.is_empty() {
        // Every net on a faulty leg is to be named.
        (counts, found) = judge(&netlist, &routes, &HashMap::default());
    }
    faults.merge(found);

    let summary = Summary { nets: problem.nets.len() as u64, routed: routing.routes.len() as u64, ..counts };
    Report { summary, violations: strangers.into_iter().chain(faults.into_violations(problem)).collect() }
}

fn judge(netlist: &Netlist, routes: &[Option<&Route>], starts: &HashMap<u32, usize>) -> (Summary, Faults) {
    let batches = routes.par_chunks(BATCH).enumerate();
    let traces: Vec<Trace> =
        batches.map(|(i, routes)| Trace::new(netlist, i * BATCH, routes, starts)).collect();
    let (mut faults, mut port_layers) = (Faults::default(), HashMap::default());
    for &(port, net, cell) in traces.iter().flat_map(|trace| &trace.ports_met) {
        if *port_layers.entry(port).or_insert(cell[2]) != cell[2] {
            faults.add(net, Rule::PortLayer, Some(cell), None);
        }
    }
    let (counts, found) = sweep::paint(netlist, &traces);
    faults.merge(found);
    traces.into_iter().for_each(|trace| faults.merge(trace.faults));
    (counts, faults)
}

/// Each net's route, if it has one, and a violation for each id that names no net.
fn match_nets<'a>(
    problem: &Problem,
    routing: &'a Routing,
    faults: &mut Faults,
) -> (Vec<Option<&'a Route>>, Vec<Violation>) {
    let is_in_order = |(net, route): (&Net, &Route)| net.id == route.net;
    if routing.is_complete()
        && routing.routes.len() == problem.nets.len()
        && problem.nets.iter().zip(&routing.routes).all(is_in_order)
    {
        return (routing.routes.iter().map(Some).collect(), Vec::new());
    }
    let index: HashMap<&str, u32> = problem.nets.iter().map(|net| net.id.as_str()).zip(0..).collect();
    let mut routes = vec![None; problem.nets.len()];
    let mut named = vec![false; problem.nets.len()];
    let mut strangers = Vec::new();
    let mut stranger = |rule, net: &String, other: Option<&String>| {
        strangers.push(Violation { rule, net: Some(net.clone()), cell: None, other: other.cloned() });
    };

    let routed = routing.routes.iter().map(|route| (&route.net, Some(route)));
    for (id, route) in routed.chain(routing.unrouted.iter().map(|failure| (&failure.net, None))) {
        match index.get(id.as_str()) {
            None => stranger(Rule::UnknownNet, id, None),
            Some(&net) if named[net as usize] => faults.add(net, Rule::RepeatedNet, None, None),
            Some(&net) => (named[net as usize], routes[net as usize]) = (true, route),
        }
    }
    for failure in &routing.unrouted {
        if let Some(blocker) = failure.blockers.iter().find(|id| !index.contains_key(id.as_str())) {
            stranger(Rule::UnknownBlocker, &failure.net, Some(blocker));
        }
    }
    for (net, _) in (0..).zip(named).filter(|(_, named)| !named) {
        faults.add(net, Rule::MissingNet, None, None);
    }
    (routes, strangers)
}
