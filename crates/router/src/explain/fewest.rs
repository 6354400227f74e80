//! Adds claims up to a proof that no routing has more nets.

use blockroute_core::{Cause, HashSet, Monitor, Reason};

use super::argue::argue;
use super::inquiry::{Claim, Inquiry};
use crate::model::{Problem, Unrouted};
use crate::validated::Board;

/// Whether `steps` for each kind of argument prove that no routing leaves out fewer nets, by priority.
/// Each of `missing` comes with whether it is shelved, and so out of every routing.
pub(crate) fn is_fewest(
    problem: &Problem,
    board: &Board,
    missing: &[(u32, bool)],
    steps: usize,
    monitor: &Monitor<'_>,
) -> bool {
    let failure = |&(net, is_shelved): &(u32, bool)| {
        let reason = if is_shelved { Reason::Unreachable } else { Reason::Congested };
        Unrouted::new(&problem.nets[net as usize].id, reason)
    };
    let mut unrouted: Vec<Unrouted> = missing.iter().map(failure).collect();
    let mut inquiry = Inquiry { are_reasons_final: false, ..Inquiry::new(problem, board, &mut unrouted) };
    for &(net, _) in missing.iter().filter(|(_, is_shelved)| *is_shelved) {
        inquiry.record(Claim::new(Cause::WalledIn, vec![vec![net]]));
    }
    argue(&mut inquiry, steps, monitor);

    let priority = |net: u32| problem.nets[net as usize].priority;
    let floors: HashSet<i32> = missing.iter().map(|&(net, _)| priority(net)).collect();
    floors.into_iter().all(|floor| {
        let matters = |net: u32| priority(net) >= floor;
        least_missing(&inquiry.claims, matters) >= missing.iter().filter(|&&(net, _)| matters(net)).count()
    })
}

/// Every routing leaves out at least this many of the nets that matter.
fn least_missing(claims: &[Claim], matters: impl Fn(u32) -> bool) -> usize {
    // One net may settle two claims, so each is counted for the first only.
    let mut counted: HashSet<u32> = HashSet::default();
    let excess = |claim: &Claim| {
        let is_fresh = |nets: &&Vec<u32>| nets.iter().all(|&net| matters(net) && !counted.contains(&net));
        let fresh: Vec<&Vec<u32>> = claim.signals.iter().filter(is_fresh).collect();
        let excess = fresh.len().saturating_sub(claim.room());
        if excess > 0 {
            counted.extend(fresh.into_iter().flatten());
        }
        excess
    };
    claims.iter().map(excess).sum()
}
