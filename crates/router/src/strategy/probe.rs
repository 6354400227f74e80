//! Finds out what stands between an unrouted net and its wire.

use crate::rules::STEP;
use crate::search::{Manner, RipUp, Setback, Turn, Worker, connect_net, is_unreachable};
use crate::tuning::probe::{FEE, INFLATION, RUSH_LENGTH};
use crate::window::Window;

/// The nets whose removal would let a net through, or `None` where no removal would.
pub(crate) type Blockers = Option<Vec<u32>>;

/// Looks for a net's path as if every wire could be ripped up, and keeps it only if none is: legs
/// between waypoints are found one by one, so another search can do better. All wirings must be by net.
pub(crate) fn probe<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    member: usize,
    net: usize,
) -> Result<Blockers, Setback> {
    window.checkpoint();
    let rip_up = &mut RipUp::new(window, FEE * STEP);
    let inflation = INFLATION + window.members[member].signal.length() as f32 / RUSH_LENGTH;
    let manner = Manner { victims: usize::MAX, defers: true, ..Manner::polite(inflation) };
    let turn = &mut Turn { window, worker, rip_up, member, manner };
    let mut outcome = connect_net(turn, net);
    let own = &turn.wire().wiring.branches;
    if outcome == Err(Setback::Blocked) && !own.is_empty() {
        // The signal's other nets may have met a port on a layer that this one cannot use.
        let all = vec![true; own.len()];
        turn.window.remove(member, &all);
        turn.window.edit(member).wiring.add_net(net, []);
        outcome = connect_net(turn, net);
    }
    if outcome == Err(Setback::Blocked) {
        match is_unreachable(turn, net) {
            Ok(true) => {}
            Ok(false) => outcome = Err(Setback::Crowded),
            Err(setback) => outcome = Err(setback),
        }
    }
    let mut lost = Vec::new();
    for (member, before) in window.changed() {
        let (signal, now) = (window.members[*member].signal, &window.members[*member].wire);
        let states = signal.nets.iter().zip(before.wiring.routed(signal)).zip(now.wiring.routed(signal));
        lost.extend(states.filter(|((_, was), is)| *was && !is).map(|((net, _), _)| net.index));
    }
    if outcome.is_ok() && lost.is_empty() {
        return Ok(Some(lost));
    }
    let margin = window.members[member].wire.margin;
    window.rollback();
    match outcome {
        Ok(()) => Ok(Some(lost)),
        Err(Setback::Blocked) => Ok(None),
        // It may have a path that was not found, so nothing is known to be in its way.
        Err(Setback::Crowded) => Ok(Some(Vec::new())),
        Err(failure) => {
            window.edit(member).margin = margin;
            Err(failure)
        }
    }
}
