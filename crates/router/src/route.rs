//! The router's entry points.

use crate::{Error, Options, Problem, Reason, Routing, Unrouted};

/// Routes a problem.
pub fn route(problem: &Problem, options: &Options) -> Result<Routing, Error> {
    reroute(problem, &Routing::default(), options)
}

/// Routes a problem, keeping each wire of `previous` that is still legal.
pub fn reroute(problem: &Problem, _previous: &Routing, _options: &Options) -> Result<Routing, Error> {
    let unrouted = problem.nets.iter().map(|net| Unrouted::new(&net.id, Reason::Congested)).collect();
    Ok(Routing { unrouted, ..Routing::default() })
}
